#include "engine/job/events.h"

#include "engine/accounting/books.h"
#include "engine/job/change.h"
#include "engine/job/delays.h"
#include "engine/job/faults.h"
#include "engine/job/lifecycle.h"
#include "engine/job/preemption.h"
#include "engine/job/time_marks.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"
#include "engine/scheduler/running.h"
#include "store/jobs.h"
#include "store/queue.h"

/* A controller looks at time limits this often, so a job always has a moment to set up its handler. */
enum { EARLIEST_WARNING = 30 };

/* Each gives the run time, in seconds, at which its event falls, or UNLIMITED. */

static int64_t simulated_end(struct engine *engine, const struct job *job)
{
    (void)engine;
    int64_t duration = job->request.simulation.duration;
    if (!job_is_simulated(job) || job->request.het_offset)
        return UNLIMITED;
    return duration == UNLIMITED ? job_time_limit(job) : duration;
}

static int64_t warning_time(struct engine *engine, const struct job *job)
{
    (void)engine;
    int64_t limit = job_time_limit(job);
    if (!job->warning.signal || job->warned || job->preempted.time || job_is_simulated(job))
        return UNLIMITED;
    return job->warning.lead < limit ? limit - job->warning.lead : smaller_of(EARLIEST_WARNING, limit / 2);
}

static int64_t grace_end(struct engine *engine, const struct job *job)
{
    (void)engine;
    return job->preempted.time ? job_allowed_time(job) : UNLIMITED;
}

static int64_t time_limit(struct engine *engine, const struct job *job)
{
    const struct partition *partition = site_partition(engine->site, job_partition(job));
    bool has_own = partition && partition->over_time_limit.is_set;

    return sum_of(job_time_limit(job),
                  has_own ? partition->over_time_limit.value : engine->site->over_time_limit);
}

static void end_simulated(struct engine *engine, struct job *job)
{
    struct outcome outcome = {.exit_code = job->request.simulation.exit_code};
    /* A script that asks to be run again would do so for ever. */
    enum requeue_mode requeue_mode =
        engine->judge ? engine->judge(engine->site, job, &outcome) : REQUEUE_NONE;
    if (requeue_mode == REQUEUE_PENDING && job->restarts) {
        requeue_mode = REQUEUE_NONE;
        outcome.exit_code = 0;
    }
    lifecycle_finish(engine, job, &outcome, requeue_mode);
}

static void warn(struct engine *engine, struct job *job)
{
    change_begin(engine, job);
    job->warned = true;
    change_end(engine, job);
    engine_signal(engine, job, job->warning.signal, job->warning.target, EVERY_STEP);
}

static void report_start(struct engine *engine, struct job *job)
{
    change_begin(engine, job);
    job->is_in_transfer = false;
    change_end(engine, job);
}

static void time_out(struct engine *engine, struct job *job)
{
    lifecycle_stop(engine, job, JOB_TIMEOUT, REQUEUE_NONE);
}

/* Of two at the same instant, the earlier row happens. */
static const struct run_event {
    int64_t (*falls_at)(struct engine *engine, const struct job *job);
    void (*happen)(struct engine *engine, struct job *job);
} run_events[] = {
    {faults_ending_time, faults_meet_ending}, {simulated_end, end_simulated}, {warning_time, warn},
    {time_marks_next, time_marks_pass},       {grace_end, preemption_end},    {time_limit, time_out},
    {delays_start_report, report_start},
};

static const struct run_event *next_run_event(struct engine *engine, const struct job *job, int64_t *run_time)
{
    const struct run_event *next = NULL;
    *run_time = UNLIMITED;
    for (size_t i = 0; i < COUNT_OF(run_events); i++) {
        int64_t falls_at = run_events[i].falls_at(engine, job);
        if (falls_at < *run_time) {
            *run_time = falls_at;
            next = &run_events[i];
        }
    }
    return next;
}

