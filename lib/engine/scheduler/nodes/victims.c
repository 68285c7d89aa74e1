/* The jobs that may be preempted are put in order: lowest partition tier or QoS priority, then fewest nodes,
 * then oldest. They are taken from the front until the pending job fits. The last one taken is surely needed,
 * so it moves to the front, followed by those that have most of the chosen nodes, and the search is repeated.
 * Of those taken in the end, the ones on the chosen nodes are preempted.
 *
 * A job that is suspended in this way keeps its CPUs from all but those who may preempt it, so that it can go
 * on when they end. */
#include "engine/scheduler/nodes/victims.h"

#include "base/list_search.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/nodes/vacancies.h"
#include "engine/scheduler/running.h"

enum { REORDERINGS = 2 };

/* ---- Who may be taken ---- */

static int64_t nodes_among(const struct job *job, const bool *nodes)
{
    int64_t count = 0;
    list_each(share, &job->allocation.shares)
        count += nodes[share->node];
    return count;
}

static bool holds_wanted_license(const struct site *site, const struct job *job, const struct job *other)
{
    return site->preemption.reclaims_licenses &&
           list_any(license, &job->request.licenses,
                    amounts_get(&other->request.licenses, license->name) > 0);
}

/* A heterogeneous job is preempted whole, or not at all. */
static bool outranks_fellows(struct engine *engine, const struct preemptor *preemptor,
                             const struct job *other)
{
    const struct jobs *running = engine_allocated(engine);

    return other->request.het_size <= 1 ||
           !list_any(fellow, running,
                     (*fellow)->request.het_leader == other->request.het_leader &&
                         !preemptor_outranks(preemptor, *fellow));
}

static bool is_prey(struct engine *engine, const struct preemptor *preemptor, const struct job *job,
                    const struct job *other)
{
    if (!nodes_among(other, vacancies_in(engine, preemptor->partition)->is_inside) &&
        !holds_wanted_license(engine->site, job, other))
        return false;
    return preemptor_outranks(preemptor, other) && outranks_fellows(engine, preemptor, other) &&
           (job_holds_cpus(other) || preemption_action(engine->site, other) != PREEMPT_SUSPEND);
}

bool victims_exist(struct engine *engine, const struct job *job, const struct partition *partition)
{
    struct preemptor preemptor;

    if (!preemptor_of(engine, job, partition, &preemptor))
        return false;
    if (preemptor.priority)
        preemptor.priority = UNLIMITED;
    const struct jobs *running = engine_allocated(engine);
    return list_any(other, running, is_prey(engine, &preemptor, job, *other));
}

struct prey {
    struct job *job;
    int64_t order[6]; /* lowest first */
};

struct herd {
    LIST_OF(struct prey);
    int64_t next_eligible; /* when one more may be taken, or UNLIMITED */
};

static int compare_prey(const void *one, const void *other)
{
    const struct prey *left = one, *right = other;

    return order_of_keys(left->order, right->order, COUNT_OF(left->order));
}

static int64_t standing_of(const struct site *site, const struct job *job)
{
    const struct partition *partition = site_partition(site, job->allocation.partition);
    const struct qos *qos = job->request.qos ? site_qos(site, job->request.qos) : NULL;

    if (site->preemption.type == PREEMPT_BY_PARTITION)
        return partition ? partition->priority_tier : 0;
    return qos ? qos->priority : 0;
}

/* Those that have given way already come first. */
static struct prey prey_of(const struct site *site, struct job *job)
{
    bool has_given_way = job->completing || job_is_displaced(job);

    if (site->preemption.youngest_first)
        return (struct prey){job, {!has_given_way, -job->start_time, job_family(job), job->task, job->key}};
    return (struct prey){job,
                         {!has_given_way, standing_of(site, job), job->allocation.tres.nodes, job_family(job),
                          job->task, job->key}};
}

static struct herd herd_at(struct engine *engine, const struct job *job, const struct partition *partition,
                           int64_t time)
{
    const struct site *site = engine->site;
    struct herd herd = {.next_eligible = UNLIMITED};
    struct preemptor preemptor;

    if (!preemptor_of(engine, job, partition, &preemptor))
        return herd;
    list_each(entry, engine_allocated(engine)) {
        struct job *other = *entry;
        if (!other->completing && !is_prey(engine, &preemptor, job, other))
            continue;
        bool can_be_exempt =
            !other->completing && !other->preempted.time && preemption_action(site, other) != PREEMPT_SUSPEND;
        int64_t eligible = can_be_exempt ? preemption_eligible_time(site, other) : 0;
        if (eligible > time)
            herd.next_eligible = smaller_of(herd.next_eligible, eligible);
        else
            list_add(&herd, prey_of(site, other));
    }
    list_sort(&herd, compare_prey);
    return herd;
}

