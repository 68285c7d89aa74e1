#include "engine/scheduler/nodes/node_trial.h"

#include "base/pool.h"
#include "engine/accounting/bounds.h"
#include "engine/accounting/limits.h"
#include "engine/admission/partition_rules.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/running.h"

/* A flag for each node of the site, or NULL if the job may use any. */
static const bool *outside_reservation(const struct site *site, const struct request *request)
{
    const struct reservation *reservation =
        request->reservation ? site_reservation(site, request->reservation) : NULL;

    if (!reservation || reservation->nodes.count == 0 || strings_contain_nocase(&reservation->flags, "FLEX"))
        return NULL;
    bool *outside = pool_array(site->nodes.count, sizeof *outside);
    for (size_t i = 0; i < site->nodes.count; i++)
        outside[i] = true;
    list_each(node, &reservation->nodes)
        outside[*node] = false;
    return outside;
}

enum refusal_kind node_trial(struct engine *engine, struct job *job, const struct partition *partition)
{
    const struct site *site = engine->site;
    struct request request = job->request;
    struct limit_hit hit;
    bool is_down = partition->state == PARTITION_DOWN;

    if ((partition->state != PARTITION_UP && !is_down) || !partition_takes(site, job, partition))
        return REFUSAL_NONE;
    if (limits_rule_out(site, job, partition, &hit) && hit.limit.measure == MEASURE_WALL)
        return REFUSAL_NONE;
    if (request.preference)
        request.constraint = request.preference;
    job->trial_nodes = placement_trial(site, &request, partition, outside_reservation(site, &request));
    if (job->trial_nodes > 0 || is_down ||
        limits_precede_placement(running_of(engine)->ledger, job, partition))
        return REFUSAL_NONE;
    enum refusal_kind kind = placement_shortfall(site, &request, partition);
    bool breaks_bounds =
        job->wanted.nodes > smaller_of(partition->max_nodes, bounds_most_nodes(site, &request, partition)) ||
        (request.max_nodes && request.max_nodes < partition->min_nodes);
    return kind == REFUSAL_NODE_CONFIGURATION && breaks_bounds ? REFUSAL_NONE : kind;
}
