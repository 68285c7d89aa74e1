/* A pass takes the jobs of the queue in the order of their priority, and starts each that it can. The first
 * one that a partition has no room for is first in line there, and those behind it may only be backfilled.
 *
 * The schedule depends on the site and the timed inputs alone, because passes that start jobs happen only
 * - at the instant of an event or of a command's change, in the regions that it concerns;
 * - at fixed instants of the cluster's clock (cluster.next_pass), everywhere;
 * and because whatever one pass leaves for the next is in the store. Reasons are worked out for whoever
 * looks, by a pass that starts nothing, and no other pass reads them. */
#include "engine/scheduler/pass.h"

#include "engine/job/change.h"
#include "engine/job/lifecycle.h"
#include "engine/job/preemption.h"
#include "engine/memory.h"
#include "engine/scheduler/queue.h"
#include "engine/scheduler/running.h"
#include "store/queue.h"

enum {
    FEW_ARRIVALS = 16,    /* from a command, which are fitted in without reading the queue */
    FEW_SUBQUEUES = 32,   /* up to which a job's end is felt at once under the limits of other regions */
    MANY_SUBQUEUES = 256, /* beyond which those regions wait five minutes for it, not one */
};

/* ---- What makes a pass due ---- */

void pass_note_arrival(struct engine *engine, const struct job *job)
{
    struct agenda *agenda = &engine->memory->agenda;
    agenda->arrival_regions |= queue_regions_of(engine, job);
    if (agenda->arrivals.count <= FEW_ARRIVALS)
        memory_add(engine, &agenda->arrivals, job->key);
}

void pass_note_departure(struct engine *engine, const struct job *job)
{
    list_each(first, &engine->cluster.first_in_line)
        if (first->key == job->key)
            engine->memory->agenda.regions |= first->regions;
    list_each(first, &engine->cluster.shown_first)
        if (first->key == job->key)
            engine->memory->agenda.unexplained_regions |= first->regions;
}

void pass_note_release(struct engine *engine, const struct job *job)
{
    struct agenda *agenda = &engine->memory->agenda;
    agenda->regions |= engine->scheduler->regions_of(engine, job->allocation.partition);
    agenda->has_eased_limits |= engine->site->enforce.limits || job->request.licenses.count ||
                                job->request.throttle || !job_is_simulated(job);
}

void pass_note_upheaval(struct engine *engine)
{
    memory_forget_jobs(engine);
    engine->memory->agenda.regions = EVERY_REGION;
}

static void pass_again_at(struct engine *engine, int64_t time)
{
    engine->cluster.next_pass = smaller_of(engine->cluster.next_pass, time);
}

/* ---- One job ---- */

/* Whether it can start. */
static bool judge(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                  struct decision *decision)
{
    struct engine *engine = pass->engine;
    const struct cluster *cluster = &engine->cluster;

    *decision = (struct decision){.longest_alike = UNLIMITED};
    if (job->array_id && job->request.throttle > 0 &&
        running_tasks(engine, job->array_id) >= job->request.throttle) {
        *decision =
            (struct decision){REASON_ARRAY_THROTTLE, .stops_subqueue = true, .longest_alike = UNLIMITED};
        return false;
    }
    (pass->is_explaining ? engine->scheduler->explain : engine->scheduler->try_to_start)(pass, subqueue, job,
                                                                                         decision);
    if (!decision->reason && !job_is_simulated(job) &&
        cluster->real_running >=
            smaller_of(cluster->shortage ? cluster->real_cap : UNLIMITED, engine->site->max_real_jobs))
        *decision =
            (struct decision){REASON_REAL_JOB_CAP, .stops_subqueue = true, .longest_alike = UNLIMITED};
    if (!decision->reason && job->first_start > engine->now)
        *decision = (struct decision){REASON_JUST_QUEUED, .retry_time = job->first_start,
                                      .stops_subqueue = true, .longest_alike = UNLIMITED};
    return !decision->reason;
}

static void start(struct pass *pass, const struct subqueue *subqueue, struct job *job,
                  const struct grant *grant)
{
    lifecycle_start(pass->engine, job, grant);
    pass->epoch++;
    pass->started_in |= subqueue->regions;
}

