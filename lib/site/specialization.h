/* The cores and memory that a node keeps for its system, and so from jobs. */
#ifndef SITE_SPECIALIZATION_H
#define SITE_SPECIALIZATION_H

#include "base/ranges.h"

struct hardware;
struct key_type;

struct specialization {
    int64_t cores;             /* CoreSpecCount */
    struct ranges listed_cpus; /* CpuSpecList, which wins */
    const char *list_text;     /* as it was written */
    int64_t memory;            /* MemSpecLimit */
    int64_t cpus;              /* that all this keeps from jobs */
};

extern const struct key_type key_cpu_list; /* struct specialization, as 0,4-7 */

/* Once the node's layout is known. As Slurm does, it drops a value that would leave jobs nothing. */
void specialization_settle(struct specialization *kept, const struct hardware *hardware);
/* The CPUs that are kept, ascending. */
struct numbers specialization_cpus(const struct specialization *kept, const struct hardware *hardware);

/* A node may be set up to count its cores as CPUs although they have threads. */
int64_t hardware_cpus_per_core(const struct hardware *hardware);

#endif
