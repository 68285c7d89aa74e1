/* Backfill. The first job that a partition has no room for is first in line. It claims the nodes that will
 * free up soonest if the running jobs keep to their time limits, as long as that is within bf_window. A later
 * job of any partition with some of those nodes starts only if it keeps off them, or will be gone in time. */
#include "engine/scheduler/nodes/backfill.h"

#include "engine/admission/admission.h"
#include "engine/memory.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/overlaps.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/nodes/vacancies.h"
#include "engine/scheduler/nodes/victims.h"
#include "engine/scheduler/queue.h"
#include "engine/scheduler/running.h"

/* Partitions with just the same nodes have one of these between them. */
struct backfill {
    const struct job *first_in_line;
    const struct partition *partition; /* that it waits in */
    bool is_claim_known;
    int64_t claim_time; /* UNLIMITED if it claims nothing */
    struct allocation claim;
    struct room unclaimed; /* as of `epoch` */
    int64_t epoch;
};

static struct backfill *line_of(struct pass *pass, const struct partition *partition)
{
    const struct site *site = pass->engine->site;
    if (!pass->backfill) {
        struct pool *earlier = pool_use(pass->pool);
        pass->backfill = pool_array(site->partitions.count, sizeof *pass->backfill);
        pool_use(earlier);
    }
    return &pass->backfill[overlaps_of(pass->engine)[partition - site->partitions.items].twin];
}

static bool wants_whole_nodes(const struct job *job, const struct partition *partition)
{
    return job->request.sharing == SHARING_EXCLUSIVE || partition->exclusive;
}

static bool has_room(const struct room *room, const struct job *job, const struct partition *partition)
{
    /* job->wanted was worked out for one partition, and another's nodes may be cut differently. */
    if (job->request.partitions.count > 1)
        return room->cpus > 0;
    return room->cpus >= job->wanted.cpus && room->gpus >= job->wanted.gpus &&
           (!wants_whole_nodes(job, partition) || room->idle_nodes >= job->wanted.nodes);
}

static inline bool node_meets(const struct site *site, const struct occupancy *occupancy, int64_t node,
                              const struct node_need *need)
{
    const struct node_load *load = &occupancy->nodes[node];
    const struct hardware *hardware = site->nodes.items[node].hardware;
    return node_load_open_cpus(load, hardware) >= need->cpus && hardware->gpus - load->gpus >= need->gpus;
}

/* Nodes out of service, and those that reservations keep from the job. */
static const bool *standing_barriers(struct engine *engine, const struct job *job, int64_t start,
                                     int64_t time_limit)
{
    return barriers_with_reservations(engine->site, vacancies_of(engine)->out_of_service, job, start,
                                      sum_of(start, time_limit));
}

/* ---- Claims ---- */

/* A partition, as it will be once some of the running jobs have ended. */
struct future {
    const struct site *site;
    const struct numbers *nodes;
    const bool *is_inside;
    struct occupancy *occupancy;
    struct room room; /* no less than there will be */
    size_t released;  /* shares */
};

static struct future future_of(struct engine *engine, const struct partition *partition)
{
    struct vacancies *vacancies = vacancies_of(engine);
    const struct vacancy *vacancy = vacancies_in(engine, partition);

    if (!vacancies->scratch) {
        struct pool *earlier = pool_use(engine->memory->pool);
        vacancies->scratch = occupancy_create(engine->site);
        pool_use(earlier);
    }
    list_each(node, &partition->nodes)
        occupancy_copy_node(vacancies->scratch, vacancies->occupancy, *node);
    return (struct future){engine->site, &partition->nodes, vacancy->is_inside, vacancies->scratch,
                           (struct room){vacancy->room.cpus, UNLIMITED, vacancy->room.idle_nodes}};
}

static void let_go(struct future *future, const struct running_entry *entry, const struct job *job)
{
    const struct numbers *nodes = future->nodes;
    if (!nodes->count || entry->highest_node < nodes->items[0] ||
        entry->lowest_node > nodes->items[nodes->count - 1])
        return;
    list_each(share, &job->allocation.shares) {
        if (!future->is_inside[share->node])
            continue;
        future->released++;
        future->room.cpus +=
            job->allocation.whole_nodes ? future->site->nodes.items[share->node].hardware->cpus : share->cpus;
        future->room.idle_nodes += future->occupancy->nodes[share->node].jobs <= 1;
    }
    occupancy_remove(future->occupancy, job);
}

