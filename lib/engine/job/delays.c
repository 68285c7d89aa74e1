#include "engine/job/delays.h"

#include <math.h>

enum {
    LEAST_PENDING = 1000, /* milliseconds; the scheduler then comes round at the next whole second */
    START_REPORT = 1,     /* seconds */
    COMPLETING = 500,     /* milliseconds */
    ACCOUNTING_LAG = 2,   /* whole seconds, so an end is missing for at least 0.5 s after the job has left */
};

/* On the cluster's clock, or 0 without real timing. Tools live in real time, so a fast clock does not shorten
 * it. */
static int64_t length_of(const struct engine *engine, int delay)
{
    return engine->site->timing == TIMING_REAL ? (int64_t)ceil(delay * fmax(engine->cluster.clock.speed, 1))
                                               : 0;
}

/* Allocations are granted and given back on the spot. */
static bool is_delayed(const struct engine *engine, const struct job *job)
{
    return engine->site->timing == TIMING_REAL && job->request.kind == JOB_BATCH;
}

int64_t delays_first_start(const struct engine *engine, const struct job *job)
{
    if (!is_delayed(engine, job) || job->request.immediate)
        return 0;
    return divide_up(engine->cluster.time + length_of(engine, LEAST_PENDING), MILLISECONDS);
}

int64_t delays_start_report(struct engine *engine, const struct job *job)
{
    return job->is_in_transfer ? length_of(engine, START_REPORT) : UNLIMITED;
}

int64_t delays_leave_time(const struct engine *engine, const struct job *job)
{
    return is_delayed(engine, job) ? engine->cluster.time + length_of(engine, COMPLETING) : 0;
}

int64_t delays_accounting_lag(const struct engine *engine)
{
    return length_of(engine, ACCOUNTING_LAG);
}

int64_t delays_accounted_time(const struct engine *engine, const struct job *job)
{
    int64_t time = job->end_time + delays_accounting_lag(engine);
    return time > engine->now && !job->superseded ? time : 0;
}
