#include "engine/scheduler/slots/order.h"

#include "base/pool.h"

struct candidate {
    struct instance instance;
    bool leads;
    int64_t missed_wishes;
    int64_t sequence;
    double load;
    size_t position;
};

static int compare_candidates(const void *one, const void *other)
{
    const struct candidate *a = one, *b = other;

    if (a->leads != b->leads)
        return b->leads - a->leads;
    if (a->missed_wishes != b->missed_wishes)
        return a->missed_wishes < b->missed_wishes ? -1 : 1;
    if (a->sequence != b->sequence)
        return order_of(a->sequence, b->sequence);
    if (a->load != b->load)
        return a->load < b->load ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

bool slots_may_use(const struct site *site, const struct request *request, struct instance instance)
{
    return !request->partitions.count || instance_matches_any(site, &request->partitions, instance);
}

bool slots_may_lead(const struct site *site, const struct request *request, struct instance instance)
{
    return !request->leader_partitions.count ||
           instance_matches_any(site, &request->leader_partitions, instance);
}

static int64_t missed_wishes(const struct slot_load *load, const struct strings *queues,
                             const struct demands *wishes, struct instance instance)
{
    int64_t missed = queues->count && !instance_matches_any(load->site, queues, instance);

    list_each(wish, wishes)
        missed += !demands_met(&(struct demands){wish, 1}, load, LEVEL_QUEUE, instance);
    return missed;
}

struct instances slots_to_try(const struct slot_load *idle, const struct request *request)
{
    struct instances all = site_instances(idle->site), defaults = {0};
    bool suits = false;

    list_each(instance, &all)
        if (instance->queue->is_default && !request->partitions.count) {
            list_add(&defaults, *instance);
            suits = suits || slots_instance_suits(idle, request, *instance);
        }
    return suits ? defaults : all;
}

void slots_sort(const struct slot_load *load, const struct request *request, struct instances *instances)
{
    struct instances order = *instances;
    struct demands wishes = demands_read(load->site, &request->preferred_resources);
    struct candidate *candidates = pool_array(order.count, sizeof *candidates);

    for (size_t i = 0; i < order.count; i++) {
        struct instance instance = order.items[i];
        candidates[i] = (struct candidate){
            .instance = instance,
            .leads = slots_may_lead(load->site, request, instance),
            .missed_wishes = missed_wishes(load, &request->preferred_partitions, &wishes, instance),
            .sequence = instance_values(instance)->sequence,
            .load = slot_load_average(load, instance.host) / (double)instance.host->hardware->cpus,
            .position = i,
        };
    }
    list_sort_items(candidates, order.count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < order.count; i++)
        order.items[i] = candidates[i].instance;
}

struct host_instances slots_by_host(const struct site *site, const struct instances *instances)
{
    struct host_instances hosts = {0};
    struct instances *by_node = pool_array(site->nodes.count, sizeof *by_node);

    list_each(instance, instances)
        list_add(&by_node[instance->host - site->nodes.items], *instance);
    list_each(instance, instances) {
        struct instances *group = &by_node[instance->host - site->nodes.items];
        if (group->count)
            list_add(&hosts, *group);
        group->count = 0;
    }
    return hosts;
}
