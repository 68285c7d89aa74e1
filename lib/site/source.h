/* A site file as it was written, and what there is to say about it. Only a site that is read from a file has
 * a source; a cluster's has none. */
#ifndef SITE_SOURCE_H
#define SITE_SOURCE_H

#include "site/keys.h"

struct place {
    const char *file; /* or "--set KEY=VALUE" */
    int line;         /* 0 if it has none */
};

struct written_line {
    struct place place;
    const struct line_kind *kind; /* NULL for a cluster-wide setting, which is one word */
    struct settings words;        /* under their keys' own names */
    bool is_builtin, is_override;
};

/* From least to most serious. */
enum finding_kind { FINDING_ASSUMPTION, FINDING_NO_EFFECT, FINDING_MISTAKE };

struct finding {
    enum finding_kind kind;
    struct place place;
    const char *subject; /* for a short notice: "TopologyPlugin", or "no users" */
    const char *message; /* with the remedy */
};
struct findings {
    LIST_OF(struct finding);
};

struct site_source {
    const char *file;
    LIST_OF(struct written_line);
    struct strings folders; /* of its files */
    /* What was made up where the file is silent */
    struct strings supplied_nodes; /* as lines of a site file */
    bool implies_enforcement, implies_no_accounting, implies_no_gathering;
    struct findings gres_findings; /* in its gres.conf */
};

/* The line whose setting stands, or NULL. */
const struct written_line *source_setting(const struct site_source *source, const char *key);
/* That line's place, or else the file's. */
struct place source_place(const struct site_source *source, const char *key);
/* "FILE:LINE: ", "FILE: " or "". */
const char *place_prefix(struct place place);

#endif
