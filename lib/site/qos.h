/* A quality of service. */
#ifndef SITE_QOS_H
#define SITE_QOS_H

#include "site/preemption.h"

struct qos {
    const char *name;
    const char *description;
    int64_t id;
    int64_t priority;
    double usage_factor;
    struct strings flags; /* as sacctmgr prints them */
    bool deny_on_limit, overrides_partition_qos, ignores_partition_time, ignores_partition_nodes;
    bool ignores_partition_minimum, needs_reservation, claims_no_nodes, no_decay;
    bool is_relative;    /* its limits on resources are per cent of the cluster's, or of its partition's */
    double limit_factor; /* on associations' limits on resources; 0 if it has none */
    struct strings preempts; /* the QoS whose jobs its own may preempt */
    struct preempt_mode preempt_mode;
    int64_t grace_time;
    struct optional exempt_time;
    struct limits limits;
    struct settings other;
};

#endif
