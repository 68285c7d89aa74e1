/* Slurm's prologs and epilogs: the controller's and the nodes' for a job, and those round each task. */
#ifndef SLURM_HOOKS_HOOKS_H
#define SLURM_HOOKS_HOOKS_H

#include "machine/spool.h"
#include "runner/hooks.h"

/* Slurm's code for "Job prolog failed", which it files as if it were a signal. */
enum { PROLOG_FAILURE_SIGNAL = 54 };

extern const struct hook_operations slurm_hooks;

/* ---- jobs.c ---- */

struct wanted_nodes {
    struct numbers indexes;
    const char *names; /* a step's, which its prologs are told in place of the job's; or NULL */
};

/* The `jobs` of the others: its components, or the job alone. */
struct jobs job_hooks_components(const struct launch_context *launch);
/* This and the next are false if the job or step must not go on; `report` says so if a hook failed. */
bool job_hooks_run_controller_prologs(const struct hook_context *context, const struct jobs *jobs,
                                      struct report *report);
/* On those of the nodes that have not had them. With NULL, on all the jobs' nodes. */
bool job_hooks_run_prologs(const struct hook_context *context, const struct jobs *jobs,
                           const struct wanted_nodes *nodes, struct report *report);
/* Inside a write transaction: drains the nodes, and requeues or cancels a job whose prolog has failed. */
void job_hooks_settle(struct engine *engine, struct job *job, const struct report *report);
void job_hooks_run_epilogs(const struct hook_context *context, const struct launch_context *launch,
                           struct report *report);

/* ---- variables.c ---- */

/* For a hook of a job. `share` is NULL for the controller's, and `steps` for a prolog. */
struct strings hook_variables(const struct hook_context *context, const struct jobs *components,
                              const struct job *job, const struct share *share, const struct steps *steps);

/* ---- tasks.c ---- */

/* A step's task, or a batch script. */
struct hooked_task {
    struct strings *environment;
    const char *work_dir;
    const char *own_prolog, *own_epilog; /* the user's, or NULL */
    struct buf output, error_output;     /* for the caller to add to its streams */
    struct strings errors;               /* what its node has to say, after those */
    int exit_code;                       /* if a prolog failed, which it then ends with */
};

/* The site's and then the user's, for all the tasks side by side. They may change a task's environment. */
void task_hooks_run_prologs(const struct hook_context *context, struct hooked_task *tasks, size_t count);
/* The user's and then the site's. `is_stopping` leaves them only KillWait. */
void task_hooks_run_epilogs(const struct hook_context *context, struct hooked_task *task, bool is_stopping);

#endif
