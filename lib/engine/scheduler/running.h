/* The jobs that hold resources, in memory. */
#ifndef ENGINE_SCHEDULER_RUNNING_H
#define ENGINE_SCHEDULER_RUNNING_H

#include "base/map.h"
#include "engine/accounting/limits.h"

struct running_entry {
    int64_t key;
    int64_t release_time; /* by its time limit; never while it is suspended */
    int64_t lowest_node, highest_node;
    struct pool *pool;
};

/* Both lists go by release time, soonest first. */
struct running {
    struct jobs jobs;
    struct {
        LIST_OF(struct running_entry);
    } entries;
    struct map by_key;
    struct map tasks; /* from an array's id to a count */
    struct ledger *ledger;
};

struct running *running_of(struct engine *engine);
int64_t running_tasks(struct engine *engine, int64_t array_id);
/* These four do nothing until the jobs have been read. */
const struct job *running_find(const struct engine *engine, int64_t key);
void running_add(struct engine *engine, const struct job *job);
void running_remove(struct engine *engine, int64_t key);
void running_forget(struct engine *engine);

#endif
