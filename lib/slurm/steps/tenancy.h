/* What salloc does while it holds its allocation. Each releases it, and gives salloc's exit status. */
#ifndef SLURM_STEPS_TENANCY_H
#define SLURM_STEPS_TENANCY_H

#include "slurm/steps/holder.h"

int tenancy_run_command(struct holder *holder, struct invocation *invocation, const struct strings *command);
/* --no-shell: leaves a process behind that holds the allocation until the job is ended. */
int tenancy_detach(struct holder *holder);

#endif
