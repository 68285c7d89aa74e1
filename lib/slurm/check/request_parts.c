#include "slurm/check/request_parts.h"

#include "engine/scheduler/nodes/demand.h"

static void cut_partition(struct submission *job)
{
    job->request.partitions = (struct strings){0};
}

static void cut_qos(struct submission *job)
{
    job->request.qos = NULL;
}

static void cut_account(struct submission *job)
{
    job->request.account = NULL;
}

static void cut_time(struct submission *job)
{
    job->request.time_limit = MINUTE;
    job->request.time_min = 0;
}

static void cut_deadline(struct submission *job)
{
    job->deadline = NULL;
    job->request.time_min = 0;
}

static void cut_memory(struct submission *job)
{
    job->request.memory_basis = MEMORY_UNSET;
    job->request.memory = 0;
}

static void cut_sharing(struct submission *job)
{
    job->request.sharing = SHARING_DEFAULT;
}

/* To one node's share. */
static void cut_nodes(struct submission *job)
{
    struct request *request = &job->request;
    int64_t nodes = demand_of(request).min_nodes;

    request->min_nodes = request->max_nodes = 1;
    request->node_counts = (struct numbers){0};
    request->tasks = divide_up(request->tasks, nodes);
    list_each(gres, &request->gres)
        gres->count = gres->basis == GRES_PER_JOB ? divide_up(gres->count, nodes) : gres->count;
}

static void cut_cpus(struct submission *job)
{
    struct request *request = &job->request;

    request->tasks = request->overruled_tasks = request->tasks_per_node = request->tasks_per_gpu = 0;
    request->cpus_per_task = request->cpus_per_gpu = request->min_cpus_per_node = 0;
    request->overcommit = false;
}

static void cut_layout(struct submission *job)
{
    struct request *request = &job->request;

    request->sockets_per_node = request->cores_per_socket = request->threads_per_core = 0;
    request->tasks_per_socket = request->tasks_per_core = 0;
}

/* A job for GPUs stays one, since a site may route it by that. */
static void cut_gres(struct submission *job)
{
    bool has_gpus = demand_of(&job->request).gpus > 0;

    job->request.gres.count = 0;
    job->request.tasks_per_gpu = 0;
    if (has_gpus)
        list_add(&job->request.gres, (struct gres_request){"gpu", NULL, 1, GRES_PER_NODE});
}

static void cut_constraint(struct submission *job)
{
    job->request.constraint = job->details.batch_features = NULL;
}

static void cut_preference(struct submission *job)
{
    job->request.preference = job->details.batch_features = NULL;
}

static void cut_required_nodes(struct submission *job)
{
    job->request.required_nodes = job->details.distribution = NULL;
}

static void cut_excluded_nodes(struct submission *job)
{
    job->request.excluded_nodes = NULL;
}

static void cut_licenses(struct submission *job)
{
    job->details.licenses = NULL;
}

static void cut_reservation(struct submission *job)
{
    job->request.reservation = NULL;
}

static void cut_array(struct submission *job)
{
    job->array = NULL;
}

static void cut_dependency(struct submission *job)
{
    job->dependency = NULL;
}

static void cut_nice(struct submission *job)
{
    job->request.nice = 0;
}

static void cut_tmp_disk(struct submission *job)
{
    job->request.tmp_disk = 0;
}

static void cut_reboot(struct submission *job)
{
    job->details.reboot = false;
}

static void cut_signal(struct submission *job)
{
    job->details.signal_at_reservation = false;
}

static void cut_sampling(struct submission *job)
{
    job->details.accounting_frequency = NULL;
}

static void cut_batch_features(struct submission *job)
{
    job->details.batch_features = NULL;
}

static void cut_binding(struct submission *job)
{
    job->details.tres_bind = job->details.tres_per_task = NULL;
}

static const struct request_part parts[] = {
    {cut_reboot, "reboot", .aspect = ASPECT_COUNT},
    {cut_signal, "signal", .aspect = ASPECT_COUNT},
    {cut_sampling, "acctg-freq", .aspect = ASPECT_COUNT},
    {cut_batch_features, "batch", .aspect = ASPECT_COUNT},
    {cut_memory, "mem mem-per-cpu mem-per-gpu", REFUSAL_MEMORY_LIMIT, ASPECT_MEMORY},
    {cut_sharing, "exclusive oversubscribe", .aspect = ASPECT_SHARING},
    {cut_qos, "qos", .aspect = ASPECT_QOS},
    {cut_account, "account", REFUSAL_PARTITION_ACCESS, ASPECT_ACCOUNT},
    {cut_deadline, "time-min deadline", REFUSAL_TIME_MIN, ASPECT_COUNT},
    {cut_time, "time", .aspect = ASPECT_TIME},
    {cut_required_nodes, "nodelist nodefile", REFUSAL_NODES_OUTSIDE_PARTITION, ASPECT_COUNT},
    {cut_excluded_nodes, "exclude", .aspect = ASPECT_COUNT},
    {cut_constraint, "constraint", REFUSAL_FEATURE, ASPECT_COUNT},
    {cut_preference, "prefer", REFUSAL_PREFERENCE, ASPECT_COUNT},
    {cut_gres, "gres gpus gpus-per-node gpus-per-task gpus-per-socket tres-per-task", REFUSAL_GRES,
     ASPECT_GPUS},
    {cut_layout,
     "sockets-per-node cores-per-socket threads-per-core extra-node-info ntasks-per-socket ntasks-per-core",
     REFUSAL_LAYOUT_PER_NODE, ASPECT_COUNT},
    {cut_cpus, "ntasks ntasks-per-node tasks-per-node ntasks-per-gpu cpus-per-task cpus-per-gpu mincpus",
     .aspect = ASPECT_CPUS},
    {cut_nodes, "nodes", .aspect = ASPECT_NODES},
    {cut_partition, "partition", .aspect = ASPECT_PARTITION},
    {cut_licenses, "licenses", REFUSAL_LICENSE, ASPECT_COUNT},
    {cut_reservation, "reservation", REFUSAL_RESERVATION, ASPECT_COUNT},
    {cut_array, "array", REFUSAL_ARRAY, ASPECT_COUNT},
    {cut_dependency, "dependency", REFUSAL_DEPENDENCY, ASPECT_COUNT},
    {cut_nice, "nice", REFUSAL_NICE, ASPECT_COUNT},
    {cut_tmp_disk, "tmp", REFUSAL_TMP_DISK, ASPECT_COUNT},
    {cut_binding, "tres-bind gpu-bind tres-per-task", .aspect = ASPECT_COUNT},
};

const struct request_parts request_parts = {parts, COUNT_OF(parts)};
