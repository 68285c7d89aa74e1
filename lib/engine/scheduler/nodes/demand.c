/* Counts are derived in Slurm's order: nodes from tasks; nodes, tasks and CPUs from each kind of gres; the
 * tasks that were left open; and last the CPUs of a node and of the job. */
#include "engine/scheduler/nodes/demand.h"

#include <string.h>
#include <strings.h>

/* Of two counts for the same thing, the later holds. */
static void gather_gres(struct demand *demand, const struct request *request)
{
    list_each(asked, &request->gres) {
        if (asked->count == 0)
            continue;
        struct gres_need *need = demand->gres, *end = need + demand->gres_count;
        while (need < end && !(text_equal(need->name, asked->name) && text_equal(need->type, asked->type)))
            need++;
        if ((demand->has_too_many_gres = need == demand->gres + MAX_GRES_NEEDS))
            return;
        if (need == end)
            demand->gres[demand->gres_count++] =
                (struct gres_need){asked->name, asked->type, text_equal(asked->name, "gpu")};
        int64_t *counts[] = {[GRES_PER_NODE] = &need->per_node,
                             [GRES_PER_JOB] = &need->per_job,
                             [GRES_PER_TASK] = &need->per_task,
                             [GRES_PER_SOCKET] = &need->per_socket};
        *counts[asked->basis] = asked->count;
        demand->has_gres_per_task = demand->has_gres_per_task || need->per_task;
    }
}

static int64_t gres_in_all(const struct gres_need *need, const struct demand *demand,
                           const struct request *request)
{
    if (need->per_job)
        return need->per_job;
    if (need->per_task)
        return product_of(need->per_task, demand->tasks);
    if (need->per_node)
        return product_of(need->per_node, demand->min_nodes);
    return product_of(product_of(need->per_socket, larger_of(request->sockets_per_node, 1)),
                      demand->min_nodes);
}

static void derive_from_gres(struct demand *demand, const struct gres_need *need,
                             const struct request *request)
{
    if (need->per_job && need->per_node)
        demand->min_nodes = demand->max_nodes = larger_of(need->per_job / need->per_node, 1);
    if (need->per_job && demand->max_nodes > need->per_job)
        demand->max_nodes = larger_of(need->per_job, demand->min_nodes);
    if (need->per_job && need->per_task && !demand->tasks)
        demand->tasks = larger_of(need->per_job / need->per_task, 1);
    if (need->per_task && !demand->tasks)
        demand->tasks = product_of(demand->min_nodes, larger_of(demand->tasks_per_node, 1));
    if (need->per_node && need->per_task && !demand->tasks_per_node)
        demand->tasks_per_node = larger_of(need->per_node / need->per_task, 1);
    if (need->is_gpu && need->per_task && request->cpus_per_gpu && !request->cpus_per_task)
        demand->cpus_per_task = product_of(need->per_task, request->cpus_per_gpu);
    if (need->is_gpu && request->tasks_per_gpu)
        demand->tasks = product_of(gres_in_all(need, demand, request), request->tasks_per_gpu);
}

static void derive_gpus_from_tasks(struct demand *demand, int64_t tasks_per_gpu)
{
    for (size_t i = 0; i < demand->gres_count; i++)
        if (demand->gres[i].is_gpu)
            return;
    if (demand->tasks && demand->gres_count < MAX_GRES_NEEDS)
        demand->gres[demand->gres_count++] = (struct gres_need){
            .name = "gpu", .is_gpu = true, .per_job = divide_up(demand->tasks, tasks_per_gpu)};
}

/* Slurm counts a task on each node only if the number of nodes is given and exact. Where gres decide the
 * tasks, it adds CPUs only if there is not even one for each. */
static int64_t cpus_in_all(const struct demand *demand, const struct request *request)
{
    int64_t nodes = larger_of(request->min_nodes, 1),
            for_gpus = product_of(demand->gpus, request->cpus_per_gpu);
    int64_t tasks = request->tasks ? request->tasks : request->overruled_tasks;

    if (request->stated_cpus && request->stated_cpus >= demand_counted_tasks(demand))
        return larger_of(request->stated_cpus, for_gpus);
    if (request->overcommit)
        return larger_of(nodes, for_gpus);
    if (!tasks)
        tasks = request->max_nodes > nodes ? 1 : product_of(nodes, larger_of(request->tasks_per_node, 1));
    int64_t width = request->cpus_follow_gpus ? 1 : larger_of(request->cpus_per_task, 1);
    if (product_of(tasks, width) < demand_counted_tasks(demand))
        tasks = demand->tasks;
    return larger_of(product_of(tasks, width), for_gpus);
}

