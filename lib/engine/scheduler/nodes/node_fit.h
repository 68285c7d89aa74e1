/* What the parts of placement share; see placement.c. */
#ifndef ENGINE_SCHEDULER_NODES_NODE_FIT_H
#define ENGINE_SCHEDULER_NODES_NODE_FIT_H

#include "engine/refusal.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/occupancy.h"

enum { IDLE_CPUS = -1 };

/* A job in one partition. */
struct fitting {
    const struct site *site;
    const struct partition *partition;
    const struct request *request;
    struct demand demand;
    struct consumables consumables;
    bool whole_nodes, least_loaded_first;
    bool owns_nodes;        /* it meets no other user's job */
    bool is_oversubscribed; /* it may have CPUs that other such jobs have */
    int64_t layer;          /* in which it looks for those, or IDLE_CPUS: see node_cpus.c */
    bool shares_cpus;       /* it is overcommitted, and Slurm heeds that */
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
    int64_t node;
    const struct hardware *hardware;
    int64_t open_cpus; /* free, and of threads that the job uses */
    int64_t free_cpus; /* those of them within the partition's bound */
    int64_t free_memory;
    int64_t room; /* those that the job could use */
    int64_t tasks;
    int64_t task_room;   /* once it is chosen: the tasks that it had CPUs for then */
    int64_t least_tasks; /* that fit in the least that the job can take of it */
    int64_t unit_tasks;  /* of a core or socket: left for each further node if possible */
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

/* ---- node_fit.c ---- */

void fitting_start(struct fitting *fitting, const struct site *site, const struct request *request,
                   const struct partition *partition);

/* Whether the job uses fewer threads of each core than count as CPUs. */
bool node_fit_idles_threads(const struct fitting *fitting, const struct hardware *hardware);

/* Which of the job's needs for each node this kind of node can never meet, or REFUSAL_NONE. */
enum refusal_kind node_fit_shortfall(const struct fitting *fitting, const struct hardware *hardware);

/* Fills the tasks and pooled gres of an offer that has its hardware. False if the node is of no use now. A
 * job with gres counts on the CPUs of no more than `most_tasks`. */
bool node_fit_offer(const struct fitting *fitting, const struct node_load *load, int64_t most_tasks,
                    struct node_offer *offer);

/* What the job holds of the node. Its `tasks` is how many it has room for. Adds its GPUs to `by_type`. */
struct share node_fit_share(const struct fitting *fitting, const struct node_load *load,
                            const struct node_offer *offer, struct amounts *by_type);

/* ---- node_cpus.c ---- */

/* All but those that are kept for the system. */
int64_t node_cpus_for_jobs(const struct fitting *fitting, const struct hardware *hardware);
/* Where sockets are given out, a job for gres or a whole node has room for tasks only in those that the
 * system has no core of.
 */
int64_t node_cpus_for_tasks(const struct fitting *fitting, const struct hardware *hardware);
/* How many the job may choose from now. */
int64_t node_cpus_free(const struct fitting *fitting, const struct hardware *hardware,
                       const struct node_load *load);
/* What the partition's own jobs have left of its MaxCPUsPerNode, or UNLIMITED. */
int64_t node_cpus_allowed(const struct fitting *fitting, const struct hardware *hardware,
                          const struct node_load *load, int64_t free);
/* Picks the share's CPUs, where it matters which. Whole sockets may raise its count. */
void node_cpus_assign(const struct fitting *fitting, const struct hardware *hardware,
                      const struct node_load *load, struct share *share);
/* What accounting and limits count for the share. */
int64_t node_cpus_charged(const struct fitting *fitting, const struct hardware *hardware,
                          const struct share *share);

/* ---- gres_fit.c ---- */

/* What a node has free for a job, in CPUs that it could run on. */
struct gres_room {
    int64_t sockets, memory;
    int64_t width;       /* of a task */
    int64_t step;        /* they are given out in multiples of this */
    int64_t core;        /* but those for each GPU always in whole cores, of this many */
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

/* ---- node_choice.c ---- */

struct node_offers {
    LIST_OF(struct node_offer); /* by node */
};

struct node_goal {
    int64_t min_nodes, max_nodes;
    int64_t preferred_nodes; /* taken if they are to be had */
    int64_t tasks, pooled;
    int64_t least_room; /* in tasks, the CPUs that the nodes must have in all; without gres, `tasks` */
    const struct fitting *with_gres; /* NULL for a job without */
    int64_t floor_tasks;
    int64_t least_on_node; /* the tasks that a chosen node keeps room for, even if they do not come */
    bool contiguous, least_loaded_first, packs_nodes;
};

/* Cuts the offers down to that many tasks in all. Each keeps its least, and the rest go to each node in turn
 * or, if it `packs`, fill the nodes in order. */
void node_offers_deal(struct node_offers *offers, int64_t tasks, bool packs);

/* Leaves only the chosen offers, each with the tasks and pooled gres that fall to it. After a failure it
 * leaves those that it took up, each with the tasks that it was cut down to. If `is_hasty`, it has no second
 * thoughts. */
bool node_choice_make(const struct node_goal *goal, struct node_offers *offers, bool is_hasty);

/* ---- node_grant.c ---- */

/* `counts_features` says that the constraint asks for a number of nodes, as "intel*2" does. */
bool node_grant_fails(const struct fitting *fitting, const struct occupancy *occupancy,
                      const struct node_offers *chosen, bool counts_features);
/* Fills all of the allocation but charge_per_hour, and uses up `offers`. */
void node_grant(const struct fitting *fitting, const struct occupancy *occupancy, struct node_offers *offers,
                struct allocation *allocation);

#endif
