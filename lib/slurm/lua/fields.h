/* The fields of the job description that job_submit.lua is given, and how each stands to a submission. */
#ifndef SLURM_LUA_FIELDS_H
#define SLURM_LUA_FIELDS_H

#include "slurm/lua/constants.h"
#include "slurm/submit/submission.h"

/* The numbers are unsigned, and unset at NO_VAL16, NO_VAL and NO_VAL64; the plain ones at 0. */
enum field_type { TYPE_TEXT, TYPE_16, TYPE_32, TYPE_MEMORY, TYPE_PLAIN };

struct value {
    const char *text;
    uint64_t number;
};

struct field;
typedef struct value field_getter(const struct field *field, const struct submission *submission);
typedef void field_setter(const struct field *field, struct submission *submission, struct value value);

struct field {
    const char *name;
    enum field_type type;
    /* Without `get` it starts unset. Without `set` the script may change it, to no effect. */
    field_getter *get;
    field_setter *set;
    size_t offset;
    const char *key;  /* of `scontrol update` */
    unsigned aspects; /* bit N for enum aspect N */
    bool is_read_only;
};

/* Ends with a zeroed row. */
extern const struct field script_fields[];
extern const size_t script_field_count; /* with that row */

/* Also by a second name, such as `gres`. NULL if there is none. */
const struct field *field_named(const char *name);
struct value field_unset(const struct field *field);
/* A submission has 0 for a count that was not given. */
struct value field_value_of(const struct field *field, int64_t count);
int64_t field_count_in(const struct field *field, struct value value);
/* As a person reads it: "debug", "30", "500 for each CPU" or "nothing". */
const char *field_text(const struct field *field, struct value value);

#endif
