#include "engine/job/lifecycle.h"

#include <signal.h>

#include "engine/accounting/accrual.h"
#include "engine/accounting/books.h"
#include "engine/accounting/budgets.h"
#include "engine/accounting/priority.h"
#include "engine/admission/partition_rules.h"
#include "engine/admission/site_rules.h"
#include "engine/job/arrays.h"
#include "engine/job/change.h"
#include "engine/job/delays.h"
#include "engine/job/dependencies.h"
#include "engine/job/faults.h"
#include "engine/job/preemption.h"
#include "engine/job/waiting.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"
#include "engine/scheduler/queue.h"
#include "store/arrays.h"
#include "store/jobs.h"
#include "store/queue.h"

static bool chosen(enum choice choice, bool by_default)
{
    return choice == CHOICE_UNSET ? by_default : choice == CHOICE_YES;
}

static bool may_requeue(const struct engine *engine, const struct job *job)
{
    return job->request.kind == JOB_BATCH && chosen(job->request.requeue, engine->site->requeue_by_default);
}

enum requeue_mode lifecycle_requeue_after_failure(const struct engine *engine, const struct job *job)
{
    return may_requeue(engine, job) ? REQUEUE_PENDING : REQUEUE_NONE;
}

const char *lifecycle_canceller(const struct engine *engine)
{
    return engine->site->administrators.count ? engine->site->administrators.items[0] : "root";
}

static void expire_environment(struct engine *engine, const struct job *job)
{
    bool may_return = may_requeue(engine, job) && engine->site->habits.requeues_ended_jobs;
    int64_t expiry = sum_of(engine->now, may_return ? engine->site->min_job_age : 0);
    store_set_expiry(engine->store, job_family(job), larger_of(expiry, 1));
    engine->cluster.next_purge = smaller_of(engine->cluster.next_purge, expiry);
    if (expiry <= engine->now)
        engine->cluster.next_purge = store_erase_expired(engine->store, engine->now);
}

static void remove_pending(struct engine *engine, const char *account)
{
    struct numbers keys = store_active_keys(engine->store);
    list_each(key, &keys) {
        struct pool *pool = pool_enter();
        struct job *job = store_load_job(engine->store, *key);
        if (job->state == JOB_PENDING && text_equal(job->request.account, account)) {
            job->cancelled_by = lifecycle_canceller(engine);
            lifecycle_stop(engine, job, JOB_CANCELLED, REQUEUE_NONE);
        }
        pool_leave(pool);
    }
}

/* What follows once a job is saved as over for good. */
static void retire(struct engine *engine, struct job *job)
{
    bool is_family_over = !job->array_id || !store_array_is_active(engine->store, job->array_id);
    dependencies_note_end(engine, job, is_family_over);
    if (is_family_over && !job_is_simulated(job))
        expire_environment(engine, job);
    change_announce(engine, job, EVENT_ENDED);
    if (job->start_time && budgets_remove_pending(engine, job->request.account))
        remove_pending(engine, job->request.account);
}

static void withdraw(struct engine *engine, struct job *job, enum job_state state)
{
    job->state = state;
    job->end_time = engine->now;
    change_end(engine, job);
    retire(engine, job);
}

static void split_decided_tasks(struct engine *engine, struct job *job, struct numbers tasks)
{
    /* Slurm gives this many tasks of such an array a row each. */
    enum { FEW_TASKS = 20 };

    if (tasks.count && engine->site->habits.tasks_take_ids && ranges_size(&job->tasks) <= FEW_TASKS)
        tasks = ranges_expand(&job->tasks);
    list_each(task, &tasks) {
        struct ranges one = ranges_span(*task, *task, 1);
        lifecycle_queue(engine, arrays_detach(engine, job, &one));
    }
}

