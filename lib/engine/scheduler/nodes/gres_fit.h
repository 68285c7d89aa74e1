/* How gres bound the tasks that a node takes, and tasks the gres. Slurm settles this node by node before it
 * chooses any, and does not go back, so it turns down some jobs that would fit and gives others more than
 * they need. The rules come from trials on the real one. */
#ifndef ENGINE_SCHEDULER_NODES_GRES_FIT_H
#define ENGINE_SCHEDULER_NODES_GRES_FIT_H

#include "engine/scheduler/nodes/node_fit.h"

/* What a node has free for a job, in CPUs that it could run on. */
struct gres_room {
    int64_t sockets, memory;
    int64_t width;       /* of a task */
    int64_t step;        /* they are given out in multiples of this */
    int64_t cpus;        /* within the job's bound on tasks for each socket */
    int64_t threads;     /* of their cores, usable or not */
    int64_t backed_cpus; /* those of them that there is memory for */
    int64_t available[MAX_GRES_NEEDS];
    int64_t all_gpus;
};

/* Fills the offer's tasks, pooled gres and floor of CPUs. False if the node will not do. */
bool gres_fit_offer(const struct fitting *fitting, const struct gres_room *room, struct node_offer *offer);

/* What a job may still take, as it comes to a node. */
struct gres_rest {
    int64_t cpus, pooled;
    int64_t nodes; /* that it must have after this one */
};

/* Cuts an offer down as its node is chosen. False if what is left will not do. */
bool gres_fit_claim(const struct fitting *fitting, struct gres_rest rest, struct node_offer *offer);

/* The CPUs that the chosen nodes must have in all, and may. */
int64_t gres_fit_least_cpus(const struct fitting *fitting);
int64_t gres_fit_most_cpus(const struct fitting *fitting);

#endif
