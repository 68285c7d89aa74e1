#include "engine/job/faults.h"

#include "base/list_search.h"
#include "engine/job/change.h"
#include "engine/job/lifecycle.h"
#include "engine/job/preemption.h"
#include "engine/memory.h"
#include "store/queue.h"
#include "store/waits.h"

const struct faults *engine_faults(struct engine *engine)
{
    if (!engine->memory->faults) {
        struct pool *earlier = pool_use(engine->memory->pool);
        engine->memory->faults = pool_new(struct faults);
        if (engine->cluster.fault_count)
            *engine->memory->faults = store_load_faults(engine->store);
        pool_use(earlier);
    }
    return engine->memory->faults;
}

static struct fault *find_fault(struct engine *engine, int64_t id)
{
    const struct faults *faults = engine_faults(engine);
    return list_find(fault, faults, fault->id == id);
}

/* Unless --times says otherwise a fault strikes a job once, or a requeued job would never get through. */
static bool strikes_job(struct engine *engine, struct fault *fault, struct job *job)
{
    if (!fault->times && list_any(id, &job->faults, *id == fault->id))
        return false;
    if (!fault_selects_job(fault, job) || !fault_strikes(engine->store, fault, engine->now))
        return false;
    list_add(&job->faults, fault->id);
    return true;
}

static void try_delay(struct engine *engine, struct fault *fault, struct job *job)
{
    if (fault->kind != FAULT_START_DELAY || job->delay_fault || !strikes_job(engine, fault, job))
        return;
    job->delay_fault = fault->id;
    job->delay_polls = fault->polls;
    job->delayed_until = fault->delay ? engine->now + fault->delay : fault->polls ? UNLIMITED : fault->until;
}

bool faults_delay_start(struct engine *engine, struct job *job)
{
    if (!job->is_delay_decided && engine->cluster.fault_count) {
        const struct faults *faults = engine_faults(engine);
        job->is_delay_decided = true;
        list_each(fault, faults)
            try_delay(engine, fault, job);
    }
    if (job->delay_fault && (engine->now >= job->delayed_until || !find_fault(engine, job->delay_fault)))
        job->delay_fault = 0;
    return job->delay_fault;
}

void faults_await(struct engine *engine, const struct job *job)
{
    if (job->delay_fault)
        store_add_wait(engine->store, &(struct wait){job->key, topic_of(TOPIC_FAULT, job->delay_fault),
                                                     NO_TASK, NO_POSITION});
}

bool faults_want_poll(struct engine *engine)
{
    const struct faults *faults = engine_faults(engine);
    return list_any(fault, faults,
                    fault->polls && store_is_awaited(engine->store, topic_of(TOPIC_FAULT, fault->id)));
}

static void revisit_delayed(struct engine *engine, int64_t fault_id, bool is_poll)
{
    struct waits waits = store_take_waits(engine->store, topic_of(TOPIC_FAULT, fault_id), NO_TASK, NO_TASK);
    list_each(wait, &waits) {
        struct job *job = store_load_job(engine->store, wait->job);
        if (job->state != JOB_PENDING || job->delay_fault != fault_id)
            continue;
        change_begin(engine, job);
        if (is_poll && --job->delay_polls == 0)
            job->delay_fault = 0;
        lifecycle_queue(engine, job);
    }
}

void faults_count_poll(struct engine *engine)
{
    const struct faults *faults = engine_faults(engine);
    list_each(fault, faults)
        if (fault->polls)
            revisit_delayed(engine, fault->id, true);
}

static void try_ending(struct engine *engine, struct fault *fault, struct job *job)
{
    const struct fault_ending *ending = &fault_kinds[fault->kind].ending;
    bool applies = ending->state != JOB_PENDING && !job->ending_fault && !job->request.het_offset &&
                   (!ending->launch_failure || (job->request.kind == JOB_BATCH && !job->claimed));
    if (applies && strikes_job(engine, fault, job))
        job->ending_fault = fault->id;
}

void faults_choose_ending(struct engine *engine, struct job *job)
{
    const struct faults *faults = engine_faults(engine);
    list_each(fault, faults)
        try_ending(engine, fault, job);
}

