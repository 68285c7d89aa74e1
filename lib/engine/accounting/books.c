#include "engine/accounting/books.h"

#include <math.h>

#include "base/map.h"
#include "engine/accounting/associations.h"
#include "engine/accounting/decay.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"

enum extent { LOADED_SOME, LOADED_ACTIVE, LOADED_ALL };

struct books {
    struct tallies tallies;
    struct uses uses;
    struct map tallies_by_key, uses_by_key;
    enum extent tallies_loaded, uses_loaded;
    int64_t revisions;
    int64_t period, period_time; /* the number of the period, when last asked */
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

struct owners books_owners(const struct site *site, const struct owner *names)
{
    struct strings partitions = strings_split(names->partition, ",");
    const struct partition *partition = partitions.count ? site_partition(site, partitions.items[0]) : NULL;
    struct owners owners = {0};

    list_add(&owners, books_association(site, names->account, names->user, names->partition));
    if (*names->qos)
        list_add(&owners, (struct owner){"", "", text_lower(names->qos), ""});
    if (partition && partition->qos && !text_equal_nocase(partition->qos, names->qos))
        list_add(&owners, (struct owner){"", "", text_lower(partition->qos), ""});
    return owners;
}

double books_usage_factor(const struct site *site, const char *qos)
{
    const struct qos *found = text_empty(qos) ? NULL : site_qos(site, qos);
    return found ? found->usage_factor : 1;
}

static bool never_decays(const struct site *site, const struct owner *owner)
{
    const struct qos *qos = *owner->qos ? site_qos(site, owner->qos) : NULL;
    return qos && qos->no_decay;
}

static struct owner owner_copy(const struct owner *owner)
{
    return (struct owner){text_copy(owner->account), text_copy(owner->user), text_copy(owner->qos),
                          text_copy(owner->partition)};
}

/* ---- Rows. The functions that are static expect the transaction's pool to be current ---- */

/* These two keep a row unless the books have it already, perhaps changed. */
static void keep_tally(struct books *books, struct tally *tally)
{
    if (map_get(&books->tallies_by_key, owner_key(&tally->owner)))
        return;
    list_add(&books->tallies, tally);
    map_set(&books->tallies_by_key, owner_key(&tally->owner), tally);
}

static void keep_use(struct books *books, struct use *use)
{
    if (map_get(&books->uses_by_key, owner_key(&use->owner)))
        return;
    list_add(&books->uses, use);
    map_set(&books->uses_by_key, owner_key(&use->owner), use);
}

static const struct tallies *load_tallies(struct engine *engine, enum extent extent)
{
    struct books *books = books_of(engine);
    if (books->tallies_loaded < extent) {
        struct pool *earlier = pool_use(engine->memory->pool);
        struct tallies stored = store_load_tallies(engine->store, extent == LOADED_ACTIVE);
        list_each(tally, &stored)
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
            keep_use(books, *use);
        books->uses_loaded = LOADED_ALL;
        pool_use(earlier);
    }
    return &books->uses;
}

static struct use *use_of(struct engine *engine, const struct owner *owner)
{
    struct books *books = books_of(engine);
    struct use *use = map_get(&books->uses_by_key, owner_key(owner));

    if (use)
        return use;
    use = pool_new(struct use);
    use->owner = owner_copy(owner);
    if (!store_load_use(engine->store, use)) {
        use->no_decay = never_decays(engine->site, owner);
        use->is_changed = true;
        books->revisions++;
    }
    keep_use(books, use);
    return use;
}

struct use *books_qos_use(struct engine *engine, const char *qos)
{
    struct pool *earlier = pool_use(engine->memory->pool);
    struct use *use = use_of(engine, &(struct owner){"", "", text_lower(qos), ""});
    pool_use(earlier);
    return use;
}

static const struct uses *uses_of(struct engine *engine, struct tally *tally)
{
    if (tally->uses.count == 0) {
        struct owners owners = books_owners(engine->site, &tally->owner);
        list_each(owner, &owners)
            list_add(&tally->uses, use_of(engine, owner));
        tally->usage_factor = books_usage_factor(engine->site, tally->qos);
    }
    return &tally->uses;
}

static struct tally *tally_to_change(struct engine *engine, const struct owner *names)
{
    struct books *books = books_of(engine);
    struct tally *tally = map_get(&books->tallies_by_key, owner_key(names));

