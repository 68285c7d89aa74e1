#include "engine/scheduler/nodes/node_grant.h"

#include "base/hostlist.h"

/* Deals tasks one to each node in turn, up to what each has room for. */
static void deal_tasks(struct node_offers *offers, int64_t tasks)
{
    int64_t low = 0, high = tasks, dealt = 0;

    while (low < high) {
        int64_t level = high - (high - low) / 2, held = 0;
        list_each(offer, offers)
            held = sum_of(held, smaller_of(offer->tasks, level));
        if (held <= tasks)
            low = level, dealt = held;
        else
            high = level - 1;
    }
    list_each(offer, offers) {
        bool gets_another = offer->tasks > low && dealt < tasks;
        offer->tasks = smaller_of(offer->tasks, low + gets_another);
        dealt += gets_another;
    }
}

/* Tasks are laid out afresh over the CPUs that were granted, which may be more than they need. */
static void lay_out_tasks(const struct fitting *fitting, struct node_offers *offers,
                          struct allocation *allocation)
{
    const struct demand *demand = &fitting->demand;
    bool is_overcommitted = fitting->request->overcommit && demand->tasks_are_fixed;

    if (!demand->has_gres_per_task && !demand->tasks_per_node && !is_overcommitted) {
        for (size_t i = 0; i < offers->count; i++)
            offers->items[i].tasks = allocation->shares.items[i].tasks;
        if (demand->tasks_are_fixed)
            deal_tasks(offers, larger_of(demand->tasks, (int64_t)offers->count));
    }
    for (size_t i = 0; i < offers->count; i++)
        allocation->shares.items[i].tasks = offers->items[i].tasks;
}

/* With a count for each node, or too few CPUs to go round, tasks are dealt evenly instead of packed. */
static void even_out_tasks(const struct fitting *fitting, struct node_offers *offers)
{
    const struct demand *demand = &fitting->demand;
    int64_t nodes = (int64_t)offers->count;

    if (!demand->tasks_per_node && (!fitting->shares_cpus || demand->has_gres_per_task))
        return;
    list_each(offer, offers)
        offer->tasks = demand->tasks_per_node ? demand->tasks_per_node : demand->tasks;
    if (demand->tasks_are_fixed || !demand->tasks_per_node)
        deal_tasks(offers, larger_of(demand->tasks, nodes));
}

static void add_up(const struct fitting *fitting, struct allocation *allocation)
{
    struct tres *tres = &allocation->tres;

    list_each(share, &allocation->shares) {
        tres->nodes++;
        tres->cpus += share->cpus;
        tres->memory += share->memory;
        tres->gpus += __builtin_popcountll((uint64_t)share->gpu_mask);
        list_each(gres, &share->other)
            amounts_add(&tres->other, gres->name, gres->count);
        if (share->gpu_mask)
            node_fit_count_types(fitting->site->nodes.items[share->node].hardware, share, &tres->other);
    }
    list_each(license, &fitting->request->licenses)
        amounts_add(&tres->other, text_format("license/%s", license->name), license->count);
    tres->billing = tres_billing(fitting->site, fitting->partition, tres);
}

void node_grant(const struct fitting *fitting, const struct occupancy *occupancy, struct node_offers *offers,
                struct allocation *allocation)
{
    struct strings names = {0};

    *allocation = (struct allocation){.partition = text_copy(fitting->partition->name),
                                      .whole_nodes = fitting->whole_nodes};
    even_out_tasks(fitting, offers);
    list_each(offer, offers) {
        list_add(&allocation->shares, node_fit_share(fitting, node_fit_load(occupancy, offer->node), offer));
        list_add(&names, fitting->site->nodes.items[offer->node].name);
    }
    allocation->node_names = hostlist_fold(&names);
    lay_out_tasks(fitting, offers, allocation);
    add_up(fitting, allocation);
}
