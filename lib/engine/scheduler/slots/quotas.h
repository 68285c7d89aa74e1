/* Quota rules: what running jobs count against each, and how many slots they leave. */
#ifndef ENGINE_SCHEDULER_SLOTS_QUOTAS_H
#define ENGINE_SCHEDULER_SLOTS_QUOTAS_H

#include "base/map.h"
#include "engine/accounting/limits.h"
#include "engine/scheduler/slots/demands.h"

/* What a rule selects by. A job may have no project or parallel environment. */
struct quota_subject {
    const char *user, *project, *parallel_env, *queue, *host;
};

/* One rule's count. `subject` has only the names that the rule counts one by one. */
struct quota_counter {
    const struct quota_rule *rule;
    struct quota_subject subject;
    int64_t *used; /* beside the rule's limits */
};

struct quota_counters {
    LIST_OF(struct quota_counter *);
};

struct quotas {
    const struct site *site;
    struct quota_counters counters;
    struct map by_subject; /* the counters that apply to each */
    bool heeds_hosts;
    struct pool *pool;
};

struct quotas *quotas_create(const struct site *site, const struct jobs *running);
/* `sign` is 1 or -1. */
void quotas_count(struct quotas *quotas, const struct job *job, int sign);
void quotas_add(struct quotas *quotas, const struct quota_subject *subject, const struct share *share,
                int sign);
int64_t quota_used(const struct quota_counter *counter, const struct limit *limit);

struct quota_room {
    int64_t slots;
    const struct quota_counter *counter; /* the tightest, unless slots is UNLIMITED */
    const struct limit *limit;
};
struct quota_room quotas_room(struct quotas *quotas, const struct quota_subject *subject,
                              const struct demands *demands);

/* A limit that covers all of these places and has no room for so many slots, if there is one. */
struct limit_watch quotas_watch(struct quotas *quotas, struct quota_subject subject,
                                const struct instances *places, const struct demands *demands, int64_t slots);

bool quota_filter_takes(const struct quota_filter *filter, const char *name);
bool quota_filter_takes_host(const struct site *site, const struct quota_filter *filter, const char *host);
/* "SET/NAME", or "SET/2" for a set's second rule if it has no name. */
const char *quota_rule_label(const struct site *site, const struct quota_rule *rule);

#endif
