#include "fault/matching.h"

#include "base/random.h"

bool fault_reaches(const struct fault *fault, enum service service)
{
    enum fault_reach reach = fault_kinds[fault->kind].reach;
    if (service == SERVICE_BOTH)
        return reach != REACHES_JOBS;
    return reach == REACHES_ALL || (reach == REACHES_CONTROLLER && service == SERVICE_CONTROLLER) ||
           (reach == REACHES_ACCOUNTING && service == SERVICE_ACCOUNTING);
}

bool fault_is_live(const struct fault *fault, int64_t now)
{
    return now < fault->until && (!fault->times || fault->fired < fault->times);
}

bool fault_selects_call(const struct fault *fault, const char *command, enum service service,
                        const char *job_name)
{
    return (fault->job_name ? text_matches(job_name, fault->job_name) : !job_name) &&
           fault_reaches(fault, service) &&
           (!fault->commands.count || strings_contain(&fault->commands, command));
}

bool fault_selects_job(const struct fault *fault, const struct job *job)
{
    if (fault->job_name && !text_matches(job->request.name, fault->job_name))
        return false;
    if (fault->job_id && fault->job_task != NO_TASK)
        return fault->job_id == job->array_id && fault->job_task == job->task;
    return !fault->job_id || fault->job_id == job->id || fault->job_id == job->array_id;
}

bool fault_strikes(struct store *store, struct fault *fault, int64_t now)
{
    if (!fault_is_live(fault, now))
        return false;
    uint64_t state = (uint64_t)fault->seed;
    state = random_next(&state) + (uint64_t)++fault->seen;
    bool strikes = fault->seen > fault->skip && random_fraction(&state) < fault->rate;
    fault->fired += strikes;
    store_save_fault(store, fault);
    return strikes;
}
