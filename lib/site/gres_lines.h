/* The lines of gres.conf, each checked by itself. */
#ifndef SITE_GRES_LINES_H
#define SITE_GRES_LINES_H

#include "site/source.h"

enum autodetect {
    DETECT_UNSET,
    DETECT_OFF,
    DETECT_NVML,
    DETECT_NVIDIA,
    DETECT_RSMI,
    DETECT_ONEAPI,
    DETECT_NRT,
};

struct gres_line {
    struct place place;
    const char *node_names; /* NULL: every node */
    enum autodetect autodetect;
    const char *name, *type; /* no name on a line for AutoDetect alone */
    int64_t count;
    struct strings files;
    struct strings files_of_one; /* MultipleFiles */
    struct numbers cores;
    const char *links;
    struct strings flag_words;
    unsigned flags; /* enum gres_trait */
};
struct gres_lines {
    LIST_OF(struct gres_line);
};

/* With the files that it includes. Returns what is wrong, with its file and line, or NULL. */
const char *gres_lines_read(const struct site *site, const char *path, struct gres_lines *lines,
                            struct findings *findings);

#endif
