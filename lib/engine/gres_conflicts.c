#include "engine/gres_conflicts.h"

static bool tasks_lack_least_cpus(const struct fitting *fitting)
{
    return fitting->request->min_cpus_per_node >
           product_of(fitting->demand.tasks, fitting->demand.cpus_per_task);
}

/* Slurm ties a count for the whole job to its tasks if one divides the other. */
static bool pool_is_tied_to_tasks(const struct fitting *fitting)
{
    int64_t tasks = fitting->demand.tasks;

    if (!fitting->pooled || !fitting->demand.tasks_are_fixed || fitting->cpus_per_gpu)
        return false;
    int64_t count = fitting->pooled->per_job;
    return tasks == 1 || tasks % count == 0 || (fitting->demand.cpus_per_task > 1 && count % tasks == 0);
}

/* Where gres are tied to tasks, Slurm gives a node only the CPUs of the job's tasks, and then finds that they
 * are fewer than each node must have. */
static bool gres_leave_node_short(const struct fitting *fitting)
{
    const struct request *request = fitting->request;
    const struct demand *demand = &fitting->demand;
    int64_t tasks = demand->tasks, width = demand->cpus_per_task;
    bool lacks_cpus = tasks_lack_least_cpus(fitting);

    if (demand->has_gres_per_task)
        return demand->tasks_are_fixed && !fitting->cpus_per_gpu &&
               (lacks_cpus || request->tasks_per_node > tasks);
    return pool_is_tied_to_tasks(fitting) &&
           (lacks_cpus ||
            (tasks > 1 && width == 1 && !request->overcommit && request->tasks_per_node > tasks));
}

/* An overcommitted job asks for one CPU on each node, and tasks that have gres of their own do not share it.
 */
static bool overcommit_conflicts(const struct fitting *fitting, const struct hardware *hardware, int64_t gpus)
{
    const struct demand *demand = &fitting->demand;
    int64_t gpu_tasks = product_of(gpus, fitting->request->tasks_per_gpu);

    if (demand->has_gres_per_task)
        return fitting->cpus_per_gpu ? fitting->request->tasks_per_node > demand->tasks
                                     : demand->tasks > demand->min_nodes;
    if (fitting->pooled)
        return gpu_tasks > demand->min_nodes;
    return product_of(gpu_tasks, demand->cpus_per_task) > hardware->cpus;
}

static bool tasks_per_gpu_conflict(const struct fitting *fitting, int64_t gpus)
{
    return fitting->request->tasks_per_socket > fitting->demand.tasks ||
           (gpus > 1 && tasks_lack_least_cpus(fitting));
}

static bool cpus_per_gpu_conflict(const struct fitting *fitting, const struct hardware *hardware,
                                  int64_t gpus)
{
    const struct request *request = fitting->request;
    const struct demand *demand = &fitting->demand;
    int64_t cpus = product_of(gpus, request->cpus_per_gpu);
    int64_t in_sockets =
        product_of(product_of(request->tasks_per_socket, hardware->sockets), demand->cpus_per_task);

    if (cpus > hardware->cpus || (in_sockets && cpus > in_sockets))
        return true;
    bool heeds_least =
        fitting->pooled || !(fitting->is_trial || demand->tasks_are_fixed || demand->tasks_per_node);
    return heeds_least && cpus < request->min_cpus_per_node;
}

bool gres_conflict(const struct fitting *fitting, const struct hardware *hardware, int64_t gpus)
{
    const struct request *request = fitting->request;
    /* An exclusive job gets all of the node's GPUs, and needs the CPUs and memory for each. */
    int64_t held = request->sharing == SHARING_EXCLUSIVE ? hardware->gpus : gpus;

    if (gres_leave_node_short(fitting) ||
        (request->overcommit && overcommit_conflicts(fitting, hardware, gpus)))
        return true;
    if (gpus == 0)
        return false;
    return (request->memory_basis == MEMORY_PER_GPU &&
            product_of(held, request->memory) > hardware->memory) ||
           (request->tasks_per_gpu && tasks_per_gpu_conflict(fitting, held)) ||
           (request->cpus_per_gpu && cpus_per_gpu_conflict(fitting, hardware, held));
}

bool gres_take_node_for_each_task(const struct fitting *fitting)
{
    const struct demand *demand = &fitting->demand;

    return demand->has_gres_per_task && demand->tasks == 2 && fitting->request->cpus_per_task > 1 &&
           !fitting->request->tasks && !demand->tasks_per_node;
}

static int64_t in_whole_groups(int64_t tasks, int64_t group)
{
    return group > 1 ? tasks / group * group : tasks;
}

int64_t gres_tasks_in_whole_groups(const struct fitting *fitting, int64_t tasks)
{
    const struct request *request = fitting->request;
    const struct demand *demand = &fitting->demand;

    if (demand->tasks_per_node || larger_of(request->tasks_per_core, request->tasks_per_socket) <= 1)
        return tasks;
    /* What is left over then goes to a further node, although the job asked for a single GPU. */
    if (fitting->pooled && fitting->pooled->per_job == 1 && !request->tasks_per_gpu && !demand->max_nodes &&
        fitting->partition->nodes.count > 1)
        return tasks;
    if (demand->has_gres_per_task)
        tasks = smaller_of(tasks, demand->tasks - demand->min_nodes + 1);
    else if (!request->min_nodes && pool_is_tied_to_tasks(fitting))
        tasks = in_whole_groups(smaller_of(tasks, demand->tasks), demand->tasks / fitting->pooled->per_job);
    int64_t grouped =
        in_whole_groups(in_whole_groups(tasks, request->tasks_per_core), request->tasks_per_socket);
    return grouped || demand->has_gres_per_task || request->tasks_per_gpu ? grouped : tasks;
}
