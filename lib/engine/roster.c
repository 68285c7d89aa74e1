#include "engine/roster.h"

#include <string.h>

#include "engine/memory.h"

static size_t position_for(const struct roster *roster, struct roster_entry entry)
{
    size_t low = 0;
    size_t high = roster->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct roster_entry *there = &roster->entries.items[middle];
        if (there->release_time != entry.release_time ? there->release_time < entry.release_time
                                                      : there->key < entry.key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void change_load(struct roster *roster, const struct job *job,
                        void (*change)(struct occupancy *, const struct job *))
{
    vacancies_count(roster->vacancies, &job->allocation, -1);
    change(roster->occupancy, job);
    vacancies_count(roster->vacancies, &job->allocation, 1);
}

/* `pool` is NULL for a job in the transaction's. */
static void enter(struct engine *engine, struct job *job, struct pool *pool)
{
    struct roster *roster = engine->memory->roster;
    struct roster_entry entry = {.key = job->key,
                                 .release_time =
                                     job->completing ? job->end_time : job_limit_time(job, engine->now),
                                 .lowest_node = UNLIMITED,
                                 .pool = pool};
    list_each(share, &job->allocation.shares) {
        entry.lowest_node = smaller_of(entry.lowest_node, share->node);
        entry.highest_node = larger_of(entry.highest_node, share->node);
    }
    size_t position = position_for(roster, entry);

    struct pool *earlier = pool_use(engine->memory->pool);
    list_insert(&roster->entries, position, entry);
    list_insert(&roster->jobs, position, job);
    pool_use(earlier);
    change_load(roster, job, occupancy_add);
    ledger_add(roster->ledger, job);
    roster->user_exclusive_jobs += job->request.sharing == SHARING_BY_USER;
}

struct roster *roster_of(struct engine *engine)
{
    if (engine->memory->roster)
        return engine->memory->roster;

    struct pool *earlier = pool_use(engine->memory->pool);
    struct roster *roster = engine->memory->roster = pool_new(struct roster);
    roster->occupancy = occupancy_create(engine->site);
    roster->vacancies = vacancies_create(engine->site, roster->occupancy);
    roster->ledger = ledger_create(engine);
    struct jobs jobs = store_allocated_jobs(engine->store);
    list_each(job, &jobs)
        enter(engine, *job, NULL);
    pool_use(earlier);
    return roster;
}

struct occupancy *roster_scratch_copy(struct engine *engine, const struct numbers *nodes)
{
    struct roster *roster = roster_of(engine);
    if (!roster->scratch) {
        struct pool *earlier = pool_use(engine->memory->pool);
        roster->scratch = occupancy_create(engine->site);
        pool_use(earlier);
    }
    list_each(node, nodes)
        occupancy_copy_node(roster->scratch, roster->occupancy, *node);
    return roster->scratch;
}

void roster_add(struct engine *engine, const struct job *job)
{
    if (!engine->memory->roster)
        return;
    struct pool *pool = pool_create();
    struct pool *earlier = pool_use(pool);
    struct job *copy = job_copy(job);
    pool_use(earlier);
    enter(engine, copy, pool);
}

void roster_remove(struct engine *engine, int64_t key)
{
    struct roster *roster = engine->memory->roster;
    for (size_t i = 0; roster && i < roster->entries.count; i++) {
        if (roster->entries.items[i].key != key)
            continue;
        const struct job *job = roster->jobs.items[i];
        change_load(roster, job, occupancy_remove);
        ledger_remove(roster->ledger, job);
        roster->user_exclusive_jobs -= job->request.sharing == SHARING_BY_USER;
        memory_retire(engine, roster->entries.items[i].pool);
        list_remove(&roster->entries, i);
        list_remove(&roster->jobs, i);
        return;
    }
}

void roster_forget(struct engine *engine)
{
    if (!engine->memory->roster)
        return;
    list_each(entry, &engine->memory->roster->entries)
        memory_retire(engine, entry->pool);
    engine->memory->roster = NULL;
}

const struct jobs *engine_allocated(struct engine *engine)
{
    return &roster_of(engine)->jobs;
}

const struct occupancy *engine_occupancy(struct engine *engine)
{
    return roster_of(engine)->occupancy;
}
