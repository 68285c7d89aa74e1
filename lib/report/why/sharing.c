#include "report/why/sharing.h"

#include "engine/scheduler/nodes/occupancy.h"
#include "engine/scheduler/nodes/placement.h"
#include "site/nodes.h"

struct closed_nodes {
    struct numbers of_others, of_other_kind;
};

static struct closed_nodes closed_nodes(struct explanation *why, const struct partition *partition)
{
    const struct request *request = &why->job->request;
    const struct occupancy *occupancy = engine_occupancy(why->engine);
    bool shares = placement_oversubscribes(why->engine->site, request, partition);
    bool owns = request->sharing == SHARING_BY_USER || partition->exclusive_user;
    struct closed_nodes closed = {0};

    list_each(node, &partition->nodes) {
        const struct node_load *load = &occupancy->nodes[*node];
        if ((owns || load->owning_jobs) && !node_load_is_of_user(load, request->user))
            list_add(&closed.of_others, *node);
        else if (shares ? load->jobs > load->sharing_jobs
                        : node_load_has_foreign_layers(load, partition - why->engine->site->partitions.items))
            list_add(&closed.of_other_kind, *node);
    }
    return closed;
}

void why_explain_sharing(struct explanation *why)
{
    const struct site *site = why->engine->site;

    list_each(name, &why->job->request.partitions) {
        const struct partition *partition = site_partition(site, *name);
        if (!partition)
            continue;
        struct closed_nodes closed = closed_nodes(why, partition);
        if (closed.of_others.count)
            say(why, "Another user is on %s, and ExclusiveUser or --exclusive=user keeps users apart.",
                nodes_fold(site, &closed.of_others));
        if (closed.of_other_kind.count)
            say(why,
                "It cannot join the jobs on %s: those that oversubscribe CPUs never meet those that do not.",
                nodes_fold(site, &closed.of_other_kind));
        if (partition->jobs_per_cpu > 1 && !placement_oversubscribes(site, &why->job->request, partition) &&
            !why->job->request.sharing)
            why->advice =
                text_format("with --oversubscribe it could share CPUs with other such jobs in %s", *name);
    }
}
