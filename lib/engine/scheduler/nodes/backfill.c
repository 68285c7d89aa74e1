#include "engine/scheduler/nodes/backfill.h"

#include "base/hostlist.h"
#include "engine/admission/admission.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/running.h"

struct pass *pass_begin(struct engine *engine, bool wants_reasons)
{
    struct pass *pass = pool_new(struct pass);
    *pass = (struct pass){.engine = engine,
                          .wants_reasons = wants_reasons,
                          .fields = pool_array(engine->site->partitions.count, sizeof *pass->fields),
                          .pool = pool_current()};
    return pass;
}

struct field *pass_field(const struct pass *pass, const struct partition *partition)
{
    return &pass->fields[partition - pass->engine->site->partitions.items];
}

static const struct room *room_in(const struct pass *pass, const struct partition *partition)
{
    return &vacancies_in(running_of(pass->engine)->vacancies, partition)->room;
}

static const bool *out_of_service(const struct pass *pass)
{
    return running_of(pass->engine)->vacancies->out_of_service;
}

static bool has_room(const struct room *room, const struct job *job, const struct partition *partition)
{
    /* job->wanted was worked out for one partition, and another's nodes may be cut differently. */
    if (job->request.partitions.count > 1)
        return room->cpus > 0;
    bool wants_whole_nodes = job->request.sharing == SHARING_EXCLUSIVE || partition->exclusive;
    return room->cpus >= job->wanted.cpus && room->gpus >= job->wanted.gpus &&
           (!wants_whole_nodes || room->idle_nodes >= job->wanted.nodes);
}

bool pass_is_closed(struct pass *pass, const struct partition *partition)
{
    const struct field *field = pass_field(pass, partition);
    const struct site *site = pass->engine->site;
    return field->first_in_line &&
           (!site->backfill || pass->is_quick || field->tried >= site->backfill_depth ||
            room_in(pass, partition)->cpus == 0);
}

static const bool *standing_barriers(const struct pass *pass, const struct job *job, int64_t start,
                                     int64_t time_limit)
{
    return barriers_with_reservations(pass->engine->site, out_of_service(pass), job, start,
                                      sum_of(start, time_limit));
}

/* A partition, as it will be once some of the running jobs have ended. */
struct future {
    const struct site *site;
    const struct numbers *nodes;
    const bool *is_inside;
    struct occupancy *occupancy;
    struct room room; /* no less than there will be */
    size_t released;  /* shares */
};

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
static void find_claim(struct pass *pass, const struct partition *partition, struct field *field)
{
    struct engine *engine = pass->engine;
    const struct running *running = running_of(engine);
    const struct vacancy *vacancy = vacancies_in(running->vacancies, partition);
    const struct job *job = field->first_in_line;
    int64_t time_limit = admission_time_limit(engine->site, job, partition);
    int64_t horizon = sum_of(engine->now, engine->site->backfill_window);
    struct future future = {engine->site, &partition->nodes, vacancy->is_inside,
                            running_scratch_copy(engine, &partition->nodes), vacancy->room};
    size_t next_trial = 0;

    future.room.gpus = UNLIMITED;
    for (size_t i = 0; i < running->jobs.count && running->entries.items[i].release_time <= horizon; i++) {
        int64_t time = larger_of(engine->now, running->entries.items[i].release_time);
        let_go(&future, &running->entries.items[i], running->jobs.items[i]);

        bool is_last = i + 1 == running->jobs.count || running->entries.items[i + 1].release_time > horizon;
        bool more_at_once = !is_last && running->entries.items[i + 1].release_time <= time;
        if (more_at_once || (future.released <= next_trial && !is_last) ||
            !has_room(&future.room, job, partition))
            continue;
        next_trial = future.released + future.released / 16;
        if (placement_find(engine->site, future.occupancy, job, partition,
                           standing_barriers(pass, job, time, time_limit), &field->claim)) {
            field->claim_time = time;
            return;
        }
    }
}

static const struct field *with_claim(struct pass *pass, const struct partition *partition)
{
    struct field *field = pass_field(pass, partition);
    if (!field->is_claim_known) {
        field->is_claim_known = true;
        field->claim_time = UNLIMITED;
        struct pool *earlier = pool_use(pass->pool);
        find_claim(pass, partition, field);
        pool_use(earlier);
    }
    return field;
}