/* All components of a heterogeneous job or none. Each is placed beside those before it, which count as
 * running meanwhile. */
static void try_components(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                           struct decision *decision)
{
    struct engine *engine = pass->engine;
    struct jobs placed = {0};
    struct grant *grants = pool_array((size_t)job->request.het_size, sizeof *grants);

    running_of(engine);
    *decision = (struct decision){0};
    for (int64_t offset = 0; offset < job->request.het_size && !decision->reason; offset++) {
        struct job *component = store_find_job(engine->store, job->request.het_leader + offset, NO_TASK);
        if (!component || component->state != JOB_PENDING || component->subqueue == SUBQUEUE_NONE)
            decision->reason = REASON_PRIORITY;
        else
            judge(pass, subqueue_alone(engine, component), component, decision);
        if (decision->reason)
            break;
        struct job trial = *component;
        trial.state = JOB_RUNNING;
        trial.start_time = engine->now;
        trial.time_limit = decision->grant.time_limit;
        trial.allocation = decision->grant.allocation;
        trial.allocation.whole_nodes = true; /* no two components share a node */
        running_add(engine, &trial);
        pass->epoch++;
        grants[offset] = decision->grant;
        list_add(&placed, component);
    }
    list_each(component, &placed)
        running_remove(engine, (*component)->key);
    pass->epoch++;
    for (size_t i = 0; i < placed.count && !decision->reason && !pass->is_explaining; i++)
        start(pass, subqueue, placed.items[i], &grants[i]);
    /* What a component met says nothing of other jobs. */
    *decision = (struct decision){decision->reason, .hit = decision->hit, .retry_time = decision->retry_time,
                                  .is_first_in_line = decision->is_first_in_line, .longest_alike = UNLIMITED};
}

/* False if that has ended the job too, as a budget that runs out may. */
static bool preempt(struct pass *pass, const struct job *job, const struct jobs *victims)
{
    list_each(victim, victims)
        preemption_strike(pass->engine, (*victim)->key, job);
    pass->has_preempted = true;
    pass->epoch++;
    return store_load_job(pass->engine->store, job->key)->state == JOB_PENDING;
}

/* Whether it can start, once those in its way have been preempted. */
static bool make_way(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                     struct decision *decision)
{
    while (!judge(pass, subqueue, job, decision))
        if (!decision->victims.count || !preempt(pass, job, &decision->victims))
            return false;
    return true;
}

/* Starts the job, or as many of its tasks as can, unless the pass only explains. */
static void try_job(struct pass *pass, const struct subqueue *subqueue, struct job *job,
                    struct decision *decision)
{
    if (job->request.het_size > 1)
        try_components(pass, subqueue, job, decision);
    else
        while (make_way(pass, subqueue, job, decision) && !pass->is_explaining) {
            start(pass, subqueue, job, &decision->grant);
            if (job->state != JOB_PENDING)
                return;
        }
    if (decision->reason && decision->is_first_in_line) {
        struct pool *earlier = pool_use(pass->pool);
        list_add(&pass->first_in_line, (struct first_in_line){job->key, subqueue->regions});
        list_add(&pass->claimants, job);
        pool_use(earlier);
        pass->epoch++;
    }
}

/* ---- The walk that starts jobs ---- */

static bool is_full(const struct limit_watch *watch)
{
    return watch->held && *watch->held >= watch->full;
}

static bool is_too_long(struct pass *pass, const struct subqueue *subqueue, const struct candidate *candidate)
{
    struct shape *shape = candidate->shape;
    if (shape->pass != pass->number)
        *shape = (struct shape){UNLIMITED, pass->number, -1, shape->nodes, shape->slots};
    if (candidate->length <= shape->longest && shape->epoch != pass->epoch) {
        shape->epoch = pass->epoch;
        shape->longest = smaller_of(shape->longest,
                                    pass->engine->scheduler->screen(pass, subqueue, candidate->job, shape));
    }
    return candidate->length > shape->longest;
}

/* Moves the cursor past the jobs that are sure to be turned down. They need not wait their turn for that,
 * since room and limits only tighten during a pass. NULL when the pass is done with the subqueue. */
