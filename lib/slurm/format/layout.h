/* The listings of squeue, sinfo and sprio: -o "%.10i %j", -O "JobID:.10,Name" and -S "P,-t". */
#ifndef SLURM_FORMAT_LAYOUT_H
#define SLURM_FORMAT_LAYOUT_H

#include "base/text.h"

struct field;

/* A getter's parameters. `row` is what layout_print_row() was given; few getters need their field. */
#define FIELD_ARGUMENTS const struct field *field __attribute__((unused)), const void *row
typedef const char *field_text(FIELD_ARGUMENTS);
typedef int64_t field_number(FIELD_ARGUMENTS);

/* What is not cut to its width when it is aligned right. */
enum overflow {
    OVERFLOW_VALUE = 1 << 0,
    OVERFLOW_HEADER = 1 << 1,
    OVERFLOW_HOSTS = 1 << 2, /* a value, unless it is a remark in parentheses */
};

/* A table ends with a zeroed row. */
struct field {
    const char *name; /* for -O; NULL if it has only a letter */
    char letter;      /* for -o and -S */
    const char *header;
    field_text *text;     /* without one, the number is shown; without that, `absent` */
    field_number *number; /* what it sorts by, in place of the text */
    size_t offset;        /* for a getter that serves several fields */
    const char *absent;   /* shown for a NULL text; "(null)" if this is NULL too */
    unsigned overflows;   /* enum overflow */
    const char *mark;     /* a last letter that stays when the text is cut */
    bool sorts;
    bool unlisted; /* by --helpformat and --helpFormat */
};

struct cell {
    const struct field *field; /* NULL for plain text */
    int width;                 /* 0: as wide as its text */
    bool right;
    const char *suffix;
};

struct layout {
    LIST_OF(struct cell);
    struct strings unknown; /* letters or names that the table lacks; the commands go on without them */
    int64_t width;
    bool is_too_wide; /* which has been complained of; the commands end there */
};

enum unknown_letters { UNKNOWN_LETTERS_SHOWN, UNKNOWN_LETTERS_DROPPED };

struct layout layout_from_letters(const struct field *table, const char *format,
                                  enum unknown_letters unknown);
struct layout layout_from_names(const struct field *table, const char *format);
/* What "%all" stands for: each letter from `first` to `last` that the table has, followed by `suffix`. */
const char *layout_every_letter(const struct field *table, char first, char last, const char *suffix);

const struct field *field_by_letter(const struct field *table, char letter);
/* NULL stands for "(null)". */
const char *field_value(const struct field *field, const void *row);

void layout_print_header(FILE *out, const struct layout *layout);
void layout_print_row(FILE *out, const struct layout *layout, const void *row);
/* For --helpformat and --helpFormat. */
void layout_print_letters(FILE *out, const struct field *table);
void layout_print_names(FILE *out, const struct field *table);

struct rows {
    LIST_OF(const void *);
};

/* Stable. Texts are compared as bytes, or with `as_hosts` as host lists. */
void rows_sort_by(struct rows *rows, const struct field *field, bool descending, bool as_hosts);
/* Sorts by each key of "P,-t" from the last to the first. At a letter that `sort_by` does not take, stops and
 * returns it; otherwise NUL. */
typedef bool rows_sorter(struct rows *rows, char letter, bool descending);
char rows_sort(struct rows *rows, const char *keys, rows_sorter *sort_by);

#endif
