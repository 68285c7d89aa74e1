#include "engine/admission/submit_limits.h"

#include "engine/accounting/books.h"

/* Not the order that holds when a job is to start. */
static const struct limit_kind test_order[] = {
    {SCOPE_ACCOUNT, MEASURE_TRES},
    {SCOPE_USER, MEASURE_TRES},
    {SCOPE_GROUP, MEASURE_TRES},
    {SCOPE_GROUP, MEASURE_SUBMITTED_JOBS},
    {SCOPE_JOB, MEASURE_TRES_MINUTES},
    {SCOPE_GROUP, MEASURE_TRES_MINUTES},
    {SCOPE_GROUP, MEASURE_TRES_RUN_MINUTES},
    {SCOPE_ACCOUNT, MEASURE_TRES_RUN_MINUTES},
    {SCOPE_USER, MEASURE_TRES_RUN_MINUTES},
    {SCOPE_JOB, MEASURE_WALL},
    {SCOPE_GROUP, MEASURE_WALL},
    {SCOPE_JOB, MEASURE_TRES},
    {SCOPE_NODE, MEASURE_TRES},
    {SCOPE_ACCOUNT, MEASURE_SUBMITTED_JOBS},
    {SCOPE_USER, MEASURE_SUBMITTED_JOBS},
    {SCOPE_JOB, MEASURE_TRES_MINIMUM},
};

static int64_t jobs_submitted(struct engine *engine, const struct bound *bound)
{
    const struct tallies *tallies = books_active_tallies(engine);
    int64_t jobs = 0;

    list_each(tally, tallies)
        if ((*tally)->active_jobs > 0 && bound_covers(engine->site, bound, &(*tally)->owner))
            jobs += (*tally)->active_jobs;
    return jobs;
}

bool submit_limits_allow(struct engine *engine, const struct bounds *bounds, const struct tres *wanted,
                         int64_t seconds, int64_t new_jobs, struct limit_hit *hit)
{
    for (enum limit_owner owner = OWNER_QOS; owner <= OWNER_ASSOCIATION; owner++)
        for (const struct limit_kind *kind = test_order; kind < test_order + COUNT_OF(test_order); kind++)
            list_each(bound, bounds) {
                if (bound->owner != owner || bound->is_hidden || bound->limit->scope != kind->scope ||
                    bound->limit->measure != kind->measure)
                    continue;
                if (kind->measure == MEASURE_SUBMITTED_JOBS
                        ? new_jobs > 0 && bound_is_broken(bound, jobs_submitted(engine, bound), new_jobs, hit)
                        : bounds->deny_on_limit &&
                              bound_is_broken(bound, 0, bound_asked(bound, wanted, seconds), hit))
                    return false;
            }
    return true;
}
