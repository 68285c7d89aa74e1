/* Who has preempted a job, and whom it has preempted. */
#include "report/table.h"
#include "report/why/why.h"

static const char *name_of(const struct explanation *why, int64_t id)
{
    const struct job *job = store_find_job(why->engine->store, id, NO_TASK);

    if (!job)
        return text_format("job %lld", (long long)id);
    if (why->engine->site->preemption.type == PREEMPT_BY_QOS)
        return text_format("job %lld (%s, QoS %s)", (long long)id, job->request.user, job->request.qos);
    return text_format("job %lld (%s, partition %s)", (long long)id, job->request.user, job_partition(job));
}

static void explain_last_run(struct explanation *why)
{
    const struct job *last = why_last_run(why);

    if (last && last->state == JOB_PREEMPTED && last->preempted.by)
        say(why, "Its last run was preempted by %s.", name_of(why, last->preempted.by));
}

static void explain_victims(struct explanation *why)
{
    list_each(entry, engine_allocated(why->engine)) {
        const struct job *victim = *entry;
        if (victim->preempted.by == job_family(why->job) && victim->state == JOB_RUNNING)
            say(why, "It has preempted job %lld, whose grace time lasts until %s.", (long long)victim->id,
                report_time(job_limit_time(victim, why->engine->now)));
    }
}

void why_explain_preemption(struct explanation *why)
{
    const struct job *job = why->job;

    if (job_is_displaced(job))
        say(why, "It goes on when %s, which preempted it, gives its CPUs back.",
            name_of(why, job->preempted.by));
    else if (job->preempted.time && job->state == JOB_RUNNING)
        say(why, "It has been preempted by %s, and this is its grace time.", name_of(why, job->preempted.by));
    else if (job->preempted.time && job->state == JOB_PREEMPTED)
        say(why, "It had to make room for %s.", name_of(why, job->preempted.by));
    if (why->engine->site->preemption.type != PREEMPT_NOBODY)
        explain_last_run(why);
    if (job->state == JOB_PENDING && site_preempts(why->engine->site))
        explain_victims(why);
}