static struct candidate *next_hopeful(struct pass *pass, struct subqueue *subqueue)
{
    for (; subqueue->misses <= pass->depth; subqueue->cursor++, subqueue->skipped++, subqueue->misses++) {
        if (subqueue->cursor == subqueue->front.count &&
            (subqueue->cursor == subqueue->count || pass->engine->scheduler->is_closed(pass, subqueue)))
            return NULL;
        struct candidate *candidate = subqueue_peek(pass->engine, subqueue);
        const struct limit_watch *watch = &candidate->watch;
        if (watch->held && *watch->held > watch->most) {
            if (is_full(watch))
                return NULL;
        } else if (!is_too_long(pass, subqueue, candidate)) {
            return candidate;
        }
    }
    return NULL;
}

/* False if the pass is done with the subqueue. */
static bool take_turn(struct pass *pass, struct subqueue *subqueue, struct candidate *candidate)
{
    struct shape *shape = candidate->shape;
    struct decision decision;

    try_job(pass, subqueue, candidate->job, &decision);
    if (pass->has_preempted)
        return false;
    if (!decision.reason)
        return subqueue->id != SUBQUEUE_NONE;
    if (decision.retry_time)
        pass_again_at(pass->engine, decision.retry_time);
    shape->longest = smaller_of(shape->longest, decision.longest_alike);
    /* An array has been read anew if some of its tasks have started. */
    subqueue_peek(pass->engine, subqueue)->watch = decision.watch;
    subqueue->cursor++;
    subqueue->misses++;
    return !decision.stops_subqueue && !is_full(&decision.watch);
}

static void start_in_order(struct pass *pass, const struct subqueues *subqueues)
{
    struct engine *engine = pass->engine;
    struct turns turns = turns_for(subqueues);

    list_each(subqueue, subqueues)
        if (next_hopeful(pass, *subqueue))
            turns_add(engine, &turns, *subqueue);
    while (turns.count && !pass->has_preempted) {
        struct subqueue *subqueue = turns_take(pass->engine->site, &turns).subqueue;
        size_t claims = pass->first_in_line.count;
        struct candidate *candidate = next_hopeful(pass, subqueue);
        if (candidate && (candidate->key != subqueue->due_key ||
                          (take_turn(pass, subqueue, candidate) && next_hopeful(pass, subqueue))))
            turns_add(engine, &turns, subqueue);
        if (claims == pass->first_in_line.count)
            continue;
        /* A claim rules out most of a long queue, which is cheaper to find out in one sweep. */
        size_t count = turns.count;
        turns.count = 0;
        for (size_t i = 0; i < count; i++) {
            subqueue = turns.items[i].subqueue;
            if ((candidate = next_hopeful(pass, subqueue)) && candidate->key == subqueue->due_key)
                turns_put(&turns, &subqueue->turn);
            else if (candidate)
                turns_add(engine, &turns, subqueue);
        }
    }
}

/* The regions where jobs that have started have put the first in line over a limit, so that it gives way.
 * After preemption, all. */
static uint64_t void_claims(struct pass *pass)
{
    uint64_t regions = 0;
    if (pass->has_preempted) {
        pass->engine->memory->agenda.has_unexplained_arrivals = true;
        return EVERY_REGION;
    }
    for (size_t i = 0; pass->started_in && i < pass->claimants.count; i++)
        if (pass->engine->scheduler->is_held_back(pass->engine, pass->claimants.items[i],
                                                  &(struct limit_hit){0}))
            regions |= pass->first_in_line.items[i].regions;
    return regions;
}

/* ---- Passes ---- */

/* bf_max_job_test is shared out among the subqueues, and the short ones leave their part to the long. */
static int64_t depth_for(const struct site *site, const struct subqueues *subqueues)
{
    for (int64_t depth = 1; depth < site->backfill_depth; depth *= 2) {
        int64_t seen = 0;
        bool sees_all = true;
        list_each(subqueue, subqueues) {
            seen += smaller_of(depth, (int64_t)(*subqueue)->count);
            sees_all &= (int64_t)(*subqueue)->count <= depth;
        }
        if (sees_all || seen >= site->backfill_depth)
            return depth;
    }
    return site->backfill_depth;
}

