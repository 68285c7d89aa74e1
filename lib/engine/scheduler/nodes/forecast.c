/* Plays the queue forward, with every job running to its time limit. Each job, in the order of priority,
 * takes the first moment at which it fits beside the running jobs and all that were planned before it, in
 * whatever partition. It never starts before an earlier job of its own partition, so backfill can only beat
 * this. */
#include "engine/scheduler/nodes/forecast.h"

#include "base/list_search.h"
#include "engine/admission/admission.h"
#include "engine/memory.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/nodes/vacancies.h"
#include "engine/scheduler/nodes/victims.h"
#include "engine/scheduler/queue.h"

/* What a scheduler assumes of a job without a time limit. */
static const int64_t unlimited_run = (int64_t)365 * DAY;

struct booking {
    int64_t start, end;
    const struct job *job;
};

struct bookings {
    LIST_OF(struct booking);
};

/* The nodes at the moment that one partition's plan has reached. */
struct outlook {
    int64_t time;
    struct occupancy *occupancy;
    struct bookings held;   /* those in `occupancy`, the soonest to end last */
    struct bookings others; /* of partitions that compete with this one */
};

struct plan {
    struct engine *engine;
    int64_t jobs_left;
    struct outlook *outlooks; /* as site.partitions */
    struct map forecasts;     /* by key */
};

static struct booking booking_of(const struct job *job)
{
    int64_t run = job->suspended_seconds + smaller_of(job_allowed_time(job), unlimited_run);
    return (struct booking){job->start_time, job->start_time + run, job};
}

static void hold(struct outlook *outlook, struct booking booking)
{
    size_t at = outlook->held.count;
    while (at && outlook->held.items[at - 1].end < booking.end)
        at--;
    list_insert(&outlook->held, at, booking);
}

static struct outlook *outlook_of(struct plan *plan, const struct partition *partition)
{
    struct outlook *outlook = &plan->outlooks[partition - plan->engine->site->partitions.items];
    if (!outlook->occupancy) {
        const struct jobs *running = engine_allocated(plan->engine);
        outlook->time = plan->engine->now;
        outlook->occupancy = occupancy_copy(engine_occupancy(plan->engine));
        for (size_t i = running->count; i > 0; i--)
            hold(outlook, booking_of(running->items[i - 1]));
    }
    return outlook;
}

static void move_to(struct outlook *outlook, int64_t time)
{
    struct bookings *held = &outlook->held;
    outlook->time = larger_of(outlook->time, time);
    while (held->count && held->items[held->count - 1].end <= outlook->time)
        occupancy_remove(outlook->occupancy, held->items[--held->count].job);
}

/* At the outlook's time. Otherwise `next` is when it might. */
static bool fits(struct engine *engine, const struct outlook *outlook, const struct job *job,
                 const struct partition *partition, int64_t *next, struct allocation *allocation)
{
    int64_t end = sum_of(outlook->time, admission_time_limit(engine->site, job, partition));
    const bool *barred = barriers_with_reservations(engine->site, vacancies_of(engine)->out_of_service, job,
                                                    outlook->time, end);
    struct pool *scratch = pool_create();
    struct occupancy *occupancy = outlook->occupancy;

    *next = site_next_reservation_change(engine->site, outlook->time);
    if (outlook->held.count)
        *next = smaller_of(*next, outlook->held.items[outlook->held.count - 1].end);
    list_each(other, &outlook->others) {
        if (other->start >= end || other->end <= outlook->time)
            continue;
        struct pool *earlier = pool_use(scratch);
        occupancy = occupancy == outlook->occupancy ? occupancy_copy(occupancy) : occupancy;
        pool_use(earlier);
        occupancy_add(occupancy, other->job);
        *next = smaller_of(*next, other->end);
    }
    bool is_placed = placement_find(engine->site, occupancy, job, partition, barred, allocation);
    pool_free(scratch);
    return is_placed;
}

/* NULL if it fits at no time. */
static struct forecast *plan_job(struct plan *plan, const struct job *job, const struct partition *partition)
{
    struct engine *engine = plan->engine;
    const struct reservation *own =
        job->request.reservation ? site_reservation(engine->site, job->request.reservation) : NULL;
    if (!placement_find(engine->site, NULL, job, partition, vacancies_of(engine)->out_of_service, NULL))
        return NULL;

    struct outlook *outlook = outlook_of(plan, partition);
    struct forecast *forecast = pool_new(struct forecast);
    int64_t next = larger_of(job->request.begin, own ? own->start : 0);
    if (next > outlook->time)
        move_to(outlook, next);
    for (; !fits(engine, outlook, job, partition, &next, &forecast->allocation); move_to(outlook, next))
        if (next == UNLIMITED)
            return NULL;
    forecast->start_time = outlook->time;
    return forecast;
}

