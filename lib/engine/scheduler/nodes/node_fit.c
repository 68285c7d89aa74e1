/* What one node can do for a job, and what the job takes of it. The node's free CPUs are cut to the threads
 * that the job uses, to its bounds for each core, socket and node, and to those that there is memory for;
 * what is left is offered in tasks. A chosen node gives whole cores for its tasks, and the lowest GPUs that
 * are free. */
#include "engine/scheduler/nodes/node_fit.h"

#include "base/list_search.h"
#include "engine/scheduler/nodes/gres_supply.h"
#include "engine/scheduler/nodes/placement.h"

/* A least number of CPUs picks the nodes, but adds none to a given number of tasks. */
static int64_t tasks_for_least_cpus(const struct fitting *fitting)
{
    const struct request *request = fitting->request;
    const struct demand *demand = &fitting->demand;
    int64_t tasks = request->min_cpus_per_node / demand->cpus_per_task;

    if (fitting->shares_cpus || (fitting->pooled && demand->tasks_are_fixed))
        return 1;
    if (request->tasks)
        tasks = smaller_of(tasks, request->tasks / demand->min_nodes);
    return larger_of(tasks, 1);
}

void fitting_start(struct fitting *fitting, const struct site *site, const struct request *request,
                   const struct partition *partition)
{
    *fitting = (struct fitting){
        .site = site,
        .partition = partition,
        .request = request,
        .demand = demand_of(request),
        .whole_nodes = request->sharing == SHARING_EXCLUSIVE || partition->exclusive || site->allocates_nodes,
        .consumables = selection_consumables(&site->selection, partition),
        .least_loaded_first = partition->least_loaded_first || site->selection.least_loaded_first,
        .owns_nodes = request->sharing == SHARING_BY_USER || partition->exclusive_user,
        .is_oversubscribed = placement_oversubscribes(site, request, partition),
        .layer = IDLE_CPUS,
        .cpus_per_gpu = request->cpus_per_gpu,
    };
    struct demand *demand = &fitting->demand;
    bool gives_cpus = request->cpus_per_task && !request->cpus_follow_gpus;

    fitting->shares_cpus = request->overcommit && !(gives_cpus && demand->gres_count);
    if (demand->gres_count && demand->tasks_per_node)
        demand->min_nodes = larger_of(demand->min_nodes, divide_up(demand->tasks, demand->tasks_per_node));
    if (!request->cpus_per_gpu && !gives_cpus)
        fitting->cpus_per_gpu =
            partition->default_cpus_per_gpu ? partition->default_cpus_per_gpu : site->default_cpus_per_gpu;
    for (const struct gres_need *need = demand->gres; need < demand->gres + demand->gres_count; need++)
        if ((need->per_job || need->per_task) && !fitting->pooled) {
            fitting->pooled = need;
            fitting->pooled_count = need->per_job ? need->per_job : product_of(need->per_task, demand->tasks);
        }
    fitting->floor_tasks = tasks_for_least_cpus(fitting);
    if (demand->tasks_per_node && !demand->tasks_are_fixed && !request->overcommit)
        fitting->floor_tasks = larger_of(fitting->floor_tasks, demand->tasks_per_node);
}

/* ---- Cores and threads ---- */

static int64_t threads_used(const struct fitting *fitting, const struct hardware *hardware)
{
    int64_t asked = fitting->request->threads_per_core;

    return asked ? smaller_of(asked, hardware_cpus_per_core(hardware)) : hardware_cpus_per_core(hardware);
}

bool node_fit_idles_threads(const struct fitting *fitting, const struct hardware *hardware)
{
    return threads_used(fitting, hardware) < hardware_cpus_per_core(hardware);
}

static bool takes_whole_cores(const struct fitting *fitting, const struct hardware *hardware)
{
    return fitting->consumables.unit != UNIT_CPU || node_fit_idles_threads(fitting, hardware);
}

/* The usable CPUs that are given out together. */
static int64_t cpu_step(const struct fitting *fitting, const struct hardware *hardware)
{
    return takes_whole_cores(fitting, hardware) ? threads_used(fitting, hardware) : 1;
}

