/* What Slurm shows of a step although the engine ignores it. It travels as JSON in step.details. */
#ifndef SLURM_SRUN_DETAILS_H
#define SLURM_SRUN_DETAILS_H

#include "store/steps.h"

/* Texts are NULL where nothing was asked. */
struct step_details {
    const char *distribution; /* as scontrol shows it: "Block", "CBlock,Pack" */
    const char *cpu_frequency, *network;
    const char *cancelled_by; /* a user, if the step alone was killed */
    int64_t srun_process;     /* only to be shown */
    bool holds_memory;        /* it asked for an amount, which other steps cannot use */

    /* As scontrol shows them: "cpu:4,gres/gpu:2" */
    const char *tres_per_step, *tres_per_node, *tres_per_socket, *tres_per_task;
    const char *cpus_per_tres, *memory_per_tres, *tres_bind, *tres_frequency;

    /* For `mocksched report`: the first of them, as absolute paths */
    struct strings output_files, error_files;
};

struct step_details step_details_of(const struct step *step);
void step_details_store(struct step *step, const struct step_details *details);
void step_details_name_files(const struct step *step, struct strings *outputs, struct strings *errors);

#endif
