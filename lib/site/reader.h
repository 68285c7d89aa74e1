/* A site that is being read: its lines are taken in one by one, and then made a whole. Functions that return
 * text return what is wrong, or NULL. */
#ifndef SITE_READER_H
#define SITE_READER_H

#include "site/account_rows.h"
#include "site/nodes.h"
#include "site/source.h"

/* A line that is looked at again once the whole file is read. */
struct entry {
    struct place place;
    const struct line_kind *kind; /* NULL for NodeName and DownNodes */
    size_t index;
    void *item;            /* at once for one of account_lines; for others, when their lists move no more */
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
    /* A user's file is tidied, checked and held to the limits on size. A stored site has no source and is
     * not, since commands may have added to it. */
    struct site_source *source;
    bool is_in_builtin;
    struct findings *mistakes; /* if reading goes on past those that it can leave out */
    size_t bytes_read, settings_read, rows_read[ACCOUNT_TABLES];
};

/* NULL if the reader goes on past mistakes, and has noted this one. */
const char *reader_tolerate(struct reader *reader, const char *error);
const char *reader_take_line(struct reader *reader, struct settings words);
const char *reader_take_setting(struct reader *reader, const struct setting *word);
const char *reader_finish(struct reader *reader, const char *file_name);

#endif