static struct pass pass_over(struct engine *engine, const struct subqueues *subqueues)
{
    return (struct pass){engine, pool_current(), .number = ++engine->memory->passes,
                         .depth = depth_for(engine->site, subqueues)};
}

/* Each of these jobs that is in the queue, once, as a subqueue of its own. */
static struct subqueues subqueues_of(struct engine *engine, const struct numbers *keys,
                                     const struct first_in_line_list *firsts)
{
    struct numbers all = {0};
    struct subqueues subqueues = {0};

    list_each(key, keys)
        list_add(&all, *key);
    list_each(first, firsts)
        list_add(&all, first->key);
    numbers_sort(&all);
    list_each(key, &all) {
        struct job *job = key > all.items && key[-1] == *key ? NULL : store_load_job(engine->store, *key);
        if (job && job->subqueue > SUBQUEUE_ALLOCATED)
            list_add(&subqueues, subqueue_alone(engine, job));
    }
    return subqueues;
}

/* Who was first in line in these regions gives way to whom the pass has found. Gives the regions in which
 * somebody has lost that place. */
static uint64_t replace_first_in_line(struct pass *pass, uint64_t regions)
{
    struct cluster *cluster = &pass->engine->cluster;
    struct first_in_line_list *list = pass->is_explaining ? &cluster->shown_first : &cluster->first_in_line;
    uint64_t lost = 0;
    size_t kept = 0;

    list_each(old, list) {
        bool stays = !(old->regions & regions);
        if (stays)
            list->items[kept++] = *old;
        list_each(first, &pass->first_in_line)
            stays |= first->key == old->key;
        lost |= stays ? 0 : old->regions;
    }
    list->count = kept;
    list_each(first, &pass->first_in_line)
        memory_add(pass->engine, list, *first);
    return lost;
}

static void note_reservations(struct engine *engine)
{
    pass_again_at(engine, site_next_reservation_change(engine->site, engine->now));
}

/* Nothing has given way, so of the jobs that were waiting only those first in line matter. */
static void fit_in_arrivals(struct engine *engine)
{
    struct agenda *agenda = &engine->memory->agenda;
    struct subqueues subqueues = subqueues_of(engine, &agenda->arrivals, &engine->cluster.first_in_line);
    struct pass pass = pass_over(engine, &subqueues);

    list_each(key, &agenda->arrivals)
        memory_add(engine, &agenda->unexplained_jobs, *key);
    start_in_order(&pass, &subqueues);
    agenda->regions = replace_first_in_line(&pass, EVERY_REGION) | void_claims(&pass);
    if (pass.first_in_line.count || engine->cluster.shown_first.count)
        agenda->unexplained_regions |= pass.started_in;
    list_each(subqueue, &subqueues)
        if ((*subqueue)->misses)
            note_reservations(engine);
}

static void pass_through_regions(struct engine *engine)
{
    struct agenda *agenda = &engine->memory->agenda;
    uint64_t regions = agenda->regions | agenda->arrival_regions;

    if (agenda->has_eased_limits && queue_breadth(engine) <= FEW_SUBQUEUES)
        regions = EVERY_REGION;
    struct subqueues subqueues = queue_select(engine, &regions);
    struct pass pass = pass_over(engine, &subqueues);
    int64_t interval = queue_breadth(engine) > MANY_SUBQUEUES ? 5 * MINUTE : MINUTE;
    if (agenda->has_eased_limits && subqueues.count < queue_breadth(engine))
        pass_again_at(engine, (engine->now / interval + 1) * interval);
    start_in_order(&pass, &subqueues);
    /* On an idle cluster no further event may come, so jobs that can never start must not hide one that can.
     */
    if (subqueues.count && !pass.has_preempted && !engine_allocated(engine)->count) {
        subqueues = queue_select(engine, &regions);
        pass = pass_over(engine, &subqueues);
        pass.depth = UNLIMITED;
        start_in_order(&pass, &subqueues);
    }
    replace_first_in_line(&pass, regions);
    if (queue_breadth(engine))
        note_reservations(engine);
    agenda->regions = void_claims(&pass);
    agenda->has_eased_limits = false;
    agenda->unexplained_regions |= regions;
    agenda->has_unexplained_arrivals |= agenda->arrivals.count > 0;
}

