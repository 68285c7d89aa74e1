/* Why a submission or a change is refused. A dialect words it. */
#ifndef ENGINE_REFUSAL_H
#define ENGINE_REFUSAL_H

#include "store/job.h"

enum refusal_kind {
    REFUSAL_NONE,
    REFUSAL_UNKNOWN_PARTITION, /* subject: its name */
    REFUSAL_NO_DEFAULT_PARTITION,
    REFUSAL_PARTITION_UNAVAILABLE,
    REFUSAL_PARTITION_ACCESS,
    REFUSAL_PARTITION_GROUP,
    REFUSAL_PARTITION_CONFIGURATION,
    REFUSAL_ACCESS,
    REFUSAL_ACCOUNT,
    REFUSAL_QOS,
    REFUSAL_RESERVATION,
    REFUSAL_RESERVATION_ACCESS,
    REFUSAL_RESERVATION_UNUSABLE,
    REFUSAL_LICENSE,
    REFUSAL_FEATURE,
    REFUSAL_PREFERENCE,
    REFUSAL_GRES,
    REFUSAL_GRES_UNSUPPORTED, /* by select/linear */
    REFUSAL_NODE_NAME,
    REFUSAL_NODE_COUNT,
    REFUSAL_NODES_OUTSIDE_PARTITION,
    REFUSAL_NO_NODES, /* none has the features, or a named one will not do */
    REFUSAL_NODE_CONFIGURATION,
    REFUSAL_CPUS_PER_NODE,
    REFUSAL_MEMORY_PER_NODE,
    REFUSAL_LAYOUT_PER_NODE, /* sockets, cores or threads */
    REFUSAL_MEMORY_LIMIT,
    REFUSAL_TMP_DISK,
    REFUSAL_TOO_MANY_CPUS,
    REFUSAL_CPU_COUNT,
    REFUSAL_TASK_COUNT,
    REFUSAL_TIME_LIMIT,
    REFUSAL_TIME_MIN,
    REFUSAL_NICE,
    REFUSAL_ARRAY,
    REFUSAL_DEPENDENCY,
    REFUSAL_CIRCULAR_DEPENDENCY,
    REFUSAL_TOO_MANY_JOBS,
    REFUSAL_LIMIT,  /* see `limit` */
    REFUSAL_RULE,   /* subject: the site's message */
    REFUSAL_BUDGET, /* subject: the site's message */
    REFUSAL_WORDED, /* subject: the dialect's own words */
};

struct refusal {
    enum refusal_kind kind;
    const char *subject;
    struct limit_hit limit;
};

/* Fills `why`, and gives false for the caller to return. */
static inline bool refusal_set(struct refusal *why, enum refusal_kind kind, const char *subject)
{
    *why = (struct refusal){.kind = kind, .subject = subject};
    return false;
}

#endif
