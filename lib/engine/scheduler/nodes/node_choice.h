/* Picks among the nodes on offer as Slurm's select/cons_tres does: the lightest first, then the tightest
 * run of neighbours that will do, or failing that the largest. */
#ifndef ENGINE_SCHEDULER_NODES_NODE_CHOICE_H
#define ENGINE_SCHEDULER_NODES_NODE_CHOICE_H

#include "engine/scheduler/nodes/node_fit.h"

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
    bool contiguous, least_loaded_first;
};

/* Leaves only the chosen offers, each with the tasks and pooled gres that fall to it. After a failure the
 * offers are of no further use. */
bool node_choice_make(const struct node_goal *goal, struct node_offers *offers);
/* The same in one go, with no second thoughts. After a failure the offers that it took up are left, each with
 * the tasks that it was cut down to. */
bool node_choice_try(const struct node_goal *goal, struct node_offers *offers);

#endif
