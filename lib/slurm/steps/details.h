/* What Slurm shows of a step although the engine ignores it. It travels packed in step.details. */
#ifndef SLURM_STEPS_DETAILS_H
#define SLURM_STEPS_DETAILS_H

#include "store/steps.h"

struct step_details {
    const char *distribution;  /* as scontrol shows it: "Block", "Cyclic" */
    const char *cpu_frequency; /* NULL if none was asked for */
    const char *cancelled_by;  /* a user, if the step alone was killed */
    int64_t srun_process;      /* only to be shown */
    bool holds_memory;         /* it asked for an amount, which other steps cannot use */
};

struct step_details step_details_of(const struct step *step);
void step_details_store(struct step *step, const struct step_details *details);

#endif