void lifecycle_queue(struct engine *engine, struct job *job)
{
    bool was_hopeless = job->reason == REASON_DEPENDENCY_NEVER;
    enum reason reason = waiting_assess(engine, job);
    int64_t accrual_topic = accrual_assess(engine, job);

    job->rank = priority_rank(engine->site, job);
    job->subqueue = reason == REASON_NONE ? subqueue_id_of(job) : SUBQUEUE_NONE;
    if (reason == REASON_DEPENDENCY_NEVER && !was_hopeless)
        change_announce(engine, job, EVENT_DEPENDENCY_FAILED);
    if (reason == REASON_DEADLINE) {
        withdraw(engine, job, JOB_DEADLINE);
        return;
    }
    if (reason == REASON_DEPENDENCY_NEVER &&
        chosen(job->request.kill_on_invalid_dependency, engine->site->kill_invalid_dependents)) {
        withdraw(engine, job, JOB_CANCELLED);
        return;
    }
    change_end(engine, job);
    if (reason == REASON_NONE)
        pass_note_arrival(engine, job);
    struct numbers decided = dependencies_decided_tasks(engine, job);
    dependencies_await(engine, job);
    faults_await(engine, job);
    accrual_await(engine, job, accrual_topic);
    split_decided_tasks(engine, job, decided);
}

void lifecycle_review(struct engine *engine, struct job *job)
{
    change_begin(engine, job);
    lifecycle_queue(engine, job);
}

void lifecycle_review_woken(struct engine *engine)
{
    struct numbers *woken = &engine->memory->woken;
    size_t reviewed = 0;

    /* Reviewing one may wake more. */
    while (reviewed < woken->count || engine->memory->accrual_changes.count) {
        struct pool *pool = pool_enter();
        int64_t key = reviewed < woken->count ? woken->items[reviewed++] : accrual_next_heir(engine);
        struct job *job = key ? store_load_job(engine->store, key) : NULL;
        if (job && job->state == JOB_PENDING)
            lifecycle_review(engine, job);
        pool_leave(pool);
    }
    woken->count = 0;
}

/* For a job that starts. False if its request stays as it is. */
static bool settle_request(const struct site *site, struct job *job)
{
    struct request *request = &job->request;
    bool loses_qos = request->qos && !site->keeps_accounts;
    bool had_choice = request->partitions.count > 1 && site->scheduler == SCHEDULER_NODES;

    if (loses_qos)
        request->qos = NULL; /* it was asked for, and there is none to give */
    if (had_choice)
        partition_resize(site, request, site_partition(site, job->allocation.partition));
    return loses_qos || had_choice;
}

void lifecycle_start(struct engine *engine, struct job *job, const struct grant *grant)
{
    if (job->tasks.count) {
        struct ranges first = ranges_span(ranges_first(&job->tasks), ranges_first(&job->tasks), 1);
        job = arrays_detach(engine, job, &first);
    } else {
        change_begin(engine, job);
    }
    job->priority = priority_in(engine, job, grant->allocation.partition);
    job->state = JOB_RUNNING;
    job->reason = REASON_NONE;
    job->start_time = engine->now;
    job->start_millisecond = engine->cluster.time % MILLISECONDS;
    job->time_limit = grant->time_limit;
    job->warning = grant->warning.signal ? grant->warning : job->request.warning;
    job->is_in_transfer = job->first_start > 0;
    job->backfilled = grant->is_backfilled;
    job->allocation = grant->allocation;
    job->allocation.charge_per_hour =
        policy_charge_per_hour(engine->site, job, job->allocation.partition, &job->allocation.tres);
    if (!job_is_simulated(job)) {
        job->attempt = new_uuid();
        engine->memory->is_disturbed = true;
    }
    faults_choose_ending(engine, job);
    if (settle_request(engine->site, job))
        change_end(engine, job);
    else
        change_end_progress(engine, job);
    dependencies_note_start(engine, job);
    change_announce(engine, job, EVENT_STARTED);
}

void lifecycle_unstart(struct engine *engine, struct job *job)
{
    change_begin(engine, job);
    pass_note_release(engine, job);
    job->state = JOB_PENDING;
    job->start_time = job->suspend_time = job->suspended_seconds = 0;
    job->allocation = (struct allocation){0};
    job->preempted = (struct preempted){0};
    job->attempt = NULL;
    job->claimed = job->warned = job->is_in_transfer = false;
    lifecycle_queue(engine, job);
}

static const unsigned requeue_mode_holds[] = {[REQUEUE_HELD] = HOLD_REQUEUED,
                                              [REQUEUE_SPECIAL_EXIT] = HOLD_REQUEUED | HOLD_SPECIAL_EXIT,
                                              [REQUEUE_EXIT_HELD] = HOLD_USER | HOLD_SPECIAL_EXIT,
                                              [REQUEUE_LAUNCH_HELD] = HOLD_LAUNCH_FAILED,
                                              [REQUEUE_ERROR_STATE] = HOLD_ERROR};

