/* The jobs that hold resources, in memory, with the sums over them. */
#ifndef ENGINE_SCHEDULER_RUNNING_H
#define ENGINE_SCHEDULER_RUNNING_H

#include "engine/accounting/limits.h"
#include "engine/scheduler/nodes/vacancies.h"

struct running_entry {
    int64_t key;
    int64_t release_time; /* by its time limit */
    int64_t lowest_node, highest_node;
    struct pool *pool;
};

/* Both lists go by release time, soonest first. */
struct running {
    struct jobs jobs;
    struct {
        LIST_OF(struct running_entry);
    } entries;
    struct occupancy *occupancy;
    struct occupancy *scratch;
    struct vacancies *vacancies;
    struct ledger *ledger;
    int64_t user_exclusive_jobs;
};

struct running *running_of(struct engine *engine);
/* A copy of the occupancy that is true only for these nodes, and only until the next call. */
struct occupancy *running_scratch_copy(struct engine *engine, const struct numbers *nodes);
/* These three do nothing until the running has been loaded. */
void running_add(struct engine *engine, const struct job *job);
void running_remove(struct engine *engine, int64_t key);
void running_forget(struct engine *engine);

#endif
