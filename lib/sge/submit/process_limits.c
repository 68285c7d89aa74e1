#include "sge/submit/process_limits.h"

#include <sys/resource.h>

#include "site/resource_value.h"

static const struct limit_row {
    int resource;
    const char *soft, *hard;
    enum resource_type type;
    bool is_per_slot;
    int64_t least; /* a smaller request is raised to it */
} rows[] = {
    {RLIMIT_CPU, "s_cpu", "h_cpu", RESOURCE_TIME, .is_per_slot = true, .least = 2},
    {RLIMIT_STACK, "s_stack", "h_stack", RESOURCE_MEMORY, .is_per_slot = true},
    {RLIMIT_FSIZE, "s_fsize", "h_fsize", RESOURCE_MEMORY, .least = 15360},
    {RLIMIT_CORE, "s_core", "h_core", RESOURCE_MEMORY},
};

static int64_t slots_beside_script(const struct job *job)
{
    int64_t slots = 0;
    list_each(share, &job->allocation.shares)
        slots += share->node == job->allocation.shares.items[0].node ? share->cpus : 0;
    return slots;
}

static int64_t asked_bound(const struct job *job, const struct limit_row *row, const char *name)
{
    const char *text = settings_get(&job->request.resources, name);
    double bound;
    if (!text || !resource_parse(row->type, text, &bound) || bound < 0)
        return UNLIMITED;
    bound *= row->is_per_slot ? (double)slots_beside_script(job) : 1;
    return larger_of(resource_whole(bound), row->least);
}

struct process_limits sge_process_limits(const struct job *job)
{
    struct process_limits limits = {0};
    for (const struct limit_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        int64_t hard = asked_bound(job, row, row->hard);
        int64_t soft = smaller_of(asked_bound(job, row, row->soft), hard);
        if (soft != UNLIMITED)
            list_add(&limits, (struct process_limit){row->resource, soft, hard});
    }
    return limits;
}

/* The kernel counts in ticks, so the measured time may fall a little short of the limit. */
bool sge_ran_out_of_cpu(const struct job *job)
{
    const struct usage *usage = &job->outcome.usage;
    int64_t seconds = (usage->user_microseconds + usage->system_microseconds + 500000) / 1000000;
    struct process_limits limits = sge_process_limits(job);
    list_each(limit, &limits)
        if (limit->resource == RLIMIT_CPU && seconds >= limit->hard)
            return job->outcome.signal == SIGKILL;
    return false;
}
