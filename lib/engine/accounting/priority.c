#include "engine/accounting/priority.h"

#include <math.h>

#include "engine/accounting/associations.h"
#include "engine/accounting/capacity.h"
#include "engine/accounting/fairshare.h"
#include "site/keys.h"

/* Without the multifactor plugin, Slurm counts down from here. */
static const int64_t first_come_priority = 4294901760;
static const int64_t highest_priority = 4294967294;

static double fraction(int64_t part, int64_t whole)
{
    return whole > 0 ? (double)smaller_of(part, whole) / (double)whole : 0;
}

static double normalised(const struct site *site, enum priority_flag raw, int64_t own, int64_t highest)
{
    return site->priority.flags & raw ? (double)own : fraction(own, highest);
}

static double association_factor(const struct site *site, const struct job *job)
{
    const struct strings *partitions = &job->request.partitions;
    int64_t own = 0, highest = 0;
    struct lineage lineage;

    if (!site->priority.association)
        return 0;
    lineage_find(site, job->request.user, job->request.account,
                 partitions->count ? partitions->items[0] : NULL, &lineage);
    for (size_t i = lineage.count; i-- > 0;)
        if (lineage.items[i].association->priority.is_set)
            own = lineage.items[i].association->priority.value;
    /* This reads every association. */
    if (own && !(site->priority.flags & PRIORITY_RAW_ASSOCIATION))
        site_each_association(association, site)
            highest = larger_of(highest, association->priority.value);
    return normalised(site, PRIORITY_RAW_ASSOCIATION, own, highest);
}

static double qos_factor(const struct site *site, const struct job *job)
{
    const struct qos *own = job->request.qos ? site_qos(site, job->request.qos) : NULL;
    int64_t highest = 0;
    site_each_qos(qos, site)
        highest = larger_of(highest, qos->priority);
    return own ? normalised(site, PRIORITY_RAW_QOS, own->priority, highest) : 0;
}

static double partition_factor(const struct site *site, const struct job *job)
{
    int64_t own = 0;
    int64_t highest = 0;
    list_each(partition, &site->partitions) {
        highest = larger_of(highest, partition->priority_factor);
        if (strings_contain(&job->request.partitions, partition->name))
            own = larger_of(own, partition->priority_factor);
    }
    return normalised(site, PRIORITY_RAW_PARTITION, own, highest);
}

static double size_factor(const struct site *site, const struct job *job)
{
    int64_t cpus = 0;
    if (!site->priority.job_size)
        return 0;
    list_each(node, &site->nodes)
        cpus += node->hardware->cpus;
    double of_nodes = fraction(job->wanted.nodes, (int64_t)site->nodes.count);
    double of_cpus = fraction(job->wanted.cpus, cpus);
    double size = site->priority.flags & PRIORITY_SIZE_BY_TIME
                      ? fmax(of_nodes, of_cpus) / (double)divide_up(job_time_limit(job), MINUTE)
                      : (of_nodes + of_cpus) / 2;
    return site->priority.favors_small ? 1 - size : size;
}

/* Of several partitions, the one that gives most counts. */
static double tres_factor(const struct site *site, const struct job *job, const char *name)
{
    enum tres_kind kind;
    double factor = 0;

    tres_kind_named(name, &kind);
    list_each(partition, &site->partitions)
        if (strings_contain(&job->request.partitions, partition->name))
            factor = fmax(factor, normalised(site, PRIORITY_RAW_TRES, tres_get(&job->wanted, kind, name),
                                             capacity_of(site, partition, kind, name)));
    return factor;
}

static double age_factor(const struct engine *engine, int64_t accrue_time)
{
    if (!accrue_time || accrue_time > engine->now)
        return 0;
    return fraction(engine->now - accrue_time, engine->site->priority.max_age);
}

static double fair_share_factor(struct engine *engine, const struct job *job)
{
    return engine->site->priority.fair_share ? fairshare_factor(engine, job) : 0;
}

struct priority_factors priority_factors(struct engine *engine, const struct job *job)
{
    const struct amounts *weights = &engine->site->priority.tres;
    double *tres = pool_array(weights->count, sizeof *tres);

    for (size_t i = 0; i < weights->count; i++)
        tres[i] = tres_factor(engine->site, job, weights->items[i].name);
    return (struct priority_factors){.age = age_factor(engine, job_accrue_time(job)),
                                     .association = association_factor(engine->site, job),
                                     .fair_share = fair_share_factor(engine, job),
                                     .job_size = size_factor(engine->site, job),
                                     .partition = partition_factor(engine->site, job),
                                     .qos = qos_factor(engine->site, job),
                                     .tres = tres};
}

int64_t priority_rank(const struct site *site, const struct job *job)
{
    const struct priority_weights *weights = &site->priority;
    if (job->request.priority)
        return job->request.priority;
    if (!weights->multifactor)
        return first_come_priority - (job_family(job) - site->first_job_id) - 1 - job->request.nice;
    double sum = (double)weights->job_size * size_factor(site, job) +
                 (double)weights->partition * partition_factor(site, job) +
                 (double)weights->qos * qos_factor(site, job) +
                 (double)weights->association * association_factor(site, job);
    list_each(weight, &weights->tres)
        sum += (double)weight->count * tres_factor(site, job, weight->name);
    int64_t rank = (int64_t)fmax(fmin(sum, 0x1p60), -0x1p60) - job->request.nice;
    /* No priority is below 1, so jobs that nothing will lift above that go in the order of submission. */
    return weights->age || weights->fair_share ? rank : larger_of(rank, 1);
}

struct priority_basis priority_basis_of(const struct job *job)
{
    return (struct priority_basis){job->rank, job_accrue_time(job), job->request.priority != 0};
}

int64_t priority_now(const struct engine *engine, const struct priority_basis *basis, double fair_share)
{
    const struct priority_weights *weights = &engine->site->priority;
    if (basis->is_fixed || !weights->multifactor)
        return basis->rank;
    double age = weights->age ? (double)weights->age * age_factor(engine, basis->accrue_time) : 0;
    return basis->rank + (int64_t)(age + (double)weights->fair_share * fair_share);
}

int64_t engine_priority(struct engine *engine, const struct job *job)
{
    if (job->holds)
        return 0;
    if (job->start_time)
        return job->priority;
    struct priority_basis basis = priority_basis_of(job);
    /* 0 would mean held. */
    return smaller_of(highest_priority,
                      larger_of(1, priority_now(engine, &basis, fair_share_factor(engine, job))));
}

int64_t priority_in(struct engine *engine, const struct job *job, const char *partition)
{
    struct job there = *job;

    there.request.partitions = (struct strings){.items = &partition, .count = 1};
    if (job->request.partitions.count > 1 && engine->site->scheduler == SCHEDULER_NODES)
        there.rank = priority_rank(engine->site, &there);
    return engine_priority(engine, &there);
}
