/* The reasons are those of Slurm's main scheduler, which goes down the queue with a set of available nodes.
 * - In a partition that an earlier job has blocked, a job has Priority.
 * - If fewer nodes are available than it asks for, it is told so, and blocks the partition.
 * - Next come its licences, and its limits but those on jobs and time.
 * - If the available nodes would do once they are free, it has Resources. It keeps the nodes that it names if
 *   they are all that it needs, and else blocks the partition, which takes all its nodes out of the set.
 * - If they would not do, it has ReqNodeNotAvail and blocks nothing.
 * That decides only the reasons: backfill may still start any of these jobs. */
#include "engine/scheduler/nodes/reasons.h"

#include "engine/admission/admission.h"
#include "engine/scheduler/nodes/backfill.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/nodes/vacancies.h"
#include "engine/scheduler/queue.h"

struct node_reasons {
    bool *is_blocked;       /* as site.partitions, and then site.reservations */
    bool *has_lacked_nodes; /* as site.partitions */
    bool *unavailable;      /* as site.nodes: out of service, or kept by a job */
    int64_t kept;           /* counts the nodes and partitions that jobs have kept from later ones */
};

/* A job in one of its partitions. */
struct waiter {
    struct pass *pass;
    const struct job *job;
    const struct partition *partition;
    struct numbers named;
};

static struct node_reasons *reasons_of(struct pass *pass)
{
    const struct site *site = pass->engine->site;
    if (!pass->reasons) {
        struct pool *earlier = pool_use(pass->pool);
        pass->reasons = pool_new(struct node_reasons);
        pass->reasons->is_blocked =
            pool_array(site->partitions.count + site->reservations.count, sizeof(bool));
        pass->reasons->has_lacked_nodes = pool_array(site->partitions.count, sizeof(bool));
        pass->reasons->unavailable = barriers_copy(site, vacancies_of(pass->engine)->out_of_service);
        pool_use(earlier);
    }
    return pass->reasons;
}

static int64_t count_among(const struct numbers *nodes, const bool *flags)
{
    int64_t count = 0;
    if (flags)
        list_each(node, nodes)
            count += flags[*node];
    return count;
}

static void keep(struct node_reasons *reasons, const struct numbers *nodes)
{
    list_each(node, nodes) {
        reasons->kept += !reasons->unavailable[*node];
        reasons->unavailable[*node] = true;
    }
}

/* Slurm takes a job to wait for resources as soon as it sees an available node that it may not share, even if
 * the end of every job would not help. */
static bool sees_unshared_node(const struct waiter *waiter, const bool *barred)
{
    const struct occupancy *occupancy = engine_occupancy(waiter->pass->engine);
    bool wants_whole_nodes =
        waiter->job->request.sharing == SHARING_EXCLUSIVE || waiter->partition->exclusive;

    list_each(node, &waiter->partition->nodes)
        if (!barred[*node] &&
            (wants_whole_nodes ? occupancy->nodes[*node].jobs : occupancy->nodes[*node].whole_jobs))
            return true;
    return false;
}

/* The kind of ReqNodeNotAvail that the job has without those nodes and the reserved ones, or REASON_NONE. */
static enum reason lack_of_nodes(const struct waiter *waiter, const bool *unavailable)
{
    struct engine *engine = waiter->pass->engine;
    const struct site *site = engine->site;
    const struct job *job = waiter->job;
    int64_t end = sum_of(engine->now, admission_time_limit(site, job, waiter->partition));
    const bool *barred = barriers_with_reservations(site, unavailable, job, engine->now, end);

    if (!barred || placement_find(site, NULL, job, waiter->partition, barred, NULL))
        return REASON_NONE;
    bool is_reserved =
        barred != unavailable && placement_find(site, NULL, job, waiter->partition, unavailable, NULL);
    bool meets_maintenance = false;
    list_each(reservation, &site->reservations)
        meets_maintenance |= is_reserved && reservation->start < end && reservation->end > engine->now &&
                             strings_contain_nocase(&reservation->flags, "MAINT");
    if (!meets_maintenance && !count_among(&waiter->named, barred) && sees_unshared_node(waiter, barred))
        return REASON_NONE;
    return is_reserved ? REASON_NODES_RESERVED : REASON_REQUIRED_NODE_UNAVAILABLE;
}

/* `obstacle` is one that Slurm meets only after it has counted the nodes, or REASON_NONE. */
static enum reason reason_in_line(const struct waiter *waiter, enum reason obstacle)
{
    struct engine *engine = waiter->pass->engine;
    struct node_reasons *reasons = reasons_of(waiter->pass);
    const struct numbers *nodes = &waiter->partition->nodes;
    const bool *out_of_service = vacancies_of(engine)->out_of_service;
    const bool *unavailable = reasons->kept ? reasons->unavailable : out_of_service;
    bool *is_blocked = &reasons->is_blocked[waiter->partition - engine->site->partitions.items];
    int64_t least_nodes = larger_of(waiter->job->wanted.nodes, (int64_t)waiter->named.count);
    enum reason reason = REASON_NODES_UNAVAILABLE, lack;

