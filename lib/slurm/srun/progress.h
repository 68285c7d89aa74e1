/* What srun says about its tasks. */
#ifndef SLURM_SRUN_PROGRESS_H
#define SLURM_SRUN_PROGRESS_H

#include "slurm/srun/tasks.h"

/* As a shell would report it. */
int task_exit_status(const struct task *task);

/* For --verbose, in this order. */
void progress_report_jobs(const struct step_run *run);
void progress_report_bindings(const struct step_run *run);
void progress_report_launch(const struct step_run *run, const struct tasks *tasks);
/* A line for each node and way of ending, for the tasks not yet reported. */
void progress_report_ends(const struct step_run *run, struct tasks *tasks, bool out_of_memory);
/* Which tasks are running and which have ended. */
void progress_report_states(const struct step_run *run, const struct tasks *tasks);

#endif
