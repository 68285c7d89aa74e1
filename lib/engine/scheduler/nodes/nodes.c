/* The scheduler for tasks on the nodes of partitions. */
#include "engine/admission/admission.h"
#include "engine/admission/growth.h"
#include "engine/scheduler/nodes/backfill.h"
#include "engine/scheduler/nodes/forecast.h"
#include "engine/scheduler/nodes/gang.h"
#include "engine/scheduler/nodes/overlaps.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/nodes/reasons.h"
#include "engine/scheduler/nodes/vacancies.h"
#include "engine/scheduler/running.h"

/* REASON_NONE if some partition of the job's would take it. */
static enum reason obstacle(const struct site *site, const struct job *job, struct limit_hit *hit)
{
    enum reason reason = REASON_NONE;
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(site, *name);
        reason = partition ? admission_obstacle(site, job, partition, hit) : REASON_PARTITION_CONFIG;
        if (reason == REASON_NONE)
            break;
    }
    return reason;
}

/* Whole nodes or whole cores may take a job over a limit that its request keeps, and some jobs are taken and
 * then find no place. */
static enum reason obstacle_when_alone(struct engine *engine, const struct job *job, struct limit_hit *hit)
{
    enum reason reason = obstacle(engine->site, job, hit);
    if (reason)
        return reason;

    struct ledger *nobody = ledger_create(engine);
    reason = REASON_RESOURCES;
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(engine->site, *name);
        struct allocation allocation = {0};
        if (reason && partition && placement_find(engine->site, NULL, job, partition, NULL, &allocation))
            reason = limits_obstacle(nobody, job, partition, &allocation, hit);
    }
    return reason;
}

static uint64_t regions_of(struct engine *engine, const char *name)
{
    const struct partition *partition = site_partition(engine->site, name);
    if (!partition || !partition->nodes.count)
        return EVERY_REGION;
    return overlaps_of(engine)[partition - engine->site->partitions.items].regions;
}

static uint64_t hash_numbers(uint64_t hash, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = number_hash(hash, numbers[i]);
    return hash;
}

/* Not by its name, since many sites offer the same nodes under several. */
static uint64_t hash_partition(uint64_t hash, const struct partition *p)
{
    const int64_t rules[] = {p->exclusive,          p->least_loaded_first,   p->min_nodes,
                             p->max_nodes,          p->default_cpus_per_gpu, p->consumables.unit,
                             p->consumables.memory, p->exclusive_user};
    /* These count what the partition's own jobs hold. */
    if (p->jobs_per_cpu || p->max_cpus_per_node != UNLIMITED || p->max_cpus_per_socket != UNLIMITED)
        hash = text_hash(hash, p->name);
    return hash_numbers(text_hash(text_hash(hash, p->node_names), p->qos), rules, COUNT_OF(rules));
}

static uint64_t shape_of(struct engine *engine, const struct job *job)
{
    const struct request *r = &job->request;
    /* clang-format off */
    const int64_t counts[] = {
        r->min_nodes, r->max_nodes, r->tasks, r->tasks_per_node, r->tasks_per_core, r->tasks_per_socket,
        r->tasks_per_gpu, r->overruled_tasks, r->cpus_per_task, r->cpus_per_gpu, r->min_cpus_per_node,
        r->cpus_follow_gpus, r->sockets_per_node, r->cores_per_socket, r->threads_per_core, r->memory_basis,
        r->memory, r->tmp_disk, r->sharing, r->overcommit, r->contiguous, r->spread, r->fewest_nodes,
        r->binds_gres, r->spec_basis, r->spec_count, r->sizing.cpus, r->takes_task_default,
        r->het_size, job->wanted.cpus, (int64_t)r->partitions.count};
    /* clang-format on */
    const char *names[] = {r->reservation, r->constraint, r->preference, r->required_nodes,
                           r->excluded_nodes};
    uint64_t hash =
        hash_numbers(hash_numbers(0, counts, COUNT_OF(counts)), r->node_counts.items, r->node_counts.count);

    for (size_t i = 0; i < COUNT_OF(names); i++)
        hash = text_hash(hash, names[i]);
    list_each(name, &r->partitions) {
        const struct partition *partition = site_partition(engine->site, *name);
        hash = partition ? hash_partition(hash, partition) : hash;
    }
    list_each(gres, &r->gres)
        hash = number_hash(number_hash(text_hash(text_hash(hash, gres->name), gres->type), gres->count),
                           gres->basis);
    /* Whom it may preempt. */
    if (site_preempts(engine->site)) {
        hash = text_hash(hash, r->qos);
        list_each(name, &r->partitions)
            hash = text_hash(hash, *name);
        list_each(license, &r->licenses)
            hash = text_hash(hash, license->name);
    }
    /* A limit on nodes narrows the choice of a job that has one. */
    if (r->min_nodes != r->max_nodes || (!r->min_nodes && (r->tasks > 1 || r->gres.count)))
        hash = text_hash(text_hash(text_hash(hash, r->user), r->account), r->qos);
    return hash;
}

/* Jobs that lack only room have a forecast instead. */
static bool is_held_back(struct engine *engine, const struct job *job, struct limit_hit *hit)
{
    const struct partition *partition = site_partition(engine->site, job->request.partitions.items[0]);
    return !partition || limits_obstacle(running_of(engine)->ledger, job, partition, NULL, hit);
}

const struct scheduler node_scheduler = {
    .admit = admission_for_nodes,
    .growth = &growth_for_nodes,
    .obstacle = obstacle,
    .obstacle_when_alone = obstacle_when_alone,
    .count = vacancies_count,
    .regions_of = regions_of,
    .shape_of = shape_of,
    .is_closed = backfill_is_closed,
    .screen = backfill_screen,
    .try_to_start = backfill_try_to_start,
    .explain = reasons_explain,
    .share_cpus = gang_schedule,
    .is_held_back = is_held_back,
    .forecast = forecast_on_nodes,
};
