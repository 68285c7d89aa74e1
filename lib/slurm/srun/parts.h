/* Pairing srun's components with the job, or the components of it, that they run in. */
#ifndef SLURM_SRUN_PARTS_H
#define SLURM_SRUN_PARTS_H

#include "slurm/srun/step.h"

/* Finds the job that --jobid or SLURM_JOB_ID names, and checks the options against it. */
bool parts_find_job(struct step_run *run);
/* For the jobs of an allocation that srun has just made. */
bool parts_adopt_jobs(struct step_run *run, const struct jobs *jobs);

#endif
