/* The layout of qconf's objects: a name and its value on each line. */
#ifndef SGE_QCONF_LAYOUT_H
#define SGE_QCONF_LAYOUT_H

#include "site/site.h"

/* Long values fold at commas and spaces, unless SGE_SINGLE_LINE is set. Further lines start at `indent`. */
void config_print_line(FILE *out, const char *start, const char *value, int indent);
/* Values start at column `width`. */
void config_print(FILE *out, const struct settings *attributes, int width);
/* Sorted, one a line. If there are none it says that no `noun` is defined, and returns 1. */
int config_print_names(FILE *out, struct strings names, const char *noun);

/* The rows of a table that ends with a zeroed one. */
struct settings config_defaults(const struct setting *table);
/* Replaces the values of attributes that `changes` names. */
void config_override(struct settings *attributes, const struct settings *changes);
/* These give "NONE" for an empty list. */
const char *config_list(const struct strings *items, const char *separator);
const char *config_pairs(const struct settings *pairs);

#endif
