/* What one node can do for a job, and what the job takes of it. */
#ifndef ENGINE_SCHEDULER_NODES_NODE_FIT_H
#define ENGINE_SCHEDULER_NODES_NODE_FIT_H

#include "engine/refusal.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/occupancy.h"

/* A job in one partition. */
struct fitting {
    const struct site *site;
    const struct partition *partition;
    const struct request *request;
    struct demand demand;
    bool whole_nodes;
    bool shares_cpus; /* it is overcommitted, and Slurm heeds that */
    /* At submission Slurm overlooks some lack of a node's least CPUs; such a job never starts. */
    bool is_trial;
    bool is_first_try; /* Slurm makes two for a job with gres, and is stricter in the first */
    int64_t cpus_per_gpu;
    const struct gres_need *pooled; /* the gres that is counted over the whole job, or NULL */
    int64_t pooled_count;
    int64_t floor_tasks; /* that every node gets room for */
};

/* The most that a node can give, and later what is taken of it. */
struct node_offer {
    int64_t node, weight;
    int64_t free_cpus;
    int64_t room; /* those that the job could use */
    int64_t tasks;
    int64_t task_room;   /* once it is chosen: the tasks that it had CPUs for then */
    int64_t least_tasks; /* that fit in the least that the job can take of it */
    int64_t pooled;
    int64_t core_cpus;  /* that a job with gres keeps back for a further such node */
    int64_t floor_cpus; /* that go with the gres on offer, and are taken even if fewer of those are */
    bool required, chosen, passed_over;
};

/* A NULL `occupancy` is an empty cluster. */
static inline const struct node_load *node_fit_load(const struct occupancy *occupancy, int64_t node)
{
    static const struct node_load none;

    return occupancy ? &occupancy->nodes[node] : &none;
}

void fitting_start(struct fitting *fitting, const struct site *site, const struct request *request,
                   const struct partition *partition);

/* Whether the job uses fewer threads of each core than count as CPUs. */
bool node_fit_idles_threads(const struct fitting *fitting, const struct hardware *hardware);

/* Which of the job's needs for each node this kind of node can never meet, or REFUSAL_NONE. */
enum refusal_kind node_fit_shortfall(const struct fitting *fitting, const struct hardware *hardware);

/* Fills the offer's tasks and pooled gres. False if the node is of no use now. A job with gres counts on the
 * CPUs of no more than `most_tasks`. */
bool node_fit_offer(const struct fitting *fitting, const struct hardware *hardware,
                    const struct node_load *load, int64_t most_tasks, struct node_offer *offer);

/* The share that holds the offer's tasks and pooled gres. Its own `tasks` is how many it has room for. */
struct share node_fit_share(const struct fitting *fitting, const struct node_load *load,
                            const struct node_offer *offer);

/* Adds the share's gres by type, as accounting counts them. */
void node_fit_count_types(const struct hardware *hardware, const struct share *share, struct amounts *counts);

#endif