/* How many of that many CPUs the job may run on. */
static int64_t usable_cpus(const struct fitting *fitting, const struct hardware *hardware, int64_t cpus)
{
    if (hardware_cpus_per_core(hardware) == 1 || !takes_whole_cores(fitting, hardware))
        return cpus;
    return cpus / hardware_cpus_per_core(hardware) * threads_used(fitting, hardware);
}

/* The usable CPUs of a socket where those are given out, and otherwise of a core. */
static int64_t unit_cpus(const struct fitting *fitting, const struct hardware *hardware)
{
    if (fitting->consumables.unit == UNIT_SOCKET)
        return usable_cpus(fitting, hardware, hardware->cpus / hardware->sockets);
    return threads_used(fitting, hardware);
}

/* What a task takes up, counting the threads that a bound on tasks per core leaves idle. */
static int64_t task_width(const struct fitting *fitting, const struct hardware *hardware)
{
    int64_t threads = threads_used(fitting, hardware), width = fitting->demand.cpus_per_task;
    int64_t tasks_per_core = fitting->request->tasks_per_core;

    if (tasks_per_core == 1)
        return product_of(divide_up(width, threads), threads);
    return tasks_per_core ? larger_of(width, threads / tasks_per_core) : width;
}

/* What the tasks that would run on that many CPUs take up. */
static int64_t with_idle_threads(const struct fitting *fitting, const struct hardware *hardware, int64_t cpus)
{
    return larger_of(cpus, product_of(cpus / fitting->demand.cpus_per_task, task_width(fitting, hardware)));
}

enum refusal_kind node_fit_shortfall(const struct fitting *fitting, const struct hardware *hardware)
{
    const struct request *request = fitting->request;

    int64_t cpus = hardware->cpus;

    /* Slurm takes a count of tasks for each core at its word here, and finds out later. */
    if (request->tasks_per_core)
        cpus = product_of(cpus / hardware_cpus_per_core(hardware) * request->tasks_per_core,
                          fitting->demand.cpus_per_task);
    if (request->takes_task_default == CHOICE_YES || fitting->consumables.unit == UNIT_CPU)
        cpus = larger_of(cpus, hardware->cpus);
    if (demand_node_cpus(&fitting->demand, request) > cpus)
        return REFUSAL_CPUS_PER_NODE;
    if (request->memory_basis != MEMORY_PER_GPU && request->memory > hardware->memory)
        return REFUSAL_MEMORY_PER_NODE;
    if (request->tmp_disk > hardware->tmp_disk)
        return REFUSAL_TMP_DISK;
    if (request->sockets_per_node > hardware->sockets ||
        request->cores_per_socket > hardware->cores_per_socket ||
        request->threads_per_core > hardware->threads_per_core)
        return REFUSAL_LAYOUT_PER_NODE;
    return REFUSAL_NONE;
}

/* ---- Offers ---- */

/* MemSpecLimit counts only where memory does. */
static int64_t memory_for_jobs(const struct fitting *fitting, const struct hardware *hardware)
{
    return hardware->memory - (fitting->consumables.memory ? hardware->kept.memory : 0);
}

static int64_t memory_free(const struct fitting *fitting, const struct hardware *hardware,
                           const struct node_load *load)
{
    return memory_for_jobs(fitting, hardware) - (fitting->consumables.memory ? load->memory : 0);
}

static int64_t within_node_count(const struct fitting *fitting, int64_t tasks)
{
    return fitting->demand.tasks_per_node ? smaller_of(tasks, fitting->demand.tasks_per_node) : tasks;
}

