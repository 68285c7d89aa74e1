/* What salloc does while it holds its allocation. Each releases it, and gives salloc's exit status. */
#ifndef SLURM_SRUN_SALLOC_COMMAND_H
#define SLURM_SRUN_SALLOC_COMMAND_H

#include "slurm/srun/holder.h"

int salloc_run_command(struct holder *holder, struct invocation *invocation, const struct strings *command);
/* --no-shell: leaves a process behind that holds the allocation until the job is ended. */
int salloc_detach(struct holder *holder);

#endif
