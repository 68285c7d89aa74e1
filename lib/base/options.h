/* An option is one table row. Command lines, directives, the environment, --help, manual pages and
 * docs/options.md all read that row. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stdio.h>

#include "base/text.h"

enum option_support {
    OPTION_SUPPORTED,
    OPTION_NO_EFFECT, /* accepted as the real command does, but it changes nothing here */
    OPTION_REFUSED,   /* the real command has it; here it fails as unsupported */
};

struct option_row;

/* Stores `value` (NULL if there is none) in `target`. False if the value is invalid; a setter whose row has
 * no `invalid` text prints its own message. */
typedef bool option_setter(const struct option_row *row, const char *value, void *target);

/* A table ends with a zeroed row. */
struct option_row {
    const char *name; /* without dashes; NULL if it has only a letter */
    char letter;
    const char *value; /* what help calls the value; NULL for a flag */
    bool value_optional;
    const char *env; /* names, separated by spaces */
    enum option_support support;
    option_setter *set; /* NULL: nothing to store */
    size_t offset;      /* of the member that a general setter fills */
    int tag;            /* for a setter that serves several rows */
    const char *invalid;
    const char *help; /* in our own words; NULL hides an alias */
};

/* General setters, for a member of type bool, int, const char *, struct strings or int64_t. */
option_setter option_set_flag;
option_setter option_count_flag;
option_setter option_set_text;
option_setter option_add_text;
option_setter option_add_list; /* split at commas */
option_setter option_set_number;
option_setter option_set_duration; /* mocksched's own form */

/* The member at the row's offset. */
void *option_member(const struct option_row *row, void *target);

struct option_use {
    const struct option_row *row;
    const char *value;
};

struct arguments {
    struct {
        LIST_OF(struct option_use);
    } options;
    struct strings operands;
    /* Set by a syntax error, in getopt's words without the program's name. Scanning stops there. */
    const char *error;
};

enum option_order {
    OPTIONS_ANYWHERE,
    OPTIONS_FIRST, /* the first operand ends the options */
};

/* Splits GNU-style `words` (without the command's name): abbreviations, bundles and "--". Prints nothing. */
struct arguments options_scan(const struct option_row *table, const struct strings *words,
                              enum option_order order);

/* Runs one option's setter. If it fails or is refused, says so on stderr and returns false. */
bool option_apply(const struct option_use *use, void *target);

/* Scans and applies in order. False after printing a bad value's message or "NAME: syntax error".
 * With a NULL `operands`, an operand is a mistake. */
bool options_parse(const struct option_row *table, const struct strings *words, enum option_order order,
                   void *target, struct strings *operands);

/* The same for mocksched's own commands, which then exit with EXIT_USAGE. `table` may be NULL. */
void options_read(const struct option_row *table, const struct strings *words, void *target,
                  struct strings *operands);

/* As people type it: "-t, --time=MINUTES". With `single_dash`, "-name VALUE". */
const char *option_synopsis(const struct option_row *row, bool single_dash);
void options_print_help(FILE *out, const struct option_row *table, bool single_dash);

#endif