struct node_need demand_on_each_node(const struct demand *demand, const struct request *request)
{
    const struct gres_need *gres = demand->gres_count ? &demand->gres[0] : NULL;
    bool is_on_one = demand->max_nodes == 1 && !request->overcommit;
    return (struct node_need){demand->min_nodes,
                              larger_of(demand->cpus_per_node, is_on_one ? demand->cpus : 0),
                              gres && gres->is_gpu ? gres->per_node : 0};
}

int64_t demand_counted_tasks(const struct demand *demand)
{
    return demand->tasks_are_fixed || demand->tasks_per_node ? demand->tasks : 0;
}

struct demand demand_of(const struct request *request)
{
    struct demand demand = {
        .min_nodes = larger_of(request->min_nodes, 1),
        .max_nodes = request->max_nodes,
        .tasks = request->tasks,
        .tasks_per_node = request->tasks_per_node,
        .cpus_per_task = larger_of(request->cpus_per_task, 1),
    };

    if (request->tasks && request->tasks_per_node && !request->min_nodes)
        demand.min_nodes = divide_up(request->tasks, request->tasks_per_node);
    gather_gres(&demand, request);
    for (size_t i = 0; i < demand.gres_count; i++)
        derive_from_gres(&demand, &demand.gres[i], request);
    if (request->tasks_per_gpu)
        derive_gpus_from_tasks(&demand, request->tasks_per_gpu);

    demand.tasks_are_fixed = demand.tasks > 0;
    if (!demand.tasks_are_fixed)
        demand.tasks = product_of(demand.min_nodes, larger_of(demand.tasks_per_node, 1));
    else if (demand.max_nodes > demand.tasks)
        demand.max_nodes = larger_of(demand.tasks, demand.min_nodes);
    if (request->spread && !demand.max_nodes)
        demand.max_nodes = larger_of(demand.tasks, demand.min_nodes);

    int64_t tasks_on_node =
        request->overcommit || request->tasks == 1 ? 1 : larger_of(demand.tasks_per_node, 1);
    demand.cpus_per_node =
        larger_of(request->min_cpus_per_node, product_of(tasks_on_node, demand.cpus_per_task));
    for (const struct gres_need *need = demand.gres; need < demand.gres + demand.gres_count; need++)
        demand.gpus = sum_of(demand.gpus, need->is_gpu ? gres_in_all(need, &demand, request) : 0);
    demand.cpus = cpus_in_all(&demand, request);
    return demand;
}

int64_t demand_node_cpus(const struct demand *demand, const struct request *request)
{
    return request->sizing.node_cpus ? request->sizing.node_cpus : demand->cpus_per_node;
}

bool demand_chooses_among(const struct request *request, int64_t listed_nodes)
{
    return (request->max_nodes || (request->contiguous && request->min_nodes)) &&
           listed_nodes > request->min_nodes;
}

struct numbers demand_listed_nodes(const struct site *site, const struct request *request)
{
    struct numbers named = site_node_indexes(site, request->required_nodes), spanned = {0};
    int64_t first = UNLIMITED, last = -1;

    if (!request->contiguous)
        return named;
    list_each(node, &named) {
        first = smaller_of(first, *node);
        last = larger_of(last, *node);
    }
    for (int64_t node = first; node <= last; node++)
        list_add(&spanned, node);
    return spanned;
}

static int64_t memory_wanted(const struct site *site, const struct request *request,
                             const struct partition *partition, const struct tres *tres)
{
    if (request->memory == 0 && partition->nodes.count > 0) {
        const struct hardware *first = site->nodes.items[partition->nodes.items[0]].hardware;
        return product_of(first->memory - first->kept.memory, tres->nodes);
    }
    if (request->memory_basis == MEMORY_PER_CPU)
        return product_of(request->memory, tres->cpus);
    return product_of(request->memory, request->memory_basis == MEMORY_PER_GPU ? tres->gpus : tres->nodes);
}