static bool share_nodes(const struct partition *one, const struct partition *other)
{
    size_t i = 0;
    size_t j = 0;
    if (!one->nodes.count || !other->nodes.count ||
        one->nodes.items[one->nodes.count - 1] < other->nodes.items[0] ||
        other->nodes.items[other->nodes.count - 1] < one->nodes.items[0])
        return false;
    while (i < one->nodes.count && j < other->nodes.count && one->nodes.items[i] != other->nodes.items[j])
        one->nodes.items[i] < other->nodes.items[j] ? i++ : j++;
    return i < one->nodes.count && j < other->nodes.count;
}

/* Whether a job that is ahead of this one waits in a partition with some of the same nodes. */
static bool is_rival(const struct pass *pass, const struct job *job, const struct partition *own,
                     const struct partition *other)
{
    const struct job *first = pass_field(pass, other)->first_in_line;
    return first && first->key != job->key && !job->request.reservation && share_nodes(own, other);
}

static const bool *with_claims(struct pass *pass, const bool *barred, const struct job *job,
                               const struct partition *partition, int64_t end)
{
    const struct site *site = pass->engine->site;
    list_each(other, &site->partitions) {
        if (!is_rival(pass, job, partition, other) ||
            (site->backfill && with_claim(pass, other)->claim_time >= end))
            continue;
        bool *more = barriers_copy(site, barred);
        if (site->backfill)
            list_each(share, &pass_field(pass, other)->claim.shares)
                more[share->node] = true;
        else
            list_each(node, &other->nodes)
                more[*node] = true;
        barred = more;
    }
    return barred;
}

static bool place(struct pass *pass, const struct job *job, const struct partition *partition,
                  struct slot_grant *grant)
{
    struct engine *engine = pass->engine;
    int64_t end = sum_of(engine->now, grant->time_limit);

    if (is_rival(pass, job, partition, partition) && engine->site->backfill &&
        with_claim(pass, partition)->claim_time < end) {
        struct room unclaimed =
            vacancies_without(running_of(engine)->vacancies, partition, &pass_field(pass, partition)->claim);
        if (!has_room(&unclaimed, job, partition))
            return false;
    }
    const bool *barred =
        barriers_with_other_users(engine, standing_barriers(pass, job, engine->now, grant->time_limit), job);
    barred = with_claims(pass, barred, job, partition, end);
    return placement_find(engine->site, running_of(engine)->occupancy, job, partition, barred,
                          &grant->allocation);
}

/* A job with a minimum time takes what there is before its deadline, or before the next claim on the nodes.
 */
static bool place_in_time(struct pass *pass, const struct job *job, const struct partition *partition,
                          struct slot_grant *grant)
{
    int64_t now = pass->engine->now;
    if (job->request.deadline)
        grant->time_limit =
            smaller_of(grant->time_limit, larger_of(MINUTE, (job->request.deadline - now) / MINUTE * MINUTE));
    if (place(pass, job, partition, grant))
        return true;
    if (!job->request.time_min)
        return false;

    int64_t until = barriers_next_change(pass->engine->site, now);
    if (is_rival(pass, job, partition, partition))
        until = smaller_of(until, with_claim(pass, partition)->claim_time);
    int64_t shorter = (until - now) / MINUTE * MINUTE;
    if (shorter < job->request.time_min || shorter >= grant->time_limit)
        return false;
    grant->time_limit = shorter;
    return place(pass, job, partition, grant);
}

static bool fits_vacant(const struct pass *pass, const struct job *job, const struct partition *partition,
                        const bool *barred)
{
    return !barred || placement_find(pass->engine->site, NULL, job, partition, barred, NULL);
}

/* A job that no ending job would help must not hold up the others. */
static enum reason lack_of_nodes(const struct pass *pass, const struct job *job,
                                 const struct partition *partition, int64_t time_limit)
{
    if (!fits_vacant(pass, job, partition, out_of_service(pass)))
        return job->request.required_nodes ? REASON_REQUIRED_NODE_UNAVAILABLE : REASON_NODES_UNAVAILABLE;
    const bool *barred = standing_barriers(pass, job, pass->engine->now, time_limit);
    if (barred != out_of_service(pass) && !fits_vacant(pass, job, partition, barred))
        return job->request.reservation ? REASON_RESERVATION : REASON_NODES_RESERVED;
    return REASON_NONE;
}

/* The job keeps the nodes that it names, or else its whole partition, from the jobs behind it. That decides
 * only their reasons: backfill may still start them. */
static void set_nodes_aside(struct pass *pass, const struct job *job, const struct partition *partition)
{
    const struct site *site = pass->engine->site;
    struct strings names = {0};

    if (!pass->set_aside) {
        struct pool *earlier = pool_use(pass->pool);
        pass->set_aside = barriers_copy(site, out_of_service(pass));
        pool_use(earlier);
    }
    hostlist_expand(text_or(job->request.required_nodes, ""), &names, NULL);
    list_each(name, &names)
        if (site_node_index(site, *name) >= 0)
            pass->set_aside[site_node_index(site, *name)] = true;
    if (names.count)
        return;
    pass_field(pass, partition)->is_set_aside = true;
    list_each(node, &partition->nodes)
        pass->set_aside[*node] = true;
}

