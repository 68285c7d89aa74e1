/* Sets of one node's GPUs, as in share.gpu_mask, and their binding to tasks. */
#ifndef SLURM_SRUN_GPUS_H
#define SLURM_SRUN_GPUS_H

#include "store/job.h"

enum { GPU_BITS = 63 };

int64_t gpus_count(int64_t mask);
/* `count` of the GPUs in `mask`, after its first `skipped`. */
int64_t gpus_take(int64_t mask, int64_t skipped, int64_t count);
/* Those that one task sees, of the step's share of its node. `tres_bind` may be NULL. What the node has to
 * say of a binding that cannot be met goes to `errors`. */
int64_t gpus_of_task(const char *tres_bind, const struct share *share, int64_t local_rank,
                     struct strings *errors);

#endif
