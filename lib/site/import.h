/* Writes a site file from a real cluster's listings, which a dialect has read. Each value is tried on the key
 * that will read it. What cannot be carried over is a loss, said once with the things that it concerns. */
#ifndef SITE_IMPORT_H
#define SITE_IMPORT_H

#include "site/keys.h"

struct import_file {
    const char *name;
    const char *text; /* with plain line ends */
};

struct loss {
    const char *text;
    struct strings subjects; /* names of nodes, partitions and so on */
};

struct import {
    struct {
        LIST_OF(struct import_file);
    } files;
    const char *user;      /* the site is to be the cluster as this user has it; may be NULL */
    const char *scheduler; /* "Slurm 24.11.5" */
    struct buf text;
    struct {
        LIST_OF(struct loss);
    } losses;
};

/* One node, queue or table row of a listing. Its name is among its fields. */
struct listed {
    const char *place; /* FILE:LINE */
    struct settings fields;
};
struct listing {
    LIST_OF(struct listed);
};

struct import_line {
    struct import *import;
    const struct key_row *keys;
    void *item;          /* starts blank, and takes each value */
    const char *subject; /* for losses; may be NULL */
    struct buf text;
};

void import_add_file(struct import *import, const char *name, const char *text);
/* `subject` may be NULL. */
void import_lose(struct import *import, const char *subject, const char *format, ...) PRINTF_LIKE(3);
/* Lines of a file that belong to no listing. `first` is the place of the first. */
void import_lose_strays(struct import *import, const char *first, size_t count);
/* Starts a part of the file. A title with nothing under it is dropped. */
void import_title(struct import *import, const char *title);
/* A line with this one value, which is not tried. */
void import_add_setting(struct import *import, const char *key, const char *value);

struct import_line import_line_start(struct import *import, const struct line_kind *kind,
                                     const char *subject);
/* Adds the value unless it is empty or the default. What the key cannot take, and an unknown key, is a loss.
 */
void import_line_add(struct import_line *line, const char *key, const char *value);
/* Adds the line to the file, unless it is empty. */
void import_line_end(const struct import_line *line);

struct described_node {
    const char *name;
    const char *hardware;            /* the rest of its NodeName line */
    const char *host_name, *address; /* NULL for the usual ones */
};
struct described_nodes {
    LIST_OF(struct described_node);
};
/* Adds a line for each set of nodes that are alike. */
void import_add_nodes(struct import *import, struct described_nodes *nodes);

/* The whole file, and in `losses` a line for each loss and each finding of site_review(). NULL if it is no
 * valid site, with the cause in `error`. */
const char *import_finish(struct import *import, struct strings *losses, const char **error);

#endif
