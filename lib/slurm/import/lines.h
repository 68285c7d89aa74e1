/* Writes a site file's lines from listed fields, trying each value on the key that will read it. What cannot
 * be carried over is a loss, which is said once, with the things that it concerns. */
#ifndef SLURM_IMPORT_LINES_H
#define SLURM_IMPORT_LINES_H

#include "site/keys.h"
#include "slurm/import/import.h"

struct loss {
    const char *text;
    struct strings subjects; /* names of nodes, partitions and so on */
};

struct import {
    const struct listings *listings;
    struct {
        LIST_OF(struct loss);
    } losses;
    struct buf text;
};

struct import_line {
    struct import *import;
    const struct key_row *keys;
    void *item;          /* starts blank, and takes each value */
    const char *subject; /* for losses; may be NULL */
    struct buf text;
};

/* NULL if the field is missing, or says that it has no value. */
const char *listed_value(const struct settings *fields, const char *name);
/* `subject` may be NULL. */
void import_lose(struct import *import, const char *subject, const char *text);

/* Adds the value unless it is the default. What the key cannot take, and a key that is unknown, is a loss. */
void import_line_add(struct import_line *line, const char *key, const char *value);
/* The same for each field but those in `skipped`, which is separated by spaces. */
void import_line_add_all(struct import_line *line, const struct settings *fields, const char *skipped);
/* Adds the line to the file, unless it is empty. */
void import_line_end(const struct import_line *line);

#endif
