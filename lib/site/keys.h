/* A key of a site file is one table row. Reading, printing, sacctmgr and scontrol update all use that row. */
#ifndef SITE_KEYS_H
#define SITE_KEYS_H

#include "site/site.h"

struct key_row;

/* `item` is the whole struct that the line describes; key_member() finds the row's part of it. */
struct key_type {
    const char *expected; /* ends the message about a bad value: "a whole number" */
    /* May keep `value`. False, with the item as it was, if it is invalid. */
    bool (*parse)(const struct key_row *row, const char *value, void *item);
    /* What parse() reads back. A NULL result, or no function, leaves the key out. */
    const char *(*print)(const struct key_row *row, const void *item);
    const struct key_type *base;             /* does what this one has no function for */
    struct setting synonym;                  /* a word, and the value that it is read as */
    const char *const *(*choices)(void);     /* in place of `expected`, for a list that is kept elsewhere */
    const char *(*fault)(const char *value); /* in place of `expected`: what is wrong with a bad value */
};

/* A table ends with a row that has no name. Its choices, if it has any, are further keys that have no type.
 */
struct key_row {
    const char *name;
    const struct key_type *type; /* NULL: kept as text, in the struct settings at `offset` */
    size_t offset;
    const char *aliases;        /* separated by spaces */
    const char *const *choices; /* for key_choice: the enum's names in order, then NULL */
    enum limit_scope scope;     /* for the limit types */
    enum limit_measure measure;
    const char *resource; /* for key_limit_of_one */
    size_t rival_offset;  /* for key_memory_policy */
};

extern const struct key_type key_name;     /* const char *, not empty */
extern const struct key_type key_text;     /* const char *; empty gives NULL */
extern const struct key_type key_list;     /* struct strings, separated by commas */
extern const struct key_type key_pairs;    /* struct settings, as a=1,b=2 */
extern const struct key_type key_flag;     /* bool */
extern const struct key_type key_choice;   /* an enum */
extern const struct key_type key_count;    /* int64_t, not negative */
extern const struct key_type key_positive; /* int64_t, above zero */
extern const struct key_type key_number;   /* int64_t, with any sign */
extern const struct key_type key_bound;    /* int64_t: a count or UNLIMITED */
extern const struct key_type key_real;     /* double, not negative */
extern const struct key_type key_minutes;  /* int64_t seconds, in slurm.conf's forms, rounded up to minutes */
extern const struct key_type key_seconds;  /* int64_t seconds: a bare number, H:M:S, 2m or UNLIMITED */
extern const struct key_type key_memory;   /* int64_t megabytes */
extern const struct key_type
    key_instant; /* int64_t: @SECONDS since 1970, or a local YYYY-MM-DD[THH:MM[:SS]] */
extern const struct key_type key_ignored; /* accepted and dropped */
/* int64_t megabytes, 0 for UNLIMITED. Any other value clears the rival, as DefMemPerCPU does DefMemPerNode.
 */
extern const struct key_type key_memory_policy;
/* struct limits. -1 clears a limit. A list such as cpu=4,gres/gpu=-1 changes only what it names. */
extern const struct key_type key_limit;
extern const struct key_type key_limit_of_one; /* an older name for one resource's limit, such as MaxCPUs */

/* For further types. */
void *key_member(const struct key_row *row, const void *item);
bool key_says_unlimited(const char *value);
/* Not negative, and small enough to sum and multiply. */
bool key_read_count(const char *value, int64_t *count);
/* The same with an optional K, M, G or T, each 1024 times the last. */
bool key_read_scaled(const char *value, int64_t *count);
/* One count, or two in order with a dash between them. */
bool key_read_span(const char *value, int64_t *first, int64_t *last);
bool key_read_real(const char *value, double *number);
bool key_read_minutes(const char *value, int64_t *seconds);
/* A trackable resource, as limits and billing weights spell it, in lower case. False if there is none. */
bool tres_kind_named(const char *name, enum tres_kind *kind);

/* One kind of line. It starts with its first key, as in PartitionName=debug, or else with `keyword`. Each
 * line adds an item to one of the site's lists. With a first key of DEFAULT, it gives values to later lines.
 */
struct line_kind {
    const char *keyword;
    const char *noun; /* for messages: "partition" */
    const struct key_row *keys;
    size_t list_offset; /* in struct site; 0 for account_lines, which have rows instead */
    size_t item_size;
    const void *blank; /* an item before any key is set; NULL for zeroes. Only what differs is printed. */
    bool unique;       /* no two items share the first key, which is a text */
    /* The rest may be NULL. Those that return text return what is wrong, or NULL. */
    bool (*owns)(const void *item); /* where two kinds share a list */
    /* After the whole file is read, in the order of its lines. Every command runs this. */
    const char *(*finish)(struct site *site, void *item);
    /* After that, but only when a cluster is made: the place for looking up the names that an item refers to.
     */
    const char *(*check)(const struct site *site, const void *item);
};

/* In a line_kind: its items are kept in that list of the site. */
#define KEPT_IN(list) \
    .list_offset = offsetof(struct site, list), .item_size = sizeof *((struct site *)0)->list.items

extern const struct line_kind node_set_line, partition_line, reservation_line;
extern const struct line_kind qos_line, association_line, user_line;
extern const struct line_kind rule_line, charge_line, budget_line;

/* By name or alias, in any case. NULL if there is none. */
const struct key_row *key_find(const struct key_row *table, const char *name);
/* Returns what is wrong, or NULL. */
const char *key_set(const struct key_row *row, const char *value, void *item);
/* Whether one letter was changed, added, dropped or swapped with the next. */
bool key_is_near(const char *one, const char *other);
/* Says that `name` is no key of a `noun`, and suggests a row that is spelt nearly so. */
const char *key_unknown(const struct key_row *table, const char *noun, const char *name);
/* NULL if it is not set. */
const char *key_get(const struct key_row *row, const void *item);

#endif
