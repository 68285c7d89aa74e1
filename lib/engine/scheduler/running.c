#include "engine/scheduler/running.h"

#include <string.h>

#include "engine/memory.h"

static size_t position_for(const struct running *running, struct running_entry entry)
{
    size_t low = 0;
    size_t high = running->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct running_entry *there = &running->entries.items[middle];
        if (there->release_time != entry.release_time ? there->release_time < entry.release_time
                                                      : there->key < entry.key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void change_load(struct running *running, const struct job *job,
                        void (*change)(struct occupancy *, const struct job *))
{
    vacancies_count(running->vacancies, &job->allocation, -1);
    change(running->occupancy, job);
    vacancies_count(running->vacancies, &job->allocation, 1);
}

/* `pool` is NULL for a job in the transaction's. */
static void enter(struct engine *engine, struct job *job, struct pool *pool)
{
    struct running *running = engine->memory->running;
    struct running_entry entry = {.key = job->key,
                                  .release_time =
                                      job->completing ? job->end_time : job_limit_time(job, engine->now),
                                  .lowest_node = UNLIMITED,
                                  .pool = pool};
    list_each(share, &job->allocation.shares) {
        entry.lowest_node = smaller_of(entry.lowest_node, share->node);
        entry.highest_node = larger_of(entry.highest_node, share->node);
    }
    size_t position = position_for(running, entry);

    struct pool *earlier = pool_use(engine->memory->pool);
    list_insert(&running->entries, position, entry);
    list_insert(&running->jobs, position, job);
    pool_use(earlier);
    change_load(running, job, occupancy_add);
    ledger_add(running->ledger, job);
    running->user_exclusive_jobs += job->request.sharing == SHARING_BY_USER;
}

struct running *running_of(struct engine *engine)
{
    if (engine->memory->running)
        return engine->memory->running;

    struct pool *earlier = pool_use(engine->memory->pool);
    struct running *running = engine->memory->running = pool_new(struct running);
    running->occupancy = occupancy_create(engine->site);
    running->vacancies = vacancies_create(engine->site, running->occupancy);
    running->ledger = ledger_create(engine);
    struct jobs jobs = store_allocated_jobs(engine->store);
    list_each(job, &jobs)
        enter(engine, *job, NULL);
    pool_use(earlier);
    return running;
}

struct occupancy *running_scratch_copy(struct engine *engine, const struct numbers *nodes)
{
    struct running *running = running_of(engine);
    if (!running->scratch) {
        struct pool *earlier = pool_use(engine->memory->pool);
        running->scratch = occupancy_create(engine->site);
        pool_use(earlier);
    }
    list_each(node, nodes)
        occupancy_copy_node(running->scratch, running->occupancy, *node);
    return running->scratch;
}

void running_add(struct engine *engine, const struct job *job)
{
    if (!engine->memory->running)
        return;
    struct pool *pool = pool_create();
    struct pool *earlier = pool_use(pool);
    struct job *copy = job_copy(job);
    pool_use(earlier);
    enter(engine, copy, pool);
}

void running_remove(struct engine *engine, int64_t key)
{
    struct running *running = engine->memory->running;
    for (size_t i = 0; running && i < running->entries.count; i++) {
        if (running->entries.items[i].key != key)
            continue;
        const struct job *job = running->jobs.items[i];
        change_load(running, job, occupancy_remove);
        ledger_remove(running->ledger, job);
        running->user_exclusive_jobs -= job->request.sharing == SHARING_BY_USER;
        memory_retire(engine, running->entries.items[i].pool);
        list_remove(&running->entries, i);
        list_remove(&running->jobs, i);
        return;
    }
}

void running_forget(struct engine *engine)
{
    if (!engine->memory->running)
        return;
    list_each(entry, &engine->memory->running->entries)
        memory_retire(engine, entry->pool);
    engine->memory->running = NULL;
}

const struct jobs *engine_allocated(struct engine *engine)
{
    return &running_of(engine)->jobs;
}

const struct occupancy *engine_occupancy(struct engine *engine)
{
    return running_of(engine)->occupancy;
}