/* How many of those CPUs there is memory for. */
static int64_t cpus_with_memory(const struct fitting *fitting, const struct hardware *hardware,
                                int64_t memory, int64_t cpus)
{
    const struct request *request = fitting->request;

    if (request->memory == 0)
        return memory == memory_for_jobs(fitting, hardware) ? cpus : 0;
    if (request->memory_basis == MEMORY_PER_NODE)
        return request->memory <= memory ? cpus : 0;
    if (request->memory_basis == MEMORY_PER_GPU || !fitting->consumables.memory ||
        product_of(cpus, request->memory) <= memory)
        return cpus;
    if (fitting->whole_nodes)
        return 0;
    int64_t step = cpu_step(fitting, hardware), most = memory / request->memory;
    if (fitting->consumables.unit != UNIT_SOCKET || request->tasks_per_core == 1 ||
        request->threads_per_core == 1)
        return most / step * step;
    /* A socket's worth at a time is taken from those that its tasks could use. */
    int64_t width = task_width(fitting, hardware), socket = larger_of(unit_cpus(fitting, hardware), 1);
    cpus = (fitting->demand.gres_count ? cpus / width : within_node_count(fitting, cpus / width)) * width;
    return larger_of(cpus - divide_up(larger_of(cpus - most, 0), socket) * socket, 0);
}

/* A count for each core or socket is also what one must have room for, unless tasks share CPUs. */
static int64_t tasks_on_offer(const struct fitting *fitting, const struct hardware *hardware, int64_t cpus)
{
    const struct request *request = fitting->request;
    int64_t tasks = cpus / task_width(fitting, hardware);

    if (!request->overcommit && tasks < within_node_count(fitting, request->tasks_per_core))
        return 0;
    if (request->tasks_per_socket) {
        int64_t node_cpus = usable_cpus(fitting, hardware, hardware->cpus);
        if (request->tasks_per_socket > node_cpus / hardware->sockets ||
            (!request->overcommit && within_node_count(fitting, request->tasks_per_socket) >
                                         node_cpus / fitting->demand.cpus_per_task))
            return 0;
        tasks = smaller_of(tasks, request->tasks_per_socket * hardware->sockets);
    }
    return within_node_count(fitting, tasks);
}

/* A node must have the memory for that many CPUs, even if the job then takes fewer. */
static int64_t cpus_needing_memory(const struct fitting *fitting)
{
    const struct request *request = fitting->request;
    int64_t tasks = within_node_count(fitting, larger_of(request->tasks_per_socket, request->tasks_per_core));

    return larger_of(fitting->is_trial ? 0 : request->min_cpus_per_node,
                     product_of(tasks, fitting->demand.cpus_per_task));
}

/* Those of the CPUs that a bound on tasks for each socket leaves, in whole cores. */
static int64_t cpus_in_sockets(const struct fitting *fitting, const struct hardware *hardware, int64_t cpus)
{
    int64_t step = cpu_step(fitting, hardware), tasks = fitting->request->tasks_per_socket;
    int64_t cores = divide_up(product_of(tasks, task_width(fitting, hardware)), step);

    return tasks ? smaller_of(cpus, product_of(cores, step * hardware->sockets)) : cpus;
}

static bool offer_without_gres(const struct fitting *fitting, const struct hardware *hardware,
                               struct node_offer *offer)
{
    const struct demand *demand = &fitting->demand;
    int64_t width = task_width(fitting, hardware), memory = offer->free_memory;

    offer->tasks = tasks_on_offer(fitting, hardware, offer->free_cpus);
    int64_t usable =
        fitting->whole_nodes ? cpus_in_sockets(fitting, hardware, offer->free_cpus) : offer->free_cpus;
    /* Against a node's least CPUs, some jobs count those that none of their tasks could use. */
    int64_t in_tasks = tasks_on_offer(fitting, hardware, offer->open_cpus) * demand->cpus_per_task;
    if ((fitting->whole_nodes && demand->tasks_per_node ? usable : in_tasks) < demand->cpus_per_node)
        return false;
    int64_t cpus = cpus_with_memory(fitting, hardware, memory, usable);
    if (cpus < smaller_of(usable, cpus_needing_memory(fitting)))
        return false;
    offer->tasks = smaller_of(offer->tasks, cpus / width);
    offer->room = demand->tasks_per_node ? offer->tasks * width : cpus;
    /* A node's least CPUs prevail over the partition's bound. */
    if (offer->free_cpus < fitting->request->min_cpus_per_node)
        offer->room = cpus_with_memory(fitting, hardware, memory, fitting->request->min_cpus_per_node);
    if (offer->tasks < larger_of(demand->tasks_per_node, 1))
        return false;
    if (fitting->request->overcommit && !demand->tasks_per_node)
        offer->tasks = demand->tasks;
    return true;
}

