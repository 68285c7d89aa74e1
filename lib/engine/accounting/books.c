#include "engine/accounting/books.h"

#include <math.h>

#include "base/map.h"
#include "engine/accounting/associations.h"
#include "engine/accounting/decay.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"

/* Rows in memory. A pointer to one's first member leads back to it. */
struct open_use {
    struct use use;
    bool is_changed;
};

struct open_tally {
    struct tally tally;
    bool is_changed;
    /* Where its running jobs count; looked up when first needed. */
    struct open_use *uses[MOST_OWNERS];
    size_t use_count;
    double usage_factor;
};

enum extent { LOADED_SOME, LOADED_ACTIVE, LOADED_ALL };

struct books {
    struct tallies tallies;
    struct uses uses;
    struct map tallies_by_key, uses_by_key;
    enum extent tallies_loaded, uses_loaded;
    int64_t revisions;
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

/* ---- Names ---- */

struct owner books_names(const struct job *job)
{
    return (struct owner){text_or(job->request.account, ""), job->request.user, text_or(job->request.qos, ""),
                          job_partition(job)};
}

struct owner books_association(const struct site *site, const char *account, const char *user,
                               const char *partition)
{
    const struct association *own = user && partition && !text_empty(account)
                                        ? association_of_user(site, user, account, partition)
                                        : NULL;
    return (struct owner){text_lower(text_or(account, "")), text_or(user, ""), "",
                          text_or(own ? own->partition : NULL, "")};
}

size_t books_owners(const struct site *site, const struct owner *names, struct owner *owners)
{
    struct strings partitions = strings_split(names->partition, ",");
    const struct partition *partition = partitions.count ? site_partition(site, partitions.items[0]) : NULL;
    size_t count = 0;

    owners[count++] = books_association(site, names->account, names->user, names->partition);
    if (*names->qos)
        owners[count++] = (struct owner){"", "", text_lower(names->qos), ""};
    if (partition && partition->qos && !text_equal_nocase(partition->qos, names->qos))
        owners[count++] = (struct owner){"", "", text_lower(partition->qos), ""};
    return count;
}

static const struct qos *qos_named(const struct site *site, const char *name)
{
    return text_empty(name) ? NULL : site_qos(site, name);
}

double books_usage_factor(const struct site *site, const char *qos)
{
    const struct qos *found = qos_named(site, qos);
    return found ? found->usage_factor : 1;
}

static bool never_decays(const struct site *site, const struct owner *owner)
{
    const struct qos *qos = qos_named(site, owner->qos);
    return qos && qos->no_decay;
}

static struct owner owner_copy(const struct owner *owner)
{
    return (struct owner){text_copy(owner->account), text_copy(owner->user), text_copy(owner->qos),
                          text_copy(owner->partition)};
}

/* ---- Rows. The functions that are static expect the transaction's pool to be current ---- */

static struct open_tally *keep_tally(struct books *books, const struct tally *tally)
{
    struct open_tally *open = pool_new(struct open_tally);
    open->tally = *tally;
    list_add(&books->tallies, &open->tally);
    map_set(&books->tallies_by_key, owner_key(&tally->owner), open);
    return open;
}

static struct open_use *keep_use(struct books *books, const struct use *use)
{
    struct open_use *open = pool_new(struct open_use);
    open->use = *use;
    list_add(&books->uses, &open->use);
    map_set(&books->uses_by_key, owner_key(&use->owner), open);
    return open;
}

static const struct tallies *load_tallies(struct engine *engine, enum extent extent)
{
    struct books *books = books_of(engine);
    if (books->tallies_loaded < extent) {
        struct pool *earlier = pool_use(engine->memory->pool);
        struct tallies stored = store_load_tallies(engine->store, extent == LOADED_ACTIVE);
        list_each(tally, &stored)
            if (!map_get(&books->tallies_by_key, owner_key(&(*tally)->owner)))
                keep_tally(books, *tally);
        books->tallies_loaded = extent;
        pool_use(earlier);
    }
    return &books->tallies;
}

const struct tallies *engine_tallies(struct engine *engine)
{
    return load_tallies(engine, LOADED_ALL);
}

const struct tallies *books_active_tallies(struct engine *engine)
{
    return load_tallies(engine, LOADED_ACTIVE);
}

const struct uses *books_uses(struct engine *engine)
{
    struct books *books = books_of(engine);
    if (books->uses_loaded < LOADED_ALL) {
        struct pool *earlier = pool_use(engine->memory->pool);
        struct uses stored = store_load_uses(engine->store);
        list_each(use, &stored)
            if (!map_get(&books->uses_by_key, owner_key(&(*use)->owner)))
                keep_use(books, *use);
        books->uses_loaded = LOADED_ALL;
        pool_use(earlier);
    }
    return &books->uses;
}

static struct open_use *open_use(struct engine *engine, const struct owner *owner)
{
    struct books *books = books_of(engine);
    struct open_use *open = map_get(&books->uses_by_key, owner_key(owner));