int64_t faults_ending_time(struct engine *engine, const struct job *job)
{
    const struct fault *fault = job->ending_fault ? find_fault(engine, job->ending_fault) : NULL;
    /* There must be processes for it to end. */
    if (!fault ||
        (!fault_kinds[fault->kind].ending.launch_failure && !job_is_simulated(job) && !job->claimed))
        return UNLIMITED;
    return fault->after;
}

static enum requeue_mode requeue_mode_of(const struct engine *engine, const struct fault *fault,
                                         const struct job *job)
{
    const struct fault_ending *ending = &fault_kinds[fault->kind].ending;

    if (fault->kind == FAULT_EXIT)
        return engine->judge ? engine->judge(engine->site, job, &job->outcome) : REQUEUE_NONE;
    if (fault->kind == FAULT_PREEMPT)
        return preemption_requeue_mode(engine, job, preemption_action(engine->site, job));
    if (ending->requeue_mode != REQUEUE_NONE && !ending->always_requeues &&
        lifecycle_requeue_after_failure(engine, job) == REQUEUE_NONE)
        return REQUEUE_NONE;
    return ending->requeue_mode;
}

void faults_meet_ending(struct engine *engine, struct job *job)
{
    const struct fault *fault = find_fault(engine, job->ending_fault);
    const struct fault_ending *ending = &fault_kinds[fault->kind].ending;
    enum job_state state = ending->state;

    if (fault->kind == FAULT_EXIT || ending->launch_failure) {
        job->has_fixed_outcome = true;
        job->outcome = (struct outcome){.exit_code = fault->exit_code,
                                        .launch_failure = ending->launch_failure,
                                        .message = ending->message};
    }
    enum requeue_mode requeue_mode = requeue_mode_of(engine, fault, job);
    if (fault->kind == FAULT_EXIT)
        state = requeue_mode != REQUEUE_NONE ? JOB_REQUEUED : fault->exit_code ? JOB_FAILED : JOB_COMPLETED;
    if (fault->kind == FAULT_LAUNCH_FAILED && requeue_mode == REQUEUE_NONE)
        state = JOB_CANCELLED;
    if (state == JOB_CANCELLED)
        job->cancelled_by = lifecycle_canceller(engine);
    lifecycle_stop(engine, job, state, requeue_mode);
}

static void apply_to(struct engine *engine, struct fault *fault, struct job *job)
{
    if (fault->kind == FAULT_START_DELAY && job->array_id == fault->job_id &&
        ranges_contain(&job->tasks, fault->job_task)) {
        struct ranges task = ranges_span(fault->job_task, fault->job_task, 1);
        job = engine_split(engine, job, &task);
    }
    if (!fault_selects_job(fault, job))
        return;
    if (job->state == JOB_RUNNING && !fault_kinds[fault->kind].ending.launch_failure) {
        change_begin(engine, job);
        try_ending(engine, fault, job);
        change_end(engine, job);
    } else if (job->state == JOB_PENDING && fault->kind == FAULT_START_DELAY) {
        change_begin(engine, job);
        if (job->is_delay_decided)
            try_delay(engine, fault, job);
        lifecycle_queue(engine, job);
    }
}

void engine_add_fault(struct engine *engine, struct fault *fault)
{
    fault->id = ++engine->cluster.last_fault_id;
    engine->cluster.fault_count++;
    store_save_fault(engine->store, fault);
    engine->memory->faults = NULL;
    if (fault_kinds[fault->kind].reach != REACHES_JOBS)
        return;

    struct jobs jobs = store_find_jobs(engine->store, &(struct job_filter){.active_only = true});
    list_each(job, &jobs)
        apply_to(engine, find_fault(engine, fault->id), *job);
    engine_catch_up(engine, engine->cluster.time);
}

bool engine_remove_fault(struct engine *engine, int64_t id)
{
    if (!find_fault(engine, id))
        return false;
    store_remove_fault(engine->store, id);
    engine->cluster.fault_count--;
    engine->memory->faults = NULL;
    revisit_delayed(engine, id, false);

    struct jobs running = store_allocated_jobs(engine->store);
    list_each(job, &running) {
        if ((*job)->ending_fault != id || (*job)->completing)
            continue;
        change_begin(engine, *job);
        (*job)->ending_fault = 0;
        change_end(engine, *job);
    }
    return true;
}