void pass_start_jobs(struct engine *engine, enum pass_cause cause)
{
    struct agenda *agenda = &engine->memory->agenda;

    if (engine->cluster.next_pass <= engine->now) {
        engine->cluster.next_pass = UNLIMITED;
        agenda->regions = EVERY_REGION;
    }
    for (lifecycle_review_woken(engine); agenda->regions || agenda->arrivals.count;
         lifecycle_review_woken(engine)) {
        struct pool *pool = pool_enter();
        if (cause == AFTER_COMMAND && !agenda->regions && agenda->arrivals.count <= FEW_ARRIVALS)
            fit_in_arrivals(engine);
        else
            pass_through_regions(engine);
        if (!agenda->regions && engine->scheduler->share_cpus)
            pass_again_at(engine, engine->scheduler->share_cpus(engine));
        agenda->arrivals.count = 0;
        agenda->arrival_regions = 0;
        pool_leave(pool);
    }
}

/* ---- Reasons ---- */

/* False once the jobs behind it can be taken to have their reasons. */
static bool explain(struct pass *pass, struct subqueue *subqueue, struct job *job)
{
    struct decision decision;
    try_job(pass, subqueue, job, &decision);
    /* One that could start is beyond the depth of backfill, or waits for the next full pass. */
    return change_reason(pass->engine, job, decision.reason ? decision.reason : REASON_PRIORITY,
                         &decision.hit) ||
           (!decision.stops_subqueue && !is_full(&decision.watch) && ++subqueue->misses <= pass->depth);
}

static void explain_in_order(struct pass *pass, const struct subqueues *subqueues)
{
    struct turns turns = turns_for(subqueues);
    list_each(subqueue, subqueues)
        turns_add(pass->engine, &turns, *subqueue);
    while (turns.count) {
        struct subqueue *subqueue = turns_take(pass->engine->site, &turns).subqueue;
        struct candidate *candidate = &subqueue->front.items[subqueue->cursor++];
        /* Arrivals far back are left for later, so that a long queue is never all in memory. */
        bool is_far_back = !candidate->job->reason && (int64_t)subqueue->cursor > pass->depth;
        if (!is_far_back && explain(pass, subqueue, candidate->job))
            turns_add(pass->engine, &turns, subqueue);
    }
}

static void explain_far_back(struct pass *pass, const struct numbers *keys)
{
    list_each(key, keys) {
        struct pool *pool = pool_enter();
        struct job *job = store_load_job(pass->engine->store, *key);
        if (job->subqueue > SUBQUEUE_ALLOCATED && !job->reason)
            explain(pass, subqueue_alone(pass->engine, job), job);
        pool_leave(pool);
    }
}

void pass_give_reasons(struct engine *engine)
{
    struct agenda *agenda = &engine->memory->agenda;
    if (engine->cluster.has_stale_reasons) {
        agenda->unexplained_regions = EVERY_REGION;
        agenda->has_unexplained_arrivals = true;
    }
    if (!agenda->unexplained_regions && !agenda->unexplained_jobs.count)
        return;

    struct pool *pool = pool_enter();
    struct subqueues subqueues;
    if (agenda->unexplained_regions) {
        list_each(key, &agenda->unexplained_jobs)
            agenda->unexplained_regions |= queue_regions_of(engine, store_load_job(engine->store, *key));
        subqueues = queue_select(engine, &agenda->unexplained_regions);
    } else {
        subqueues = subqueues_of(engine, &agenda->unexplained_jobs, &engine->cluster.shown_first);
    }
    struct pass pass = pass_over(engine, &subqueues);
    pass.is_explaining = true;
    explain_in_order(&pass, &subqueues);
    replace_first_in_line(&pass, agenda->unexplained_regions ? agenda->unexplained_regions : EVERY_REGION);
    if (agenda->unexplained_regions) {
        struct numbers keys = agenda->has_unexplained_arrivals ? store_unexplained_keys(engine->store)
                                                               : agenda->unexplained_jobs;
        explain_far_back(&pass, &keys);
    }
    queue_forget(engine); /* its copies may lack their new reasons */
    pool_leave(pool);
    *agenda = (struct agenda){0};
    engine->cluster.has_stale_reasons = false;
}
