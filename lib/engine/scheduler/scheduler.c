#include "engine/scheduler/scheduler.h"

#include "engine/job/arrays.h"
#include "engine/job/change.h"
#include "engine/job/lifecycle.h"
#include "engine/memory.h"
#include "engine/scheduler/nodes/backfill.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/queue.h"
#include "engine/scheduler/running.h"
#include "store/waits.h"

/* Up to this many newcomers are fitted in without reading the subqueues. */
enum { FEW_NEWCOMERS = 16 };

enum { SHORT_QUEUE = 200, JOBS_PER_SECOND_OF_REST = 2, LONGEST_REST = 30 * MINUTE, QUICK_DEPTH = 1 };

struct verdict {
    enum reason reason;
    struct limit_hit hit;
    struct slot_grant grant;
    bool backfilled;
};

/* Of a job's reasons in several partitions, the one that says most about when it will start. */
static bool says_more(enum reason reason, enum reason than)
{
    return than != REASON_RESOURCES && (than != REASON_PRIORITY || reason == REASON_RESOURCES);
}

static void judge_on_nodes(struct pass *pass, const struct subqueue *subqueue, struct job *job,
                           struct verdict *verdict)
{
    verdict->reason = REASON_PARTITION_CONFIG;
    list_each(partition, &subqueue->partitions) {
        struct limit_hit hit = {0};
        enum reason reason = pass_try(pass, job, *partition, &verdict->grant, &hit);
        if (reason == REASON_NONE || says_more(reason, verdict->reason)) {
            verdict->reason = reason;
            verdict->hit = hit;
        }
        if (reason == REASON_NONE) {
            verdict->backfilled = pass_field(pass, *partition)->first_in_line != NULL;
            return;
        }
    }
}

/* When reasons are wanted, only a search tells one from another; but a job that lacked room still does. */
static bool lacks_slots(struct pass *pass, const struct job *job)
{
    struct engine *engine = pass->engine;
    if (pass->wants_reasons && job->reason != REASON_RESOURCES)
        return false;
    if (!pass->slot_room || pass->slot_room_edition != engine->memory->changes) {
        slot_room_free(pass->slot_room);
        pass->slot_room = slot_room_create(engine->site, engine_allocated(engine));
        pass->slot_room_edition = engine->memory->changes;
    }
    return slot_room_rules_out(pass->slot_room, &job->request, !pass->wants_reasons);
}

static void judge(struct pass *pass, const struct subqueue *subqueue, struct job *job,
                  struct verdict *verdict)
{
    struct engine *engine = pass->engine;
    if (arrays_throttled(engine, job))
        verdict->reason = REASON_ARRAY_THROTTLE;
    else if (job->request.min_slots)
        verdict->reason = lacks_slots(pass, job) ? REASON_RESOURCES
                                                 : slots_find(engine, job, &verdict->grant, &verdict->hit);
    else
        judge_on_nodes(pass, subqueue, job, verdict);
    int64_t cap = engine->cluster.shortage ? engine->cluster.real_cap : UNLIMITED;
    if (!verdict->reason && !job_is_simulated(job) &&
        engine->cluster.real_running >= smaller_of(cap, engine->site->max_real_jobs))
        verdict->reason = REASON_REAL_JOB_CAP;
}

/* All components or none. Each is placed beside those before it, which stand in the running meanwhile. */
static enum reason start_components(struct pass *pass, const struct job *job, struct limit_hit *hit)
{
    struct engine *engine = pass->engine;
    size_t count = (size_t)job->request.het_size;
    struct job **components = pool_array(count, sizeof(struct job *));
    struct verdict *verdicts = pool_array(count, sizeof *verdicts);
    enum reason reason = REASON_NONE;
    size_t placed = 0;

    for (running_of(engine); placed < count; placed++) {
        struct pool *earlier = pool_use(pass->pool); /* it may become a partition's first in line */
        struct job *component =
            store_find_job(engine->store, job->request.het_leader + (int64_t)placed, NO_TASK);
        pool_use(earlier);
        if (!component || component->state != JOB_PENDING || component->subqueue == SUBQUEUE_NONE) {
            reason = REASON_PRIORITY;
            break;
        }
        judge(pass, subqueue_alone(engine, component), component, &verdicts[placed]);
        *hit = verdicts[placed].hit;
        if ((reason = verdicts[placed].reason))
            break;
        struct job trial = *(components[placed] = component);
        trial.state = JOB_RUNNING;
        trial.start_time = engine->now;
        trial.time_limit = verdicts[placed].grant.time_limit;
        trial.allocation = verdicts[placed].grant.allocation;
        trial.allocation.whole_nodes = true; /* no two components share a node */
        running_add(engine, &trial);
        engine->memory->changes++;
    }
    for (size_t i = 0; i < placed; i++)
        running_remove(engine, components[i]->key);
    engine->memory->changes++;
    for (size_t i = 0; i < placed && !reason; i++)
        lifecycle_start(engine, components[i], &verdicts[i].grant, verdicts[i].backfilled);
    return reason;
}