static enum reason reason_in_line(struct pass *pass, const struct job *job, const struct partition *partition)
{
    if (pass_field(pass, partition)->is_set_aside)
        return REASON_PRIORITY;
    bool fits = fits_vacant(pass, job, partition, pass->set_aside);
    set_nodes_aside(pass, job, partition);
    if (fits)
        return REASON_RESOURCES;
    return job->request.required_nodes ? REASON_REQUIRED_NODE_UNAVAILABLE : REASON_NODES_UNAVAILABLE;
}

static enum reason turn_down(struct pass *pass, const struct job *job, const struct partition *partition,
                             int64_t time_limit)
{
    struct field *field = pass_field(pass, partition);
    bool is_behind = is_rival(pass, job, partition, partition);
    enum reason lack =
        !is_behind || pass->wants_reasons ? lack_of_nodes(pass, job, partition, time_limit) : REASON_NONE;

    /* Only a partition's first job is told that nodes are out of service. */
    if (lack == REASON_NODES_UNAVAILABLE && field->is_set_aside)
        return REASON_PRIORITY;
    if (lack == REASON_NODES_UNAVAILABLE && field->has_lacked_nodes)
        return REASON_REQUIRED_NODE_UNAVAILABLE;
    field->has_lacked_nodes |= lack == REASON_NODES_UNAVAILABLE;
    if (lack)
        return lack;
    if (is_behind)
        field->tried++;
    else if (!job->request.reservation)
        field->first_in_line = job;
    if (pass->wants_reasons && !job->request.reservation)
        return reason_in_line(pass, job, partition);
    return is_behind ? REASON_PRIORITY : REASON_RESOURCES;
}

bool pass_refers_to(const struct pass *pass, const struct job *job)
{
    for (size_t i = 0; i < pass->engine->site->partitions.count; i++)
        if (pass->fields[i].first_in_line == job)
            return true;
    return false;
}

static enum reason keep_to_reservation(const struct engine *engine, const struct job *job,
                                       struct slot_grant *grant)
{
    const struct reservation *reservation = site_reservation(engine->site, job->request.reservation);
    if (!reservation || engine->now < reservation->start || engine->now >= reservation->end)
        return REASON_RESERVATION;
    if (reservation->end != UNLIMITED && !strings_contain_nocase(&reservation->flags, "FLEX"))
        grant->time_limit = smaller_of(grant->time_limit, reservation->end - engine->now);
    return REASON_NONE;
}

enum reason pass_try(struct pass *pass, struct job *job, const struct partition *partition,
                     struct slot_grant *grant, struct limit_hit *hit)
{
    struct engine *engine = pass->engine;
    struct field *field = pass_field(pass, partition);
    struct ledger *ledger = running_of(engine)->ledger;
    struct tres *last_grant = &job->last_grant;
    enum reason reason = REASON_NONE;
    bool is_passed_over = !pass->wants_reasons && field->first_in_line && !job->request.reservation;

    if (is_passed_over && pass_is_closed(pass, partition))
        return REASON_PRIORITY;
    bool may_fit = has_room(room_in(pass, partition), job, partition);
    if (is_passed_over && !may_fit) {
        field->tried++;
        return REASON_PRIORITY;
    }
    *grant = (struct slot_grant){.time_limit = admission_time_limit(engine->site, job, partition)};
    if (job->request.partitions.count > 1)
        reason = admission_obstacle(engine->site, job, partition, hit);
    if (!reason && job->request.reservation)
        reason = keep_to_reservation(engine, job, grant);
    if (reason || (reason = limits_obstacle(ledger, job, partition, NULL, hit)))
        return reason;
    /* Placement is costly, and would most likely grant what was too much last time. */
    if (last_grant->cpus && !pass->wants_reasons &&
        (reason = limits_obstacle(ledger, job, partition, &(struct allocation){.tres = *last_grant}, hit)))
        return reason;

    int64_t time_limit = grant->time_limit;
    if (!may_fit || !place_in_time(pass, job, partition, grant))
        return turn_down(pass, job, partition, time_limit);
    if (job->request.partitions.count == 1 && !grant->allocation.tres.other.count)
        *last_grant = grant->allocation.tres;
    return limits_obstacle(ledger, job, partition, &grant->allocation, hit);
}
