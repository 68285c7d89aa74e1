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

/* The controller's words for a step that is over MaxTasksPerNode. */
#define TOO_MANY_TASKS "Task count specification invalid"

/* A shell's step, from --interactive, which has no number and takes nothing from the others. */
bool step_is_interactive(const struct step_run *run);
/* Waits until the job has room, and records the step as running. */
bool step_create(struct step_run *run);
/* Whether it would start in jobs that have no other step, and need not be in the store. `cause` gets srun's
 * words if not. */
enum layout_verdict step_try_alone(const struct step_run *run, const char **cause);
/* Gives every part that state and outcome. */
void step_set_outcome(struct step_run *run, enum job_state state, const struct outcome *outcome);
/* Records its end. `cancelled_by` may be NULL. */
void step_finish(struct step_run *run, const char *cancelled_by);

/* "12.0", or "12.0+1" where parts share a job. */
const char *step_label(const struct step_part *part);

/* Finds the job that --jobid or SLURM_JOB_ID names, and checks the options against it. */
bool parts_find_job(struct step_run *run);
/* Its two further halves, for a caller that has set `jobs` itself. */
bool parts_check_options(struct step_run *run);
bool parts_divide(struct step_run *run);
/* For the jobs of an allocation that srun has just made. */
bool parts_adopt_jobs(struct step_run *run, const struct jobs *jobs);

/* The signals that srun must have caught, as session->interrupt. */
extern const int srun_signals[];

/* Runs the tasks of a step that has been created, and records its end. Gives srun's exit status. */
int step_supervise(struct step_run *run, struct outcome *outcome);

/* ---- variables.c ---- */

struct strings variables_for_salloc(const struct session *session, const struct invocation *invocation,
                                    const struct jobs *jobs);

/* For srun's own prolog or epilog, which runs where srun does. `context` is SLURM_SCRIPT_CONTEXT. */
struct strings variables_for_hook(const struct step_run *run, const char *context);
/* SLURM_UMASK, or else srun's own. */
int64_t variables_umask(const struct step_part *part);
/* What the tasks on one node share. Nodes and tasks are numbered through all the step's parts. */
struct strings variables_for_node(const struct step_run *run, const struct step_part *part,
                                  size_t share_index, int64_t node_id, const struct numbers *ranks);
/* A copy of the node's, with the task's own. */
struct strings variables_for_task(const struct strings *node_variables, int64_t rank, int64_t local_rank);

#endif
