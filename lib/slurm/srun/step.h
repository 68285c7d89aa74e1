/* One srun's step on the record, from waiting for its resources to its end. */
#ifndef SLURM_SRUN_STEP_H
#define SLURM_SRUN_STEP_H

#include "slurm/srun/layout.h"

/* One component of the step: in a component of a heterogeneous job, or on some of an ordinary job's nodes. */
struct step_part {
    struct component *component;
    struct job *job;
    struct step_request request;
    struct layout layout;
    struct step record; /* its state and outcome are set before step_finish() */
};

struct step_run {
    struct session *session;
    struct invocation *invocation;
    struct jobs jobs; /* all of the job's components, the leader first */
    enum step_scope scope;
    struct {
        LIST_OF(struct step_part); /* in the order of their ranks */
    } parts;
    int64_t number;
    const char *spool;
    int orders;
    int job_orders; /* the holder's, when srun made the job; else -1 */
};

/* Waits until the job has room, and records the step as running. */
bool step_create(struct step_run *run);
/* Gives every part that state and outcome. */
void step_set_outcome(struct step_run *run, enum job_state state, const struct outcome *outcome);
/* Records its end. `cancelled_by` may be NULL. */
void step_finish(struct step_run *run, const char *cancelled_by);

/* "12.0", or "12.0+1" where parts share a job. */
const char *step_label(const struct step_part *part);

#endif
