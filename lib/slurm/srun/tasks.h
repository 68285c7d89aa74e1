/* Starting a step's tasks, each with its command, variables and streams. */
#ifndef SLURM_SRUN_TASKS_H
#define SLURM_SRUN_TASKS_H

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
    bool has_search_path; /* PATH was exported; Slurm looks on no other for the program */
    struct process_limits limits;
    const char *work_dir;
    pid_t process;
    bool ended, reported;
    struct outcome outcome;
};

struct tasks {
    LIST_OF(struct task); /* by rank */
    struct relay *relay;
    int errors; /* where the nodes' own messages go */
    bool has_terminal;
    int last_reported_status;
};

/* False after a message, with no task started. A task whose program cannot be run has ended at once. */
bool tasks_start(struct step_run *run, struct tasks *tasks);

#endif
