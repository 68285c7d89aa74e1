/* srun as its step's shepherd. */
#ifndef SLURM_SRUN_SUPERVISE_H
#define SLURM_SRUN_SUPERVISE_H

#include "slurm/srun/step.h"

/* The signals that srun must have caught, as session->interrupt. */
extern const int srun_signals[];

/* Runs the tasks of a step that has been created, and records its end. Gives srun's exit status. */
int step_supervise(struct step_run *run, struct outcome *outcome);

#endif