    if (!tally) {
        tally = pool_new(struct tally);
        tally->owner = owner_copy(names);
        /* An association that only a pattern covers has its share from its first submission on. */
        if (!store_load_tally(engine->store, tally))
            uses_of(engine, tally);
        keep_tally(books, tally);
    }
    tally->is_changed = true;
    return tally;
}

static struct use *use_to_change(struct engine *engine, struct use *use)
{
    use->is_changed = true;
    decay_use(engine->site, use, engine->now);
    return use;
}

void books_save(struct engine *engine)
{
    list_each(tally, &books_of(engine)->tallies) {
        if ((*tally)->is_changed)
            store_save_tally(engine->store, *tally);
        (*tally)->is_changed = false;
    }
    list_each(use, &books_of(engine)->uses) {
        if ((*use)->is_changed)
            store_save_use(engine->store, *use);
        (*use)->is_changed = false;
    }
}

/* ---- Jobs ---- */

static void count_running(struct engine *engine, struct tally *tally, const struct job *job, int64_t sign)
{
    const struct uses *uses = uses_of(engine, tally);
    list_each(entry, uses) {
        struct use *use = use_to_change(engine, *entry);
        use->running_jobs += sign;
        consumption_add(&use->rate, &job->allocation.tres, 0, (double)sign * tally->usage_factor);
        if (use->running_jobs == 0)
            consumption_scale(&use->rate, 0); /* rounding must not leave a remainder */
    }
}

void books_count(struct engine *engine, const struct job *job, int64_t sign)
{
    struct owner names = books_names(job);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct tally *tally = tally_to_change(engine, &names);
    int64_t count = sign * job_count(job);

    tally->active_jobs += count;
    tally->accruing_jobs += sign * job_accruing_count(job);
    if (job->state == JOB_PENDING && job_time_limit(job) != UNLIMITED)
        consumption_add(&tally->queued, &job->wanted, job->wanted_charge,
                        (double)count * (double)job_time_limit(job));
    if (tally->active_jobs == 0)
        consumption_scale(&tally->queued, 0);
    if (job->state == JOB_RUNNING)
        count_running(engine, tally, job, sign);
    pool_use(earlier);
    if (!job_is_simulated(job)) {
        engine->cluster.real_active += sign;
        engine->cluster.real_running += job_holds_resources(job) && !job->leave_time ? sign : 0;
    }
}

void books_charge(struct engine *engine, const struct job *job)
{
    struct owner names = books_names(job);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct tally *tally = tally_to_change(engine, &names);

    consumption_add(&tally->used, &job->allocation.tres, 0,
                    (double)job_run_time(job, engine->now) * books_usage_factor(engine->site, tally->qos));
    tally->used.of[CONSUMED_CHARGE] += job_charge(job, engine->now);
    tally->ended_jobs++;
    pool_use(earlier);
}

void books_excuse(struct engine *engine, const struct job *job, int64_t seconds)
{
    struct owner names = books_names(job);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct tally *tally = tally_to_change(engine, &names);

    list_each(use, uses_of(engine, tally))
        consumption_add(&use_to_change(engine, *use)->recent, &job->allocation.tres, 0,
                        (double)-seconds * tally->usage_factor);
    pool_use(earlier);
    books_of(engine)->revisions++;
}

/* ---- Administration ---- */

static void post(struct engine *engine, struct use *use, double kept)
{
    use_to_change(engine, use);
    consumption_merge(&use->posted, &use->recent, 1);
    consumption_scale(&use->posted, kept);
    consumption_scale(&use->recent, 0);
}

/* A user or a QoS that is added again starts from nothing, but the account has still spent what it has. */
static void close_if_deleted(struct engine *engine, struct use *use)
{
    const struct site *site = engine->site;
    const struct owner *owner = &use->owner;
    bool is_deleted = *owner->qos ? !site_qos(site, owner->qos) && !site->accepts_any_name
                                  : *owner->user && association_is_deleted(site, owner);

    if (!is_deleted || use->posted.of[CONSUMED_WALL] + use->recent.of[CONSUMED_WALL] == 0)
        return;
    if (*owner->user && site_association(site, owner->account, NULL)) {
        struct use *former =
            use_to_change(engine, use_of(engine, &(struct owner){owner->account, "", "", ""}));
        post(engine, use, 1);
        consumption_merge(&former->posted, &use->posted, 1);
    }
    post(engine, use, 0);
}

/* A running job may now have another UsageFactor, association or partition QoS, so all are counted anew. */
void books_follow_site(struct engine *engine)
{
    struct books *books = books_of(engine);
    struct jobs allocated = store_allocated_jobs(engine->store);
    struct uses uses = *books_uses(engine);
    struct pool *earlier = pool_use(engine->memory->pool);

    list_each(tally, &books->tallies)
        (*tally)->uses.count = 0;
    list_each(use, &uses) {
        bool no_decay = never_decays(engine->site, &(*use)->owner);
        if ((*use)->running_jobs > 0 || (*use)->no_decay != no_decay)
            consumption_scale(&use_to_change(engine, *use)->rate, 0);
        (*use)->no_decay = no_decay;
        (*use)->running_jobs = 0;
        close_if_deleted(engine, *use);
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

static void finish_revision(struct engine *engine, struct pool *earlier)
{
    pool_use(earlier);
    books_of(engine)->revisions++;
    pass_note_upheaval(engine);
}

void books_recalculate(struct engine *engine)
{
    struct pool *earlier = pool_use(engine->memory->pool);

    list_each(use, books_uses(engine))
        post(engine, *use, engine->site->priority.reset != RESET_NOW);
    engine->cluster.recalculated = engine->now;
    finish_revision(engine, earlier);
}

static bool is_meant(const struct owner *owner, const char *account, const char *user)
{
    return text_equal_nocase(account, owner->account) && (!user || text_equal(user, owner->user));
}

void books_reset_association(struct engine *engine, const char *account, const char *user)
{
    struct pool *earlier = pool_use(engine->memory->pool);

    list_each(use, books_uses(engine))
        if (is_meant(&(*use)->owner, account, user))
            post(engine, *use, 0);
    list_each(tally, engine_tallies(engine))
        if (is_meant(&(*tally)->owner, account, user))
            consumption_scale(&tally_to_change(engine, &(*tally)->owner)->used, 0);
    finish_revision(engine, earlier);
}

void books_reset_qos(struct engine *engine, const char *qos, double raw_usage)
{
    struct pool *earlier = pool_use(engine->memory->pool);
    struct use *use = books_qos_use(engine, qos);

    post(engine, use, raw_usage > 0);
    use->posted.of[TRES_BILLING] = fmin(fmax(raw_usage, 0), 0x1p62);
    finish_revision(engine, earlier);
}

/* ---- Migration ---- */

static int compare_ends(const void *one, const void *other)
{
    return order_of((*(struct job *const *)other)->end_time, (*(struct job *const *)one)->end_time);
}

/* Format 1 let only fair share decay, so the rest starts to from now on. */
static void post_again(struct engine *engine, struct use *use, const struct job *job, double seconds)
{
    const struct priority_weights *priority = &engine->site->priority;
    int64_t age = job->end_time && !use->no_decay ? engine->now - job->end_time : 0;
    double faded = 1 - pow(priority->decay, (double)age / (double)priority->period);

    consumption_add(&use_to_change(engine, use)->posted, &job->allocation.tres, 0, seconds);
    use->posted.of[TRES_BILLING] -= faded * seconds * (double)job->allocation.tres.billing;
}

/* The newest jobs count, until their tally's seconds are used up: RawUsage=0 has cleared the rest. */
void books_rebuild(struct engine *engine)
{
    struct jobs jobs = store_find_jobs(engine->store, &(struct job_filter){.with_superseded = true});
    struct map counted = {0};
    struct pool *earlier = pool_use(engine->memory->pool);

    list_sort(&jobs, compare_ends);
    list_each(job, &jobs) {
        struct owner names = books_names(*job);
        struct tally *tally = tally_to_change(engine, &names);
        const struct uses *uses = uses_of(engine, tally);
        struct consumption *sum = map_get(&counted, owner_key(&names));
        double seconds = (double)job_run_time(*job, engine->now) * tally->usage_factor;
        if (!sum)
            map_set(&counted, owner_key(&names), sum = pool_new(struct consumption));
        if (!job_is_active(*job)) {
            seconds = fmin(seconds, tally->used.of[CONSUMED_WALL] - sum->of[CONSUMED_WALL]);
            consumption_add(sum, &(*job)->allocation.tres, 0, seconds);
            tally->used.named = sum->named;
        }
        list_each(use, uses)
            post_again(engine, *use, *job, seconds);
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
    struct books *books = books_of(engine);

    if (books->period_time != engine->now)
        books->period = engine->now / engine->site->priority.period;
    books->period_time = engine->now;
    return books->period + books->revisions;
}
