#include "engine/admission/partition_rules.h"

#include <string.h>

#include "base/list_search.h"
#include "engine/accounting/associations.h"
#include "engine/scheduler/nodes/demand.h"

struct subject {
    const struct site *site;
    const struct partition *partition;
    const struct request *request;
    const struct tres *wanted;
};

/* A partition's maximum replaces the site's, whichever kind each is. */
static const struct memory_policy *memory_bounds(const struct site *site, const struct partition *partition)
{
    return partition->memory.max_per_cpu || partition->memory.max_per_node ? &partition->memory
                                                                           : &site->memory;
}

static int64_t memory_per_node(const struct site *site, const struct request *request,
                               const struct partition *partition)
{
    if (request->memory || partition->nodes.count == 0)
        return request->memory;
    const struct hardware *first = site->nodes.items[partition->nodes.items[0]].hardware;
    return first->memory - first->kept.memory;
}

static const struct qos *qos_of(const struct site *site, const struct request *request)
{
    return request->qos ? site_qos(site, request->qos) : NULL;
}

int64_t partition_max_time(const struct site *site, const struct request *request,
                           const struct partition *partition)
{
    const struct qos *qos = qos_of(site, request);

    return qos && qos->ignores_partition_time ? UNLIMITED : partition->max_time;
}

int64_t partition_min_nodes(const struct site *site, const struct request *request,
                            const struct partition *partition)
{
    const struct qos *qos = qos_of(site, request);

    return qos && qos->ignores_partition_minimum ? 0 : partition->min_nodes;
}

bool partition_bars_group(const struct site *site, const struct request *request,
                          const struct partition *partition)
{
    return !partition_takes_group_of(partition, request->user) && !site_is_operator(site, request->user);
}

static bool is_for_administrators(const struct subject *subject)
{
    return subject->partition->root_only && !site_is_scheduler_user(subject->site, subject->request->user);
}

static bool is_for_other_hosts(const struct subject *subject)
{
    return !partition_takes_host(subject->site, subject->partition);
}

static bool is_for_other_groups(const struct subject *subject)
{
    return partition_bars_group(subject->site, subject->request, subject->partition);
}

/* The size of a partition that is down is not held against a job. */
static bool has_too_few_cpus(const struct subject *subject)
{
    int64_t missing = subject->wanted->cpus;

    if (subject->partition->state == PARTITION_DOWN)
        return false;
    list_each(node, &subject->partition->nodes) {
        missing -= smaller_of(subject->site->nodes.items[*node].hardware->cpus,
                              subject->partition->max_cpus_per_node);
        if (missing <= 0)
            return false;
    }
    return true;
}

static bool lacks_named_node(const struct subject *subject)
{
    struct numbers named = demand_listed_nodes(subject->site, subject->request);

    return !demand_chooses_among(subject->request, (int64_t)named.count) &&
           list_any(wanted, &named, !list_any(node, &subject->partition->nodes, *node == *wanted));
}

static bool has_too_few_nodes(const struct subject *subject)
{
    return subject->partition->state != PARTITION_DOWN &&
           subject->wanted->nodes > (int64_t)subject->partition->nodes.count;
}

static bool heeds_node_bounds(const struct subject *subject)
{
    const struct qos *qos = qos_of(subject->site, subject->request);

    return !qos || !qos->ignores_partition_nodes;
}

static int64_t fewest_nodes(const struct subject *subject)
{
    return partition_min_nodes(subject->site, subject->request, subject->partition);
}

static bool breaks_node_bounds(const struct subject *subject)
{
    const struct partition *partition = subject->partition;
    const struct request *request = subject->request;

    if ((!request->min_nodes || request->min_nodes >= fewest_nodes(subject)) &&
        request->max_nodes <= partition->max_nodes)
        return false;
    return heeds_node_bounds(subject);
}

static bool is_too_wide(const struct subject *subject)
{
    return subject->wanted->nodes > subject->partition->max_nodes && heeds_node_bounds(subject);
}

static bool is_too_narrow(const struct subject *subject)
{
    return subject->wanted->nodes < fewest_nodes(subject) && heeds_node_bounds(subject);
}