/* Replays the running jobs' ends until the first in line fits. Trials thin out as more jobs are let go, which
 * can only make a large job's claim a little late. */
static int64_t find_claim(struct engine *engine, const struct job *job, const struct partition *partition,
                          struct allocation *claim)
{
    const struct running *running = running_of(engine);
    const struct running_entry *entries = running->entries.items;
    int64_t time_limit = admission_time_limit(engine->site, job, partition);
    int64_t horizon = smaller_of(sum_of(engine->now, engine->site->backfill_window), UNLIMITED - 1);
    struct future future = future_of(engine, partition);
    struct demand demand = demand_of(&job->request);
    struct node_need need = demand_on_each_node(&demand, &job->request);
    struct jobs victims = victims_at(engine, job, partition, engine->now);
    struct map released = {0};
    size_t next_trial = 0;

    /* It need not wait for those that it may preempt. */
    list_each(victim, &victims) {
        if (preemption_action(engine->site, *victim) == PREEMPT_SUSPEND)
            continue;
        let_go(&future, &(struct running_entry){.highest_node = UNLIMITED}, *victim);
        map_set(&released, (*victim)->key, *victim);
    }
    for (size_t i = 0; i < running->jobs.count && entries[i].release_time <= horizon; i++) {
        int64_t time = larger_of(engine->now, entries[i].release_time);
        if (!map_get(&released, entries[i].key))
            let_go(&future, &entries[i], running->jobs.items[i]);

        bool is_last = i + 1 == running->jobs.count || entries[i + 1].release_time > horizon;
        bool more_at_once = !is_last && entries[i + 1].release_time <= time;
        if (more_at_once || (future.released <= next_trial && !is_last) ||
            !has_room(&future.room, job, partition))
            continue;
        next_trial = future.released + future.released / 16;
        int64_t nodes = 0;
        list_each(node, &partition->nodes)
            nodes += node_meets(engine->site, future.occupancy, *node, &need);
        if (nodes >= need.nodes && placement_find(engine->site, future.occupancy, job, partition,
                                                  standing_barriers(engine, job, time, time_limit), claim))
            /* A job that is as long as this one, and starts a moment later, would not be gone in time. */
            return time - (running->jobs.items[i]->start_millisecond < engine->cluster.time % MILLISECONDS);
    }
    return UNLIMITED;
}

static void note_claim(struct pass *pass, struct backfill *line)
{
    struct pool *earlier = pool_use(pass->pool);
    line->is_claim_known = true;
    if (!pass->claim_times)
        pass->claim_times = pool_array(pass->engine->site->nodes.count, sizeof *pass->claim_times);
    list_each(share, &line->claim.shares)
        if (!pass->claim_times[share->node] || line->claim_time < pass->claim_times[share->node])
            pass->claim_times[share->node] = line->claim_time;
    pool_use(earlier);
}

static const struct backfill *with_claim(struct pass *pass, const struct partition *partition)
{
    struct backfill *line = line_of(pass, partition);
    if (!line->is_claim_known) {
        struct pool *earlier = pool_use(pass->pool);
        line->claim_time = find_claim(pass->engine, line->first_in_line, line->partition, &line->claim);
        pool_use(earlier);
        note_claim(pass, line);
    }
    return line;
}

/* Whether another job is first in line there. A reservation's jobs need not heed it. */
static bool is_behind(const struct backfill *line, const struct job *job)
{
    return line->first_in_line && line->first_in_line->key != job->key && !job->request.reservation;
}

/* Adds the nodes that are claimed before `end`. `latest` gets the last of those claims' times. */
static const bool *with_claims(struct pass *pass, const bool *barred, const struct job *job,
                               const struct partition *partition, int64_t end, int64_t *latest)
{
    const struct site *site = pass->engine->site;
    const struct overlap *overlaps = overlaps_of(pass->engine);

    for (size_t i = 0; i < site->partitions.count; i++) {
        const struct backfill *line = &pass->backfill[i];
        if (!is_behind(line, job) ||
            !(overlaps[partition - site->partitions.items].regions & overlaps[i].own) ||
            (site->backfill && with_claim(pass, line->partition)->claim_time >= end))
            continue;
        bool *more = barriers_copy(site, barred);
        if (site->backfill) {
            *latest = larger_of(*latest, line->claim_time);
            list_each(share, &line->claim.shares)
                more[share->node] = true;
        } else {
            list_each(node, &line->partition->nodes)
                more[*node] = true;
        }
        barred = more;
    }
    return barred;
}

/* ---- Looks at sums ---- */

