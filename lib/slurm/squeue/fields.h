/* squeue's fields, and the order of its rows. */
#ifndef SLURM_SQUEUE_FIELDS_H
#define SLURM_SQUEUE_FIELDS_H

#include "cluster/session.h"
#include "slurm/format/layout.h"
#include "slurm/job/view.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"
#include "slurm/text/tres.h"

struct queue_view {
    struct engine *engine;
    struct size_style sizes;
    bool expands_patterns;
};

struct queue_row {
    const struct queue_view *view;
    const struct job *job;
    const struct step *step; /* only for squeue_step_fields */
    const char *reasons;     /* only where tasks were folded back into their array */
};

extern const struct field squeue_job_fields[];
extern const struct field squeue_step_fields[];
/* %b as it was before Slurm 18.08, which sites' own layouts still show: "gpu:1" under GRES. */
extern const struct field squeue_old_gres_field;

/* The order that rows have where the sort keys tie. */
void squeue_presort_jobs(struct rows *rows);
rows_sorter squeue_sort_jobs;
rows_sorter squeue_sort_steps;

/* Getters that both tables use */
field_text squeue_job_text; /* at the field's offset in struct job */
field_text squeue_as_time;  /* the field's number */
field_text squeue_as_duration;
field_text squeue_cluster;
field_text squeue_partition;
field_number squeue_job_number;
field_number squeue_user_id;

#define IN_JOB(member) .offset = offsetof(struct job, member)

/* ---- selection.c ---- */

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

#endif