struct tres demand_tres(const struct site *site, const struct request *request,
                        const struct partition *partition)
{
    struct demand demand = demand_of(request);
    struct tres tres = {.nodes = demand.min_nodes, .cpus = demand.cpus, .gpus = demand.gpus};

    for (const struct gres_need *need = demand.gres; need < demand.gres + demand.gres_count; need++) {
        int64_t count = gres_in_all(need, &demand, request);
        if (!need->is_gpu)
            amounts_add(&tres.other, gres_tres_name(need->name, NULL), count);
        if (need->type)
            amounts_add(&tres.other, gres_tres_name(need->name, need->type), count);
    }
    list_each(license, &request->licenses)
        amounts_add(&tres.other, text_format("license/%s", license->name), license->count);
    tres.memory = memory_wanted(site, request, partition, &tres);
    tres.billing = tres_billing(site, partition, &tres);
    return tres;
}

struct tres demand_tres_at_start(const struct job *job, const struct allocation *allocation)
{
    struct tres tres = allocation->tres;

    if (allocation->whole_nodes)
        return tres;
    tres.other = (struct amounts){0};
    list_each(amount, &allocation->tres.other)
        if (!text_after(amount->name, "gres/") || !strchr(amount->name, ':') ||
            amounts_get(&job->wanted.other, amount->name))
            list_add(&tres.other, *amount);
    return tres;
}

static int64_t count_by_name(const struct tres *tres, const char *name)
{
    const struct amount standard[] = {
        {"cpu", tres->cpus}, {"mem", tres->memory}, {"node", tres->nodes}, {"gres/gpu", tres->gpus}};

    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (strcasecmp(standard[i].name, name) == 0)
            return standard[i].count;
    return amounts_get(&tres->other, name);
}

int64_t tres_billing(const struct site *site, const struct partition *partition, const struct tres *tres)
{
    double on_nodes = 0, largest = 0, licenses = 0;

    if (!partition || partition->billing.count == 0)
        return tres->cpus;
    list_each(weight, &partition->billing) {
        double cost = weight->weight * (double)count_by_name(tres, weight->resource_name);
        if (text_after(weight->resource_name, "license/")) {
            licenses += cost;
            continue;
        }
        on_nodes += cost;
        largest = cost > largest ? cost : largest;
    }
    const char *flags = largest < on_nodes ? settings_get(&site->settings, "PriorityFlags") : NULL;
    double billing = licenses + (flags && text_matches(text_upper(flags), "*MAX_TRES*") ? largest : on_nodes);
    return billing < (double)INT64_MAX ? (int64_t)billing : INT64_MAX;
}

/* Without a trial placement Slurm guesses from the largest node, and each kind of guess rounds in its own
 * way. */
struct node_range demand_expected_nodes(const struct site *site, const struct job *job)
{
    struct demand demand = demand_of(&job->request);

    if (job->trial_nodes)
        return (struct node_range){job->trial_nodes, demand.max_nodes};
    const struct strings *names = &job->request.partitions;
    const struct partition *partition =
        names->count && demand.tasks > 1 ? site_partition(site, names->items[0]) : NULL;
    int64_t cpus = 1, threads = 1;
    if (partition) {
        list_each(node, &partition->nodes) {
            const struct hardware *hardware = site->nodes.items[*node].hardware;
            threads = hardware->cpus > cpus ? hardware_cpus_per_core(hardware) : threads;
            cpus = larger_of(cpus, hardware->cpus);
        }
    }
    int64_t guess = divide_up(demand.tasks, cpus);
    if (demand.tasks_per_node) {
        guess = demand.tasks / demand.tasks_per_node;
    } else if (demand.cpus_per_task > 1) {
        guess = demand.tasks / larger_of(cpus / demand.cpus_per_task, 1);
    } else if (!job->request.tasks_per_core) {
        guess = larger_of(guess, demand.min_nodes);
        return (struct node_range){guess, larger_of(guess, demand.max_nodes)};
    } else if (threads > 1) {
        guess = divide_up(divide_up(demand.tasks, job->request.tasks_per_core), larger_of(cpus / threads, 1));
    }
    return (struct node_range){larger_of(guess, demand.min_nodes), demand.max_nodes};
}
