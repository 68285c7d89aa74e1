/* Slurm 24.11 takes some jobs and finds nodes for them, but then fails to lay the tasks out, time after time.
 * Such a job waits for ever. */
#ifndef ENGINE_SCHEDULER_NODES_NODE_LAYOUT_H
#define ENGINE_SCHEDULER_NODES_NODE_LAYOUT_H

#include "engine/scheduler/nodes/node_choice.h"

/* `counts_features` says that the constraint asks for a number of nodes, as "intel*2" does. */
bool node_layout_fails(const struct fitting *fitting, const struct node_offers *chosen, bool counts_features);

#endif
