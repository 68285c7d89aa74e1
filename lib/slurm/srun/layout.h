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

#endif
