/* The state of reading one site: reader.c takes in its lines, and file.c makes a whole of them. */
#ifndef SITE_READER_H
#define SITE_READER_H

#include "site/nodes.h"

struct place {
    const char *file;
    int line; /* 0 if it has none */
};

/* A line that is looked at again once the whole file is read. */
struct entry {
    struct place place;
    const struct line_kind *kind; /* NULL for NodeName and DownNodes */
    size_t index;
    void *row;             /* instead, for one of account_lines */
    struct settings words; /* only for DownNodes */
};
struct entries {
    LIST_OF(struct entry);
};

/* The words of DEFAULT lines, for the kind of line that has these keys. */
struct defaults {
    const struct key_row *keys;
    struct settings words;
};

struct reader {
    struct site *site;
    struct place place; /* of the line in hand, and so of a mistake */
    struct entries items, node_lines, down_lines;
    struct node_models models; /* one for each of node_lines */
    struct node_totals totals;
    struct {
        LIST_OF(struct defaults);
    } defaults;
    int include_depth, files_read;
    /* A file is held to the limits on size. A stored site is not, since commands may have added to it. */
    bool is_bounded;
    size_t bytes_read, settings_read, rows_read[ACCOUNT_TABLES];
};

/* These return what is wrong, or NULL. */
const char *reader_take_text(struct reader *reader, const char *text, const char *file_name);
const char *reader_take_file(struct reader *reader, const char *path);

#endif
