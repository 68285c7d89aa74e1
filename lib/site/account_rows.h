/* The rows behind site/accounts.h: where they come from, and how those of a site_copy() are changed. */
#ifndef SITE_ACCOUNT_ROWS_H
#define SITE_ACCOUNT_ROWS_H

#include "base/map.h"
#include "site/keys.h"

/* A walk up the tree of accounts that takes more steps has met a cycle. */
enum { MAX_ACCOUNT_DEPTH = 5000 };

struct account_row {
    union {
        struct qos qos;
        struct user user;
        struct association association;
    } item;
    enum account_table table;
    int64_t position; /* as in the site's file: of two patterns, the first wins */
    bool is_changed, is_removed;
    struct account_row *next; /* by position, once the whole table is read */
};
struct account_rows {
    LIST_OF(struct account_row *);
};

struct account_source {
    /* The rows with that account_row_label(), or with NULL all, by position. */
    struct account_rows (*read)(void *context, enum account_table table, const char *label);
    void *context;
};

struct accounts {
    struct pool *pool;
    struct account_source source; /* zeroed for a site that is read from a file */
    struct account_index {
        struct map labels; /* to struct account_rows */
        bool is_whole;
        struct account_row *first, *last;
    } tables[ACCOUNT_TABLES];
};

extern const struct line_kind *const account_lines[ACCOUNT_TABLES];

bool site_has_pattern(const struct association *association);

/* What it is looked up by: its user, or else its own name, in lower case; "*" if that is a pattern. */
const char *account_row_label(const struct account_row *row);

/* These add a copy of `item`, whose names must not change afterwards. */
void *site_add_row(struct site *site, enum account_table table, const void *item);
/* The same item, marked for saving. NULL gives NULL. */
void *site_change_row(const void *item);
/* NULL does nothing. */
void site_remove_row(const void *item);

/* The association with exactly these names, to change. If only a pattern covers them, it is a new copy of the
 * pattern's. NULL if nothing covers them. */
struct association *site_claim_association(struct site *site, const char *account, const char *user);
struct user *site_claim_user(struct site *site, const char *name);

/* After any change: adds the QoS normal and the account and user root where they are missing, gives out ids,
 * and counts each account's totals. */
void site_complete_accounts(struct site *site);

#endif
