/* The jobs that hold resources, in memory, with the sums over them. */
#ifndef ENGINE_ROSTER_H
#define ENGINE_ROSTER_H

#include "engine/limits.h"
#include "engine/vacancies.h"

struct roster_entry {
    int64_t key;
    int64_t release_time; /* by its time limit */
    int64_t lowest_node, highest_node;
    struct pool *pool;
};

/* Both lists go by release time, soonest first. */
struct roster {
    struct jobs jobs;
    struct {
        LIST_OF(struct roster_entry);
    } entries;
    struct occupancy *occupancy;
    struct occupancy *scratch;
    struct vacancies *vacancies;
    struct ledger *ledger;
    int64_t user_exclusive_jobs;
};

struct roster *roster_of(struct engine *engine);
/* A copy of the occupancy that is true only for these nodes, and only until the next call. */
struct occupancy *roster_scratch_copy(struct engine *engine, const struct numbers *nodes);
/* These three do nothing until the roster has been loaded. */
void roster_add(struct engine *engine, const struct job *job);
void roster_remove(struct engine *engine, int64_t key);
void roster_forget(struct engine *engine);

#endif
