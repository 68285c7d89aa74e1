/* What differs from one release of Slurm to the next. */
#ifndef SLURM_RELEASE_H
#define SLURM_RELEASE_H

#include "site/site.h"

struct release {
    const char *name;    /* "24.11" */
    const char *version; /* "24.11.5" */
    const char *parser;  /* the schema that --json writes */
};

/* The one that a site plays. NULL, for what a command says without a cluster, gives the default. */
const struct release *slurm_release(const struct site *site);

#endif