static bool offer_with_gres(const struct fitting *fitting, const struct hardware *hardware,
                            const struct node_load *load, int64_t most_tasks, struct node_offer *offer)
{
    const struct request *request = fitting->request;
    const struct demand *demand = &fitting->demand;
    struct gres_room room = {
        .sockets = hardware->sockets,
        .memory = offer->free_memory,
        .width = task_width(fitting, hardware),
        .step = cpu_step(fitting, hardware),
        .core = threads_used(fitting, hardware),
        .cpus = smaller_of(cpus_in_sockets(fitting, hardware, offer->free_cpus),
                           usable_cpus(fitting, hardware, gres_supply_near_cpus(fitting, hardware))),
        .all_gpus = hardware->gpus};

    if (request->tasks_per_socket > usable_cpus(fitting, hardware, hardware->cpus) / room.sockets)
        return false;
    if (request->tasks_per_socket && !request->overcommit &&
        demand->tasks_per_node > request->tasks_per_socket * room.sockets)
        return false;
    if (room.width > demand->cpus_per_task &&
        offer->open_cpus / room.width * demand->cpus_per_task < request->min_cpus_per_node)
        return false;
    room.threads = room.cpus / threads_used(fitting, hardware) * hardware_cpus_per_core(hardware);
    int64_t backed = cpus_with_memory(fitting, hardware, room.memory, room.cpus);
    /* It must have the CPUs for these before its gres are looked at. */
    bool takes_all = demand->max_nodes == 1 && !request->overcommit;
    int64_t tasks = demand->tasks_per_node ? demand->tasks_per_node : takes_all ? demand->tasks : 1;
    if (room.cpus < product_of(tasks, room.width) || backed < demand->tasks_per_node ||
        (!fitting->is_trial &&
         cpus_with_memory(fitting, hardware, room.memory, offer->free_cpus) < request->min_cpus_per_node))
        return false;
    if (request->memory_basis == MEMORY_PER_CPU)
        backed -= backed % room.width;
    room.backed_cpus = smaller_of(backed, product_of(most_tasks, room.width));
    for (size_t i = 0; i < demand->gres_count; i++)
        room.available[i] = gres_supply_free(fitting, &demand->gres[i], hardware, load);
    offer->room = backed;
    return gres_fit_offer(fitting, &room, offer);
}

/* A least number of cores in each socket must be there for jobs. */
static bool lacks_cores_in_sockets(const struct fitting *fitting, const struct hardware *hardware)
{
    const struct request *request = fitting->request;
    int64_t cores = node_cpus_for_jobs(fitting, hardware) / hardware_cpus_per_core(hardware);

    return hardware->kept.cpus && !hardware->kept.listed_cpus.count &&
           request->cores_per_socket > divide_up(cores, hardware->sockets);
}

/* Whether the jobs that are there let this one in, and it them. */
static bool may_join(const struct fitting *fitting, const struct node_load *load)
{
    if (load->whole_jobs > 0 || (fitting->is_oversubscribed ? load->jobs > load->sharing_jobs
                                                            : fitting->whole_nodes && load->jobs > 0))
        return false;
    if (!fitting->is_oversubscribed &&
        node_load_has_foreign_layers(load, fitting->partition - fitting->site->partitions.items))
        return false;
    return !(fitting->owns_nodes || load->owning_jobs) || node_load_is_of_user(load, fitting->request->user);
}

bool node_fit_offer(const struct fitting *fitting, const struct node_load *load, int64_t most_tasks,
                    struct node_offer *offer)
{
    const struct hardware *hardware = offer->hardware;

