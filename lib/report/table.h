/* Plain columns for people, each as wide as its widest cell. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "base/text.h"

struct table {
    size_t columns;
    struct strings cells;
};

/* `headings` are separated by blanks. */
struct table table_create(const char *headings);
/* The next cell, row by row. NULL and "" show as "-". */
void table_add(struct table *table, const char *text);
void table_print(const struct table *table);

/* On one line, with control characters as escapes. */
const char *printable(const char *text);
/* 2030-01-01T00:00:00 in local time; NULL for 0 or UNLIMITED. */
const char *report_time(int64_t time);
/* "1 job", "2 jobs". */
const char *counted(int64_t count, const char *noun);
/* As they would be typed in a shell. */
const char *report_words(const struct strings *words);

#endif