    /* Backfill tests limits too. What a job was told at its submission stays until it is tried. */
    if (*is_blocked && obstacle == REASON_LIMIT)
        return obstacle;
    if ((*is_blocked || count_among(&waiter->named, unavailable)) &&
        (lack = lack_of_nodes(waiter, out_of_service)))
        return lack;
    if (*is_blocked)
        return REASON_PRIORITY;
    if ((int64_t)nodes->count - count_among(nodes, unavailable) >= least_nodes) {
        if (obstacle == REASON_LICENSES)
            return obstacle;
        lack = obstacle ? obstacle : lack_of_nodes(waiter, unavailable);
        bool names_all = (int64_t)waiter->named.count == least_nodes;
        if (names_all)
            keep(reasons, &waiter->named);
        if (names_all || lack)
            return lack ? lack : REASON_RESOURCES;
        reason = REASON_RESOURCES;
    }
    *is_blocked = true;
    reasons->kept++;
    keep(reasons, nodes);
    return reason;
}

/* `decision` is backfill's. */
static enum reason reason_shown(const struct waiter *waiter, const struct decision *decision)
{
    const struct site *site = waiter->pass->engine->site;
    const char *name = waiter->job->request.reservation;
    const struct reservation *reservation = name ? site_reservation(site, name) : NULL;
    enum limit_measure measure = decision->hit.limit.measure;

    /* A job in a reservation blocks only that. */
    if (reservation && decision->reason == REASON_RESOURCES) {
        struct node_reasons *reasons = waiter->pass->reasons;
        bool *is_blocked =
            &reasons->is_blocked[site->partitions.count + (size_t)(reservation - site->reservations.items)];
        if (*is_blocked)
            return REASON_PRIORITY;
        *is_blocked = true;
        reasons->kept++;
    }
    switch (name ? REASON_NONE : decision->reason) {
    case REASON_PRIORITY:
    case REASON_RESOURCES:
    case REASON_NODES_UNAVAILABLE:
    case REASON_REQUIRED_NODE_UNAVAILABLE:
    case REASON_NODES_RESERVED:
        return reason_in_line(waiter, REASON_NONE);
    case REASON_LICENSES:
    case REASON_BAD_CONSTRAINTS:
        return reason_in_line(waiter, decision->reason);
    case REASON_LIMIT:
        return measure == MEASURE_RUNNING_JOBS || measure == MEASURE_WALL
                   ? REASON_LIMIT
                   : reason_in_line(waiter, REASON_LIMIT);
    default:
        return decision->reason;
    }
}

/* Of a job's reasons in two partitions, whether the later one is shown. */
static bool replaces(enum reason later, enum reason earlier)
{
    if (!later || !earlier)
        return !later;
    if (later == REASON_PRIORITY && earlier == REASON_PARTITION_CONFIG)
        return false;
    return earlier != REASON_RESOURCES && (earlier != REASON_PRIORITY || later == REASON_RESOURCES);
}

void reasons_explain(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                     struct decision *decision)
{
    struct waiter waiter = {pass, job, NULL,
                            site_node_indexes(pass->engine->site, job->request.required_nodes)};
    int64_t kept = reasons_of(pass)->kept;
    bool is_first = false;

    if (demand_chooses_among(&job->request, (int64_t)waiter.named.count))
        waiter.named.count = 0;
    decision->reason = REASON_PARTITION_CONFIG;
    list_each(partition, &subqueue->partitions) {
        struct decision there = {0};
        waiter.partition = *partition;
        backfill_try(pass, job, *partition, &there);
        there.reason = reason_shown(&waiter, &there);
        /* A later arrival may change what the first job that lacks nodes is told. */
        if (there.reason == REASON_REQUIRED_NODE_UNAVAILABLE || there.reason == REASON_NODES_RESERVED) {
            bool *has_lacked =
                &pass->reasons->has_lacked_nodes[*partition - pass->engine->site->partitions.items];
            is_first |= !*has_lacked;
            *has_lacked = true;
        }
        is_first |= there.is_first_in_line;
        if (partition == subqueue->partitions.items || replaces(there.reason, decision->reason))
            *decision = there;
    }
    decision->is_first_in_line = is_first || pass->reasons->kept > kept;
    decision->stops_subqueue = decision->reason == REASON_PRIORITY && backfill_is_closed(pass, subqueue);
}
