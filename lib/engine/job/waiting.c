#include "engine/job/waiting.h"

#include "engine/job/change.h"
#include "engine/job/delays.h"
#include "engine/job/dependencies.h"
#include "engine/job/faults.h"
#include "engine/scheduler/scheduler.h"

/* The first that applies gives the reason. */
static const struct {
    unsigned holds;
    enum reason reason;
} hold_reasons[] = {
    {HOLD_ERROR, REASON_ERROR_STATE},      {HOLD_ADMIN | HOLD_OPERATOR, REASON_HELD_BY_ADMIN},
    {HOLD_USER, REASON_HELD_BY_USER},      {HOLD_LAUNCH_FAILED, REASON_LAUNCH_FAILED},
    {HOLD_REQUEUED, REASON_REQUEUED_HELD},
};

static enum reason hold_reason(const struct job *job)
{
    for (size_t i = 0; i < COUNT_OF(hold_reasons); i++)
        if (job->holds & hold_reasons[i].holds)
            return hold_reasons[i].reason;
    return REASON_NONE;
}

static void review_at(struct job *job, int64_t time)
{
    if (time)
        job->review_time = job->review_time ? smaller_of(job->review_time, time) : time;
}

/* The last moment at which it could start and still meet its deadline. */
static int64_t latest_start(const struct job *job)
{
    int64_t needed = job->request.time_min ? job->request.time_min : job_time_limit(job);
    if (!job->request.deadline)
        return UNLIMITED;
    return job->request.deadline - (needed == UNLIMITED ? 0 : needed);
}

enum reason waiting_assess(struct engine *engine, struct job *job)
{
    struct limit_hit hit = {0};
    enum reason dependency = dependencies_check(engine, job, &job->review_time);
    enum reason reason = hold_reason(job);
    bool begins_later = job->request.begin > engine->now;

    reason = reason ? reason : dependency;
    if (begins_later) {
        job->eligible_time = job->request.begin;
        reason = reason ? reason : REASON_BEGIN_TIME;
        review_at(job, job->request.begin);
    } else if (dependency || job->eligible_time > engine->now) {
        job->eligible_time = 0;
    }
    if (!reason && !job->eligible_time)
        job->eligible_time = engine->now;
    if (!reason && engine->scheduler->obstacle)
        reason = engine->scheduler->obstacle(engine->site, job, &hit);
    if (!reason && faults_delay_start(engine, job)) {
        reason = REASON_START_DELAYED;
        review_at(job, job->delayed_until == UNLIMITED ? 0 : job->delayed_until);
    }

    if (engine->now > latest_start(job))
        reason = REASON_DEADLINE;
    else if (job->request.deadline)
        review_at(job, latest_start(job) + 1);
    if (reason || !job->first_start)
        job->first_start = reason ? 0 : delays_first_start(engine, job);
    set_reason(job, reason, &hit);
    return reason;
}
