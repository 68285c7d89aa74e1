#include "engine/scheduler/nodes/occupancy.h"

static struct occupancy *allocate(size_t count)
{
    struct occupancy *occupancy = pool_new(struct occupancy);
    occupancy->nodes = pool_array(count, sizeof *occupancy->nodes);
    occupancy->count = count;
    occupancy->pool = pool_current();
    return occupancy;
}

struct occupancy *occupancy_create(const struct site *site)
{
    return allocate(site->nodes.count);
}

void occupancy_copy_node(struct occupancy *copy, const struct occupancy *original, int64_t node)
{
    struct node_load *load = &copy->nodes[node];
    struct amounts other = load->other;
    struct device_uses devices = {load->devices.items, 0, load->devices.capacity};

    other.count = 0;
    list_each(amount, &original->nodes[node].other) {
        struct pool *earlier = pool_use(copy->pool);
        list_add(&other, *amount);
        pool_use(earlier);
    }
    *load = original->nodes[node];
    load->other = other;
    load->devices = devices;
    if (original->nodes[node].devices.count)
        device_uses_add(&load->devices, &original->nodes[node].devices, 1, copy->pool);
}

struct occupancy *occupancy_copy(const struct occupancy *occupancy)
{
    struct occupancy *copy = allocate(occupancy->count);
    for (size_t i = 0; i < copy->count; i++)
        occupancy_copy_node(copy, occupancy, (int64_t)i);
    return copy;
}

static void add_amount(struct occupancy *occupancy, struct amounts *amounts, const char *name, int64_t count)
{
    list_each(amount, amounts) {
        if (text_equal(amount->name, name)) {
            amount->count += count;
            return;
        }
    }
    struct pool *earlier = pool_use(occupancy->pool);
    list_add(amounts, (struct amount){text_copy(name), count});
    pool_use(earlier);
}

static void change(struct occupancy *occupancy, const struct job *job, int64_t sign)
{
    bool has_cpus = job->state != JOB_SUSPENDED;

    occupancy->owning_jobs += job->request.sharing == SHARING_BY_USER ? sign : 0;
    list_each(share, &job->allocation.shares) {
        struct node_load *load = &occupancy->nodes[share->node];
        load->jobs += has_cpus ? sign : 0;
        load->suspended_jobs += has_cpus ? 0 : sign;
        load->cpus += has_cpus ? sign * share->cpus : 0;
        load->whole_jobs += has_cpus && job->allocation.whole_nodes ? sign : 0;
        load->memory += sign * share->memory;
        load->gpu_mask = sign > 0 ? load->gpu_mask | share->gpu_mask : load->gpu_mask & ~share->gpu_mask;
        load->gpus = gpus_count(load->gpu_mask);
        list_each(amount, &share->other)
            add_amount(occupancy, &load->other, amount->name, sign * amount->count);
        if (share->devices.count)
            device_uses_add(&load->devices, &share->devices, sign, occupancy->pool);
    }
}

void occupancy_add(struct occupancy *occupancy, const struct job *job)
{
    change(occupancy, job, 1);
}

void occupancy_remove(struct occupancy *occupancy, const struct job *job)
{
    change(occupancy, job, -1);
}
