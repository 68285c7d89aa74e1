/* The fields of the job description that job_submit.lua is given, and how each stands to a submission. */
#ifndef SLURM_LUA_FIELDS_H
#define SLURM_LUA_FIELDS_H

#include "slurm/submit/submission.h"

#define NO_VAL16 65534
#define NO_VAL 4294967294
#define INFINITE 4294967295
#define NO_VAL64 (UINT64_MAX - 1)
#define MEM_PER_CPU (UINT64_C(1) << 63)
#define NICE_OFFSET 2147483648

enum shared { SHARED_NONE, SHARED_OK, SHARED_USER, SHARED_MCS, SHARED_TOPO, SHARED_FORCE = 0x8000 };

/* Bits of the field `bitflags` */
#define FLAG_KILL_INVALID (UINT64_C(1) << 0)
#define FLAG_KEEP_INVALID (UINT64_C(1) << 1)
#define FLAG_ENFORCE_BINDING (UINT64_C(1) << 4)
#define FLAG_SPREAD (UINT64_C(1) << 8)
#define FLAG_FEWEST_NODES (UINT64_C(1) << 9)
#define FLAG_TASKS_SET (UINT64_C(1) << 14)
#define FLAG_CPUS_SET (UINT64_C(1) << 15)
#define FLAG_DISABLE_BINDING (UINT64_C(1) << 19)
#define FLAG_DEFAULT_ACCOUNT (UINT64_C(1) << 25)
#define FLAG_DEFAULT_PARTITION (UINT64_C(1) << 26)
#define FLAG_DEFAULT_QOS (UINT64_C(1) << 27)
#define FLAG_DEFAULT_WCKEY (UINT64_C(1) << 28)
#define FLAG_ONE_TASK_PER_SHARING (UINT64_C(1) << 38)
#define FLAG_MULTIPLE_TASKS_PER_SHARING (UINT64_C(1) << 39)
#define FLAG_ALLOW_TASK_SHARING (UINT64_C(1) << 40)
#define FLAG_STEP_MANAGER (UINT64_C(1) << 41)

/* Bits of `mail_type`. Ends with a zeroed row. */
extern const struct mail_bit {
    enum mail_event event;
    unsigned value;
    const char *name; /* in the table `slurm`, or NULL */
} mail_bits[];

uint64_t mail_type_of(unsigned events);
unsigned mail_events_of(uint64_t type);

/* The numbers are unsigned, and unset at NO_VAL16, NO_VAL and NO_VAL64; the plain ones at 0. */
enum field_type { TYPE_TEXT, TYPE_16, TYPE_32, TYPE_MEMORY, TYPE_PLAIN };

struct value {
    const char *text;
    uint64_t number;
};

struct field {
    const char *name;
    enum field_type type;
    /* Without `get` it starts unset. Without `set` the script may change it, to no effect. */
    struct value (*get)(const struct field *field, const struct submission *submission);
    void (*set)(const struct field *field, struct submission *submission, struct value value);
    size_t offset;
    const char *key;  /* of `scontrol update` */
    unsigned aspects; /* bit N for enum aspect N */
    bool is_read_only;
};

/* A value for each row of the table. */
struct description {
    struct value *values;
    int *lines; /* where the script last set each, or 0 */
};

/* Ends with a zeroed row. */
extern const struct field script_fields[];

/* Also by a second name, such as `gres`. NULL if there is none. */
const struct field *field_named(const char *name);
struct value field_unset(const struct field *field);
/* As a person reads it: "debug", "30", "500 for each CPU" or "nothing". */
const char *field_text(const struct field *field, struct value value);

/* With a NULL `submission`, every field is unset. */
struct description description_of(const struct submission *submission);
struct description description_copy(const struct description *description);
struct value *description_at(const struct description *description, const char *name);
bool description_differs(const struct description *one, const struct description *other,
                         const struct field *field);

#endif
