/* The job description that job_submit.lua works on. */
#ifndef SLURM_LUA_DESCRIPTION_H
#define SLURM_LUA_DESCRIPTION_H

#include "slurm/lua/fields.h"

/* A value for each row of script_fields. */
struct description {
    struct value *values;
};

/* With a NULL `submission`, every field is unset. */
struct description description_of(const struct submission *submission);
struct description description_copy(const struct description *description);
struct value *description_at(const struct description *description, const char *name);
bool description_differs(const struct description *one, const struct description *other,
                         const struct field *field);

#endif
