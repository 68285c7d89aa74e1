/* How gres bound the tasks that a node takes, and tasks the gres. A node starts with a range of tasks; each
 * kind of gres is cut to what its CPUs and memory afford, and then the two are cut to each other. Slurm does
 * that before it chooses any node, cuts once more as it chooses, and does not go back, so it turns down some
 * jobs that would fit and gives others more than they need. The rules come from trials on the real one. */
#include "engine/scheduler/nodes/node_fit.h"

/* ---- CPUs for each of a gres ---- */

/* Whether --cpus-per-gpu, or the partition's default for it, decides the CPUs that go with this gres. */
static bool has_own_cpus(const struct fitting *fitting, const struct gres_need *need)
{
    return need->is_gpu && fitting->cpus_per_gpu &&
           (fitting->request->cpus_per_gpu || !fitting->request->tasks_per_gpu);
}

static int64_t tasks_for_each(const struct fitting *fitting, const struct gres_need *need)
{
    return need->is_gpu ? fitting->request->tasks_per_gpu : 0;
}

/* 0 if the job does not say. Threads that tasks leave idle count too. */
static int64_t cpus_for_each(const struct fitting *fitting, const struct gres_need *need, int64_t width)
{
    if (has_own_cpus(fitting, need))
        return divide_up(product_of(fitting->cpus_per_gpu, width), fitting->demand.cpus_per_task);
    return product_of(tasks_for_each(fitting, need), width);
}

/* Those that CR_ONE_TASK_PER_CORE leaves idle are given with a GPU's CPUs, but need not be there. */
static bool overlooks_idle_threads(const struct fitting *fitting, const struct gres_need *need)
{
    return has_own_cpus(fitting, need) && fitting->request->takes_task_default == CHOICE_YES;
}

/* At its first try Slurm shares the tasks' CPUs out among the job's gres, if one count divides the other. */
static int64_t even_share_of_cpus(const struct fitting *fitting, const struct gres_room *room)
{
    int64_t tasks = demand_counted_tasks(&fitting->demand), count = fitting->pooled_count, cpus = 0;

    if (!fitting->is_first_try || !tasks)
        return 0;
    if (tasks % count == 0)
        cpus = product_of(tasks / count, room->width);
    else if (count % tasks == 0 && room->width % (count / tasks) == 0)
        cpus = room->width / (count / tasks);
    return cpus <= room->backed_cpus ? cpus : 0;
}

/* ---- One node ---- */

/* The tasks that a node may take: whole groups of `least`. */
struct task_range {
    int64_t least, most;
};

static struct task_range task_range_of(const struct fitting *fitting, const struct gres_room *room)
{
    const struct request *request = fitting->request;
    const struct demand *demand = &fitting->demand;
    int64_t tasks = demand_counted_tasks(demand);

    if (demand->tasks_per_node)
        return (struct task_range){demand->tasks_per_node, demand->tasks_per_node};
    if (request->tasks_per_socket)
        return (struct task_range){request->tasks_per_socket,
                                   product_of(request->tasks_per_socket, room->sockets)};
    if (request->tasks_per_core)
        return (struct task_range){request->tasks_per_core, product_of(request->tasks_per_core, room->cpus)};
    if (tasks && tasks <= demand->min_nodes)
        return (struct task_range){1, 1};
    if (tasks && demand->min_nodes == demand->max_nodes &&
        (demand->max_nodes == 1 || request->tasks_per_gpu)) {
        int64_t each = larger_of(tasks / demand->max_nodes, 1);
        return (struct task_range){each, each};
    }
    return (struct task_range){larger_of(request->tasks_per_gpu, 1), UNLIMITED};
}

static int64_t in_whole_groups(int64_t tasks, int64_t group)
{
    return tasks > group && tasks != UNLIMITED ? tasks - tasks % group : tasks;
}

static int64_t in_whole_cores(const struct gres_room *room, int64_t cpus)
{
    return product_of(divide_up(cpus, room->step), room->step);
}

static int64_t least_on_node(const struct fitting *fitting, const struct gres_need *need)
{
    const struct request *request = fitting->request;
    const struct demand *demand = &fitting->demand;
    int64_t tasks = divide_up(demand_counted_tasks(demand), demand->min_nodes);
    int64_t sockets = larger_of(request->sockets_per_node,
                                request->tasks_per_socket ? divide_up(tasks, request->tasks_per_socket) : 1);
    int64_t by_parts = larger_of(product_of(need->per_socket, sockets),
                                 product_of(need->per_task, larger_of(demand->tasks_per_node, 1)));
    int64_t of_job = need == fitting->pooled ? 1 : divide_up(need->per_job, demand->min_nodes);

    return larger_of(larger_of(need->per_node, by_parts), of_job);
}

