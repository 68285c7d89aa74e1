/* Slurm's listings, as fields. Functions that return text return what is wrong, or NULL. */
#ifndef SLURM_IMPORT_LISTINGS_H
#define SLURM_IMPORT_LISTINGS_H

#include "slurm/import/import.h"

struct listings {
    struct settings config;
    struct listing nodes, partitions;
    /* sacctmgr's tables, under the names of a site's keys */
    struct listing qos, associations, users;
    /* A dump's lines in the same form. Its associations have only their own values, and none inherited. */
    struct listing dumped_qos, dumped_associations;
    const char *dumped_cluster;
};

/* listings.c */
const char *listings_read(struct listings *listings, struct import *import, const struct import_file *file);
/* NULL if the field is missing, or says that it has no value. */
const char *listed_value(const struct settings *fields, const char *name);
/* Adds each field that has a value to the line, but those in `skipped`, which is separated by spaces. */
void listed_add_all(struct import_line *line, const struct settings *fields, const char *skipped);

/* dump.c: takes a line of a dump. `parent` is kept from line to line. False if it is none. */
bool listings_take_dump_line(struct listings *listings, const char *text, const char *place,
                             const char **parent);

/* hardware.c */
const char *import_nodes(struct import *import, const struct listings *listings);
const char *import_partitions(struct import *import, const struct listings *listings);

/* accounts.c */
const char *import_accounting(struct import *import, const struct listings *listings);

#endif
