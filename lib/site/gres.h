/* The generic resources of a node. */
#ifndef SITE_GRES_H
#define SITE_GRES_H

#include "site/values.h"

struct gres {
    const char *name; /* "gpu" */
    const char *type; /* "v100", or NULL */
    int64_t count;
};
struct gres_list {
    LIST_OF(struct gres);
};

#endif
