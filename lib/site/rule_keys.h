/* What a MockRule line can change in a request. */
#ifndef SITE_RULE_KEYS_H
#define SITE_RULE_KEYS_H

#include "site/keys.h"

enum rule_field {
    RULE_PARTITION,
    RULE_QOS,
    RULE_ACCOUNT,
    RULE_CONSTRAINT,
    RULE_COMMENT,
    RULE_TIME,
    RULE_NODES,
    RULE_CPUS_PER_TASK,
    RULE_MEMORY_PER_CPU,
    RULE_MEMORY_PER_NODE,
    RULE_EXCLUSIVE,
    RULE_FIELD_COUNT,
};

/* Which member holds the value depends on the field. */
struct rule_change {
    enum rule_field field;
    const char *text;
    int64_t number;
    bool flag;
};

/* Returns what is wrong, or NULL. */
const char *rule_change_read(const char *name, const char *value, struct rule_change *change);

#endif
