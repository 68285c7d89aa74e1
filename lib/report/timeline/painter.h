/* The process that draws the pictures of `timeline --follow`. A session ends its process when its cluster is
 * removed, so the command leaves that to a child, and starts another for the next cluster. */
#ifndef REPORT_TIMELINE_PAINTER_H
#define REPORT_TIMELINE_PAINTER_H

#include "report/timeline/timeline.h"

struct painter {
    pid_t process; /* 0 if there is none */
    int socket;    /* each picture on it ends with a NUL; what follows the last is why the painter ended */
};

/* It sends a picture at once, and then whenever that would differ, but at most every `interval` milliseconds.
 * No session may be open. */
struct painter painter_start(const char *home, const struct timeline_view *view, int64_t interval);
void painter_stop(struct painter *painter);

#endif
