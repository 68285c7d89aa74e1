/* A site file from a real cluster's listings: what scontrol show and sacctmgr -P show print, as users save
 * it, in any order, in one file or several. */
#ifndef SLURM_IMPORT_IMPORT_H
#define SLURM_IMPORT_IMPORT_H

#include "site/site.h"

/* One node, partition or table row. Its name is among its fields. */
struct listed {
    const char *place; /* FILE:LINE */
    struct settings fields;
};
struct listing {
    LIST_OF(struct listed);
};

struct listings {
    struct settings config;
    struct listing nodes, partitions, qos, associations;
    struct strings strays; /* for each file, about the lines that belong to no listing */
};

/* Adds what one file holds. Returns what is wrong, or NULL. */
const char *listings_read(struct listings *listings, const char *text, const char *file_name);
/* The file's text, with a line in `losses` for each thing that it leaves out or changes. NULL after a
 * mistake, with the cause in `error`. */
const char *import_site(const struct listings *listings, struct strings *losses, const char **error);

#endif
