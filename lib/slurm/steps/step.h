/* One srun's step on the record, from waiting for its resources to its end. */
#ifndef SLURM_STEPS_STEP_H
#define SLURM_STEPS_STEP_H

#include "slurm/steps/details.h"
#include "slurm/steps/layout.h"

/* What the step has in one component of the job. */
struct step_part {
    struct component *component;
    struct job *job;
    struct layout layout;
    struct step record;
};

struct step_run {
    struct session *session;
    struct invocation *invocation;
    struct jobs jobs; /* all of the job's components, the leader first */
    bool owns_job;    /* srun made the allocation */
    struct {
        LIST_OF(struct step_part);
    } parts;
    int64_t number;
    const char *spool;
    int orders;
};

/* Finds the job that --jobid or SLURM_JOB_ID names, and checks the options against it. */
bool step_find_job(struct step_run *run);
/* For the jobs of an allocation that srun has just made. */
void step_adopt_jobs(struct step_run *run, const struct jobs *jobs);
/* Waits until the job has room, and records the step as running. */
bool step_create(struct step_run *run);
/* Records its end. `cancelled_by` may be NULL. */
void step_finish(struct step_run *run, enum job_state state, const struct outcome *outcome,
                 const char *cancelled_by);

/* "12.0" */
const char *step_label(const struct step_run *run);

#endif