static bool is_closed(struct pass *pass, const struct partition *partition)
{
    return line_of(pass, partition)->first_in_line &&
           (!pass->engine->site->backfill || vacancies_in(pass->engine, partition)->room.cpus == 0);
}

static bool may_preempt_from_behind(const struct pass *pass)
{
    return pass->engine->site->backfill && pass->engine->site->preemption.type != PREEMPT_NOBODY;
}

bool backfill_is_closed(struct pass *pass, const struct subqueue *subqueue)
{
    list_each(partition, &subqueue->partitions)
        if (!is_closed(pass, *partition) ||
            (may_preempt_from_behind(pass) &&
             preemption_is_open_to(pass->engine->site, subqueue->qos, *partition)))
            return false;
    return !subqueue->has_reservation;
}

static int64_t longest_by_sums(struct pass *pass, const struct job *job, const struct partition *partition)
{
    struct engine *engine = pass->engine;
    struct backfill *line = line_of(pass, partition);
    if (!has_room(&vacancies_in(engine, partition)->room, job, partition))
        return -1;
    if (!is_behind(line, job))
        return UNLIMITED;
    if (!engine->site->backfill)
        return -1;
    if (line->epoch != pass->epoch) {
        line->unclaimed = vacancies_without(engine, partition, &with_claim(pass, partition)->claim);
        line->epoch = pass->epoch;
    }
    return has_room(&line->unclaimed, job, partition) ? UNLIMITED : line->claim_time - engine->now;
}

/* Sums overlook that the room lies in small pieces, or on nodes that other partitions' jobs have claimed. */
static int64_t longest_by_nodes(struct pass *pass, const struct node_need *need,
                                const struct partition *partition)
{
    struct engine *engine = pass->engine;
    const struct site *site = engine->site;
    const struct overlap *overlaps = overlaps_of(engine);
    const struct occupancy *occupancy = engine_occupancy(engine);
    int64_t unclaimed = 0, claimed = 0, latest = 0;

    for (size_t i = 0; i < site->partitions.count; i++)
        if (pass->backfill[i].first_in_line &&
            overlaps[partition - site->partitions.items].regions & overlaps[i].own)
            with_claim(pass, pass->backfill[i].partition);
    list_each(node, &partition->nodes) {
        if (!node_meets(site, occupancy, *node, need))
            continue;
        if (!pass->claim_times[*node] && ++unclaimed == need->nodes)
            return UNLIMITED;
        claimed += pass->claim_times[*node] > 0;
        latest = larger_of(latest, pass->claim_times[*node]);
    }
    return unclaimed + claimed >= need->nodes ? latest - engine->now : -1;
}

int64_t backfill_screen(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                        struct shape *shape)
{
    int64_t longest = -1;
    list_each(partition, &subqueue->partitions) {
        if (!is_behind(line_of(pass, *partition), job) ||
            (may_preempt_from_behind(pass) && victims_exist(pass->engine, job, *partition)))
            return UNLIMITED;
        longest = larger_of(longest, longest_by_sums(pass, job, *partition));
    }
    if (longest < 0 || job->request.partitions.count > 1 || job->request.het_size > 1)
        return longest;
    if (!shape->nodes) {
        struct demand demand = demand_of(&job->request);
        struct pool *earlier = pool_use(pass->engine->memory->pool);
        *(shape->nodes = pool_new(struct node_need)) = demand_on_each_node(&demand, &job->request);
        pool_use(earlier);
    }
    return smaller_of(longest, longest_by_nodes(pass, shape->nodes, subqueue->partitions.items[0]));
}

/* ---- Trying a job ---- */

static bool place(struct pass *pass, const struct job *job, const struct partition *partition,
                  struct decision *decision)
{
    struct engine *engine = pass->engine;
    struct grant *grant = &decision->grant;
    int64_t latest_claim = engine->now - 1;

    if (grant->time_limit > longest_by_sums(pass, job, partition))
        return false;
    const bool *barred = standing_barriers(engine, job, engine->now, grant->time_limit);
    bool is_typical = barred == vacancies_of(engine)->out_of_service && job->request.partitions.count == 1 &&
                      !placement_depends_on_user(engine_occupancy(engine), job, partition);
    barred = with_claims(pass, barred, job, partition, sum_of(engine->now, grant->time_limit), &latest_claim);
    if (placement_find(engine->site, engine_occupancy(engine), job, partition, barred, &grant->allocation))
        return true;
    if (is_typical && !job->request.time_min)
        decision->longest_alike = latest_claim - engine->now;
    return false;
}

