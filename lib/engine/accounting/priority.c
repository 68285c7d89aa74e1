#include "engine/accounting/priority.h"

#include "engine/accounting/fairshare.h"

/* Without the multifactor plugin, Slurm counts down from here. */
static const int64_t first_come_priority = 4294901760;
static const int64_t highest_priority = 4294967294;

static double fraction(int64_t part, int64_t whole)
{
    return whole > 0 ? (double)smaller_of(part, whole) / (double)whole : 0;
}

static double qos_factor(const struct site *site, const struct job *job)
{
    const struct qos *own = job->request.qos ? site_qos(site, job->request.qos) : NULL;
    int64_t highest = 0;
    site_each_qos(qos, site)
        highest = larger_of(highest, qos->priority);
    return own ? fraction(own->priority, highest) : 0;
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
    return fraction(own, highest);
}

static double size_factor(const struct site *site, const struct job *job)
{
    int64_t cpus = 0;
    if (!site->priority.job_size)
        return 0;
    list_each(node, &site->nodes)
        cpus += node->hardware->cpus;
    return (fraction(job->wanted.nodes, (int64_t)site->nodes.count) + fraction(job->wanted.cpus, cpus)) / 2;
}

static double age_factor(const struct engine *engine, int64_t eligible_time)
{
    if (!eligible_time || eligible_time > engine->now)
        return 0;
    return fraction(engine->now - eligible_time, engine->site->priority.max_age);
}

static double fair_share_factor(struct engine *engine, const struct job *job)
{
    return engine->site->priority.fair_share ? fairshare_factor(engine, job) : 0;
}

struct priority_factors priority_factors(struct engine *engine, const struct job *job)
{
    return (struct priority_factors){.age = age_factor(engine, job->eligible_time),
                                     .fair_share = fair_share_factor(engine, job),
                                     .job_size = size_factor(engine->site, job),
                                     .partition = partition_factor(engine->site, job),
                                     .qos = qos_factor(engine->site, job)};
}

int64_t priority_rank(const struct site *site, const struct job *job)
{
    const struct priority_weights *weights = &site->priority;
    if (job->request.priority)
        return job->request.priority;
    if (!weights->multifactor)
        return first_come_priority - (job_family(job) - site->first_job_id) - 1 - job->request.nice;
    int64_t rank = (int64_t)((double)weights->job_size * size_factor(site, job) +
                             (double)weights->partition * partition_factor(site, job) +
                             (double)weights->qos * qos_factor(site, job)) -
                   job->request.nice;
    /* No priority is below 1, so jobs that nothing will lift above that go in the order of submission. */
    return weights->age || weights->fair_share ? rank : larger_of(rank, 1);
}

struct priority_basis priority_basis_of(const struct job *job)
{
    return (struct priority_basis){job->rank, job->eligible_time, job->request.priority != 0};
}

int64_t priority_now(const struct engine *engine, const struct priority_basis *basis, double fair_share)
{
    const struct priority_weights *weights = &engine->site->priority;
    if (basis->is_fixed || !weights->multifactor)
        return basis->rank;
    double age = weights->age ? (double)weights->age * age_factor(engine, basis->eligible_time) : 0;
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
