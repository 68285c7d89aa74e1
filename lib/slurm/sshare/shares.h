/* Shares and usage along the tree of associations, for sshare and `scontrol show assoc_mgr`. */
#ifndef SLURM_SSHARE_SHARES_H
#define SLURM_SSHARE_SHARES_H

#include "slurm/sacctmgr/tree.h"

struct standing {
    int64_t level_shares; /* of it and its siblings */
    double shares;        /* its part of those */
    double usage;         /* decayed billing seconds */
    double level_usage;   /* its part of its parent's */
    double total_usage;   /* its part of the cluster's */
};
struct standing standing_of(struct engine *engine, const struct tree *tree, const struct branch *branch);

/* What the jobs under an association, or of a QoS, amount to. */
struct load {
    int64_t running_jobs, active_jobs;
    double wall_minutes;
    struct tres held, used_minutes, remaining_minutes;
};
struct load load_of_branch(struct engine *engine, const struct tree *tree, const struct branch *branch);
struct load load_of_qos(struct engine *engine, const char *qos);

#endif
