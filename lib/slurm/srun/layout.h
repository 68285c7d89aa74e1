/* Fitting a step into its job: which nodes, CPUs, memory and GPUs it takes, and where each task runs. */
#ifndef SLURM_SRUN_LAYOUT_H
#define SLURM_SRUN_LAYOUT_H

#include "slurm/srun/request.h"

enum layout_verdict {
    LAYOUT_FITS,
    LAYOUT_BUSY, /* srun waits. Slurm says this also of some steps that can never fit. */
    LAYOUT_TOO_MANY_CPUS,
    LAYOUT_TOO_MANY_THREADS,
    LAYOUT_NO_MEMORY,
    LAYOUT_NO_GRES,
    LAYOUT_SHORT_OF_GRES,
    LAYOUT_NO_NODES,
    LAYOUT_NO_PORTS,
    LAYOUT_BAD_TRES,
    LAYOUT_BAD_NODE_NAME,
    LAYOUT_BAD_FEATURE,
    LAYOUT_UNSPECIFIED,
};

struct layout {
    struct allocation allocation;
    struct numbers task_nodes; /* for each task, an index into allocation.shares */
};

/* What else there is in the job. */
struct layout_neighbours {
    struct steps steps;   /* ended ones too: nodes are taken in turn */
    struct numbers taken; /* the nodes of this step's earlier components */
};

enum layout_verdict layout_find(const struct site *site, const struct job *job,
                                const struct layout_neighbours *neighbours, const struct step_request *step,
                                struct layout *layout);
const char *layout_verdict_text(enum layout_verdict verdict);

/* ---- gpus.c ---- */

/* Those that one task sees, of the step's share of its node. `tres_bind` may be NULL. What the node has to
 * say of a binding that cannot be met goes to `errors`. */
int64_t gpus_of_task(const char *tres_bind, const struct share *share, int64_t local_rank,
                     struct strings *errors);

/* ---- ranks.c ---- */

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