int64_t events_due(struct engine *engine, const struct job *job)
{
    int64_t due = UNLIMITED;
    if (job->state == JOB_PENDING && job->review_time) {
        due = product_of(job->review_time, MILLISECONDS);
    } else if (job->state == JOB_RUNNING && next_run_event(engine, job, &due)) {
        due = sum_of(job->start_time + job->suspended_seconds, due);
        due = sum_of(product_of(due, MILLISECONDS), job->start_millisecond);
    } else if (job->leave_time) {
        due = job->leave_time;
    } else if (!job_is_active(job)) {
        due = product_of(delays_accounted_time(engine, job), MILLISECONDS); /* for whoever waits for that */
    }
    return due == UNLIMITED ? 0 : due;
}

int64_t events_next(struct engine *engine)
{
    return smaller_of(store_first_due(engine->store).time,
                      product_of(engine->cluster.next_pass, MILLISECONDS));
}

static void fire(struct engine *engine, struct job *job)
{
    int64_t run_time;
    const struct run_event *event = job->state == JOB_RUNNING ? next_run_event(engine, job, &run_time) : NULL;
    if (event) {
        event->happen(engine, job);
    } else if (job->state == JOB_PENDING) {
        lifecycle_review(engine, job);
    } else if (job->leave_time) {
        lifecycle_leave(engine, job);
    } else {
        change_begin(engine, job);
        change_end(engine, job);
    }
}

void engine_look_at(struct engine *engine, int64_t time)
{
    engine->cluster.time = larger_of(engine->cluster.time, time);
    engine->now = engine->cluster.time / MILLISECONDS;
}

static void fire_instant(struct engine *engine, int64_t time)
{
    engine_look_at(engine, time);
    for (struct due_job due; (due = store_first_due(engine->store)).time <= engine->cluster.time;) {
        struct pool *pool = pool_enter();
        const struct job *running = running_find(engine, due.key);
        struct job job = running ? *running : *store_load_job(engine->store, due.key);
        fire(engine, &job);
        pool_leave(pool);
    }
    pass_start_jobs(engine, AFTER_EVENTS);
    memory_free_retired(engine);
    engine->cluster.next_event = events_next(engine);
}

static bool run_events_until(struct engine *engine, int64_t time, bool yields_to_processes)
{
    engine->memory->is_disturbed = false;
    while (engine->cluster.next_event <= time && engine->cluster.next_event != UNLIMITED) {
        fire_instant(engine, engine->cluster.next_event);
        if (yields_to_processes && engine->memory->is_disturbed)
            return false;
    }
    if (time != UNLIMITED)
        engine_look_at(engine, time);
    if (engine->cluster.next_purge <= engine->now)
        engine->cluster.next_purge = store_erase_expired(engine->store, engine->now);
    return true;
}

bool engine_is_due(const struct engine *engine, int64_t time)
{
    return engine->cluster.has_stale_reasons || engine->cluster.next_event <= time ||
           engine->cluster.next_purge <= time / MILLISECONDS;
}

void engine_catch_up(struct engine *engine, int64_t time)
{
    run_events_until(engine, time, false);
}

bool engine_run_until(struct engine *engine, int64_t time)
{
    return run_events_until(engine, time, true);
}

/* With `only_new`, of those that have started at this instant. */
static void excuse_real_jobs(struct engine *engine, int64_t until, bool only_new)
{
    int64_t seconds = divide_up(until - engine->cluster.time, MILLISECONDS);
    struct jobs jobs = seconds > 0 ? store_allocated_jobs(engine->store) : (struct jobs){0};
    list_each(entry, &jobs) {
        struct job *job = *entry;
        bool is_new = !job->claimed && job->start_time == engine->now && job->suspended_seconds == 0;
        if (job_is_simulated(job) || job->state != JOB_RUNNING || (only_new && !is_new))
            continue;
        change_begin(engine, job);
        job->suspended_seconds += seconds;
        books_excuse(engine, job, seconds);
        change_end(engine, job);
    }
}

void engine_sleep_until(struct engine *engine, int64_t time)
{
    excuse_real_jobs(engine, time, false);
    while (!run_events_until(engine, time, true))
        excuse_real_jobs(engine, time, true);
}
