#include "engine/job/time_marks.h"

#include "engine/job/change.h"

/* In the order in which they are announced, when a shortened limit leaves several behind at once. */
static const struct time_mark {
    unsigned mail;
    int64_t tenths;
    enum job_event event;
} marks[] = {
    {MAIL_TIME_LIMIT, 10, EVENT_ALL_OF_TIME},
    {MAIL_TIME_LIMIT_90, 9, EVENT_90_PERCENT_OF_TIME},
    {MAIL_TIME_LIMIT_80, 8, EVENT_80_PERCENT_OF_TIME},
    {MAIL_TIME_LIMIT_50, 5, EVENT_HALF_OF_TIME},
};

static int64_t falls_at(const struct time_mark *mark, const struct job *job)
{
    if (!(job->request.mail_events & mark->mail) || job_time_limit(job) == UNLIMITED)
        return UNLIMITED;
    return product_of(job_time_limit(job), mark->tenths) / 10;
}

int64_t time_marks_next(struct engine *engine, const struct job *job)
{
    int64_t next = UNLIMITED;

    (void)engine;
    for (size_t index = 0; job->request.mail_events && index < COUNT_OF(marks); index++)
        next = smaller_of(next, falls_at(&marks[index], job));
    return next;
}

void time_marks_pass(struct engine *engine, struct job *job)
{
    int64_t run_time = larger_of(job_run_time(job, engine->now), time_marks_next(engine, job));
    unsigned passed = 0;

    for (size_t index = 0; index < COUNT_OF(marks); index++) {
        if (falls_at(&marks[index], job) > run_time)
            continue;
        change_announce(engine, job, marks[index].event);
        passed |= marks[index].mail;
    }
    change_begin(engine, job);
    job->request.mail_events &= ~passed;
    change_end(engine, job);
}