static const char *error_text_of(const struct engine *engine, const struct job *attempt)
{
    return engine->describe_error ? engine->describe_error(attempt, engine->now)
                                  : text_or(attempt->outcome.message, "");
}

/* Leaves the attempt behind as a row of its own, and ends the change. */
static void start_over(struct engine *engine, struct job *job)
{
    struct job attempt = *job;
    attempt.key = 0;
    attempt.superseded = true;
    change_end(engine, &attempt);
    change_announce(engine, &attempt, EVENT_REQUEUED);
    dependencies_note_departure(engine, job);

    *job = (struct job){
        .key = job->key,
        .id = attempt.id,
        .array_id = attempt.array_id,
        .task = attempt.task,
        .tasks = attempt.tasks,
        .request = attempt.request,
        .wanted = attempt.wanted,
        .wanted_charge = attempt.wanted_charge,
        .has_dropped_tasks = attempt.has_dropped_tasks,
        .trial_nodes = attempt.trial_nodes,
        .holds = attempt.holds | requeue_mode_holds[attempt.requeue_mode],
        .error_text = attempt.requeue_mode == REQUEUE_ERROR_STATE ? error_text_of(engine, &attempt) : NULL,
        .admin_comment = attempt.admin_comment,
        .faults = attempt.faults,
        .submit_time = attempt.submit_time,
        .requeue_time = engine->now,
        .restarts = attempt.restarts + 1};
    lifecycle_queue(engine, job);
}

/* Set when the requeue is decided, so that the owner can lift it while the old processes are still ending. */
static void choose_requeue_mode(const struct engine *engine, struct job *job, enum requeue_mode requeue_mode)
{
    job->requeue_mode = requeue_mode;
    if (requeue_mode != REQUEUE_NONE && requeue_mode != REQUEUE_ERROR_STATE && engine->site->requeue_delay)
        job->request.begin = engine->now + engine->site->requeue_delay + 1;
}

static void mark_end(const struct engine *engine, struct job *job, enum job_state state,
                     enum requeue_mode requeue_mode)
{
    if (job->state == JOB_SUSPENDED)
        job->suspended_seconds += engine->now - job->suspend_time;
    job->state = state;
    job->end_time = engine->now;
    choose_requeue_mode(engine, job, requeue_mode);
}

/* The components of a heterogeneous job that has started end together. */
static void stop_fellows(struct engine *engine, const struct job *job, enum job_state state,
                         enum requeue_mode requeue_mode)
{
    for (int64_t offset = 0; offset < job->request.het_size; offset++) {
        struct job *fellow = store_find_job(engine->store, job->request.het_leader + offset, NO_TASK);
        if (!fellow || fellow->completing || !job_is_active(fellow) || fellow->restarts > job->restarts ||
            (fellow->state == JOB_PENDING && job->start_time))
            continue;
        fellow->cancelled_by = job->cancelled_by;
        if (state == JOB_COMPLETED || state == JOB_FAILED)
            lifecycle_finish(engine, fellow, &(struct outcome){0}, requeue_mode);
        else
            lifecycle_stop(engine, fellow, state, requeue_mode);
    }
}

static void keep_outcome(struct job *job, const struct outcome *outcome)
{
    if (job->has_reached_epilog)
        return;
    if (job->has_fixed_outcome)
        job->outcome.usage = outcome->usage;
    else
        job->outcome = *outcome;
}

/* Ends the change. */
static void leave(struct engine *engine, struct job *job)
{
    job->completing = job->is_in_transfer = false;
    job->leave_time = 0;
    books_charge(engine, job);
    pass_note_release(engine, job);
    if (job->requeue_mode != REQUEUE_NONE) {
        start_over(engine, job);
        return;
    }
    change_end_progress(engine, job);
    retire(engine, job);
}

void lifecycle_leave(struct engine *engine, struct job *job)
{
    change_begin(engine, job);
    leave(engine, job);
}

