/* The numbers that scripts see, as a running Slurm shows them. */
#ifndef SLURM_LUA_CONSTANTS_H
#define SLURM_LUA_CONSTANTS_H

#include "store/request.h"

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

#endif
