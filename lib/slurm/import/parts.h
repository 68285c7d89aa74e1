/* The parts of an imported site file. Each appends its lines, and returns what is wrong, or NULL. */
#ifndef SLURM_IMPORT_PARTS_H
#define SLURM_IMPORT_PARTS_H

#include "site/keys.h"
#include "slurm/import/listings.h"

/* ---- losses.c ---- */

struct loss {
    const char *text;
    struct strings subjects; /* names of nodes, partitions and so on */
};
struct losses {
    LIST_OF(struct loss);
};

/* `subject` may be NULL. */
void losses_add(struct losses *losses, const char *subject, const char *text);
/* Adds one if the real cluster acts on this value and a site only keeps it to be shown. */
void losses_weigh(struct losses *losses, const char *subject, const char *key, const char *value);
/* A line for each. */
struct strings losses_lines(const struct losses *losses);

/* ---- lines.c ---- */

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

/* ---- The import as a whole ---- */

struct import {
    const struct listings *listings;
    struct losses losses;
    struct buf text;
};

/* Ends the line, unless it is empty. */
void import_write(struct import *import, const struct import_line *line);

const char *import_nodes(struct import *import);
const char *import_partitions(struct import *import);
const char *import_qos(struct import *import);
const char *import_accounts(struct import *import);

#endif
