/* `mocksched timeline`: jobs over nodes and time, waiting included. */
#ifndef REPORT_TIMELINE_TIMELINE_H
#define REPORT_TIMELINE_TIMELINE_H

#include "cluster/session.h"

/* One attempt of a job. It waited from `queued`, ran from `start` to `end`, and may run on to `limit`. */
struct span {
    const struct job *job;
    const char *label;
    size_t user; /* index into timeline.users */
    bool has_started;
    int64_t queued, start, end, limit;
};

/* A node that is drawn. */
struct track {
    const char *name;
    int64_t cpus;
};

struct timeline {
    const char *cluster;
    int64_t from, to, now;
    struct {
        LIST_OF(struct span); /* in the order of submission */
    } spans;
    struct {
        LIST_OF(struct track);
    } tracks;
    size_t *track_of_node; /* as site.nodes */
    struct strings users;
};

struct timeline_view {
    int64_t window;        /* how many seconds of the past, or UNLIMITED */
    int64_t width, height; /* at most; UNLIMITED leaves them to the terminal */
    const char *svg_path;  /* NULL for text */
    bool is_live;          /* a small cluster then shows all its nodes, so that rows keep their places */
};

struct timeline timeline_gather(struct session *session, const struct timeline_view *view);
/* How many jobs waited at most, in each of `count` equal slices of the time. */
int64_t *timeline_queue_lengths(const struct timeline *timeline, size_t count);
/* Where a time lies on an axis of that length. */
double timeline_position(const struct timeline *timeline, int64_t time, size_t length);
/* Seconds between labels on an axis that has room for `most`. */
int64_t timeline_tick(const struct timeline *timeline, int64_t most);

/* Lines of ASCII that fit that size, unless it is tiny. `height` may be UNLIMITED. */
const char *timeline_text(const struct timeline *timeline, int64_t width, int64_t height);
const char *timeline_svg(const struct timeline *timeline);
/* Dies if it cannot. */
void timeline_save(const char *path, const char *picture);

/* Shows the timeline afresh whenever it changes: over the last on a terminal or in the SVG file, and
 * otherwise after it. It goes on with a cluster that replaces this one. No session may be open. Returns an
 * exit status. */
int timeline_follow(const char *home, const struct timeline_view *view);

#endif