/* How many of the free gres there are CPUs and memory for, or 0 if that is too few. A job that takes whole
 * nodes gets all their GPUs, and needs as much for each. */
static int64_t affordable(const struct fitting *fitting, const struct gres_need *need,
                          const struct gres_room *room, int64_t count)
{
    const struct request *request = fitting->request;
    int64_t cpus = cpus_for_each(fitting, need, room->width), least = least_on_node(fitting, need);
    bool takes_memory =
        need->is_gpu && request->memory_basis == MEMORY_PER_GPU && fitting->consumables.memory;
    int64_t memory = takes_memory ? request->memory : 0;
    int64_t busy_cpus = cpus_for_each(fitting, need, fitting->demand.cpus_per_task);

    if (fitting->whole_nodes &&
        (product_of(room->all_gpus, memory) > room->memory ||
         (!request->tasks_per_gpu && product_of(room->all_gpus, busy_cpus) > room->threads)))
        return 0;
    if (overlooks_idle_threads(fitting, need))
        cpus = busy_cpus;
    if (need == fitting->pooled && !need->per_node && least > fitting->pooled_count)
        return 0;
    if (cpus)
        count = smaller_of(count, room->backed_cpus / cpus);
    if (memory)
        count = smaller_of(count, room->memory / memory);
    return count < least ? 0 : need->per_node ? need->per_node : count;
}

/* One kind of gres on one node, while it is being fitted to the tasks. */
struct gres_share {
    const struct gres_need *need;
    int64_t count;
    int64_t cpus_each; /* 0 if the gres takes none */
};

static struct gres_share share_on_offer(const struct fitting *fitting, const struct gres_need *need,
                                        const struct gres_room *room, const struct task_range *tasks)
{
    struct gres_share share = {need,
                               affordable(fitting, need, room, room->available[need - fitting->demand.gres]),
                               cpus_for_each(fitting, need, room->width)};

    if (need != fitting->pooled)
        return share;
    if (!share.cpus_each && (share.cpus_each = even_share_of_cpus(fitting, room)))
        share.count = smaller_of(share.count, room->backed_cpus / share.cpus_each);
    /* One is kept back for each of the other nodes. A job for whole nodes sees all of theirs. */
    int64_t most = fitting->pooled_count - (fitting->demand.min_nodes - 1);
    bool sees_all = fitting->whole_nodes && !fitting->cpus_per_gpu &&
                    !fitting->partition->default_cpus_per_gpu && !tasks_for_each(fitting, need);
    if (most > 0 && !sees_all && (tasks->most != UNLIMITED || share.cpus_each || need->per_task))
        share.count = smaller_of(share.count, most);
    return share;
}

/* The CPUs that go with the gres are also a ceiling for the tasks. Where those tasks cannot fill a node's
 * least CPUs, Slurm falls back on the fewest. */
static void cap_by_cpus(const struct fitting *fitting, const struct gres_room *room,
                        const struct gres_share *share, struct task_range *tasks)
{
    int64_t cpus = product_of(share->count, share->cpus_each);

    if (has_own_cpus(fitting, share->need))
        cpus = smaller_of(larger_of(in_whole_cores(room, cpus), product_of(tasks->least, room->width)),
                          room->cpus);
    tasks->most = smaller_of(tasks->most, cpus / room->width);
    if (tasks->most * room->width < fitting->demand.cpus_per_node)
        tasks->most = smaller_of(tasks->most, tasks->least);
}

/* Cuts the tasks and the gres down to each other. False if too few of either are left. */
static bool match_tasks(const struct fitting *fitting, const struct gres_room *room, struct gres_share *share,
                        struct task_range *tasks)
{
    const struct gres_need *need = share->need;
    int64_t tasks_each = tasks_for_each(fitting, need);

    if (need->per_task)
        tasks->most = smaller_of(tasks->most, share->count / need->per_task);
    if (share->count < larger_of(need->per_node, 1) || tasks->most < tasks->least)
        return false;
    if (share->cpus_each)
        cap_by_cpus(fitting, room, share, tasks);
    if (need->per_task && !need->per_node)
        share->count = in_whole_groups(tasks->most, tasks->least) * need->per_task;
    if (!tasks_each)
        return true;
    int64_t used = smaller_of(share->count, tasks->most / tasks_each);
    share->count = need->per_node ? need->per_node : used;
    tasks->most = used * tasks_each;
    return tasks->most >= tasks->least;
}

