#include "engine/admission/submit_limits.h"

#include "engine/accounting/books.h"

struct submit_test {
    enum limit_scope scope;
    enum limit_measure measure;
};

/* Not the order that holds when a job is to start. */
static const struct submit_test test_order[] = {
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

struct submission {
    struct engine *engine;
    const struct bounds *bounds;
    const struct tres *wanted;
    int64_t seconds, new_jobs;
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

static bool breaks(const struct submission *submission, const struct bound *bound, struct limit_hit *hit)
{
    if (bound->limit->measure == MEASURE_SUBMITTED_JOBS)
        return submission->new_jobs > 0 &&
               bound_is_broken(bound, jobs_submitted(submission->engine, bound), submission->new_jobs, hit);
    return submission->bounds->deny_on_limit &&
           bound_is_broken(bound, 0, bound_asked(bound, submission->wanted, submission->seconds), hit);
}

static bool owner_allows(const struct submission *submission, enum limit_owner owner, struct limit_hit *hit)
{
    for (const struct submit_test *test = test_order; test < test_order + COUNT_OF(test_order); test++)
        list_each(bound, submission->bounds)
            if (bound->owner == owner && !bound->is_hidden && bound->limit->scope == test->scope &&
                bound->limit->measure == test->measure && breaks(submission, bound, hit))
                return false;
    return true;
}

bool submit_limits_allow(struct engine *engine, const struct bounds *bounds, const struct tres *wanted,
                         int64_t seconds, int64_t new_jobs, struct limit_hit *hit)
{
    const struct submission submission = {engine, bounds, wanted, seconds, new_jobs};

    return owner_allows(&submission, OWNER_QOS, hit) && owner_allows(&submission, OWNER_ASSOCIATION, hit);
}
