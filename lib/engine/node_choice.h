/* Picks among the nodes on offer as Slurm's select/cons_tres does: the lightest first, then the tightest
 * run of neighbours that will do, or failing that the largest. */
#ifndef ENGINE_NODE_CHOICE_H
#define ENGINE_NODE_CHOICE_H

#include "engine/node_fit.h"

struct node_offers {
    LIST_OF(struct node_offer); /* by node */
};

struct node_goal {
    int64_t min_nodes, max_nodes;
    int64_t preferred_nodes; /* taken if they are to be had */
    int64_t tasks, pooled;
    int64_t floor_tasks;
    bool contiguous, least_loaded_first;
};

/* Leaves only the chosen offers, each with the tasks and pooled gres that fall to it. After a failure the
 * offers are of no further use. */
bool node_choice_make(const struct node_goal *goal, struct node_offers *offers);

#endif
