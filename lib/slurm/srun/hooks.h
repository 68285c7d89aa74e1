/* The user's own programs round a step and its tasks: --prolog, --epilog, --task-prolog and --task-epilog. */
#ifndef SLURM_SRUN_HOOKS_H
#define SLURM_SRUN_HOOKS_H

#include "slurm/srun/tasks.h"

/* `program` may be NULL or "none". */
void hooks_run_for_step(const struct invocation *invocation, const char *program);
/* May change the task's environment and write to `streams`. False, with its messages in `errors`, if it
 * fails. */
bool hooks_run_task_prolog(struct task *task, const int *streams, struct strings *errors);
void hooks_run_task_epilog(const struct task *task, struct strings *errors);

#endif
