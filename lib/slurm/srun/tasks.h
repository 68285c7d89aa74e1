/* Starting a step's tasks, each with its command, variables and streams. */
#ifndef SLURM_SRUN_TASKS_H
#define SLURM_SRUN_TASKS_H

#include "slurm/hooks/hooks.h"
#include "slurm/srun/relay.h"
#include "slurm/srun/step.h"

/* Each is a process of this machine, with up to three pipes. */
enum { MAX_REAL_TASKS = 4096 };

struct task {
    const struct step_part *part;
    const char *node;
    int64_t node_id, part_rank; /* the latter counts from 0 in each part */
    struct strings errors;      /* what its node has yet to say of it */
    struct strings command, environment;
    struct strings epilog_environment; /* as it was before the prologs, once they have run */
    bool has_search_path;              /* PATH was exported; Slurm looks on no other for the program */
    struct process_limits limits;
    const char *work_dir;
    pid_t process;
    bool is_first_on_node, ended, reported;
    struct outcome outcome;
};

struct tasks {
    LIST_OF(struct task); /* by rank */
    struct relay *relay;
    struct mpi *mpi;
    int errors; /* where the nodes' own messages go */
    bool has_terminal;
    int last_reported_status;
};

/* False after a message, with no task started. A task whose program cannot be run has ended at once. With
 * `is_aborted` they get no process, and it is for the caller to end them. */
bool tasks_start(struct step_run *run, struct tasks *tasks, bool is_aborted);
/* Notes the files of -o and -e in each part's details, once the step has its number. */
void tasks_name_files(struct step_run *run);
/* For its prologs and epilogs. */
struct hooked_task task_as_hooked(struct task *task);

/* ---- broadcast.c ---- */

/* With --bcast, copies the program and has the tasks run the copy. False after a message. */
bool tasks_broadcast(struct step_run *run, struct tasks *tasks);

/* ---- hooks.c ---- */

struct hook_context step_hook_context(const struct step_run *run);
/* HOOK_STEP_PROLOG or HOOK_STEP_EPILOG, or the option that replaces it. False if it fails. */
bool step_run_own_hook(const struct step_run *run, enum hook_kind kind);
/* As job_hooks_run_prologs(), on the step's nodes. */
bool step_run_node_prologs(const struct step_run *run, struct report *report);
/* Says that they have failed, and has the job ended. */
void step_fail_for_prolog(const struct step_run *run, const struct report *report);

/* ---- progress.c ---- */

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

/* Fills `commands`, an array with a place for each task. False leaves Slurm's messages in `errors`. */
bool multi_prog_parse(const char *text, const char *file_name, int64_t tasks, struct strings *commands,
                      struct strings *errors);

#endif