/* Its processes are gone. Ends the change. */
static void conclude(struct engine *engine, struct job *job, const struct outcome *outcome)
{
    keep_outcome(job, outcome);
    job->leave_time = delays_leave_time(engine, job);
    if (!job->leave_time) {
        leave(engine, job);
        return;
    }
    job->completing = job->has_reached_epilog = true;
    if (!job_is_simulated(job))
        pass_note_release(engine, job); /* it no longer counts under MockMaxRealJobs */
    change_end(engine, job);
}

static void mark_own_end(const struct engine *engine, struct job *job, const struct outcome *outcome,
                         enum requeue_mode requeue_mode)
{
    bool failed = outcome->exit_code || outcome->signal || outcome->launch_failure;
    if (job->completing)
        return;
    job->has_ended_itself = true;
    /* However a job ends in its grace time, it was preempted. */
    if (job->preempted.time)
        mark_end(engine, job, JOB_PREEMPTED, preemption_requeue_mode(engine, job, job->preempted.action));
    else
        mark_end(engine, job,
                 requeue_mode != REQUEUE_NONE ? JOB_REQUEUED
                 : failed                     ? JOB_FAILED
                                              : JOB_COMPLETED,
                 requeue_mode);
}

void lifecycle_begin_epilog(struct engine *engine, struct job *job, const struct outcome *outcome,
                            enum requeue_mode requeue_mode)
{
    if (job->leave_time)
        return;
    change_begin(engine, job);
    mark_own_end(engine, job, outcome, requeue_mode);
    keep_outcome(job, outcome);
    job->completing = job->has_reached_epilog = true;
    job->attempt = new_uuid();
    change_end(engine, job);
}

void lifecycle_finish(struct engine *engine, struct job *job, const struct outcome *outcome,
                      enum requeue_mode requeue_mode)
{
    if (job->leave_time)
        return;
    change_begin(engine, job);
    mark_own_end(engine, job, outcome, requeue_mode);
    struct job ended = *job;
    conclude(engine, job, outcome);
    if (job_is_simulated(job) && !job->request.het_offset)
        stop_fellows(engine, &ended, ended.state, ended.requeue_mode);
}

/* What a job that heeds the first signal would report. */
static struct outcome outcome_of_stop(const struct engine *engine, const struct job *job)
{
    if (!job_is_simulated(job))
        return (struct outcome){0};
    return (struct outcome){.signal = !engine->site->habits.terminates_first || !engine->site->kill_wait ||
                                              job->state == JOB_OUT_OF_MEMORY
                                          ? SIGKILL
                                          : SIGTERM};
}

void lifecycle_stop(struct engine *engine, struct job *job, enum job_state state,
                    enum requeue_mode requeue_mode)
{
    if (job->completing && (job->requeue_mode == REQUEUE_NONE || requeue_mode != REQUEUE_NONE))
        return;
    change_begin(engine, job);
    if (job->state == JOB_PENDING) {
        withdraw(engine, job, state);
        stop_fellows(engine, job, state, requeue_mode);
        return;
    }
    mark_end(engine, job, state, requeue_mode);
    struct job ended = *job;
    if (job->claimed && !job_is_simulated(job)) {
        job->completing = true;
        engine->memory->is_disturbed = true;
        change_end(engine, job);
    } else {
        struct outcome outcome = outcome_of_stop(engine, job);
        conclude(engine, job, &outcome);
    }
    stop_fellows(engine, &ended, state, requeue_mode);
}

void lifecycle_revive(struct engine *engine, struct job *job, enum requeue_mode requeue_mode)
{
    store_set_expiry(engine->store, job_family(job), 0);
    choose_requeue_mode(engine, job, requeue_mode);
    change_begin(engine, job);
    if (job->completing)
        change_end(engine, job);
    else
        start_over(engine, job);
}

void lifecycle_set_suspended(struct engine *engine, struct job *job, bool suspended)
{
    if (job->state != (suspended ? JOB_RUNNING : JOB_SUSPENDED))
        return;
    change_begin(engine, job);
    if (!suspended)
        job->suspended_seconds += engine->now - job->suspend_time;
    if (!suspended && job_is_displaced(job))
        job->preempted = (struct preempted){0};
    job->state = suspended ? JOB_SUSPENDED : JOB_RUNNING;
    job->suspend_time = engine->now;
    change_end(engine, job);
    if (suspended) {
        pass_note_release(engine, job);
        change_announce(engine, job, EVENT_SUSPENDED);
    }
}
