/* The engine's life, and the frame of a transaction. */
#include "engine/engine.h"

#include "engine/accounting/books.h"
#include "engine/job/events.h"
#include "engine/job/lifecycle.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"
#include "engine/scheduler/queue.h"
#include "engine/scheduler/running.h"
#include "store/queue.h"
#include "store/sites.h"

static const struct scheduler *const schedulers[] = {
    [SCHEDULER_NODES] = &node_scheduler,
    [SCHEDULER_SLOTS] = &slot_scheduler,
};

struct engine *engine_create(struct store *store)
{
    struct pool *pool = pool_create();
    struct pool *earlier = pool_use(pool);
    struct engine *engine = pool_new(struct engine);
    engine->store = store;
    engine->memory = pool_new(struct engine_memory);
    engine->memory->engine_pool = pool;
    pool_use(earlier);
    return engine;
}

void memory_retire(struct engine *engine, struct pool *pool)
{
    memory_add(engine, &engine->memory->retired, pool);
}

void memory_free_retired(struct engine *engine)
{
    list_each(pool, &engine->memory->retired)
        pool_free(*pool);
    engine->memory->retired.count = 0;
}

void memory_forget_jobs(struct engine *engine)
{
    running_forget(engine);
    queue_forget(engine);
    engine->memory->shapes = (struct map){0};
    engine->memory->overlaps = NULL;
    engine->memory->vacancies = NULL;
    engine->memory->slots = NULL;
    engine->memory->plan = NULL;
}

static void forget_transaction(struct engine *engine)
{
    struct engine_memory *memory = engine->memory;
    growth_undo(engine);
    memory_forget_jobs(engine);
    memory_free_retired(engine);
    pool_free(memory->pool);
    engine->submitted_name = NULL;
    *memory = (struct engine_memory){.engine_pool = memory->engine_pool, .site_pool = memory->site_pool};
}

void engine_free(struct engine *engine)
{
    if (!engine)
        return;
    forget_transaction(engine);
    pool_free(engine->memory->site_pool);
    pool_free(engine->memory->engine_pool);
}

/* Earlier sites are kept: a command that waits may still point into one, and they are rarely replaced. */
void memory_load_site(struct engine *engine)
{
    if (!engine->memory->site_pool)
        engine->memory->site_pool = pool_create();
    struct pool *earlier = pool_use(engine->memory->site_pool);
    engine->site = store_load_site(engine->store);
    pool_use(earlier);
    engine->scheduler = schedulers[engine->site->scheduler];
}

void engine_begin(struct engine *engine)
{
    int64_t known_version = engine->cluster.site_version;
    forget_transaction(engine);
    engine->memory->pool = pool_create();

    struct pool *earlier = pool_use(engine->memory->pool);
    store_load_cluster(engine->store, &engine->cluster);
    pool_use(earlier);
    if (!engine->site || engine->cluster.site_version != known_version)
        memory_load_site(engine);
    engine->now = engine->cluster.time / MILLISECONDS;
}

void engine_settle(struct engine *engine)
{
    growth_undo(engine);
    pass_start_jobs(engine, AFTER_COMMAND);
    pass_give_reasons(engine);
    engine->cluster.next_event = events_next(engine);
    if (engine->cluster.real_active == 0)
        engine->cluster.shortage = SHORT_OF_NOTHING;
    books_save(engine);
    store_save_cluster(engine->store, &engine->cluster);
}

void engine_save_progress(struct engine *engine)
{
    struct cluster saved = engine->cluster;
    saved.has_stale_reasons = true;
    books_save(engine);
    store_save_cluster(engine->store, &saved);
}

bool engine_waits_for_machine(const struct engine *engine)
{
    return engine->cluster.shortage && engine->cluster.real_active > engine->cluster.real_running;
}

bool engine_needs_runner(const struct engine *engine)
{
    const struct cluster *cluster = &engine->cluster;
    return cluster->real_running > 0 || engine_waits_for_machine(engine) ||
           (cluster->real_active > 0 && cluster->next_event != UNLIMITED && cluster->clock.speed > 0);
}

int64_t engine_remembers_since(const struct engine *engine)
{
    return larger_of(0, engine->now - engine->site->min_job_age + 1);
}

bool engine_remembers(const struct engine *engine, const struct job *job)
{
    return !job->superseded && (job_is_active(job) || job->end_time >= engine_remembers_since(engine));
}

static bool is_on_down_node(const struct site *site, const struct job *job)
{
    list_each(share, &job->allocation.shares)
        if (site->nodes.items[share->node].down)
            return true;
    return false;
}

void engine_replace_site(struct engine *engine, const struct site *site)
{
    pass_note_upheaval(engine);
    engine->cluster.site_version = store_save_site(engine->store, site);
    memory_load_site(engine);
    books_follow_site(engine);
    engine_review_jobs(engine);
}

void engine_review_jobs(struct engine *engine)
{
    struct numbers keys = store_active_keys(engine->store);
    list_each(key, &keys) {
        struct pool *pool = pool_enter();
        struct job *job = store_load_job(engine->store, *key);
        if (job->state == JOB_PENDING)
            lifecycle_review(engine, job);
        else if (job_holds_resources(job) && is_on_down_node(engine->site, job))
            lifecycle_stop(engine, job, JOB_NODE_FAIL, lifecycle_requeue_after_failure(engine, job));
        pool_leave(pool);
    }
}
