/* The variables that tell a script or a task of its GPUs, shards and network cards. */
#ifndef SLURM_JOB_GRES_VARIABLES_H
#define SLURM_JOB_GRES_VARIABLES_H

#include "store/job.h"

/* For all that the share holds. */
void gres_variables_for_node(struct strings *environment, const struct site *site, const struct share *share);
/* These two add to that. A task may be bound to fewer of the whole GPUs. */
void gres_variables_for_script(struct strings *environment, const struct site *site,
                               const struct share *share);
void gres_variables_for_task(struct strings *environment, const struct site *site, const struct share *share,
                             int64_t bound_gpus);
/* Before a step sets its own, it drops those that it may have inherited from its job. */
void gres_variables_clear(struct strings *environment, const struct site *site, const struct job *job,
                          int64_t node);

#endif
