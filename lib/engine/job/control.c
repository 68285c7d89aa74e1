/* What commands and shepherds do to a job. Each works on the job as it now is, whatever the caller's copy
 * says. */
#include <signal.h>

#include "engine/admission/admission.h"
#include "engine/job/change.h"
#include "engine/job/lifecycle.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"

void engine_cancel(struct engine *engine, struct job *job, const char *by_user)
{
    change_reload(engine, job);
    if (!job_is_active(job) || (job->completing && job->requeue_mode == REQUEUE_NONE))
        return;
    job->cancelled_by = by_user;
    lifecycle_stop(engine, job, JOB_CANCELLED, REQUEUE_NONE);
}

void engine_stop(struct engine *engine, struct job *job, enum job_state state, enum requeue_mode requeue_mode)
{
    change_reload(engine, job);
    if (job_is_active(job))
        lifecycle_stop(engine, job, state, requeue_mode);
}

void engine_requeue(struct engine *engine, struct job *job, enum requeue_mode requeue_mode)
{
    change_reload(engine, job);
    if (job->state == JOB_RUNNING || job->state == JOB_SUSPENDED)
        lifecycle_stop(engine, job, JOB_REQUEUED, requeue_mode);
    else if (job->state != JOB_PENDING)
        lifecycle_revive(engine, job, requeue_mode);
}

void engine_set_holds(struct engine *engine, struct job *job, unsigned holds)
{
    change_reload(engine, job);
    change_begin(engine, job);
    job->holds = holds;
    if (job->state == JOB_PENDING) {
        admission_recount_tasks(engine->site, job);
        lifecycle_queue(engine, job);
        return;
    }
    if (!holds && job->completing &&
        (job->requeue_mode == REQUEUE_HELD || job->requeue_mode == REQUEUE_SPECIAL_EXIT ||
         job->requeue_mode == REQUEUE_EXIT_HELD))
        job->requeue_mode = REQUEUE_PENDING;
    job->reason = !holds ? REASON_NONE : holds & HOLD_USER ? REASON_HELD_BY_USER : REASON_HELD_BY_ADMIN;
    change_end(engine, job);
}

void engine_suspend(struct engine *engine, struct job *job)
{
    change_reload(engine, job);
    lifecycle_set_suspended(engine, job, true);
}

void engine_resume(struct engine *engine, struct job *job)
{
    change_reload(engine, job);
    lifecycle_set_suspended(engine, job, false);
}

void engine_signal(struct engine *engine, struct job *job, int signal, enum signal_target target,
                   int64_t step)
{
    if (!job_holds_resources(job))
        return;
    if (!job_is_simulated(job)) {
        store_add_signal(engine->store, &(struct signal_order){job->attempt, signal, target, step});
        engine->memory->is_disturbed = true;
    } else if (signal == SIGKILL && target != TARGET_STEPS) {
        engine_finish(engine, job, &(struct outcome){.signal = SIGKILL}, REQUEUE_NONE);
    }
}

void engine_annotate(struct engine *engine, struct job *job)
{
    change_begin(engine, store_load_job(engine->store, job->key));
    change_end(engine, job);
}

/* False if the attempt that the caller knows is over. */
static bool reload_attempt(struct engine *engine, struct job *job)
{
    int64_t restarts = job->restarts;
    change_reload(engine, job);
    return job->restarts == restarts && job_holds_resources(job);
}

bool engine_claim(struct engine *engine, struct job *job)
{
    if (!reload_attempt(engine, job) || job->claimed)
        return false;
    change_begin(engine, job);
    job->claimed = true;
    change_end(engine, job);
    return true;
}

void engine_finish(struct engine *engine, struct job *job, const struct outcome *outcome,
                   enum requeue_mode requeue_mode)
{
    struct outcome result = *outcome;
    if (reload_attempt(engine, job))
        lifecycle_finish(engine, job, &result, requeue_mode);
}

void engine_put_back(struct engine *engine, struct job *job)
{
    if (reload_attempt(engine, job) && !job->completing)
        lifecycle_unstart(engine, job);
}

void engine_cap_real_jobs(struct engine *engine, int64_t cap, enum shortage shortage)
{
    engine->cluster.real_cap = cap;
    engine->cluster.shortage = shortage;
    pass_note_upheaval(engine);
}

void engine_lose(struct engine *engine, struct job *job)
{
    if (!reload_attempt(engine, job))
        return;
    if (!job->completing)
        lifecycle_stop(engine, job, JOB_NODE_FAIL, lifecycle_requeue_after_failure(engine, job));
    if (job->completing)
        lifecycle_finish(engine, job, &(struct outcome){0}, REQUEUE_NONE);
}
