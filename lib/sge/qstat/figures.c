#include "sge/qstat/figures.h"

#include <math.h>

#include "engine/accounting/priority.h"
#include "machine/processes.h"
#include "sge/names.h"
#include "site/resources.h"

enum { PRIORITY_SPAN = 2048, BLOCK_SIZE = 512 };

bool sge_is_considered(const struct job *job)
{
    if (sge_has_started(job))
        return job_is_active(job);
    return !sge_is_held(job) && job->reason != REASON_BEGIN_TIME && job->reason != REASON_ARRAY_THROTTLE &&
           job->reason != REASON_JUST_QUEUED;
}

double sge_normalized_nice(const struct job *job)
{
    return sge_is_considered(job) ? 0.5 - (double)job->request.nice / PRIORITY_SPAN : 0;
}

double sge_priority(struct engine *engine, const struct job *job)
{
    const struct priority_weights *weights = &engine->site->priority;
    int64_t total =
        weights->age + weights->fair_share + weights->job_size + weights->partition + weights->qos;

    if (!weights->multifactor || !total || !sge_is_considered(job))
        return sge_normalized_nice(job);
    /* -p may move the engine's figure half a span either way. */
    return fmin(1, ((double)engine_priority(engine, job) + PRIORITY_SPAN / 2.0) /
                       (double)(total + PRIORITY_SPAN));
}

double sge_normalized_tickets(struct engine *engine, const struct job *job)
{
    const struct priority_weights *weights = &engine->site->priority;

    if (!sge_is_considered(job))
        return 0;
    return weights->multifactor && weights->fair_share ? priority_factors(engine, job).fair_share : 0.5;
}

double sge_resource_urgency(const struct site *site, const struct job *job, const struct setting *asked)
{
    const struct resource *resource = site_resource(site, asked->name);
    int64_t slots = job->state == JOB_PENDING ? job->request.min_slots : job->allocation.tres.cpus;

    if (!resource || !resource_is_numeric(resource->type))
        return resource ? (double)resource->urgency : 0;
    return (double)resource->urgency * (double)resource_amount(resource->type, asked->value) * (double)slots;
}

double sge_urgency(const struct site *site, const struct job *job)
{
    double urgency = sge_resource_urgency(site, job, &(struct setting){RESOURCE_SLOTS, "1"});

    list_each(asked, &job->request.resources)
        urgency += sge_resource_urgency(site, job, asked);
    return sge_is_considered(job) ? urgency : 0;
}

struct sge_usage sge_usage_of(const struct job *job)
{
    struct usage measured = job_holds_resources(job) ? job_live_usage(job, EVERY_STEP) : job->outcome.usage;
    struct sge_usage usage = {
        .user = (double)measured.user_microseconds / 1e6,
        .system = (double)measured.system_microseconds / 1e6,
        .io = (double)(measured.blocks_in + measured.blocks_out) * BLOCK_SIZE,
        .vmem = (double)measured.max_vmem_kb * 1024,
    };

    usage.cpu = usage.user + usage.system;
    usage.max_vmem = fmax(usage.vmem, (double)job->outcome.usage.max_vmem_kb * 1024);
    usage.memory = usage.cpu * usage.max_vmem / SGE_GIGABYTE;
    return usage;
}

struct strings sge_predecessors(const struct job *job, enum dependency_kind kind)
{
    struct strings ids = {0};

    list_each(dependency, &job->request.dependencies)
        if (dependency->kind == kind && dependency->state != DEPENDENCY_MET)
            strings_add_once(&ids, text_of_number(dependency->id));
    return ids;
}
