#include "engine/accounting/books.h"

#include <math.h>

#include "engine/memory.h"
#include "engine/scheduler/pass.h"

struct books {
    struct tallies tallies;
    struct numbers keys; /* of the same tallies */
    bool is_complete;
};

static struct books *books_of(struct engine *engine)
{
    if (!engine->memory->books) {
        struct pool *earlier = pool_use(engine->memory->pool);
        engine->memory->books = pool_new(struct books);
        pool_use(earlier);
    }
    return engine->memory->books;
}

static struct tally *find(const struct books *books, int64_t key)
{
    for (size_t i = 0; i < books->keys.count; i++)
        if (books->keys.items[i] == key)
            return books->tallies.items[i];
    return NULL;
}

static void keep(struct books *books, struct tally *tally)
{
    list_add(&books->tallies, tally);
    list_add(&books->keys, tally_key(tally));
}

const struct tallies *engine_tallies(struct engine *engine)
{
    struct books *books = books_of(engine);
    if (!books->is_complete) {
        struct pool *earlier = pool_use(engine->memory->pool);
        struct books changed = *books;
        struct tallies stored = store_load_tallies(engine->store);
        list_each(tally, &stored)
            if (!find(&changed, tally_key(*tally)))
                keep(books, *tally);
        books->is_complete = true;
        pool_use(earlier);
    }
    return &books->tallies;
}

static struct tally *tally_to_change(struct engine *engine, const struct job *job)
{
    struct books *books = books_of(engine);
    struct tally names = {.user = job->request.user,
                          .account = text_or(job->request.account, ""),
                          .qos = text_or(job->request.qos, ""),
                          .partition = job_partition(job)};
    struct tally *tally = find(books, tally_key(&names));

    if (!tally) {
        struct pool *earlier = pool_use(engine->memory->pool);
        tally = store_load_tally(engine->store, &names);
        keep(books, tally);
        pool_use(earlier);
    }
    tally->changed = true;
    return tally;
}

void books_count(struct engine *engine, const struct job *job, int64_t sign)
{
    struct tally *tally = tally_to_change(engine, job);
    int64_t count = sign * job_count(job);

    tally->active_jobs += count;
    if (job->state == JOB_PENDING && job_time_limit(job) != UNLIMITED)
        consumption_add(&tally->queued, &job->wanted, job->wanted_charge,
                        (double)count * (double)job_time_limit(job));
    if (tally->active_jobs == 0)
        tally->queued = (struct consumption){0}; /* rounding must not leave a remainder */
    if (!job_is_simulated(job)) {
        engine->cluster.real_active += sign;
        engine->cluster.real_running += job_holds_resources(job) ? sign : 0;
    }
}

double books_recent_usage(const struct engine *engine, const struct tally *tally)
{
    int64_t half_life = engine->site->priority.half_life;
    if (half_life <= 0)
        return tally->recent_usage;
    return tally->recent_usage * exp2((double)(tally->decayed_at - engine->now) / (double)half_life);
}

void books_charge(struct engine *engine, const struct job *job)
{
    struct tally *tally = tally_to_change(engine, job);
    const struct qos *qos = job->request.qos ? site_qos(engine->site, job->request.qos) : NULL;
    double seconds = (double)job_run_time(job, engine->now);
    double counted = seconds * (qos ? qos->usage_factor : 1);

    consumption_add(&tally->used, &job->allocation.tres, 0, counted);
    tally->used.charge += job_charge(job, engine->now);
    tally->recent_usage = books_recent_usage(engine, tally) + counted * (double)job->allocation.tres.billing;
    tally->decayed_at = engine->now;
    tally->ended_jobs++;
}

void books_save(struct engine *engine)
{
    list_each(tally, &books_of(engine)->tallies) {
        if ((*tally)->changed)
            store_save_tally(engine->store, *tally);
        (*tally)->changed = false;
    }
}

void engine_reset_usage(struct engine *engine, const char *account, const char *user, const char *qos)
{
    const struct tallies *tallies = engine_tallies(engine);
    list_each(entry, tallies) {
        struct tally *tally = *entry;
        if ((account && !text_equal(account, tally->account)) || (user && !text_equal(user, tally->user)) ||
            (qos && !text_equal(qos, tally->qos)))
            continue;
        tally->used = (struct consumption){0};
        tally->recent_usage = 0;
        tally->changed = true;
    }
    pass_note_upheaval(engine);
}
