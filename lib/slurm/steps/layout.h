/* Fitting a step into its job: which nodes, CPUs, memory and GPUs it takes, and where each task runs. */
#ifndef SLURM_STEPS_LAYOUT_H
#define SLURM_STEPS_LAYOUT_H

#include "slurm/steps/invocation.h"
#include "store/steps.h"

enum layout_verdict {
    LAYOUT_FITS,
    LAYOUT_BUSY, /* it will fit when other steps have ended */
    LAYOUT_TOO_MANY_CPUS,
    LAYOUT_NO_MEMORY,
    LAYOUT_NO_GRES,
    LAYOUT_NO_NODES,
};

struct layout {
    struct allocation allocation;
    struct numbers task_nodes; /* for each task, an index into allocation.shares */
    const char *distribution;  /* as scontrol shows it */
    bool holds_memory;
};

/* `steps` are the job's, ended ones too: nodes are taken in turn. */
enum layout_verdict layout_find(const struct site *site, const struct job *job, const struct steps *steps,
                                const struct component *component, struct layout *layout);
const char *layout_verdict_text(enum layout_verdict verdict);

#endif