/* Starts the job, or as many of its tasks as can. REASON_NONE if nothing is left of it. */
static enum reason start_all(struct pass *pass, const struct subqueue *subqueue, struct job *job,
                             struct limit_hit *hit)
{
    /* A component may have started with one that came before it in this pass. */
    if (job->request.het_size > 1)
        return store_load_job(pass->engine->store, job->key)->state == JOB_PENDING
                   ? start_components(pass, job, hit)
                   : REASON_NONE;
    while (job->state == JOB_PENDING) {
        struct verdict verdict;
        verdict.backfilled = false;
        verdict.hit = (struct limit_hit){0};
        judge(pass, subqueue, job, &verdict);
        if (verdict.reason) {
            *hit = verdict.hit;
            return verdict.reason;
        }
        lifecycle_start(pass->engine, job, &verdict.grant, verdict.backfilled);
    }
    return REASON_NONE;
}

static unsigned wake_for(const struct site *site, const struct job *job, enum reason reason,
                         const struct limit_hit *hit)
{
    if (reason == REASON_ARRAY_THROTTLE)
        return WAKE_USER;
    if (reason == REASON_LICENSES || reason == REASON_REAL_JOB_CAP)
        return WAKE_ANY;
    if (reason != REASON_LIMIT)
        return WAKE_NEVER;
    if (hit->owner == OWNER_QUOTA)
        return WAKE_ANY;
    unsigned wake = hit->limit.scope == SCOPE_USER      ? WAKE_USER
                    : hit->limit.scope == SCOPE_ACCOUNT ? WAKE_ACCOUNT
                                                        : WAKE_ANY;
    /* A QoS that is also a partition's counts jobs of other QoS too. */
    bool is_own_qos = hit->owner == OWNER_QOS && text_equal(hit->owner_name, job->request.qos);
    list_each(partition, &site->partitions)
        is_own_qos &= !partition->qos || !text_equal(partition->qos, hit->owner_name);
    return is_own_qos ? wake << WITHIN_QOS : wake;
}

/* Whether every job needs some of what the limit counts. */
static bool concerns_every_job(const struct limit *limit)
{
    return limit->measure == MEASURE_RUNNING_JOBS ||
           (limit->measure == MEASURE_TRES && (limit->resource == TRES_CPU || limit->resource == TRES_GPU));
}

/* Whether every job behind this one in its subqueue would meet the same obstacle. */
static bool blocks_subqueue(struct pass *pass, const struct subqueue *subqueue, enum reason reason,
                            const struct limit_hit *hit)
{
    if (reason == REASON_REAL_JOB_CAP)
        return true;
    if (reason == REASON_LIMIT && hit->owner != OWNER_QUOTA && subqueue->partitions.count == 1)
        return hit->used >= hit->limit.bound && concerns_every_job(&hit->limit);
    list_each(partition, &subqueue->partitions)
        if (!pass_is_closed(pass, *partition))
            return false;
    return reason == REASON_PRIORITY;
}

static void note_timers(struct engine *engine, enum reason reason, const struct limit_hit *hit)
{
    struct cluster *cluster = &engine->cluster;
    if (reason == REASON_LIMIT && hit->limit.measure == MEASURE_TRES_RUN_MINUTES && hit->used > 0)
        cluster->next_pass = smaller_of(cluster->next_pass, engine->now + MINUTE);
    if (engine->site->reservations.count)
        cluster->next_pass = smaller_of(cluster->next_pass, barriers_next_change(engine->site, engine->now));
}

/* False once the subqueue has had its share of them. */
static bool count_miss(const struct pass *pass, struct subqueue *subqueue)
{
    if (++subqueue->limit_misses < (pass->is_quick ? QUICK_DEPTH : pass->engine->site->backfill_depth))
        return true;
    subqueue->is_owed |= pass->is_quick;
    return false;
}

static void remember_limit(struct pass *pass, struct subqueue *subqueue, const struct job *job,
                           const struct limit_hit *hit, unsigned wake)
{
    struct candidate *candidate =
        subqueue->cursor < subqueue->front.count ? &subqueue->front.items[subqueue->cursor] : NULL;
    if (!candidate || candidate->job != job || subqueue->partitions.count != 1 || job->request.het_size)
        return;
    candidate->gauge =
        limits_gauge(running_of(pass->engine)->ledger, job, subqueue->partitions.items[0], hit);
    candidate->wake = wake;
    candidate->is_subqueue_wide = concerns_every_job(&hit->limit);
}

