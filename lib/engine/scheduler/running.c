#include "engine/scheduler/running.h"

#include "engine/memory.h"
#include "engine/scheduler/scheduler.h"

static int64_t release_time_of(const struct engine *engine, const struct job *job)
{
    if (job->completing)
        return job->end_time;
    return job->state == JOB_SUSPENDED ? UNLIMITED : job_limit_time(job, engine->now);
}

static size_t position_for(const struct running *running, int64_t release_time, int64_t key)
{
    size_t low = 0;
    for (size_t high = running->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct running_entry *there = &running->entries.items[middle];
        if (there->release_time != release_time ? there->release_time < release_time : there->key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void count(struct engine *engine, const struct job *job, int sign)
{
    struct running *running = engine->memory->running;
    struct pool *earlier = pool_use(engine->memory->pool);

    if (job->array_id) {
        int64_t *tasks = map_get(&running->tasks, job->array_id);
        if (!tasks)
            map_set(&running->tasks, job->array_id, tasks = pool_new(int64_t));
        *tasks += sign;
    }
    pool_use(earlier);
    ledger_count(running->ledger, job, sign);
    engine->scheduler->count(engine, job, sign);
}

/* `pool` is NULL for a job in the transaction's. */
static void enter(struct engine *engine, struct job *job, struct pool *pool)
{
    struct running *running = engine->memory->running;
    struct running_entry entry = {job->key, release_time_of(engine, job), .lowest_node = UNLIMITED,
                                  .pool = pool};
    size_t position = position_for(running, entry.release_time, job->key);

    list_each(share, &job->allocation.shares) {
        entry.lowest_node = smaller_of(entry.lowest_node, share->node);
        entry.highest_node = larger_of(entry.highest_node, share->node);
    }
    struct pool *earlier = pool_use(engine->memory->pool);
    list_insert(&running->entries, position, entry);
    list_insert(&running->jobs, position, job);
    map_set(&running->by_key, job->key, job);
    pool_use(earlier);
    count(engine, job, 1);
}

struct running *running_of(struct engine *engine)
{
    if (engine->memory->running)
        return engine->memory->running;

    struct pool *earlier = pool_use(engine->memory->pool);
    struct running *running = engine->memory->running = pool_new(struct running);
    running->ledger = ledger_create(engine);
    struct jobs jobs = store_allocated_jobs(engine->store);
    list_each(job, &jobs)
        enter(engine, *job, NULL);
    pool_use(earlier);
    return running;
}

const struct jobs *engine_allocated(struct engine *engine)
{
    return &running_of(engine)->jobs;
}

int64_t running_tasks(struct engine *engine, int64_t array_id)
{
    const int64_t *tasks = map_get(&running_of(engine)->tasks, array_id);
    return tasks ? *tasks : 0;
}

const struct job *running_find(const struct engine *engine, int64_t key)
{
    return engine->memory->running ? map_get(&engine->memory->running->by_key, key) : NULL;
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
    const struct job *job = running_find(engine, key);
    if (!job)
        return;
    size_t position = position_for(running, release_time_of(engine, job), key);
    count(engine, job, -1);
    memory_retire(engine, running->entries.items[position].pool);
    list_remove(&running->entries, position);
    list_remove(&running->jobs, position);
    map_set(&running->by_key, key, NULL);
}

void running_forget(struct engine *engine)
{
    if (!engine->memory->running)
        return;
    list_each(entry, &engine->memory->running->entries)
        memory_retire(engine, entry->pool);
    engine->memory->running = NULL;
}
