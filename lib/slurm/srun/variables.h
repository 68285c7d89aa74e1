/* The environment of a step's tasks, and of salloc's command. */
#ifndef SLURM_SRUN_VARIABLES_H
#define SLURM_SRUN_VARIABLES_H

#include "slurm/srun/step.h"

struct strings variables_for_salloc(const struct session *session, const struct invocation *invocation,
                                    const struct jobs *jobs);

/* SLURM_UMASK, or else srun's own. */
int64_t variables_umask(const struct step_part *part);
/* What the tasks on one node share. Nodes and tasks are numbered through all the step's parts. */
struct strings variables_for_node(const struct step_run *run, const struct step_part *part,
                                  size_t share_index, int64_t node_id, const struct numbers *ranks);
/* A copy of the node's, with the task's own. */
struct strings variables_for_task(const struct strings *node_variables, int64_t rank, int64_t local_rank,
                                  int64_t gpu_mask);

#endif
