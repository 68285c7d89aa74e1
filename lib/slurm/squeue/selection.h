/* Which jobs and steps squeue lists. */
#ifndef SLURM_SQUEUE_SELECTION_H
#define SLURM_SQUEUE_SELECTION_H

#include "cluster/session.h"
#include "slurm/ids.h"
#include "slurm/names.h"
#include "slurm/squeue/fields.h"

/* Lists as they were typed. NULL takes everything, and "" nothing. */
struct queue_filters {
    const char *jobs, *steps, *states;
    const char *accounts, *licenses, *names, *nodes, *partitions, *qos, *reservation, *users;
    bool others_only, with_hidden;
    bool row_per_task, row_per_partition;
    bool states_only; /* nothing but ids and states is known of the jobs */
};

struct queue_selection {
    struct queue_filters filters;
    struct job_refs jobs, steps; /* sorted */
    bool states[STATE_COUNT];
    struct strings accounts, licenses, names, nodes, partitions, qos, users;
};

/* Reads the lists that need no cluster, and then the rest. Both return false after a complaint. */
bool queue_selection_read(struct queue_selection *selection, const struct queue_filters *filters);
bool queue_selection_resolve(struct queue_selection *selection, const struct session *session);

/* Fills `rows` with a struct queue_row for each. False if one job was asked for, and it is not known. */
bool queue_select_jobs(struct session *session, const struct queue_selection *selection,
                       const struct queue_view *view, struct rows *rows);
struct rows queue_select_steps(struct session *session, const struct queue_selection *selection,
                               const struct queue_view *view);

/* Folds waiting tasks that have rows of their own back into the rest of their array. Their reasons are listed
 * in the order in which the controller sends jobs, which is the newest first if one id was asked for. */
void queue_fold_tasks(struct rows *rows, bool newest_first);

/* A line for each of the row's unsplit tasks. */
void queue_print_tasks(FILE *out, const struct layout *layout, const struct queue_row *row);

/* Reads ids as squeue does, which ignores what follows them. False after a complaint. */
bool queue_read_job_ids(const char *list, struct job_refs *refs);

#endif
