/* squeue's fields, and the order of its rows. */
#ifndef SLURM_SQUEUE_FIELDS_H
#define SLURM_SQUEUE_FIELDS_H

#include "slurm/job_view.h"
#include "slurm/layout.h"
#include "slurm/tres.h"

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

/* "N/A" for 0. */
const char *squeue_time_text(const struct queue_row *row, int64_t time);

/* Getters that both tables use */
field_text squeue_job_text; /* at the field's offset in struct job */
field_text squeue_as_time;  /* the field's number */
field_text squeue_as_duration;
field_text squeue_cluster;
field_text squeue_partition;
field_number squeue_job_number;
field_number squeue_user_id;

#define IN_JOB(member) .offset = offsetof(struct job, member)

#endif
