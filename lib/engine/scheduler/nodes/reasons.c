/* Going down the queue, a job that lacks room sets aside the nodes that it names, or else its whole
 * partition. It has Resources if the nodes that were not yet set aside would do, and the jobs behind it have
 * Priority. That decides only their reasons: backfill may still start them. */
#include "engine/scheduler/nodes/reasons.h"

#include "base/hostlist.h"
#include "engine/admission/admission.h"
#include "engine/scheduler/nodes/backfill.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/nodes/vacancies.h"
#include "engine/scheduler/queue.h"

struct node_reasons {
    bool *set_aside; /* as site.nodes, with those out of service */
    bool has_set_aside;
    struct partition_marks {
        bool is_set_aside, has_lacked_nodes;
    } * partitions;
};

static struct partition_marks *marks_of(struct pass *pass, const struct partition *partition)
{
    const struct site *site = pass->engine->site;
    if (!pass->reasons) {
        struct pool *earlier = pool_use(pass->pool);
        pass->reasons = pool_new(struct node_reasons);
        pass->reasons->set_aside = barriers_copy(site, vacancies_of(pass->engine)->out_of_service);
        pass->reasons->partitions = pool_array(site->partitions.count, sizeof(struct partition_marks));
        pool_use(earlier);
    }
    return &pass->reasons->partitions[partition - site->partitions.items];
}

static enum reason set_nodes_aside(struct pass *pass, const struct job *job,
                                   const struct partition *partition)
{
    const struct site *site = pass->engine->site;
    bool *set_aside = pass->reasons->set_aside;
    bool fits = !pass->reasons->has_set_aside || placement_find(site, NULL, job, partition, set_aside, NULL);
    struct strings names = {0};

    pass->reasons->has_set_aside = true;
    hostlist_expand(text_or(job->request.required_nodes, ""), &names, NULL);
    list_each(name, &names)
        if (site_node_index(site, *name) >= 0)
            set_aside[site_node_index(site, *name)] = true;
    if (!names.count) {
        marks_of(pass, partition)->is_set_aside = true;
        list_each(node, &partition->nodes)
            set_aside[*node] = true;
    }
    if (fits)
        return REASON_RESOURCES;
    return job->request.required_nodes ? REASON_REQUIRED_NODE_UNAVAILABLE : REASON_NODES_UNAVAILABLE;
}

/* `reason` is backfill's. */
static enum reason reason_shown(struct pass *pass, const struct job *job, const struct partition *partition,
                                enum reason reason)
{
    struct partition_marks *marks = marks_of(pass, partition);
    if (reason == REASON_PRIORITY) {
        enum reason lack = backfill_lack_of_nodes(pass, job, partition,
                                                  admission_time_limit(pass->engine->site, job, partition));
        reason = lack ? lack : REASON_RESOURCES;
    }
    if (reason == REASON_RESOURCES && !job->request.reservation)
        return marks->is_set_aside ? REASON_PRIORITY : set_nodes_aside(pass, job, partition);
    if (reason != REASON_NODES_UNAVAILABLE)
        return reason;
    /* Only a partition's first job is told that nodes are out of service. */
    if (marks->is_set_aside)
        return REASON_PRIORITY;
    reason = marks->has_lacked_nodes ? REASON_REQUIRED_NODE_UNAVAILABLE : reason;
    marks->has_lacked_nodes = true;
    return reason;
}

/* Of a job's reasons in several partitions, the one that says most about when it will start. */
static bool says_more(enum reason reason, enum reason than)
{
    return than != REASON_RESOURCES && (than != REASON_PRIORITY || reason == REASON_RESOURCES);
}

void reasons_explain(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                     struct decision *decision)
{
    decision->reason = REASON_PARTITION_CONFIG;
    list_each(partition, &subqueue->partitions) {
        struct decision there = {0};
        backfill_try(pass, job, *partition, &there);
        there.reason = reason_shown(pass, job, *partition, there.reason);
        if (decision->reason && (!there.reason || says_more(there.reason, decision->reason)))
            *decision = there;
    }
    decision->is_first_in_line = !job->request.reservation && (decision->reason == REASON_RESOURCES ||
                                                               decision->reason == REASON_NODES_UNAVAILABLE);
    decision->stops_subqueue = decision->reason == REASON_PRIORITY && backfill_is_closed(pass, subqueue);
}