bool gres_fit_offer(const struct fitting *fitting, const struct gres_room *room, struct node_offer *offer)
{
    const struct demand *demand = &fitting->demand;
    struct task_range tasks = task_range_of(fitting, room);
    int64_t gres_cpus = 0, width = room->width;
    bool sets_floor = false;

    if (!fitting->request->overcommit)
        tasks.most = smaller_of(tasks.most, room->backed_cpus / width);
    for (const struct gres_need *need = demand->gres; need < demand->gres + demand->gres_count; need++) {
        struct gres_share share = share_on_offer(fitting, need, room, &tasks);
        if (!match_tasks(fitting, room, &share, &tasks))
            return false;
        int64_t count = need->per_socket ? product_of(need->per_socket, room->sockets) : share.count;
        gres_cpus = sum_of(gres_cpus, product_of(count, share.cpus_each));
        if (overlooks_idle_threads(fitting, need))
            gres_cpus = smaller_of(gres_cpus, room->cpus);
        sets_floor |= has_own_cpus(fitting, need);
        if (need == fitting->pooled)
            offer->pooled = share.count;
    }
    tasks.most = in_whole_groups(tasks.most, tasks.least);
    /* The tasks that get CPUs. Of too many that share them, Slurm overlooks one. */
    int64_t served =
        larger_of(smaller_of(larger_of(tasks.most, tasks.least), room->cpus / width), tasks.least - 1);
    int64_t cpus = larger_of(product_of(served, width), gres_cpus);
    if (cpus > room->cpus)
        return false;
    offer->core_cpus = fitting->request->tasks_per_core == 1 ? 1 : room->step;
    offer->floor_cpus = sets_floor ? product_of(divide_up(cpus, room->core), room->core) : 0;
    offer->tasks = sets_floor ? cpus / width : width > 1 ? served : smaller_of(served, tasks.most);
    offer->tasks = smaller_of(offer->tasks, demand->has_gres_per_task ? tasks.most : UNLIMITED);
    offer->tasks = smaller_of(offer->tasks, room->backed_cpus / width);
    if (sets_floor && fitting->request->takes_task_default == CHOICE_YES && !demand_counted_tasks(demand))
        offer->tasks = smaller_of(cpus, room->backed_cpus) / demand->cpus_per_task;
    return offer->tasks > 0;
}

/* ---- Choosing ---- */

int64_t gres_fit_least_cpus(const struct fitting *fitting)
{
    const struct request *request = fitting->request;
    int64_t sockets = request->overcommit ? request->sockets_per_node : 0;

    return larger_of(fitting->demand.cpus, product_of(sockets, larger_of(request->min_nodes, 1)));
}

int64_t gres_fit_most_cpus(const struct fitting *fitting)
{
    const struct demand *demand = &fitting->demand;
    int64_t tasks = fitting->request->overcommit ? 0 : product_of(demand->tasks_per_node, demand->min_nodes);

    return larger_of(larger_of(gres_fit_least_cpus(fitting), product_of(tasks, demand->cpus_per_task)),
                     product_of(demand->gpus, fitting->cpus_per_gpu));
}

/* How much of the pooled gres on offer the job may have, by the tasks that it has CPUs left for. */
static int64_t pooled_allowed(const struct fitting *fitting, struct gres_rest rest,
                              const struct node_offer *offer)
{
    const struct gres_need *need = fitting->pooled;
    int64_t tasks = larger_of(rest.cpus / fitting->demand.cpus_per_task, 1);
    int64_t tasks_each = need->per_node ? 0 : tasks_for_each(fitting, need);

    if (need->per_task && !need->per_node)
        return product_of(tasks, need->per_task);
    if (tasks_each && !has_own_cpus(fitting, need))
        return tasks / tasks_each;
    /* The last few of the gres must bring CPUs for the tasks of one. */
    bool is_short = (fitting->request->overcommit || rest.pooled <= 0) && rest.pooled < offer->pooled &&
                    rest.pooled * fitting->cpus_per_gpu < tasks_each;
    return tasks_each && is_short ? 0 : UNLIMITED;
}

bool gres_fit_claim(const struct fitting *fitting, struct gres_rest rest, struct node_offer *offer)
{
    int64_t width = fitting->demand.cpus_per_task, least = fitting->demand.cpus_per_node;
    rest.cpus -= rest.nodes * offer->core_cpus;
    bool is_cut = offer->tasks * width > rest.cpus && !fitting->whole_nodes;

    if (is_cut)
        offer->tasks =
            smaller_of(offer->tasks, larger_of(rest.cpus, larger_of(least, offer->floor_cpus)) / width);
    if (!fitting->pooled)
        return true;
    offer->pooled = smaller_of(offer->pooled, pooled_allowed(fitting, rest, offer));
    /* A node that was cut down is taken to have its least CPUs, whether or not it does. */
    return offer->pooled >= larger_of(fitting->pooled->per_node, 1) &&
           (is_cut || offer->tasks * width >= least);
}