    if (open)
        return open;
    open = keep_use(books, &(struct use){.owner = owner_copy(owner)});
    if (books->uses_loaded == LOADED_ALL || !store_load_use(engine->store, &open->use)) {
        open->use.no_decay = never_decays(engine->site, owner);
        open->is_changed = true;
        books->revisions++;
    }
    return open;
}

const struct use *books_qos_use(struct engine *engine, const char *qos)
{
    struct pool *earlier = pool_use(engine->memory->pool);
    struct open_use *open = open_use(engine, &(struct owner){"", "", text_lower(qos), ""});
    pool_use(earlier);
    return &open->use;
}

static void find_uses(struct engine *engine, struct open_tally *open)
{
    struct owner owners[MOST_OWNERS];

    if (open->use_count)
        return;
    open->use_count = books_owners(engine->site, &open->tally.owner, owners);
    open->usage_factor = books_usage_factor(engine->site, open->tally.qos);
    for (size_t i = 0; i < open->use_count; i++)
        open->uses[i] = open_use(engine, &owners[i]);
}

static struct open_tally *tally_to_change(struct engine *engine, const struct owner *names)
{
    struct books *books = books_of(engine);
    struct open_tally *open = map_get(&books->tallies_by_key, owner_key(names));

    if (!open) {
        open = keep_tally(books, &(struct tally){.owner = owner_copy(names)});
        /* An association that only a pattern covers has its share from its first submission on. */
        if (!store_load_tally(engine->store, &open->tally))
            find_uses(engine, open);
    }
    open->is_changed = true;
    return open;
}

static struct use *use_to_change(struct engine *engine, struct use *use)
{
    ((struct open_use *)use)->is_changed = true;
    decay_use(engine->site, use, engine->now);
    return use;
}

void books_save(struct engine *engine)
{
    list_each(tally, &books_of(engine)->tallies) {
        struct open_tally *open = (struct open_tally *)*tally;
        if (open->is_changed)
            store_save_tally(engine->store, *tally);
        open->is_changed = false;
    }
    list_each(use, &books_of(engine)->uses) {
        struct open_use *open = (struct open_use *)*use;
        if (open->is_changed)
            store_save_use(engine->store, *use);
        open->is_changed = false;
    }
}

/* ---- Jobs ---- */

static void count_running(struct engine *engine, struct open_tally *open, const struct job *job, int64_t sign)
{
    find_uses(engine, open);
    for (size_t i = 0; i < open->use_count; i++) {
        struct use *use = use_to_change(engine, &open->uses[i]->use);
        use->running_jobs += sign;
        consumption_add(&use->rate, &job->allocation.tres, 0, (double)sign * open->usage_factor);
        if (use->running_jobs == 0)
            consumption_scale(&use->rate, 0); /* rounding must not leave a remainder */
    }
}

void books_count(struct engine *engine, const struct job *job, int64_t sign)
{
    struct owner names = books_names(job);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct open_tally *open = tally_to_change(engine, &names);
    struct tally *tally = &open->tally;
    int64_t count = sign * job_count(job);

    tally->active_jobs += count;
    if (job->state == JOB_PENDING && job_time_limit(job) != UNLIMITED)
        consumption_add(&tally->queued, &job->wanted, job->wanted_charge,
                        (double)count * (double)job_time_limit(job));
    if (tally->active_jobs == 0)
        consumption_scale(&tally->queued, 0);
    if (job->state == JOB_RUNNING)
        count_running(engine, open, job, sign);
    pool_use(earlier);
    if (!job_is_simulated(job)) {
        engine->cluster.real_active += sign;
        engine->cluster.real_running += job_holds_resources(job) ? sign : 0;
    }
}

void books_charge(struct engine *engine, const struct job *job)
{
    struct owner names = books_names(job);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct open_tally *open = tally_to_change(engine, &names);

    find_uses(engine, open);
    consumption_add(&open->tally.used, &job->allocation.tres, 0,
                    (double)job_run_time(job, engine->now) * open->usage_factor);
    open->tally.used.of[CONSUMED_CHARGE] += job_charge(job, engine->now);
    open->tally.ended_jobs++;
    pool_use(earlier);
}

void books_excuse(struct engine *engine, const struct job *job, int64_t seconds)
{
    struct owner names = books_names(job);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct open_tally *open = tally_to_change(engine, &names);

    find_uses(engine, open);
    for (size_t i = 0; i < open->use_count; i++)
        consumption_add(&use_to_change(engine, &open->uses[i]->use)->recent, &job->allocation.tres, 0,
                        (double)-seconds * open->usage_factor);
    pool_use(earlier);
}

/* ---- Administration ---- */

/* A running job may now have another UsageFactor, association or partition QoS, so all are counted anew. */
void books_follow_site(struct engine *engine)
{
    struct books *books = books_of(engine);
    struct jobs allocated = store_allocated_jobs(engine->store);
    struct pool *earlier = pool_use(engine->memory->pool);

    list_each(tally, &books->tallies)
        ((struct open_tally *)*tally)->use_count = 0;
    list_each(entry, books_uses(engine)) {
        bool no_decay = never_decays(engine->site, &(*entry)->owner);
        if ((*entry)->running_jobs == 0 && (*entry)->no_decay == no_decay)
            continue;
        struct use *use = use_to_change(engine, *entry);
        use->no_decay = no_decay;
        use->running_jobs = 0;
        consumption_scale(&use->rate, 0);
    }
    list_each(job, &allocated) {
        struct owner names = books_names(*job);
        if ((*job)->state == JOB_RUNNING)
            count_running(engine, tally_to_change(engine, &names), *job, 1);
    }
    pool_use(earlier);
    books->revisions++;
    engine->memory->share_tree = NULL;
}

static void revise(struct engine *engine)
{
    books_of(engine)->revisions++;
    pass_note_upheaval(engine);
}

void books_recalculate(struct engine *engine)
{
    struct pool *earlier = pool_use(engine->memory->pool);

    list_each(entry, books_uses(engine)) {
        struct use *use = use_to_change(engine, *entry);
        consumption_merge(&use->posted, &use->recent, 1);
        consumption_scale(&use->posted, engine->site->priority.reset != RESET_NOW);
        consumption_scale(&use->recent, 0);
    }
    pool_use(earlier);
    engine->cluster.recalculated = engine->now;
    revise(engine);
}

static bool is_meant(const struct owner *owner, const char *account, const char *user)
{
    return text_equal_nocase(account, owner->account) && (!user || text_equal(user, owner->user));
}

void books_reset(struct engine *engine, const char *account, const char *user, const char *qos)
{
    struct pool *earlier = pool_use(engine->memory->pool);

    list_each(entry, books_uses(engine)) {
        if (qos ? !text_equal_nocase(qos, (*entry)->owner.qos) : !is_meant(&(*entry)->owner, account, user))
            continue;
        struct use *use = use_to_change(engine, *entry);
        consumption_scale(&use->posted, 0);
        consumption_scale(&use->recent, 0);
    }
    list_each(tally, engine_tallies(engine))
        if (!qos && is_meant(&(*tally)->owner, account, user))
            consumption_scale(&tally_to_change(engine, &(*tally)->owner)->tally.used, 0);
    pool_use(earlier);
    revise(engine);
}

/* ---- Migration ---- */

static int compare_ends(const void *one, const void *other)
{
    return order_of((*(struct job *const *)other)->end_time, (*(struct job *const *)one)->end_time);
}

/* Format 1 let only fair share decay, so the rest starts to from now on. */
static void post_again(struct engine *engine, struct open_tally *open, const struct job *job, double seconds)
{
    const struct priority_weights *priority = &engine->site->priority;
    double periods = job->end_time ? (double)(engine->now - job->end_time) / (double)priority->period : 0;

    for (size_t i = 0; i < open->use_count; i++) {
        struct use *use = use_to_change(engine, &open->uses[i]->use);
        double faded = use->no_decay ? 0 : 1 - pow(priority->decay, periods);
        consumption_add(&use->posted, &job->allocation.tres, 0, seconds);
        use->posted.of[TRES_BILLING] -= faded * seconds * (double)job->allocation.tres.billing;
    }
}

/* A tally's seconds tell how far back its jobs count: RawUsage=0 may have cleared the earlier ones. */
void books_rebuild(struct engine *engine)
{
    struct jobs jobs = store_find_jobs(engine->store, &(struct job_filter){.with_superseded = true});
    struct map left = {0};
    struct pool *earlier = pool_use(engine->memory->pool);

    list_each(tally, engine_tallies(engine)) {
        double *seconds = pool_new(double);
        *seconds = (*tally)->used.of[CONSUMED_WALL];
        map_set(&left, owner_key(&(*tally)->owner), seconds);
        find_uses(engine, (struct open_tally *)*tally);
    }
    list_sort(&jobs, compare_ends);
    list_each(job, &jobs) {
        struct owner names = books_names(*job);
        double *most = map_get(&left, owner_key(&names));
        if (!most)
            continue;
        struct open_tally *open = tally_to_change(engine, &names);
        double seconds = (double)job_run_time(*job, engine->now) * open->usage_factor;
        if (!job_is_active(*job)) {
            seconds = fmin(seconds, *most);
            *most -= seconds;
            consumption_add(&open->tally.used, &(struct tres){.other = (*job)->allocation.tres.other}, 0,
                            seconds);
            open->tally.used.of[CONSUMED_WALL] -= seconds;
        }
        post_again(engine, open, *job, seconds);
    }
    pool_use(earlier);
    engine->cluster.recalculated = engine->now;
    books_follow_site(engine);
}

/* ---- Calculations ---- */

int64_t books_calculation_time(const struct engine *engine)
{
    return larger_of(decay_period_start(engine->site, engine->now), engine->cluster.recalculated);
}

int64_t books_edition(struct engine *engine)
{
    return engine->now / engine->site->priority.period + books_of(engine)->revisions;
}
