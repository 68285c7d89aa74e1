#include "engine/scheduler/nodes/occupancy.h"

#include "base/list_search.h"

static struct occupancy *allocate(const struct site *site, size_t count)
{
    struct occupancy *occupancy = pool_new(struct occupancy);
    occupancy->site = site;
    occupancy->nodes = pool_array(count, sizeof *occupancy->nodes);
    occupancy->count = count;
    occupancy->pool = pool_current();
    return occupancy;
}

struct occupancy *occupancy_create(const struct site *site)
{
    return allocate(site, site->nodes.count);
}

static bool has_lists(const struct node_load *load)
{
    return load->holdings.capacity | load->other.capacity | load->devices.capacity;
}

void occupancy_copy_node(struct occupancy *copy, const struct occupancy *original, int64_t node)
{
    struct node_load *load = &copy->nodes[node];

    /* Most nodes of most sites have never had anything in their lists. */
    if (!has_lists(&original->nodes[node]) && !has_lists(load)) {
        *load = original->nodes[node];
        return;
    }
    struct amounts other = load->other;
    struct cpu_holdings holdings = {load->holdings.items, 0, load->holdings.capacity};
    struct device_uses devices = {load->devices.items, 0, load->devices.capacity};

    other.count = 0;
    list_each(holding, &original->nodes[node].holdings) {
        struct pool *earlier = pool_use(copy->pool);
        list_add(&holdings, *holding);
        pool_use(earlier);
    }
    list_each(amount, &original->nodes[node].other) {
        struct pool *earlier = pool_use(copy->pool);
        list_add(&other, *amount);
        pool_use(earlier);
    }
    *load = original->nodes[node];
    load->other = other;
    load->holdings = holdings;
    load->devices = devices;
    if (original->nodes[node].devices.count)
        device_uses_add(&load->devices, &original->nodes[node].devices, 1, copy->pool);
}

struct occupancy *occupancy_copy(const struct occupancy *occupancy)
{
    struct occupancy *copy = allocate(occupancy->site, occupancy->count);
    copy->owning_jobs = occupancy->owning_jobs;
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

struct cpu_mask node_load_held_cpus(const struct node_load *load)
{
    struct cpu_mask held = {0};

    list_each(holding, &load->holdings)
        cpu_mask_add(&held, &holding->cpus);
    return held;
}

bool node_load_has_foreign_layers(const struct node_load *load, int64_t partition)
{
    return list_any(holding, &load->holdings, holding->is_layered && holding->partition != partition);
}

static bool comes_before(const struct cpu_holding *one, const struct cpu_holding *other)
{
    if (one->start_time != other->start_time)
        return one->start_time < other->start_time;
    if (one->id != other->id)
        return one->id < other->id;
    /* The jobs of a forecast have no ids. */
    int order = cpu_mask_compare(&one->cpus, &other->cpus);
    return order ? order < 0 : one->partition < other->partition;
}

static void change_holdings(struct occupancy *occupancy, const struct job *job, const struct share *share,
                            int64_t sign)
{
    const struct partition *partition = site_partition(occupancy->site, job->allocation.partition);
    struct cpu_holding holding = {partition ? partition - occupancy->site->partitions.items : -1,
                                  job->start_time, job->id, cpu_mask_of(&share->cpu_ids),
                                  job->allocation.is_oversubscribed && partition &&
                                      partition->jobs_per_cpu > 1};
    struct node_load *load = &occupancy->nodes[share->node];
    struct cpu_mask before = node_load_held_cpus(load);
    size_t at = 0;

    while (at < load->holdings.count && comes_before(&load->holdings.items[at], &holding))
        at++;
    struct pool *earlier = pool_use(occupancy->pool);
    if (sign > 0)
        list_insert(&load->holdings, at, holding);
    else if (at < load->holdings.count)
        list_remove(&load->holdings, at);
    pool_use(earlier);
    struct cpu_mask after = node_load_held_cpus(load);
    load->cpus += cpu_mask_count(&after) - cpu_mask_count(&before);
}

/* A whole node counts all the CPUs that it has for jobs, whatever the job itself leaves to the system. */
static void change_cpus(struct occupancy *occupancy, const struct job *job, const struct share *share,
                        int64_t sign)
{
    const struct allocation *allocation = &job->allocation;
    const struct hardware *hardware = occupancy->site->nodes.items[share->node].hardware;
    struct node_load *load = &occupancy->nodes[share->node];

    load->jobs += sign;
    load->sharing_jobs += allocation->is_oversubscribed ? sign : 0;
    load->whole_jobs += allocation->whole_nodes && !allocation->is_oversubscribed ? sign : 0;
    if (share->cpu_ids.count)
        change_holdings(occupancy, job, share, sign);
    else
        load->cpus += sign * (job->request.spec_basis ? hardware->cpus - hardware->kept.cpus : share->cpus);
    load->closed_cpus = load->sharing_jobs ? 0 : load->whole_jobs ? hardware->cpus : load->cpus;
}

bool job_owns_nodes(const struct job *job)
{
    return job->request.sharing == SHARING_BY_USER || job->allocation.is_for_one_user;
}

static uint64_t hash_user(const char *user)
{
    return number_hash(text_hash(0, user), 0);
}

bool node_load_is_of_user(const struct node_load *load, const char *user)
{
    return load->user_sum == (uint64_t)(load->jobs + load->suspended_jobs) * hash_user(user);
}

static void change(struct occupancy *occupancy, const struct job *job, int64_t sign)
{
    int64_t owning = job_owns_nodes(job) ? sign : 0;
    uint64_t user = (uint64_t)sign * hash_user(job->request.user);

    occupancy->owning_jobs += owning;
    list_each(share, &job->allocation.shares) {
        struct node_load *load = &occupancy->nodes[share->node];
        if (!job_holds_cpus(job))
            load->suspended_jobs += sign;
        else
            change_cpus(occupancy, job, share, sign);
        load->owning_jobs += owning;
        load->user_sum += user;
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
