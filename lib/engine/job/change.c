#include "engine/job/change.h"

#include "engine/accounting/accrual.h"
#include "engine/accounting/books.h"
#include "engine/job/events.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"
#include "engine/scheduler/queue.h"
#include "engine/scheduler/running.h"
#include "store/queue.h"

void change_begin(struct engine *engine, const struct job *job)
{
    if (job_is_active(job))
        books_count(engine, job, -1);
    accrual_note_change(engine, job);
    if (job->subqueue == SUBQUEUE_ALLOCATED) {
        running_remove(engine, job->key);
    } else if (job->subqueue != SUBQUEUE_NONE) {
        queue_remove(engine, job);
        pass_note_departure(engine, job);
    }
}

static void end(struct engine *engine, struct job *job, bool has_same_request)
{
    if (job->state != JOB_PENDING)
        job->subqueue = job_holds_resources(job) ? SUBQUEUE_ALLOCATED : SUBQUEUE_NONE;
    job->due = events_due(engine, job);
    if (has_same_request && job->key)
        store_save_progress(engine->store, job);
    else
        store_save_job(engine->store, job);
    if (job->due)
        engine->cluster.next_event = smaller_of(engine->cluster.next_event, job->due);
    engine->memory->plan = NULL;

    if (job_is_active(job))
        books_count(engine, job, 1);
    if (job->subqueue == SUBQUEUE_ALLOCATED) {
        running_add(engine, job);
    } else if (job->subqueue != SUBQUEUE_NONE) {
        queue_add(engine, job);
    }
}

void change_end(struct engine *engine, struct job *job)
{
    end(engine, job, false);
}

void change_end_progress(struct engine *engine, struct job *job)
{
    end(engine, job, true);
}

void set_reason(struct job *job, enum reason reason, const struct limit_hit *hit)
{
    job->reason = reason;
    if (reason == REASON_LIMIT)
        job->limit = *hit;
    if (reason != REASON_NONE && reason != REASON_PRIORITY && reason != REASON_RESOURCES &&
        reason != REASON_REAL_JOB_CAP && reason != REASON_START_DELAYED && reason != REASON_JUST_QUEUED)
        job->last_obstacle = reason;
}

static bool same_limit(const struct limit_hit *one, const struct limit_hit *other)
{
    return one->owner == other->owner && one->limit.scope == other->limit.scope &&
           one->limit.measure == other->limit.measure && one->limit.bound == other->limit.bound &&
           text_equal(one->limit.resource_name, other->limit.resource_name) &&
           text_equal(one->owner_name, other->owner_name);
}

bool change_reason(struct engine *engine, struct job *job, enum reason reason, const struct limit_hit *hit)
{
    if (job->reason == reason && (reason != REASON_LIMIT || same_limit(&job->limit, hit)))
        return false;
    set_reason(job, reason, hit);
    store_save_reason(engine->store, job);
    return true;
}

void change_reload(struct engine *engine, struct job *job)
{
    *job = *store_load_job(engine->store, job->key);
}

void change_announce(struct engine *engine, const struct job *job, enum job_event event)
{
    if (engine->observer)
        engine->observer(engine->observer_context, job, event);
}
