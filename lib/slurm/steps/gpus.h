/* Sets of one node's GPUs, as in share.gpu_mask, and their binding to tasks. */
#ifndef SLURM_STEPS_GPUS_H
#define SLURM_STEPS_GPUS_H

#include "slurm/steps/invocation.h"

enum { GPU_BITS = 63 };

int64_t gpus_count(int64_t mask);
/* `count` of the GPUs in `mask`, after its first `skipped`. */
int64_t gpus_take(int64_t mask, int64_t skipped, int64_t count);
/* Those that one task sees, of those that the step has on its node. */
int64_t gpus_of_task(const struct component *component, int64_t step_gpus, int64_t local_rank);

#endif
