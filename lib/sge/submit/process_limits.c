/* The limits and the nice value of a job's processes. They come from its request and its queue, and never
 * from its submitter. */
#include <sys/resource.h>

#include "base/list_search.h"
#include "sge/submit/launch.h"
#include "site/queues.h"
#include "site/resources.h"

enum { MEGABYTE = 1 << 20, LEAST_MEMORY = 10 * MEGABYTE };

static const struct limit_row {
    int resource;
    const char *soft, *hard;
    enum resource_type type;
    bool is_per_slot;
    int64_t least; /* a smaller bound is raised to it */
} rows[] = {
    {RLIMIT_CPU, "s_cpu", "h_cpu", RESOURCE_TIME, .is_per_slot = true, .least = 2},
    {RLIMIT_FSIZE, "s_fsize", "h_fsize", RESOURCE_MEMORY, .least = 15360},
    {RLIMIT_DATA, "s_data", "h_data", RESOURCE_MEMORY, .is_per_slot = true, .least = LEAST_MEMORY},
    {RLIMIT_STACK, "s_stack", "h_stack", RESOURCE_MEMORY, .is_per_slot = true, .least = MEGABYTE},
    {RLIMIT_CORE, "s_core", "h_core", RESOURCE_MEMORY},
    {RLIMIT_RSS, "s_rss", "h_rss", RESOURCE_MEMORY, .least = LEAST_MEMORY},
    {RLIMIT_AS, "s_vmem", "h_vmem", RESOURCE_MEMORY, .is_per_slot = true, .least = LEAST_MEMORY},
};

static int64_t slots_beside_script(const struct job *job)
{
    int64_t slots = 0;
    list_each(share, &job->allocation.shares)
        slots += share->node == job->allocation.shares.items[0].node ? share->cpus : 0;
    return slots;
}

static int64_t read_bound(const struct limit_row *row, const char *text)
{
    double bound;
    if (!text || !resource_parse(row->type, text, &bound) || bound < 0)
        return UNLIMITED;
    return larger_of(resource_whole(bound), row->least);
}

/* The lower of the queue's bound and the job's, which is a consumable's default if it asks for none. */
static int64_t bound_of(const struct site *site, const struct job *job, const struct limit_row *row,
                        const char *name)
{
    const struct partition *queue = site_partition(site, job->allocation.partition);
    const struct share *first = job->allocation.shares.items;
    const struct node *host = job->allocation.shares.count ? &site->nodes.items[first->node] : NULL;
    const struct resource *resource = site_resource(site, name);
    const char *asked = settings_get(&job->request.resources, name);
    const char *fallback = resource->consumable == CONSUMABLE_NO ? NULL : resource->default_value;
    int64_t bound = smaller_of(
        read_bound(row, text_or(asked, fallback)),
        read_bound(row, queue ? settings_get(&instance_values((struct instance){queue, host})->bounds, name)
                              : NULL));
    bool is_per_slot = row->is_per_slot && !(asked && resource->consumable == CONSUMABLE_PER_JOB);
    return is_per_slot ? product_of(bound, slots_beside_script(job)) : bound;
}

struct process_limits sge_process_limits(const struct site *site, const struct job *job)
{
    struct process_limits limits = {0};
    for (const struct limit_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        int64_t hard = bound_of(site, job, row, row->hard);
        int64_t soft = smaller_of(bound_of(site, job, row, row->soft), hard);
        list_add(&limits, (struct process_limit){row->resource, soft, hard});
    }
    return limits;
}

int sge_process_nice(const struct site *site, const struct job *job)
{
    const struct partition *queue = site_partition(site, job->allocation.partition);
    return queue ? (int)queue->nice : 0;
}

/* The kernel counts in ticks, so the measured time may fall a little short of the limit. */
bool sge_ran_out_of_cpu(const struct site *site, const struct job *job)
{
    if (job->outcome.signal != SIGKILL)
        return false;
    const struct usage *usage = &job->outcome.usage;
    int64_t seconds = (usage->user_microseconds + usage->system_microseconds + 500000) / 1000000;
    struct process_limits limits = sge_process_limits(site, job);
    return list_any(limit, &limits, limit->resource == RLIMIT_CPU && seconds >= limit->hard);
}
