#include "engine/job/delays.h"

enum {
    LEAST_PENDING = 1000, /* milliseconds; the scheduler then comes round at the next whole second */
    START_REPORT = 1,     /* seconds */
    COMPLETING = 500,     /* milliseconds */
    ACCOUNTING_LAG = 2,   /* whole seconds, so an end is missing for at least 0.5 s after the job has left */
};

static bool has_delays(const struct site *site)
{
    return site->timing == TIMING_REAL;
}

/* A request for an allocation is answered on the spot. */
int64_t delays_first_start(const struct engine *engine, const struct job *job)
{
    if (!has_delays(engine->site) || job->request.kind != JOB_BATCH || job->request.immediate)
        return 0;
    return divide_up(engine->cluster.time + LEAST_PENDING, MILLISECONDS);
}

int64_t delays_start_report(struct engine *engine, const struct job *job)
{
    (void)engine;
    return job->is_in_transfer ? START_REPORT : UNLIMITED;
}

int64_t delays_leave_time(const struct engine *engine)
{
    return has_delays(engine->site) ? engine->cluster.time + COMPLETING : 0;
}

int64_t delays_accounting_lag(const struct site *site)
{
    return has_delays(site) ? ACCOUNTING_LAG : 0;
}

int64_t delays_accounted_time(const struct engine *engine, const struct job *job)
{
    int64_t time = job->end_time + delays_accounting_lag(engine->site);
    return time > engine->now && !job->superseded ? time : 0;
}