static bool is_still_limited(const struct pass *pass, const struct candidate *candidate)
{
    return !pass->wants_reasons && candidate->gauge.held && *candidate->gauge.held > candidate->gauge.most;
}

/* Does what examine() would for a job that is still limited. */
static bool pass_over(struct pass *pass, struct subqueue *subqueue, const struct candidate *candidate)
{
    subqueue_await(pass->engine, subqueue, candidate->job, candidate->wake);
    pass->examined++;
    return count_miss(pass, subqueue) &&
           !(candidate->is_subqueue_wide && *candidate->gauge.held >= candidate->gauge.bound);
}

/* Limits only tighten during a pass, so such jobs need not wait for their turn to be turned down. */
static bool pass_over_limited(struct pass *pass, struct subqueue *subqueue)
{
    if (pass->wants_reasons)
        return true;
    int64_t number = subqueues_of(pass->engine)->passes;
    for (struct candidate *next;
         (next = subqueue_next(pass->engine, subqueue, number)) && is_still_limited(pass, next);) {
        next->pass = number;
        if (!pass_over(pass, subqueue, next))
            return false;
    }
    return true;
}

/* False if the rest of the subqueue need not be looked at. */
static bool examine(struct pass *pass, struct subqueue *subqueue, struct job *job)
{
    struct limit_hit hit = {0};
    enum reason earlier_reason = job->reason;
    enum reason reason = start_all(pass, subqueue, job, &hit);
    if (reason == REASON_NONE)
        return true;

    unsigned wake = wake_for(pass->engine->site, job, reason, &hit);
    subqueue_await(pass->engine, subqueue, job, wake);
    subqueue->is_stalled &= wake != WAKE_NEVER;
    note_timers(pass->engine, reason, &hit);
    if (pass->wants_reasons)
        change_reason(pass->engine, job, reason, &hit);
    else if (reason == REASON_LIMIT)
        remember_limit(pass, subqueue, job, &hit, wake);
    pass->examined++;
    if (reason != REASON_PRIORITY && !count_miss(pass, subqueue))
        return false;
    subqueue->is_owed |= pass->is_quick && reason == REASON_PRIORITY;
    /* Those behind a job that already had this reason have it too. */
    return (pass->wants_reasons && earlier_reason != reason) ||
           !blocks_subqueue(pass, subqueue, reason, &hit);
}

static void examine_all(struct pass *pass, struct queue *queue)
{
    struct subqueue *subqueue;
    for (struct job *job; (job = queue_next(queue, &subqueue));) {
        const struct candidate *next = &subqueue->front.items[subqueue->cursor];
        bool goes_on =
            is_still_limited(pass, next) ? pass_over(pass, subqueue, next) : examine(pass, subqueue, job);
        if (goes_on && pass_over_limited(pass, subqueue))
            continue;
        queue_drop(queue);
        if (!pass->wants_reasons && subqueue->partitions.count == 1 &&
            pass_is_closed(pass, subqueue->partitions.items[0]))
            queue_drop_partition(queue, subqueue->partitions.items[0], pass->is_quick);
    }
}

static struct subqueue_list subqueues_to_examine(const struct pass *pass, const struct subqueues *subqueues)
{
    uint64_t regions = subqueues->open_regions | (pass->is_quick ? 0 : subqueues->owed_regions);
    struct subqueue_list chosen = {0};

    if (pass->wants_reasons)
        return (struct subqueue_list){.items = subqueues->items, .count = subqueues->count};
    list_each(district, &subqueues->districts) {
        if (!(district->regions & regions))
            continue;
        list_each(subqueue, &district->subqueues) {
            if ((*subqueue)->is_stalled && (pass->is_quick || !(*subqueue)->is_owed))
                continue;
            /* The fronts lie far apart, and waiting for each in turn would be most of a pass. */
            if ((*subqueue)->front.count) {
                __builtin_prefetch(&(*subqueue)->front.items->pass);
                __builtin_prefetch(&(*subqueue)->front.items->gauge);
            }
            list_add(&chosen, *subqueue);
        }
    }
    return chosen;
}

/* While the clock jumps, a pass through a long queue is followed by a rest, in proportion, during which
 * passes are quick: a real backfill scheduler also comes round less often on a busy cluster. So the cost of a
 * simulation follows its length, not its length times its backlog. */
