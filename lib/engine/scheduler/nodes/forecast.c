/* Plays the queue forward: each job, in the order of priority, takes the first moment at which its nodes are
 * free. A later job never starts before an earlier one of its partition, so backfill can only beat this. */
#include "engine/scheduler/nodes/forecast.h"

#include "engine/admission/admission.h"
#include "engine/memory.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/queue.h"
#include "engine/scheduler/running.h"

/* What a scheduler assumes of a job without a time limit. */
static const int64_t unlimited_run = (int64_t)365 * DAY;

struct release {
    int64_t time;
    const struct job *job;
};

/* One partition's view of the future. */
struct outlook {
    int64_t time;
    struct occupancy *occupancy;
    struct {
        LIST_OF(struct release); /* soonest last */
    } releases;
};

struct play {
    struct engine *engine;
    const bool *out_of_service;
    struct outlook *outlooks; /* as site.partitions */
};

static void add_release(struct outlook *outlook, const struct job *job)
{
    struct release release = {
        job->start_time + job->suspended_seconds + smaller_of(job_time_limit(job), unlimited_run), job};
    size_t at = outlook->releases.count;
    while (at && outlook->releases.items[at - 1].time < release.time)
        at--;
    list_insert(&outlook->releases, at, release);
}

static struct outlook *outlook_of(struct play *play, const struct partition *partition)
{
    struct outlook *outlook = &play->outlooks[partition - play->engine->site->partitions.items];
    if (!outlook->occupancy) {
        const struct running *running = running_of(play->engine);
        outlook->time = play->engine->now;
        outlook->occupancy = occupancy_copy(running->occupancy);
        for (size_t i = running->jobs.count; i > 0; i--)
            add_release(outlook, running->jobs.items[i - 1]);
    }
    return outlook;
}

static void move_to(struct outlook *outlook, int64_t time)
{
    outlook->time = larger_of(outlook->time, time);
    while (outlook->releases.count &&
           outlook->releases.items[outlook->releases.count - 1].time <= outlook->time)
        occupancy_remove(outlook->occupancy, outlook->releases.items[--outlook->releases.count].job);
}

static bool play_job(struct play *play, const struct job *job, const struct partition *partition,
                     struct forecast *forecast)
{
    const struct site *site = play->engine->site;
    struct outlook *outlook = outlook_of(play, partition);
    int64_t time_limit = admission_time_limit(site, job, partition);
    const struct reservation *own =
        job->request.reservation ? site_reservation(site, job->request.reservation) : NULL;

    if (!placement_find(site, NULL, job, partition, play->out_of_service, NULL))
        return false;
    int64_t earliest = larger_of(job->request.begin, own ? own->start : 0);
    if (earliest > outlook->time)
        move_to(outlook, earliest);
    *forecast = (struct forecast){.key = job->key};
    for (;;) {
        const bool *barred = barriers_with_reservations(site, play->out_of_service, job, outlook->time,
                                                        sum_of(outlook->time, time_limit));
        if (placement_find(site, outlook->occupancy, job, partition, barred, &forecast->allocation))
            break;
        int64_t next = barriers_next_change(site, outlook->time);
        if (outlook->releases.count)
            next = smaller_of(next, outlook->releases.items[outlook->releases.count - 1].time);
        if (next == UNLIMITED)
            return false;
        move_to(outlook, next);
    }
    struct job *started = pool_new(struct job);
    *started = (struct job){.state = JOB_RUNNING,
                            .start_time = outlook->time,
                            .time_limit = time_limit,
                            .allocation = forecast->allocation};
    occupancy_add(outlook->occupancy, started);
    add_release(outlook, started);
    forecast->start_time = outlook->time;
    return true;
}

static bool waits_its_turn(const struct job *job)
{
    return job->state == JOB_PENDING && !job->request.min_slots &&
           (job->reason == REASON_RESOURCES || job->reason == REASON_PRIORITY ||
            job->reason == REASON_NODES_RESERVED || job->reason == REASON_NODES_UNAVAILABLE ||
            job->reason == REASON_REQUIRED_NODE_UNAVAILABLE);
}

static struct play *play_queue(struct engine *engine, struct forecasts *forecasts)
{
    struct play *play = pool_new(struct play);
    struct subqueues *subqueues = subqueues_of(engine);
    struct queue *queue = queue_create(engine, ++subqueues->passes);
    struct subqueue *subqueue;
    struct job *job;

    *play = (struct play){engine, barriers_out_of_service(engine->site),
                          pool_array(engine->site->partitions.count, sizeof *play->outlooks)};
    list_each(each, subqueues)
        queue_add(queue, *each);
    for (int64_t budget = engine->site->backfill_depth; budget > 0 && (job = queue_next(queue, &subqueue));) {
        struct forecast forecast;
        if (!waits_its_turn(job) || !subqueue->partitions.count) {
            if (++subqueue->limit_misses >= engine->site->backfill_depth)
                queue_drop(queue);
            continue;
        }
        for (int64_t task = 0; task < job_count(job) && budget-- > 0; task++)
            if (play_job(play, job, subqueue->partitions.items[0], &forecast) && task == 0)
                list_add(forecasts, forecast);
    }
    return play;
}

const struct forecast *forecast_of(struct engine *engine, const struct job *job)
{
    if (!waits_its_turn(job))
        return NULL;
    if (!engine->memory->forecasts) {
        struct pool *earlier = pool_use(engine->memory->pool);
        struct forecasts *forecasts = pool_new(struct forecasts);
        play_queue(engine, forecasts);
        engine->memory->forecasts = forecasts;
        pool_use(earlier);
    }
    list_each(forecast, engine->memory->forecasts)
        if (forecast->key == job->key)
            return forecast;
    return NULL;
}

bool forecast_newcomer(struct engine *engine, const struct job *job, struct forecast *forecast)
{
    struct play *play = play_queue(engine, &(struct forecasts){0});
    bool found = false;

    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(engine->site, *name);
        struct forecast there;
        if (partition && play_job(play, job, partition, &there) &&
            (!found || there.start_time < forecast->start_time)) {
            *forecast = there;
            found = true;
        }
    }
    return found;
}
