/* A partition. A Grid Engine queue is one with slots. */
#ifndef SITE_PARTITION_H
#define SITE_PARTITION_H

#include "base/map.h"
#include "site/preemption.h"
#include "site/selection.h"

enum partition_state { PARTITION_UP, PARTITION_DOWN, PARTITION_DRAIN, PARTITION_INACTIVE };

/* Zero where not set. */
struct memory_policy {
    int64_t default_per_cpu, default_per_node, default_per_gpu;
    int64_t max_per_cpu, max_per_node;
};

struct billing_weight {
    const char *resource_name; /* as in a limit */
    double weight;             /* memory's is per megabyte */
};

struct partition {
    const char *name;
    const char *node_names; /* folded */
    struct numbers nodes;   /* ascending indexes into site.nodes */
    enum partition_state state;
    bool is_default, hidden, root_only, needs_reservation, least_loaded_first;
    bool exclusive;       /* OverSubscribe=EXCLUSIVE */
    int64_t jobs_per_cpu; /* the N of OverSubscribe=YES:N or FORCE:N; else 0 */
    bool forces_sharing;  /* FORCE */
    bool exclusive_user, disables_root_jobs;
    struct consumables consumables;
    const char *alternate;    /* takes the jobs that this one cannot; NULL if none */
    const char *submit_hosts; /* AllocNodes, as a host list; NULL for all */
    struct optional over_time_limit;
    int64_t default_time; /* 0 if none */
    int64_t max_time;     /* a queue's h_rt */
    int64_t min_nodes, max_nodes, max_cpus_per_node, max_cpus_per_socket;
    int64_t default_cpus_per_gpu; /* 0 if none */
    int64_t priority_factor, priority_tier;
    bool has_one_priority; /* while a line is read: its Priority= has set both, and wins */
    struct preempt_mode preempt_mode;
    int64_t grace_time;
    struct memory_policy memory;
    /* An empty allow list allows all. */
    struct strings allow_accounts, deny_accounts, allow_qos, deny_qos, allow_groups;
    const char *qos;
    const char *billing_text;
    struct {
        LIST_OF(struct billing_weight);
    } billing;

    /* Queues only */
    int64_t slots; /* on each host; 0 for a partition */
    int64_t sequence;
    int64_t soft_time; /* s_rt */
    int64_t notify_time;
    int64_t nice; /* of its jobs' processes */
    struct strings parallel_envs;
    struct settings resources; /* capacities on each host, such as gpu=2 */
    struct settings bounds;    /* for each slot, such as h_vmem=4G */
    struct strings disabled_hosts, suspended_hosts;
    bool refuses_batch, refuses_immediate; /* by its qtype; the first holds only without -pe */
    struct map overridden;                 /* for instance_values() */

    struct settings other; /* keys that only show commands print */
};

struct site;

/* Whether AllocNodes has the login host, from which every job is taken to come. */
bool partition_takes_host(const struct site *site, const struct partition *partition);
/* Whether AllowGroups lets the user in. Who is exempt from that is for the caller to say. */
bool partition_takes_group_of(const struct partition *partition, const char *user);
/* As Slurm shows it: "NO", "EXCLUSIVE", "YES:4", "FORCE:1". */
const char *partition_oversubscribe_text(const struct partition *partition);

#endif