static void examine_subqueues(struct pass *pass)
{
    struct engine *engine = pass->engine;
    struct subqueues *subqueues = subqueues_of(engine);
    struct queue *queue = queue_create(engine, ++subqueues->passes);

    pass->is_quick = !pass->wants_reasons && engine->now < subqueues->rest_until;
    struct subqueue_list chosen = subqueues_to_examine(pass, subqueues);
    list_each(entry, &chosen) {
        struct subqueue *subqueue = *entry;
        subqueue->wake = pass->is_quick ? subqueue->wake : WAKE_NEVER;
        subqueue->is_owed &= pass->is_quick;
        subqueue->is_stalled = true;
        subqueue->cursor = 0;
        subqueue->limit_misses = 0;
        if (pass_over_limited(pass, subqueue))
            queue_add(queue, subqueue);
    }
    examine_all(pass, queue);
    subqueues->open_regions = 0;
    subqueues->owed_regions = pass->is_quick ? subqueues->owed_regions : 0;
    list_each(subqueue, &chosen)
        subqueues->owed_regions |= (*subqueue)->is_owed ? (*subqueue)->regions : 0;
    if (!pass->is_quick)
        subqueues->rest_until =
            engine->now + smaller_of(LONGEST_REST, (pass->examined - SHORT_QUEUE) / JOBS_PER_SECOND_OF_REST);
}

int64_t scheduler_next_pass(const struct engine *engine)
{
    const struct subqueues *subqueues = engine->memory->subqueues;
    return subqueues && subqueues->owed_regions ? subqueues->rest_until : UNLIMITED;
}

static void add_alone(struct engine *engine, struct queue *queue, const struct numbers *keys,
                      struct numbers *added)
{
    list_each(key, keys) {
        bool is_new = true;
        list_each(other, added)
            is_new &= *other != *key;
        struct job *job = is_new ? store_load_job(engine->store, *key) : NULL;
        if (!job || job->state != JOB_PENDING || job->subqueue == SUBQUEUE_NONE)
            continue;
        list_add(added, *key);
        queue_add(queue, subqueue_alone(engine, job));
    }
}

/* Nothing has given way, so of the jobs that were waiting only those first in line matter. */
static void examine_newcomers(struct pass *pass)
{
    struct engine *engine = pass->engine;
    struct queue *queue = queue_create(engine, 1);
    struct numbers first_in_line = store_find_waits(engine->store, topic_of(TOPIC_FIRST_IN_LINE, 0));
    struct numbers added = {0};

    add_alone(engine, queue, &engine->memory->fresh, &added);
    add_alone(engine, queue, &first_in_line, &added);
    examine_all(pass, queue);
}

/* A newcomer far back in its subqueue still gets its chance, and a reason. */
static void examine_unreached(struct pass *pass)
{
    struct engine *engine = pass->engine;
    const struct numbers *fresh = &engine->memory->fresh;

    for (size_t i = 0; i < fresh->count; i++) {
        struct pool *pool = pool_create();
        struct pool *earlier = pool_use(pool);
        struct job *job = store_load_job(engine->store, fresh->items[i]);
        if (job->state == JOB_PENDING && job->subqueue != SUBQUEUE_NONE && job->reason == REASON_NONE)
            examine(pass, subqueue_alone(engine, job), job);
        bool is_first_in_line = pass_refers_to(pass, job);
        pool_use(earlier);
        if (is_first_in_line || job->request.het_size)
            memory_retire(engine, pool);
        else
            pool_free(pool);
    }
}

static void run_pass(struct engine *engine, enum pass_kind kind)
{
    struct engine_memory *memory = engine->memory;
    struct pool *pool = pool_enter();
    struct pass *pass = pass_begin(engine, kind == WITH_REASONS);

    if (kind == WITHOUT_REASONS) {
        examine_subqueues(pass);
    } else if (memory->is_freed || memory->needs_reasons || memory->fresh.count > FEW_NEWCOMERS) {
        examine_subqueues(pass);
        subqueues_forget(engine);
        examine_unreached(pass);
    } else {
        subqueues_forget(engine);
        examine_newcomers(pass);
    }
    /* A start makes no room for anything else. */
    memory->is_freed = false;
    memory->needs_reasons = kind == WITHOUT_REASONS;
    if (kind == WITH_REASONS)
        memory->fresh.count = 0;
    slot_room_free(pass->slot_room);
    pool_leave(pool);
}

void scheduler_run(struct engine *engine, enum pass_kind kind)
{
    struct engine_memory *memory = engine->memory;
    do {
        lifecycle_review_woken(engine);
        if (memory->is_freed || memory->fresh.count || scheduler_next_pass(engine) <= engine->now ||
            (memory->needs_reasons && kind == WITH_REASONS))
            run_pass(engine, kind);
    } while (memory->woken.count);
}
