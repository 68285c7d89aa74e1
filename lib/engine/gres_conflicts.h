/* Mixes of gres and task options that a node has the means for, but that Slurm will not place on it. */
#ifndef ENGINE_GRES_CONFLICTS_H
#define ENGINE_GRES_CONFLICTS_H

#include "engine/node_fit.h"

/* For a job that asks for that many of the node's GPUs. */
bool gres_conflict(const struct fitting *fitting, const struct hardware *hardware, int64_t gpus);

/* Slurm cannot put two tasks of several CPUs on one node if only the gres say that there are two. */
bool gres_take_node_for_each_task(const struct fitting *fitting);

/* How many of those tasks a node takes of a job with gres: Slurm fills only whole cores and sockets with
 * them. */
int64_t gres_tasks_in_whole_groups(const struct fitting *fitting, int64_t tasks);

#endif
