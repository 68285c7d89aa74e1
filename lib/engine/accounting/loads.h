/* The books as Slurm shows them. An ended job's use counts at once, and a running job's as far as it was
 * posted at the last calculation. */
#ifndef ENGINE_ACCOUNTING_LOADS_H
#define ENGINE_ACCOUNTING_LOADS_H

#include "base/map.h"
#include "engine/engine.h"

struct load {
    int64_t running_jobs, active_jobs, accruing_jobs;
    struct consumption held;        /* for one second */
    struct consumption used;        /* decayed */
    struct consumption remaining;   /* of the running jobs' time limits */
    struct strings accounts, users; /* that have had jobs under a QoS */
};

/* Of every association, account and QoS, and of each user and account within a QoS. */
struct map loads_gather(struct engine *engine);
/* NULL stands for a name that does not apply. */
const struct load *loads_find(const struct map *loads, struct owner owner);
const struct load *loads_of_association(const struct map *loads, const struct association *association);
/* In whole units of that many seconds. */
struct tres loads_in_units(const struct consumption *sum, double seconds);

#endif
