/* What sprio prints. */
#ifndef SLURM_SPRIO_PRIORITIES_H
#define SLURM_SPRIO_PRIORITIES_H

#include "slurm/cli/query.h"
#include "slurm/format/layout.h"
#include "slurm/squeue/fields.h"

struct sprio_options {
    struct query query;
    const char *format, *sort, *jobs, *partitions, *users;
    bool by_job, long_form, normalized, weights;
};

extern const struct field sprio_fields[];

/* False, with a message, if the format or the order is wrong. */
bool sprio_print(FILE *out, struct session *session, const struct sprio_options *options,
                 const struct queue_selection *selection);

#endif
