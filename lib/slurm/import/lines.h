/* Writes a site file's line from listed fields, trying each value on the key that will read it. */
#ifndef SLURM_IMPORT_LINES_H
#define SLURM_IMPORT_LINES_H

#include "site/keys.h"
#include "slurm/import/listings.h"
#include "slurm/import/losses.h"

struct import_line {
    const struct key_row *keys;
    void *item;          /* starts blank, and takes each value */
    const char *subject; /* for losses; may be NULL */
    struct losses *losses;
    struct buf text;
};

/* NULL if the field is missing, or says that it has no value. */
const char *listed_value(const struct settings *fields, const char *name);

/* Adds the value unless it is the default. What the key cannot take, and a key that is unknown, is a loss. */
void import_line_add(struct import_line *line, const char *key, const char *value);
/* The same for each field but those in `skipped`, which is separated by spaces. */
void import_line_add_all(struct import_line *line, const struct settings *fields, const char *skipped);

#endif
