/* --distribution: which of a step's nodes each task runs on. */
#ifndef SLURM_STEPS_RANKS_H
#define SLURM_STEPS_RANKS_H

#include "slurm/details.h"

enum { MAX_STEP_TASKS = 1 << 20 };

bool ranks_are_arbitrary(const struct slurm_details *details);
/* For each task, an index into `rooms`, which holds the tasks that each node has CPUs for; more than that go
 * round all the nodes. `arbitrary` is the user's own list. `name` gets the distribution as scontrol shows it.
 */
struct numbers ranks_place(const struct slurm_details *details, int64_t tasks, const struct numbers *rooms,
                           const struct numbers *arbitrary, const char **name);

#endif
