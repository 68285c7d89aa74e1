/* Turns the chosen nodes into an allocation: each gives its share, and the tasks are then dealt afresh over
 * the CPUs that were granted, as the job's environment tells them. For some jobs Slurm 24.11 finds nodes but
 * then fails to lay the tasks out, time after time. Such a job waits for ever. */
#include "engine/scheduler/nodes/node_fit.h"

#include "base/hostlist.h"

/* ---- Dealing tasks ---- */

static void deal_tasks(struct node_offers *offers, int64_t tasks, bool packs)
{
    list_each(offer, offers)
        offer->least_tasks = 1;
    node_offers_deal(offers, larger_of(tasks, (int64_t)offers->count), packs);
}

/* With a count for each node, or too few CPUs to go round, tasks are dealt evenly instead of packed. */
static void even_out_tasks(const struct fitting *fitting, struct node_offers *offers)
{
    const struct demand *demand = &fitting->demand;

    if (!demand->tasks_per_node && (!fitting->shares_cpus || demand->has_gres_per_task))
        return;
    list_each(offer, offers)
        offer->tasks = demand->tasks_per_node ? demand->tasks_per_node : demand->tasks;
    if (demand->tasks_are_fixed || !demand->tasks_per_node)
        deal_tasks(offers, demand->tasks, false);
}

/* ---- Layouts that fail ---- */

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
        if ((node_fit_idles_threads(fitting, offer->hardware) && offer->tasks > offer->hardware->sockets) ||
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
        int64_t threads = offer->hardware->threads_per_core;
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

/* A job that MaxMemPerCPU has widened gets no more than its least CPUs on each node. */
static bool widened_tasks_lack_cpus(const struct fitting *fitting, int64_t nodes)
{
    const struct request *request = fitting->request;

    return request->sizing.cpus && request->memory_basis == MEMORY_PER_NODE &&
           !fitting->demand.tasks_per_node &&
           request->tasks > nodes * (request->min_cpus_per_node / fitting->demand.cpus_per_task);
}

/* Nodes are chosen by the memory for the CPUs that the tasks may use, but a whole node or socket counts all
 * of its own. */
static bool shares_lack_memory(const struct fitting *fitting, const struct occupancy *occupancy,
                               const struct node_offers *chosen)
{
    if (fitting->request->memory_basis != MEMORY_PER_CPU ||
        !(fitting->whole_nodes || fitting->consumables.unit == UNIT_SOCKET))
        return false;
    struct node_offers offers = {0};
    list_each(offer, chosen)
        list_add(&offers, *offer);
    even_out_tasks(fitting, &offers);
    list_each(offer, &offers) {
        const struct node_load *load = node_fit_load(occupancy, offer->node);
        if (node_fit_share(fitting, load, offer, &(struct amounts){0}).memory > offer->free_memory)
            return true;
    }
    return false;
}

/* A job whose tasks the site's script has widened, but not its total of CPUs, is cut down to that total. */
static bool stated_cpus_fall_short(const struct fitting *fitting)
{
    const struct request *request = fitting->request;

    return !request->tasks_per_node && !request->cpus_follow_gpus &&
           request->tasks > fitting->demand.min_nodes && request->stated_cpus >= request->tasks &&
           request->stated_cpus < product_of(request->tasks, request->cpus_per_task);
}

bool node_grant_fails(const struct fitting *fitting, const struct occupancy *occupancy,
                      const struct node_offers *chosen, bool counts_features)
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
    if (is_cut && (widened_tasks_lack_cpus(fitting, nodes) || stated_cpus_fall_short(fitting)))
        return true;
    if (shares_lack_memory(fitting, occupancy, chosen))
        return true;
    if (demand->gres_count)
        return tasks_lack_cpus(fitting, chosen) || node_lacks_task(fitting, chosen) ||
               tasks_split_cores(fitting, chosen) ||
               (demand->has_gres_per_task && tasks_lack_sockets(fitting, chosen));
    if (fitting->shares_cpus && fitting->request->cpus_per_task && !fitting->whole_nodes)
        return demand->tasks > nodes || demand->tasks_per_node > 1;
    return least_cpus_split_tasks(fitting, nodes);
}

/* ---- The allocation ---- */

/* Tasks are laid out afresh over the CPUs that were granted, which may be more than they need. */
static void lay_out_tasks(const struct fitting *fitting, struct node_offers *offers,
                          struct allocation *allocation)
{
    const struct demand *demand = &fitting->demand;
    bool is_overcommitted = fitting->request->overcommit && demand->tasks_are_fixed;
    bool packs = fitting->site->selection.packs_nodes; /* which overrules a count for each node */

    if (!demand->has_gres_per_task && (packs || !demand->tasks_per_node) && !is_overcommitted) {
        for (size_t i = 0; i < offers->count; i++)
            offers->items[i].tasks = allocation->shares.items[i].tasks;
        if (demand_counted_tasks(demand))
            deal_tasks(offers, tasks_to_lay_out(demand, (int64_t)offers->count), packs);
    }
    for (size_t i = 0; i < offers->count; i++)
        allocation->shares.items[i].tasks = offers->items[i].tasks;
}

void node_grant(const struct fitting *fitting, const struct occupancy *occupancy, struct node_offers *offers,
                struct allocation *allocation)
{
    struct tres *tres = &allocation->tres;
    struct strings names = {0};

    *allocation = (struct allocation){.partition = text_copy(fitting->partition->name),
                                      .whole_nodes = fitting->whole_nodes,
                                      .is_oversubscribed = fitting->is_oversubscribed,
                                      .is_for_one_user = fitting->partition->exclusive_user};
    even_out_tasks(fitting, offers);
    list_each(offer, offers) {
        struct share share =
            node_fit_share(fitting, node_fit_load(occupancy, offer->node), offer, &tres->other);
        list_add(&allocation->shares, share);
        list_add(&names, fitting->site->nodes.items[offer->node].name);
        tres->nodes++;
        tres->cpus += node_cpus_charged(fitting, offer->hardware, &share);
        tres->memory += share.memory;
        tres->gpus += gpus_count(share.gpu_mask);
        list_each(gres, &share.other)
            amounts_add(&tres->other, gres->name, gres->count);
    }
    list_each(license, &fitting->request->licenses)
        amounts_add(&tres->other, text_format("license/%s", license->name), license->count);
    tres->billing = tres_billing(fitting->site, fitting->partition, tres);
    allocation->node_names = hostlist_fold(&names);
    lay_out_tasks(fitting, offers, allocation);
}
