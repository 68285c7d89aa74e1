/* --tres-per-task against -c, --gpus-per-task and --cpus-per-gpu, each of which may come from a variable. */
#ifndef SLURM_SUBMIT_PER_TASK_H
#define SLURM_SUBMIT_PER_TASK_H

#include "slurm/submit/submission.h"

/* Fills details.tres_per_task, and leaves the request at most one of its CPUs per task and per GPU. */
bool per_task_settle(struct submission *submission);

#endif
