/* sprio's fields. */
#ifndef SLURM_SPRIO_FIELDS_H
#define SLURM_SPRIO_FIELDS_H

#include "engine/accounting/priority.h"
#include "slurm/layout.h"

struct priority_row {
    const struct priority_weights *weights;
    const struct job *job; /* NULL for the line of weights */
    int64_t priority;
    struct priority_factors factors;
};

extern const struct field sprio_fields[];
rows_sorter sprio_sort_rows;

/* Unless it is the long form, it has only the factors that have a weight. */
const char *sprio_usual_format(const struct priority_weights *weights, bool long_form, bool normalized,
                               bool with_user);

#endif
