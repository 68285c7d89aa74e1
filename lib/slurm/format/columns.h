/* The tables of sacct, sstat, sacctmgr and sshare: fixed widths under a line of dashes, or delimited.
 * For the %-formats of squeue, sinfo and sprio see slurm/format/layout.h. */
#ifndef SLURM_FORMAT_COLUMNS_H
#define SLURM_FORMAT_COLUMNS_H

#include "base/options.h"

/* A table ends with a zeroed row. */
struct column {
    const char *name;
    const char *header; /* NULL: the name */
    int width;          /* negative: aligned left */
    int shortest;       /* the fewest letters of the name that select it; 0: any */
    /* NULL gives a blank cell. `row` is what columns_print_row() was given. */
    const char *(*get)(const void *row, int tag);
    int tag;        /* for a getter that serves several columns */
    bool overflows; /* a number, printed whole even if it is too wide; otherwise cut, with a "+" */
    bool is_date;   /* if too wide, it turns into "#" signs */
};

enum column_style {
    COLUMNS_ALIGNED,
    COLUMNS_TERMINATED, /* --parsable */
    COLUMNS_SEPARATED,  /* --parsable2 */
};

option_setter columns_set_style;
/* -p and -P, for an enum column_style at that offset. */
/* clang-format off */
#define PARSABLE_OPTIONS(at) \
    {"parsable", 'p', .set = columns_set_style, at, COLUMNS_TERMINATED, .help = "end each field with |"}, \
    {"parsable2", 'P', .set = columns_set_style, at, COLUMNS_SEPARATED, .help = "put | between fields"}
/* clang-format on */

struct chosen_column {
    const struct column *column;
    int width;
};

struct columns {
    LIST_OF(struct chosen_column);
    enum column_style style;
    const char *delimiter; /* NULL: "|" */
    int64_t row_width;
    /* Serves the columns that have no getter. May be NULL. */
    const char *(*look_up)(const void *row, const struct column *column);
};

/* Counts a field that a format asks for towards its row. False, after a complaint, if either is too wide. */
bool columns_claim_width(int64_t width, int64_t *row_width);

/* The first row whose name begins with `name`, in either case. */
const struct column *column_find(const struct column *table, const char *name);
/* Appends those of a list such as "JobID,name%20,State%-12". False at an unknown name, given in `unknown`;
 * and with NULL there, after a complaint about a width. */
bool columns_choose(struct columns *columns, const struct column *table, const char *list,
                    const char **unknown);
/* With the dashes, if aligned. */
void columns_print_header(FILE *out, const struct columns *columns);
void columns_print_row(FILE *out, const struct columns *columns, const void *row);
/* Every name, four to a line, as --helpformat does. */
void columns_print_names(FILE *out, const struct column *table, int width);
void print_grid(FILE *out, const struct strings *words, size_t per_line, int width, const char *gap);

#endif