static bool lasts_too_long(const struct subject *subject)
{
    const struct request *request = subject->request;
    int64_t least =
        request->time_min ? smaller_of(request->time_min, request->time_limit) : request->time_limit;

    return least > subject->partition->max_time &&
           least > partition_max_time(subject->site, request, subject->partition);
}

static bool must_be_shortened(const struct subject *subject)
{
    const struct request *request = subject->request;

    return request->time_min &&
           request->time_limit > partition_max_time(subject->site, request, subject->partition);
}

static bool lacks_reservation(const struct subject *subject)
{
    return subject->partition->needs_reservation && !subject->request->reservation;
}

/* Slurm's accounts are in lower case, however a partition spells them. */
static bool lists_account(const struct subject *subject, const struct strings *names)
{
    struct strings spellings = {0};

    list_each(name, names) {
        list_add(&spellings, *name);
        if (strpbrk(*name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            list_add(&spellings, text_lower(*name));
    }
    return account_is_among(subject->site, subject->request->account, &spellings);
}

/* Unlike the lists of QoS, these count only under AccountingStorageEnforce. */
static bool bars_account(const struct subject *subject)
{
    const struct partition *partition = subject->partition;

    if (subject->site->ignores_account_lists)
        return false;
    if (partition->allow_accounts.count > 0)
        return !lists_account(subject, &partition->allow_accounts);
    return partition->deny_accounts.count > 0 && lists_account(subject, &partition->deny_accounts);
}

static bool bars_qos(const struct subject *subject)
{
    const struct partition *partition = subject->partition;
    struct strings names = strings_split(subject->request->qos, ",");
    bool lists_allowed = partition->allow_qos.count > 0;

    list_each(name, &names)
        if (strings_contain_nocase(lists_allowed ? &partition->allow_qos : &partition->deny_qos, *name) ==
            lists_allowed)
            return false;
    return subject->site->keeps_accounts && (lists_allowed || names.count > 0);
}

static bool wants_too_much_memory(const struct subject *subject)
{
    const struct request *request = subject->request;
    int64_t most = memory_bounds(subject->site, subject->partition)->max_per_node;

    if (!most || request->memory_basis == MEMORY_PER_GPU)
        return false;
    if (request->memory_basis != MEMORY_PER_CPU)
        return memory_per_node(subject->site, request, subject->partition) > most;
    int64_t cpus = request->max_nodes ? divide_up(subject->wanted->cpus, request->max_nodes) : 1;
    return product_of(request->memory, larger_of(cpus, demand_of(request).cpus_per_node)) > most;
}

struct partition_rule {
    bool (*is_broken)(const struct subject *subject);
    struct breach breach;
};

static const struct partition_rule rules[] = {
    {is_for_administrators, {REFUSAL_ACCESS, REASON_PARTITION_CONFIG, true}},
    {is_for_other_hosts, {REFUSAL_ACCESS, REASON_PARTITION_CONFIG, true}},
    {is_for_other_groups, {REFUSAL_PARTITION_GROUP, REASON_PARTITION_CONFIG, false}},
    {has_too_few_cpus, {REFUSAL_TOO_MANY_CPUS, REASON_PARTITION_CONFIG, false}},
    {has_too_few_nodes, {REFUSAL_NODE_COUNT, REASON_PARTITION_NODES, false}},
    {lacks_named_node, {REFUSAL_NODES_OUTSIDE_PARTITION, REASON_BAD_CONSTRAINTS, false}},
    {breaks_node_bounds, {REFUSAL_NODE_COUNT, REASON_PARTITION_NODES, false}},
    {lasts_too_long, {REFUSAL_TIME_LIMIT, REASON_PARTITION_TIME, false}},
    {lacks_reservation, {REFUSAL_ACCESS, REASON_PARTITION_CONFIG, true}},
    {bars_account, {REFUSAL_PARTITION_ACCESS, REASON_PARTITION_CONFIG, false}},
    {bars_qos, {REFUSAL_QOS, REASON_QOS_NOT_ALLOWED, false}},
    {wants_too_much_memory, {REFUSAL_MEMORY_LIMIT, REASON_MEMORY_LIMIT, false}},
    /* A count of nodes that follows from the tasks is found out late: see admission_obstacle(). */
    {is_too_wide, {REFUSAL_NODE_COUNT, REASON_PARTITION_NODES, .is_found_late = true}},
    /* Where these are not enforced, the job is made to fit. */
    {must_be_shortened, {REFUSAL_TIME_LIMIT, REASON_NONE, false}},
    {is_too_narrow, {REFUSAL_NODE_COUNT, REASON_NONE, false}},
};

const struct breach *partition_breach(const struct site *site, const struct job *job,
                                      const struct partition *partition)
{
    const struct subject subject = {site, partition, &job->request, &job->wanted};

    for (const struct partition_rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        if (rule->is_broken(&subject))
            return &rule->breach;
    return NULL;
}

bool partition_takes(const struct site *site, const struct job *job, const struct partition *partition)
{
    const struct subject subject = {site, partition, &job->request, &job->wanted};

    return !is_for_other_groups(&subject) && !bars_account(&subject) && !bars_qos(&subject);
}

static void set_memory(struct request *request, enum memory_basis basis, int64_t memory)
{
    request->memory_basis = memory ? basis : MEMORY_PER_NODE;
    request->memory = memory;
}

static void default_memory(const struct site *site, struct request *request,
                           const struct partition *partition)
{
    const struct memory_policy *own = &partition->memory;
    const struct memory_policy *policy = own->default_per_cpu || own->default_per_node ? own : &site->memory;
    const struct memory_policy *bounds = memory_bounds(site, partition);

    if (policy->default_per_cpu || policy->default_per_node)
        set_memory(request, policy->default_per_cpu ? MEMORY_PER_CPU : MEMORY_PER_NODE,
                   larger_of(policy->default_per_cpu, policy->default_per_node));
    else
        set_memory(request, bounds->max_per_cpu ? MEMORY_PER_CPU : MEMORY_PER_NODE,
                   larger_of(bounds->max_per_cpu, bounds->max_per_node));
}

static int64_t default_gpu_memory(const struct site *site, const struct partition *partition)
{
    return partition && partition->memory.default_per_gpu ? partition->memory.default_per_gpu
                                                          : site->memory.default_per_gpu;
}

static void default_for_gpus(const struct site *site, struct request *request,
                             const struct partition *partition, bool memory_is_given)
{
    int64_t memory = default_gpu_memory(site, partition);
    int64_t cpus =
        partition->default_cpus_per_gpu ? partition->default_cpus_per_gpu : site->default_cpus_per_gpu;
    bool asks_for_gpus = request->tasks_per_gpu > 0;

    list_each(gres, &request->gres) {
        if (!text_equal(gres->name, "gpu"))
            continue;
        asks_for_gpus |= gres->count > 0;
        if (gres->basis == GRES_PER_TASK && !request->cpus_per_task && !request->cpus_per_gpu && cpus) {
            request->sizing.node_cpus = demand_of(request).cpus_per_node;
            request->cpus_per_task = product_of(gres->count, cpus);
            request->cpus_follow_gpus = true;
        }
    }
    if (asks_for_gpus && memory && !memory_is_given)
        set_memory(request, MEMORY_PER_GPU, memory);
}

/* Each task gets more CPUs with less memory. If the tasks are counted, Slurm raises the job's CPUs to match,
 * and otherwise the least of a node. */
static void split_cpu_memory(struct request *request, int64_t factor)
{
    struct demand demand = demand_of(request);

    request->sizing.task_cpus = request->cpus_per_task;
    request->cpus_per_task = product_of(demand.cpus_per_task, factor);
    request->memory = divide_up(request->memory, factor);
    if (demand_counted_tasks(&demand)) {
        request->sizing.cpus = product_of(demand.tasks, request->cpus_per_task);
        request->sizing.node_cpus = demand.cpus_per_node;
    } else if (request->min_cpus_per_node) {
        request->min_cpus_per_node = request->cpus_per_task;
    }
}

/* The tasks are made just wide enough for each node to have that many CPUs, even if they were wider. */
static void widen_for_node_memory(struct request *request, int64_t cpus)
{
    struct demand demand = demand_of(request);
    int64_t nodes = demand.tasks_per_node ? 1 : demand.min_nodes;
    int64_t tasks = demand.tasks_per_node ? demand.tasks_per_node : demand.tasks;

    if (cpus <= demand.cpus_per_node)
        return;
    request->cpus_per_task = divide_up(product_of(cpus, nodes), tasks);
    request->min_cpus_per_node = product_of(request->cpus_per_task, tasks) / nodes;
    request->sizing.cpus =
        request->tasks && !demand.tasks_per_node ? request->min_cpus_per_node : larger_of(cpus, demand.cpus);
}

static void spread_memory_over_cpus(const struct site *site, struct request *request,
                                    const struct partition *partition)
{
    int64_t most = memory_bounds(site, partition)->max_per_cpu;

    if (most && request->memory_basis == MEMORY_PER_CPU && request->memory > most)
        split_cpu_memory(request, divide_up(request->memory, most));
    else if (most && request->memory_basis == MEMORY_PER_NODE)
        widen_for_node_memory(request, divide_up(memory_per_node(site, request, partition), most));
}

static bool has_default_memory(const struct request *request)
{
    return request->memory_basis == request->sizing.default_basis &&
           request->memory == request->sizing.default_memory;
}

static void note_default_memory(struct request *request)
{
    request->sizing.default_basis = request->memory_basis;
    request->sizing.default_memory = request->memory;
}

/* Slurm comes to a job's memory only if the partition is not down, and has the time and the nodes for it. */
static bool stops_before_memory(const struct site *site, const struct request *request,
                                const struct partition *partition)
{
    struct demand demand = demand_of(request);
    const struct tres wanted = {.nodes = demand.min_nodes, .cpus = demand.cpus};
    const struct subject subject = {site, partition, request, &wanted};

    return partition->state == PARTITION_DOWN || has_too_few_cpus(&subject) || has_too_few_nodes(&subject) ||
           breaks_node_bounds(&subject) || lasts_too_long(&subject);
}

/* Slurm adds up the request before the defaults for GPUs and MaxMemPerCPU have their say. */
bool partition_size_up(const struct site *site, struct job *job, const struct partition *partition,
                       struct refusal *why)
{
    struct request *request = &job->request;
    bool memory_is_given = request->memory_basis != MEMORY_UNSET;
    bool is_default = !memory_is_given || has_default_memory(request);

    if (demand_of(request).has_too_many_gres)
        return refusal_set(why, REFUSAL_GRES, NULL);
    if (!request->time_limit)
        request->time_limit = partition->default_time;
    if (site->selection.one_task_per_core && !request->tasks_per_core && !request->takes_task_default) {
        request->tasks_per_core = 1;
        request->takes_task_default = CHOICE_YES;
    }
    if (memory_is_given)
        set_memory(request, request->memory_basis, request->memory);
    else
        default_memory(site, request, partition);
    job->wanted = demand_tres(site, request, partition);
    request->sizing = (struct memory_sizing){0};
    default_for_gpus(site, request, partition, memory_is_given);
    if (!stops_before_memory(site, request, partition))
        spread_memory_over_cpus(site, request, partition);
    if (is_default && request->partitions.count > 1)
        note_default_memory(request);
    return true;
}

void partition_resize(const struct site *site, struct request *request, const struct partition *partition)
{
    bool is_default = has_default_memory(request);

    if (stops_before_memory(site, request, partition))
        return;
    if (is_default) {
        default_memory(site, request, partition);
        default_for_gpus(site, request, partition, false);
    }
    spread_memory_over_cpus(site, request, partition);
    if (is_default)
        note_default_memory(request);
}

int64_t partition_shown_gpu_memory(const struct site *site, const struct job *job)
{
    const struct request *request = &job->request;

    if (request->memory_basis == MEMORY_PER_GPU)
        return request->memory;
    if (!job->wanted.gpus || !request->partitions.count || !(job->trial_nodes || job->allocation.partition))
        return 0;
    return default_gpu_memory(
        site, site_partition(site, text_or(job->allocation.partition, request->partitions.items[0])));
}

int64_t partition_least_cpus(const struct job *job)
{
    return job->request.sizing.cpus ? job->request.sizing.cpus : job->wanted.cpus;
}