struct jobs victims_at(struct engine *engine, const struct job *job, const struct partition *partition,
                       int64_t time)
{
    struct herd herd = herd_at(engine, job, partition, time);
    struct jobs jobs = {0};

    list_each(prey, &herd)
        if (!prey->job->completing)
            list_add(&jobs, prey->job);
    return jobs;
}

static bool only_pauses(const struct site *site, const struct job *victim)
{
    return !victim->completing && !victim->preempted.time &&
           preemption_action(site, victim) == PREEMPT_SUSPEND;
}

void victim_release(const struct site *site, struct occupancy *occupancy, const struct job *victim)
{
    occupancy_remove(occupancy, victim);
    if (only_pauses(site, victim)) {
        struct job paused = *victim;
        paused.state = JOB_SUSPENDED;
        paused.preempted = (struct preempted){0};
        occupancy_add(occupancy, &paused);
    }
}

/* ---- The search ---- */

struct search {
    struct engine *engine;
    const struct job *job;
    const struct partition *partition;
    const bool *barred;
    struct herd herd;
};

/* Without the first `taken` of the herd. */
static bool fits(const struct search *search, size_t taken, struct allocation *allocation)
{
    struct engine *engine = search->engine;
    struct pool *scratch = pool_create();
    struct pool *earlier = pool_use(scratch);
    struct occupancy *occupancy = occupancy_copy(engine_occupancy(engine));
    struct amounts freed = {0};

    for (size_t i = 0; i < taken; i++) {
        const struct job *victim = search->herd.items[i].job;
        victim_release(engine->site, occupancy, victim);
        list_each(license, &victim->request.licenses)
            amounts_add(&freed, license->name, only_pauses(engine->site, victim) ? 0 : license->count);
    }
    pool_use(earlier);
    bool is_placed =
        !limits_lack_licenses(running_of(engine)->ledger, &search->job->request, &freed) &&
        placement_find(engine->site, occupancy, search->job, search->partition, search->barred, allocation);
    pool_free(scratch);
    return is_placed;
}

/* Cuts the herd down to the fewest from its front that make room, and gives the nodes that the job gets. */
static const bool *take_fewest(struct search *search, struct allocation *allocation)
{
    size_t low = 0, high = search->herd.count;

    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(fits(search, middle, NULL) ? &high : &low) = middle;
    }
    search->herd.count = high;
    fits(search, high, allocation);

    bool *chosen = barriers_copy(search->engine->site, NULL);
    list_each(share, &allocation->shares)
        chosen[share->node] = true;
    return chosen;
}

static void reorder(struct herd *herd, const bool *chosen)
{
    for (size_t i = 0; i < herd->count; i++) {
        struct prey *prey = &herd->items[i];
        *prey = (struct prey){prey->job, {i + 1 < herd->count, -nodes_among(prey->job, chosen), (int64_t)i}};
    }
    list_sort(herd, compare_prey);
}

/* Nobody is suspended while the job still has to wait for others to end. */
static int64_t name_victims(const struct search *search, const bool *chosen, struct jobs *victims)
{
    struct engine *engine = search->engine;
    bool lacks_licenses = limits_lack_licenses(running_of(engine)->ledger, &search->job->request, NULL);
    struct jobs to_pause = {0};
    int64_t free_time = 0;

    list_each(prey, &search->herd) {
        struct job *victim = prey->job;
        if (!nodes_among(victim, chosen) &&
            !(lacks_licenses && holds_wanted_license(engine->site, search->job, victim)))
            continue;
        if (only_pauses(engine->site, victim)) {
            if (!job_is_displaced(victim))
                list_add(&to_pause, victim);
            continue;
        }
        bool has_grace = victim->preempted.time && victim->state == JOB_RUNNING;
        free_time = larger_of(free_time, has_grace ? job_limit_time(victim, engine->now) : engine->now);
        if (!has_grace && !victim->completing)
            list_add(victims, victim);
    }
    if (free_time || !to_pause.count)
        return free_time;
    *victims = to_pause;
    return engine->now;
}

bool victims_choose(struct engine *engine, const struct job *job, const struct partition *partition,
                    const bool *barred, struct decision *decision, int64_t *free_time)
{
    struct search search = {engine, job, partition, barred, herd_at(engine, job, partition, engine->now)};

    if (!search.herd.count || !fits(&search, search.herd.count, NULL)) {
        if (search.herd.next_eligible != UNLIMITED)
            decision_retry_at(decision, search.herd.next_eligible);
        return false;
    }
    const bool *chosen = take_fewest(&search, &decision->grant.allocation);
    for (int round = 0; round < REORDERINGS && search.herd.count > 1; round++) {
        reorder(&search.herd, chosen);
        chosen = take_fewest(&search, &decision->grant.allocation);
    }
    *free_time = name_victims(&search, chosen, &decision->victims);
    return true;
}