    if (!may_join(fitting, load))
        return false;
    int64_t free = node_cpus_free(fitting, hardware, load);
    if (lacks_cores_in_sockets(fitting, hardware))
        return false;
    int64_t allowed = node_cpus_allowed(fitting, hardware, load, free);
    if (fitting->whole_nodes && smaller_of(free, allowed) < node_cpus_for_jobs(fitting, hardware))
        return false;
    /* A whole node comes with all its gres, and a suspended job keeps what it has of those. */
    if (fitting->whole_nodes && (load->gpus || list_any(amount, &load->other, amount->count)))
        return false;
    offer->open_cpus =
        usable_cpus(fitting, hardware, smaller_of(free, node_cpus_for_tasks(fitting, hardware)));
    offer->free_cpus = smaller_of(offer->open_cpus, with_idle_threads(fitting, hardware, allowed));
    offer->free_memory = memory_free(fitting, hardware, load);
    offer->pooled = offer->floor_cpus = 0;
    int64_t in_one_core =
        fitting->demand.gres_count ? cpu_step(fitting, hardware) / task_width(fitting, hardware) : 1;
    offer->least_tasks = fitting->demand.has_gres_per_task ? 1 : larger_of(fitting->floor_tasks, in_one_core);
    offer->unit_tasks =
        fitting->demand.tasks_per_node ? 0 : unit_cpus(fitting, hardware) / task_width(fitting, hardware);
    if (fitting->demand.gres_count)
        return offer_with_gres(fitting, hardware, load, most_tasks, offer);
    return offer_without_gres(fitting, hardware, offer);
}

/* ---- Shares ---- */

static int64_t cpus_taken(const struct fitting *fitting, const struct hardware *hardware,
                          const struct node_offer *offer)
{
    if (fitting->whole_nodes)
        return node_cpus_for_jobs(fitting, hardware);
    int64_t width = task_width(fitting, hardware),
            floor = smaller_of(fitting->floor_tasks, offer->room / width);
    int64_t tasks = fitting->shares_cpus ? floor : larger_of(offer->tasks, floor);
    int64_t cpus = smaller_of(larger_of(tasks * width, offer->floor_cpus), offer->room);
    if (!takes_whole_cores(fitting, hardware))
        return cpus;
    return divide_up(cpus, threads_used(fitting, hardware)) * hardware_cpus_per_core(hardware);
}

/* Where single CPUs are given out, those that a bound on tasks for each core leaves idle do not count. */
static int64_t most_cpus_counted(const struct fitting *fitting, const struct hardware *hardware,
                                 const struct node_offer *offer)
{
    if (fitting->consumables.unit != UNIT_CPU || !fitting->request->tasks_per_core || fitting->whole_nodes ||
        node_fit_idles_threads(fitting, hardware))
        return UNLIMITED;
    int64_t for_gres = divide_up(offer->floor_cpus, task_width(fitting, hardware));
    return larger_of(larger_of(offer->tasks, fitting->floor_tasks), for_gres) * fitting->demand.cpus_per_task;
}

static int64_t memory_taken(const struct fitting *fitting, const struct hardware *hardware,
                            const struct share *share)
{
    const struct request *request = fitting->request;

    if (!fitting->consumables.memory)
        return 0;
    if (request->memory == 0)
        return memory_for_jobs(fitting, hardware);
    if (request->memory_basis == MEMORY_PER_CPU)
        return request->memory * usable_cpus(fitting, hardware, share->cpus);
    if (request->memory_basis == MEMORY_PER_GPU)
        return smaller_of(product_of(request->memory, gpus_count(share->gpu_mask)),
                          memory_for_jobs(fitting, hardware));
    return request->memory;
}

struct share node_fit_share(const struct fitting *fitting, const struct node_load *load,
                            const struct node_offer *offer, struct amounts *by_type)
{
    const struct hardware *hardware = offer->hardware;
    struct share share = {.node = offer->node};

    gres_supply_take(fitting, load, offer, &share);
    gres_count_gpu_types(hardware, share.gpu_mask, by_type);
    share.cpus = cpus_taken(fitting, hardware, offer);
    node_cpus_assign(fitting, hardware, load, &share);
    if (share.cpu_ids.count)
        share.cpus = smaller_of(share.cpus, most_cpus_counted(fitting, hardware, offer));
    share.memory = memory_taken(fitting, hardware, &share);
    share.tasks = larger_of(usable_cpus(fitting, hardware, share.cpus) / fitting->demand.cpus_per_task, 1);
    return share;
}