static void book(struct plan *plan, const struct job *job, const struct partition *partition,
                 const struct forecast *forecast)
{
    struct engine *engine = plan->engine;
    struct job *started = pool_new(struct job);
    *started = (struct job){.request = {.user = job->request.user, .sharing = job->request.sharing},
                            .state = JOB_RUNNING,
                            .start_time = forecast->start_time,
                            .time_limit = admission_time_limit(engine->site, job, partition),
                            .allocation = forecast->allocation};
    occupancy_add(outlook_of(plan, partition)->occupancy, started);
    hold(outlook_of(plan, partition), booking_of(started));
    list_each(other, &engine->site->partitions) {
        bool is_affected = false;
        list_each(share, &forecast->allocation.shares)
            is_affected |= other != partition && vacancies_in(engine, other)->is_inside[share->node];
        if (is_affected)
            list_add(&plan->outlooks[other - engine->site->partitions.items].others, booking_of(started));
    }
}

static bool waits_its_turn(const struct job *job)
{
    return job->state == JOB_PENDING &&
           (job->reason == REASON_RESOURCES || job->reason == REASON_PRIORITY ||
            job->reason == REASON_NODES_RESERVED || job->reason == REASON_NODES_UNAVAILABLE ||
            job->reason == REASON_REQUIRED_NODE_UNAVAILABLE);
}

static enum visit plan_queued(void *context, struct subqueue *subqueue, const struct job *job)
{
    struct plan *plan = context;
    if (!waits_its_turn(job) || !subqueue->partitions.count)
        return ++subqueue->misses < plan->engine->site->backfill_depth ? VISIT_NEXT : VISIT_OTHER_SUBQUEUES;
    for (int64_t task = 0; task < job_count(job) && plan->jobs_left-- > 0; task++) {
        struct forecast *forecast = plan_job(plan, job, subqueue->partitions.items[0]);
        if (forecast)
            book(plan, job, subqueue->partitions.items[0], forecast);
        if (task == 0)
            map_set(&plan->forecasts, job->key, forecast);
    }
    return plan->jobs_left > 0 ? VISIT_NEXT : VISIT_NO_MORE;
}

static struct plan *make_plan(struct engine *engine)
{
    struct plan *plan = pool_new(struct plan);
    *plan = (struct plan){engine, engine->site->backfill_depth,
                          pool_array(engine->site->partitions.count, sizeof *plan->outlooks)};
    queue_visit(engine, plan_queued, plan);
    return plan;
}

static const struct forecast *plan_newcomer(struct plan *plan, const struct job *job)
{
    const struct forecast *soonest = NULL;
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(plan->engine->site, *name);
        const struct forecast *there = partition ? plan_job(plan, job, partition) : NULL;
        if (there && (!soonest || there->start_time < soonest->start_time))
            soonest = there;
    }
    return soonest;
}

static bool shares_node(const struct allocation *one, const struct allocation *other)
{
    list_each(share, &one->shares)
        if (list_any(each, &other->shares, each->node == share->node))
            return true;
    return false;
}

/* Beside the running jobs alone, and without those that it may preempt. */
static const struct forecast *plan_preemptor(struct engine *engine, const struct job *job,
                                             const struct partition *partition)
{
    struct jobs victims = victims_at(engine, job, partition, engine->now);
    struct plan plan = {engine, 1, pool_array(engine->site->partitions.count, sizeof *plan.outlooks)};

    if (!victims.count)
        return NULL;
    struct outlook *outlook = outlook_of(&plan, partition);
    list_each(victim, &victims) {
        const struct booking *booking = list_find(each, &outlook->held, each->job == *victim);
        list_remove(&outlook->held, (size_t)(booking - outlook->held.items));
        victim_release(engine->site, outlook->occupancy, *victim);
    }
    struct forecast *forecast = plan_job(&plan, job, partition);
    list_each(victim, &victims)
        if (forecast && preemption_action(engine->site, *victim) != PREEMPT_SUSPEND &&
            shares_node(&(*victim)->allocation, &forecast->allocation))
            list_add(&forecast->preempts, (*victim)->id);
    return forecast;
}

static const struct forecast *forecast_newcomer(struct engine *engine, const struct job *job)
{
    const struct forecast *soonest = plan_newcomer(make_plan(engine), job);

    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(engine->site, *name);
        if (!partition || !soonest || soonest->start_time <= larger_of(engine->now, job->request.begin))
            continue;
        const struct forecast *there = plan_preemptor(engine, job, partition);
        if (there && there->start_time <= soonest->start_time)
            soonest = there;
    }
    return soonest;
}

const struct forecast *forecast_on_nodes(struct engine *engine, const struct job *job)
{
    if (!job->key)
        return forecast_newcomer(engine, job);
    if (!waits_its_turn(job))
        return NULL;
    if (!engine->memory->plan) {
        struct pool *earlier = pool_use(engine->memory->pool);
        engine->memory->plan = make_plan(engine);
        pool_use(earlier);
    }
    return map_get(&engine->memory->plan->forecasts, job->key);
}
