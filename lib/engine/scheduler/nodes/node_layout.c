#include "engine/scheduler/nodes/node_layout.h"

static const struct hardware *hardware_of(const struct fitting *fitting, const struct node_offer *offer)
{
    return fitting->site->nodes.items[offer->node].hardware;
}

static int64_t tasks_to_lay_out(const struct demand *demand, int64_t nodes)
{
    if (demand->tasks_are_fixed)
        return demand->tasks;
    if (demand->tasks_per_node)
        return product_of(demand->tasks_per_node, nodes);
    return product_of(demand->cpus_per_node, nodes) / demand->cpus_per_task;
}

/* Overcommitted tasks share CPUs only if they have neither a number of them nor gres of their own, and not on
 * whole nodes. */
static bool tasks_lack_cpus(const struct fitting *fitting, const struct node_offers *chosen)
{
    int64_t room = 0;

    if (fitting->shares_cpus && !fitting->whole_nodes && !fitting->demand.has_gres_per_task)
        return false;
    list_each(offer, chosen)
        room += fitting->shares_cpus && fitting->whole_nodes ? offer->free_cpus : offer->task_room;
    return tasks_to_lay_out(&fitting->demand, (int64_t)chosen->count) > room;
}

/* A node that was chosen for its gres alone gets no CPU, unless CPUs go with the gres. */
static bool node_lacks_task(const struct fitting *fitting, const struct node_offers *chosen)
{
    return fitting->demand.tasks_are_fixed && (int64_t)chosen->count > fitting->demand.tasks &&
           !chosen->items[0].floor_cpus && !fitting->whole_nodes;
}

/* Tasks with gres of their own are dealt to sockets. A socket gets one if threads are left idle, and a count
 * for each core that is above the one for each socket bounds the whole node. */
static bool tasks_lack_sockets(const struct fitting *fitting, const struct node_offers *chosen)
{
    const struct request *request = fitting->request;
    bool core_count_bounds = request->tasks_per_socket && request->tasks_per_core > request->tasks_per_socket;

    list_each(offer, chosen) {
        const struct hardware *hardware = hardware_of(fitting, offer);
        if ((node_fit_idles_threads(fitting, hardware) && offer->tasks > hardware->sockets) ||
            (core_count_bounds && offer->tasks > request->tasks_per_core &&
             offer->tasks % request->tasks_per_core))
            return true;
    }
    return false;
}

/* With CPUs for each GPU, tasks that have their cores to themselves must fill them, and be no more than those
 * CPUs. */
static bool tasks_split_cores(const struct fitting *fitting, const struct node_offers *chosen)
{
    const struct demand *demand = &fitting->demand;
    int64_t width = demand->cpus_per_task;
    bool outnumber =
        fitting->pooled && !fitting->shares_cpus && demand->tasks > demand->gpus * fitting->cpus_per_gpu;

    list_each(offer, chosen) {
        int64_t threads = hardware_of(fitting, offer)->threads_per_core;
        if (fitting->request->tasks_per_core == 1 && offer->floor_cpus && threads > 1 && offer->tasks > 1 &&
            (outnumber || (width > threads && width % threads)))
            return true;
    }
    return false;
}

/* A node is cut down to what the job has left, or to its least CPUs. Slurm then counts as many tasks as the
 * least CPUs of all nodes would hold together. */
static bool least_cpus_split_tasks(const struct fitting *fitting, int64_t nodes)
{
    const struct demand *demand = &fitting->demand;
    int64_t rest = demand->cpus, room = 0;

    if (demand_counted_tasks(demand) || fitting->whole_nodes || fitting->shares_cpus)
        return false;
    for (int64_t i = 0; i < nodes; i++) {
        int64_t cpus = larger_of(rest - larger_of(demand->min_nodes - i - 1, 0), demand->cpus_per_node);
        room += cpus / demand->cpus_per_task;
        rest -= cpus;
    }
    return tasks_to_lay_out(demand, nodes) > room;
}

/* Nodes are chosen by the memory for the CPUs that the tasks may use, but a whole node counts all of its own.
 */
static bool whole_node_lacks_memory(const struct fitting *fitting, const struct node_offers *chosen)
{
    const struct request *request = fitting->request;

    if (!fitting->whole_nodes || request->memory_basis != MEMORY_PER_CPU ||
        !fitting->site->memory_is_consumed)
        return false;
    list_each(offer, chosen)
        if (product_of(offer->free_cpus, request->memory) > hardware_of(fitting, offer)->memory)
            return true;
    return false;
}

bool node_layout_fails(const struct fitting *fitting, const struct node_offers *chosen, bool counts_features)
{
    const struct demand *demand = &fitting->demand;
    int64_t nodes = (int64_t)chosen->count;
    bool is_cut = !fitting->whole_nodes && !fitting->request->overcommit;

    /* Nodes that are counted by their features get the CPUs of one task each. */
    if (counts_features && is_cut && !demand->tasks_per_node && demand->tasks > nodes)
        return true;
    /* So do those of a job that was sized for one task on each, and whose tasks were then recounted. */
    if (is_cut && fitting->request->tasks > nodes && fitting->request->overruled_tasks &&
        demand->cpus_per_task > 1)
        return true;
    if (whole_node_lacks_memory(fitting, chosen))
        return true;
    if (demand->gres_count)
        return tasks_lack_cpus(fitting, chosen) || node_lacks_task(fitting, chosen) ||
               tasks_split_cores(fitting, chosen) ||
               (demand->has_gres_per_task && tasks_lack_sockets(fitting, chosen));
    if (fitting->shares_cpus && fitting->request->cpus_per_task && !fitting->whole_nodes)
        return demand->tasks > nodes || demand->tasks_per_node > 1;
    return least_cpus_split_tasks(fitting, nodes);
}
