/* squeue. */
#ifndef SLURM_SQUEUE_SQUEUE_H
#define SLURM_SQUEUE_SQUEUE_H

#include "slurm/cli/query.h"
#include "slurm/squeue/fields.h"

struct squeue_options {
    struct query query;
    struct queue_filters filters;
    struct queue_view view;
    const char *letters, *names; /* -o and -O */
    bool names_came_first;
    const char *sort;
    bool by_job, by_step, long_form, start_times;
};

extern const struct option_row squeue_option_table[];

/* Lists jobs or steps in an open snapshot. Returns the exit status. */
int squeue_print(FILE *out, struct session *session, struct squeue_options *options);

#endif
