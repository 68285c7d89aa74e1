/* slurm.conf's grammar: comments, continued lines, quotes and Key=Value words. */
#ifndef SITE_LINES_H
#define SITE_LINES_H

#include "site/site.h"

struct scanner {
    char *rest; /* the scanner cuts this text up, and its results point into it */
    int lines_read;
};

struct scanner scanner_start(const char *text);
/* The next line that holds more than a comment, joined with those that continue it. NULL at the end. */
char *scanner_next(struct scanner *scanner, int *line_number);

/* Cuts a line into `words`, which it empties first. A word without "=" has a NULL value. Returns what is
 * wrong, or NULL. */
const char *line_split(char *line, struct settings *words);
/* Appends " Key=Value" in a form that line_split() reads back, with no blank at the start of a line. */
void line_add(struct buf *out, const char *key, const char *value);

#endif
