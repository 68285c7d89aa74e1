#include "store/job.h"

#include "store/records.h"

const char *job_state_name(enum job_state state)
{
    static const char *const names[] = {
        [JOB_PENDING] = "PENDING",     [JOB_RUNNING] = "RUNNING",
        [JOB_SUSPENDED] = "SUSPENDED", [JOB_COMPLETED] = "COMPLETED",
        [JOB_FAILED] = "FAILED",       [JOB_CANCELLED] = "CANCELLED",
        [JOB_TIMEOUT] = "TIMEOUT",     [JOB_NODE_FAIL] = "NODE_FAIL",
        [JOB_PREEMPTED] = "PREEMPTED", [JOB_OUT_OF_MEMORY] = "OUT_OF_MEMORY",
        [JOB_DEADLINE] = "DEADLINE",   [JOB_REQUEUED] = "REQUEUED",
    };
    return names[state];
}

const char *dependency_kind_name(enum dependency_kind kind)
{
    static const char *const names[] = {
        [AFTER_START] = "after",
        [AFTER_END] = "afterany",
        [AFTER_SUCCESS] = "afterok",
        [AFTER_FAILURE] = "afternotok",
        [AFTER_SAME_TASK_SUCCESS] = "aftercorr",
        [AFTER_SAME_TASK_END] = "aftercorr",
        [AFTER_NAMESAKES] = "singleton",
    };
    return names[kind];
}

bool job_holds_resources(const struct job *job)
{
    return job->state == JOB_RUNNING || job->state == JOB_SUSPENDED || job->completing;
}

bool job_is_active(const struct job *job)
{
    return job->state == JOB_PENDING || job_holds_resources(job);
}

bool job_is_displaced(const struct job *job)
{
    return job->state == JOB_SUSPENDED && job->preempted.action == PREEMPT_SUSPEND;
}

bool job_holds_cpus(const struct job *job)
{
    return job->state != JOB_SUSPENDED || job_is_displaced(job);
}

bool job_ran_for_real(const struct job *job)
{
    return job->was_real || !job_is_simulated(job);
}

bool job_is_simulated(const struct job *job)
{
    return job->request.simulation.enabled;
}

int64_t gpus_take(int64_t mask, int64_t skipped, int64_t count)
{
    int64_t taken = 0;
    for (; mask && count > 0; mask &= mask - 1)
        if (skipped-- <= 0) {
            taken |= mask & -mask;
            count--;
        }
    return taken;
}

int64_t job_family(const struct job *job)
{
    return job->array_id ? job->array_id : job->id;
}

int64_t job_count(const struct job *job)
{
    return job->tasks.count ? ranges_size(&job->tasks) : 1;
}

static int64_t tasks_with_places(const struct job *job)
{
    int64_t last = job->accrual.last_task, count = 0;

    if (!job->accrual.is_limited || !job->accrual.time)
        return 0;
    if (!job->tasks.count)
        return job->task <= last;
    list_each(run, &job->tasks)
        if (run->first <= last)
            count += (smaller_of(run->last, last) - run->first) / run->step + 1;
    return count;
}

int64_t job_accruing_count(const struct job *job)
{
    return job->state == JOB_PENDING ? tasks_with_places(job) : 0;
}

int64_t job_accrue_time(const struct job *job)
{
    if (job->accrual.is_limited)
        return tasks_with_places(job) ? job->accrual.time : 0;
    return job->accrual.time ? job->accrual.time : job->eligible_time;
}

int64_t job_run_time(const struct job *job, int64_t now)
{
    if (!job->start_time)
        return 0;
    int64_t until = job->end_time ? job->end_time : job->state == JOB_SUSPENDED ? job->suspend_time : now;
    return larger_of(0, until - job->start_time - job->suspended_seconds);
}

int64_t job_time_limit(const struct job *job)
{
    int64_t limit = job->start_time ? job->time_limit : job->request.time_limit;
    return limit ? limit : UNLIMITED;
}

int64_t job_allowed_time(const struct job *job)
{
    return smaller_of(job_time_limit(job), job->preempted.time ? job->preempted.run_time : UNLIMITED);
}

int64_t job_limit_time(const struct job *job, int64_t now)
{
    if (!job->start_time)
        return UNLIMITED;
    int64_t paused = job->suspended_seconds + (job->state == JOB_SUSPENDED ? now - job->suspend_time : 0);
    return sum_of(job->start_time + paused, job_allowed_time(job));
}

const char *job_partition(const struct job *job)
{
    const struct strings *asked = &job->request.partitions;
    if (job->allocation.partition)
        return job->allocation.partition;
    return asked->count == 1 ? asked->items[0] : strings_join(asked, ",");
}

double job_charge(const struct job *job, int64_t now)
{
    return job->allocation.charge_per_hour * (double)job_run_time(job, now) / HOUR;
}

bool job_rewind(struct job *job, int64_t time)
{
    if (time < job->submit_time || time < job->requeue_time)
        return false;
    if (job->end_time > time) {
        job->state = job->start_time ? JOB_RUNNING : JOB_PENDING;
        job->end_time = 0;
        job->completing = job->has_reached_epilog = job->has_ended_itself = job->superseded = false;
        job->requeue_mode = REQUEUE_NONE;
        job->cancelled_by = NULL;
        job->outcome = (struct outcome){0};
    }
    if (job->preempted.time > time)
        job->preempted = (struct preempted){0};
    if (job->start_time > time) {
        job->state = JOB_PENDING;
        job->start_time = 0;
        job->allocation = (struct allocation){0};
    }
    return true;
}

struct job *job_copy(const struct job *job)
{
    struct job *copy = pool_new(struct job);
    *copy = *job;
    record_own(request_members, &copy->request);
    record_own(progress_members, copy);
    record_own(blocker_members, copy);
    return copy;
}

int64_t tres_get(const struct tres *tres, enum tres_kind kind, const char *name)
{
    switch (kind) {
    case TRES_CPU:
        return tres->cpus;
    case TRES_MEMORY:
        return tres->memory;
    case TRES_NODE:
        return tres->nodes;
    case TRES_BILLING:
        return tres->billing;
    case TRES_GPU:
        return tres->gpus;
    case TRES_OTHER:
        break;
    }
    return amounts_get(&tres->other, name);
}