/* A job with a minimum time takes what there is before its deadline, or before the next claim on the nodes.
 */
static bool place_in_time(struct pass *pass, const struct job *job, const struct partition *partition,
                          struct decision *decision)
{
    struct grant *grant = &decision->grant;
    int64_t now = pass->engine->now;
    if (job->request.deadline)
        grant->time_limit =
            smaller_of(grant->time_limit, larger_of(MINUTE, (job->request.deadline - now) / MINUTE * MINUTE));
    if (place(pass, job, partition, decision))
        return true;
    if (!job->request.time_min)
        return false;

    int64_t until = site_next_reservation_change(pass->engine->site, now);
    if (is_behind(line_of(pass, partition), job))
        until = smaller_of(until, with_claim(pass, partition)->claim_time);
    int64_t shorter = (until - now) / MINUTE * MINUTE;
    if (shorter < job->request.time_min || shorter >= grant->time_limit)
        return false;
    grant->time_limit = shorter;
    return place(pass, job, partition, decision);
}

/* Why no ending job would make room for this one, or REASON_NONE. */
static enum reason lack_of_nodes(struct pass *pass, const struct job *job, const struct partition *partition,
                                 int64_t time_limit)
{
    struct engine *engine = pass->engine;
    const bool *out_of_service = vacancies_of(engine)->out_of_service;
    if (out_of_service && !placement_find(engine->site, NULL, job, partition, out_of_service, NULL))
        return job->request.required_nodes ? REASON_REQUIRED_NODE_UNAVAILABLE : REASON_NODES_UNAVAILABLE;
    const bool *barred = standing_barriers(engine, job, engine->now, time_limit);
    if (barred != out_of_service && !placement_find(engine->site, NULL, job, partition, barred, NULL))
        return job->request.reservation ? REASON_RESERVATION : REASON_NODES_RESERVED;
    return REASON_NONE;
}

/* Whole nodes may take a job over a limit that its request keeps. Slurm sees that while they are busy or
 * reserved. */
static enum reason limit_on_whole_nodes(struct engine *engine, const struct job *job,
                                        const struct partition *partition, struct limit_hit *hit)
{
    struct allocation allocation;
    if (!wants_whole_nodes(job, partition) || !engine->site->enforce.limits ||
        !placement_find(engine->site, NULL, job, partition, vacancies_of(engine)->out_of_service,
                        &allocation))
        return REASON_NONE;
    return limits_obstacle(running_of(engine)->ledger, job, partition, &allocation, hit);
}

/* A job that no ending job would help must not hold up the others. */
static void turn_down(struct pass *pass, const struct job *job, const struct partition *partition,
                      int64_t time_limit, struct decision *decision)
{
    struct backfill *line = line_of(pass, partition);
    decision->reason = is_behind(line, job)
                           ? REASON_PRIORITY
                           : limit_on_whole_nodes(pass->engine, job, partition, &decision->hit);
    if (!decision->reason)
        decision->reason = lack_of_nodes(pass, job, partition, time_limit);
    if (decision->reason == REASON_LIMIT)
        decision->longest_alike = UNLIMITED; /* another's job of this shape may yet be first in line */
    if (decision->reason)
        return;
    decision->reason = REASON_RESOURCES;
    const struct qos *qos = job->request.qos ? site_qos(pass->engine->site, job->request.qos) : NULL;
    bool claims_nothing = qos && qos->claims_no_nodes && pass->engine->site->backfill;
    if (claims_nothing)
        decision->longest_alike = UNLIMITED;
    if (job->request.reservation || claims_nothing)
        return;
    decision->is_first_in_line = true;
    line->partition = partition;
    line->epoch = -1;
    struct pool *earlier = pool_use(pass->pool);
    line->first_in_line = pass->is_explaining ? job_copy(job) : job;
    pool_use(earlier);
}

/* For a job that has no room, or no licences. False if preemption would not give it them. One whose victims
 * are on their way out claims their nodes. */
