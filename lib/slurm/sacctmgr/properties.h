/* What sacctmgr can set. */
#ifndef SLURM_SACCTMGR_PROPERTIES_H
#define SLURM_SACCTMGR_PROPERTIES_H

#include "slurm/sacctmgr/manager.h"

/* Which record holds it. */
enum holder { HELD_BY_QOS, HELD_BY_ASSOCIATION, HELD_BY_ACCOUNT, HELD_BY_USER, HELD_BY_USAGE };

enum property_type {
    PROPERTY_TEXT,
    PROPERTY_LOWER,
    PROPERTY_COUNT,
    PROPERTY_SHARES,
    PROPERTY_REAL,
    PROPERTY_TIME,
    PROPERTY_TRES,
    PROPERTY_QOS,
    PROPERTY_QOS_LIST,
    PROPERTY_FLAGS,
    PROPERTY_PREEMPT_MODE,
};

struct property {
    const char *key;       /* in a site file */
    const char *spellings; /* separated by blanks; each may be cut short after its dot */
    const char *label;     /* as `add` reports it, with its padding; NULL if it does not */
    enum property_type type;
    enum holder holder;
    unsigned entities;
};

/* Reads Key=Value. False if the entity has no such key. */
bool change_parse(enum entity entity, const char *word, struct change *change);

enum verdict { CHANGE_VALID, CHANGE_IGNORED, CHANGE_INVALID, CHANGE_UNKNOWN };
/* Says what is wrong, and brings the value into the site's form. */
enum verdict change_check(FILE *out, const struct site *site, struct change *change, const char *word);

/* "None", "Operator" or "Administrator". NULL if it is none of them. */
const char *admin_level_meant(const char *typed);

/* NULL if the key is not changed. */
const struct change *changes_find(const struct clauses *clauses, const char *key);
bool changes_touch(const struct clauses *clauses, enum holder holder);
/* Sets all that `holder` holds on one of the site's items. False after saying what is wrong. */
bool changes_apply(struct site *site, const struct clauses *clauses, enum holder holder, void *item);
/* A list of QoS after a checked change, which is "a,b" or "+a,-b". One that `may_inherit` keeps the signs. */
struct strings qos_list_edit(const struct strings *list, const char *value, bool may_inherit);
/* A line for each, as `add` prints them. */
const char *changes_report(const struct clauses *clauses, enum holder holder);

#endif
