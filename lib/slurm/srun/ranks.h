/* --distribution: which of a step's nodes each task runs on. */
#ifndef SLURM_SRUN_RANKS_H
#define SLURM_SRUN_RANKS_H

#include "slurm/srun/request.h"

enum { MAX_STEP_TASKS = 1 << 20 };

/* Each `distribution` may be NULL. */
bool ranks_are_arbitrary(const char *distribution);
/* What was typed, as SLURM_DISTRIBUTION has it: "*:block" is "block:block". `usual` stands in when it does
 * not say how tasks go to nodes; if that is NULL, so is the result. */
const char *ranks_spell_distribution(const char *distribution, const char *usual);
/* That spelling as scontrol shows it: "BBlock". */
const char *ranks_name_distribution(const char *distribution, bool packs);

/* For each task, an index into `rooms`, which holds the tasks that each node has CPUs for; more than that go
 * round all the nodes. Not for an arbitrary distribution. */
struct numbers ranks_place(const struct step_request *step, int64_t tasks, const struct numbers *rooms);

#endif
