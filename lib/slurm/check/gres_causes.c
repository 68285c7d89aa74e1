#include "slurm/check/gres_causes.h"

#include <inttypes.h>

#include "engine/scheduler/nodes/gres_supply.h"

/* The best of the partition's nodes for one need. */
struct best_supply {
    int64_t in_all;
    int64_t on_gpu; /* of a shared gres; else 0 */
    int64_t for_job;
};

static struct best_supply best_supply(const struct fitting *fitting, const struct gres_need *need)
{
    struct best_supply best = {0};

    list_each(node, &fitting->partition->nodes) {
        const struct hardware *hardware = fitting->site->nodes.items[*node].hardware;
        bool is_shared = gres_is_shared(hardware, need->name);
        best.in_all = larger_of(best.in_all, gres_total(hardware, need->name, is_shared ? NULL : need->type));
        best.for_job =
            larger_of(best.for_job, gres_supply_free(fitting, need, hardware, node_fit_load(NULL, 0)));
        if (is_shared)
            best.on_gpu = larger_of(best.on_gpu, gres_on_gpu(hardware, need->name, hardware->gpus - 1));
    }
    return best;
}

static const char *lack_of(const struct fitting *fitting, const struct gres_need *need)
{
    struct best_supply best = best_supply(fitting, need);
    const char *label = gres_label(need->name, need->type), *partition = fitting->partition->name;
    int64_t wanted = larger_of(need->per_node, need->per_task);

    if (wanted <= best.for_job)
        return NULL;
    if (!best.in_all)
        return text_format("no node in partition %s has %s; choose another partition", partition, label);
    if (best.on_gpu && fitting->whole_nodes && wanted <= best.on_gpu)
        return text_format(
            "a job gets %s from one GPU only, but a whole node would bring that of every GPU; ask "
            "for GPUs, or for less than the node",
            need->name);
    if (best.on_gpu && best.on_gpu < wanted && wanted <= best.in_all)
        return text_format("a job gets %s from one GPU only, and in partition %s a GPU has at most %" PRId64
                           "; ask for no more, or for whole GPUs",
                           need->name, partition, best.on_gpu);
    return text_format("partition %s has at most %s of %s on a node, and the job asks for %s", partition,
                       gres_count_text(best.on_gpu && wanted > best.in_all ? best.in_all : best.for_job),
                       label, gres_count_text(wanted));
}

static const char *lack_of_near_cpus(const struct fitting *fitting)
{
    const struct demand *demand = &fitting->demand;
    int64_t near = 0, all = 0;

    list_each(node, &fitting->partition->nodes) {
        const struct hardware *hardware = fitting->site->nodes.items[*node].hardware;
        if (!hardware->gres.count)
            continue;
        near = larger_of(near, gres_supply_near_cpus(fitting, hardware));
        all = larger_of(all, hardware->cpus);
    }
    if (near == all || larger_of(demand->cpus_per_node, demand->cpus / demand->min_nodes) <= near)
        return NULL;
    return text_format("with enforce-binding it can have only the %" PRId64
                       " CPUs on the sockets of its GPUs; ask "
                       "for fewer, or add --gres-flags=disable-binding",
                       near);
}

struct cause check_gres_cause(const struct site *site, const struct request *request,
                              const struct partition *partition)
{
    struct fitting fitting;
    const char *text = NULL;

    fitting_start(&fitting, site, request, partition);
    for (size_t i = 0; !text && i < fitting.demand.gres_count; i++)
        text = lack_of(&fitting, &fitting.demand.gres[i]);
    if (!text && fitting.demand.gres_count)
        text = lack_of_near_cpus(&fitting);
    return (struct cause){ASPECT_GPUS, "no-such-nodes", text};
}