static bool try_preempting(struct pass *pass, const struct job *job, const struct partition *partition,
                           int64_t time_limit, struct decision *decision)
{
    struct engine *engine = pass->engine;
    struct backfill *line = line_of(pass, partition);
    int64_t free_time, latest_claim = 0;

    if (pass->is_explaining || !victims_exist(engine, job, partition))
        return false;
    decision->longest_alike = UNLIMITED;
    /* Without a delay, QoS that preempt each other in a circle would never be done. */
    if (job->requeue_time == engine->now)
        return false;
    const bool *barred = with_claims(pass, standing_barriers(engine, job, engine->now, time_limit), job,
                                     partition, sum_of(engine->now, time_limit), &latest_claim);
    decision->grant.time_limit = time_limit;
    if (!victims_choose(engine, job, partition, barred, decision, &free_time))
        return false;
    decision->reason = limits_obstacle(running_of(engine)->ledger, job, partition,
                                       &decision->grant.allocation, &decision->hit);
    if (decision->reason == REASON_LIMIT) {
        decision->victims.count = 0;
    } else if (decision->victims.count) {
        decision->reason = REASON_RESOURCES;
    } else if (free_time) {
        turn_down(pass, job, partition, time_limit, decision);
        if (line->first_in_line == job) {
            line->claim = decision->grant.allocation;
            line->claim_time = free_time;
            note_claim(pass, line);
        }
    }
    return true;
}

static enum reason keep_to_reservation(const struct engine *engine, const struct job *job,
                                       struct grant *grant)
{
    const struct reservation *reservation = site_reservation(engine->site, job->request.reservation);
    if (!reservation || engine->now < reservation->start || engine->now >= reservation->end)
        return REASON_RESERVATION;
    if (reservation->end != UNLIMITED && !strings_contain_nocase(&reservation->flags, "FLEX"))
        grant->time_limit = smaller_of(grant->time_limit, reservation->end - engine->now);
    return REASON_NONE;
}

void backfill_try(struct pass *pass, const struct job *job, const struct partition *partition,
                  struct decision *decision)
{
    struct engine *engine = pass->engine;
    struct ledger *ledger = running_of(engine)->ledger;
    bool has_choice = job->request.partitions.count > 1;
    struct job rounded_up;
    const struct job *sized = job;

    /* Whole nodes often take a job over a limit, which this finds out without a search for them. */
    if (wants_whole_nodes(job, partition) && !has_choice && !pass->is_explaining) {
        const struct vacancy *vacancy = vacancies_in(engine, partition);
        rounded_up = *job;
        rounded_up.wanted.cpus = larger_of(job->wanted.cpus, job->wanted.nodes * vacancy->least_cpus);
        rounded_up.wanted.gpus = larger_of(job->wanted.gpus, job->wanted.nodes * vacancy->least_gpus);
        sized = &rounded_up;
    }
    decision->grant = (struct grant){.time_limit = admission_time_limit(engine->site, job, partition),
                                     .is_backfilled = line_of(pass, partition)->first_in_line};
    decision->reason =
        has_choice ? admission_obstacle(engine->site, job, partition, &decision->hit) : REASON_NONE;
    if (!decision->reason && job->request.reservation)
        decision->reason = keep_to_reservation(engine, job, &decision->grant);
    if (!decision->reason)
        decision->reason = limits_obstacle(ledger, sized, partition, NULL, &decision->hit);
    if (decision->reason == REASON_LIMIT && !has_choice)
        decision->watch = limits_watch(ledger, sized, partition);
    if (sized->wanted.gpus && !job->wanted.gpus)
        decision->watch.full = UNLIMITED; /* the jobs behind it may take no GPU */

    int64_t time_limit = decision->grant.time_limit;
    bool reclaims = decision->reason == REASON_LICENSES && engine->site->preemption.reclaims_licenses;
    if (!decision->reason && place_in_time(pass, job, partition, decision))
        decision->reason =
            limits_obstacle(ledger, job, partition, &decision->grant.allocation, &decision->hit);
    else if (!decision->reason && !try_preempting(pass, job, partition, time_limit, decision))
        turn_down(pass, job, partition, time_limit, decision);
    else if (reclaims)
        try_preempting(pass, job, partition, time_limit, decision);
    if (decision->reason == REASON_LIMIT && !decision->watch.held && !pass->is_explaining)
        decision_retry_at(decision, limits_next_look(ledger, job, partition, &decision->hit));
}

void backfill_try_to_start(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                           struct decision *decision)
{
    decision->reason = REASON_PARTITION_CONFIG;
    list_each(partition, &subqueue->partitions)
        if (decision->reason && !decision->victims.count)
            backfill_try(pass, job, *partition, decision);
    /* A job that starts in one of its partitions claims nothing in the others. */
    list_each(partition, &subqueue->partitions)
        if ((!decision->reason || decision->victims.count) && line_of(pass, *partition)->first_in_line == job)
            *line_of(pass, *partition) = (struct backfill){0};
}
