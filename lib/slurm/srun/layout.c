/* The step is first held against the job as a whole. Then each node says how many tasks it has room for,
 * nodes are picked in turn, tasks are dealt to them, and each node's CPUs, memory and GPUs are counted out.
 * All this is done for the job at rest, where a failure is final, and again beside its running steps. */
#include "slurm/srun/layout.h"

#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "engine/scheduler/nodes/features.h"
#include "slurm/job/step_gres.h"

/* One of the job's nodes. */
struct offer {
    const struct share *share;
    struct share left; /* less what running steps hold */
    int64_t cpus;      /* that the step can use */
    int64_t room;      /* for tasks, memory aside */
    bool required, barred, is_candidate, chosen;
};

struct search {
    const struct site *site;
    const struct job *job;
    const struct step_request *step;
    LIST_OF(struct offer);
    size_t first_in_turn;
};

const char *layout_verdict_text(enum layout_verdict verdict)
{
    static const char *const texts[] = {
        [LAYOUT_BUSY] = "Requested nodes are busy",
        [LAYOUT_TOO_MANY_CPUS] = "More processors requested than permitted",
        [LAYOUT_TOO_MANY_THREADS] = "Cannot request more threads per core than the job allocation",
        [LAYOUT_NO_MEMORY] = "Memory required by task is not available",
        [LAYOUT_NO_GRES] = "Invalid generic resource (gres) specification",
        [LAYOUT_SHORT_OF_GRES] = "Insufficient GRES available in allocation",
        [LAYOUT_NO_NODES] = "Requested node configuration is not available",
        [LAYOUT_NO_PORTS] = "Requires more ports than can be reserved",
        [LAYOUT_BAD_TRES] = "Invalid Trackable RESource (TRES) specification",
        [LAYOUT_BAD_NODE_NAME] = "Invalid node name specified",
        [LAYOUT_BAD_FEATURE] = "Invalid feature specification",
        [LAYOUT_UNSPECIFIED] = "Unspecified error",
    };
    return texts[verdict];
}

static const struct hardware *hardware_of(const struct search *search, const struct share *share)
{
    return search->site->nodes.items[share->node].hardware;
}

static struct step_gres gres_on(const struct search *search, const struct share *share)
{
    return (struct step_gres){search->step->gres_source, search->job, hardware_of(search, share)};
}

static struct offer *offer_on(const struct search *search, int64_t node)
{
    return list_find(offer, search, offer->share->node == node);
}

/* ---- Against the job as a whole ---- */

static bool job_has_gres(const struct search *search, const struct gres_request *wanted)
{
    return list_any(share, &search->job->allocation.shares,
                    step_gres_is_held(hardware_of(search, share), share, wanted));
}

static bool gres_suit(const struct search *search)
{
    const struct step_request *step = search->step;
    bool counts_gpus = false;
    list_each(gres, &step->gres_source->gres) {
        if (step->gres_source != &search->job->request && !job_has_gres(search, gres))
            return false;
        counts_gpus |= text_equal(gres->name, "gpu");
    }
    return !step->wants_gpus ||
           (search->job->allocation.tres.gpus > 0 && (counts_gpus || !step->cpus_per_gpu));
}

static int64_t threads_of_job(const struct search *search, const struct share *share)
{
    int64_t threads = larger_of(hardware_of(search, share)->threads_per_core, 1);
    int64_t asked = search->job->request.threads_per_core;
    return asked ? smaller_of(asked, threads) : threads;
}

static enum layout_verdict mark_nodes(struct search *search)
{
    int64_t required = 0;
    struct features features;
    if (!features_parse(search->step->constraint, &features) || !features_exist(&features, search->site))
        return LAYOUT_BAD_FEATURE;
    list_each(offer, search)
        offer->barred |= !features_match_any(&features, hardware_of(search, offer->share)) ||
                         offer - search->items < search->step->relative;
    list_each(name, &search->step->excluded) {
        int64_t node = site_node_index(search->site, *name);
        if (node < 0)
            return LAYOUT_BAD_NODE_NAME;
        if (offer_on(search, node))
            offer_on(search, node)->barred = true;
    }
    list_each(name, &search->step->required) {
        struct offer *offer = offer_on(search, site_node_index(search->site, *name));
        if (!offer)
            return LAYOUT_NO_NODES;
        required += !offer->required;
        offer->required = true;
    }
    return required > search->step->max_nodes ? LAYOUT_NO_NODES : LAYOUT_FITS;
}

static enum layout_verdict check_against_job(struct search *search)
{
    const struct step_request *step = search->step;
    if (step->tasks_of_job)
        return step->tasks_of_job < step->min_nodes ? LAYOUT_BUSY : LAYOUT_TOO_MANY_CPUS;
    if (step->has_bad_tres)
        return LAYOUT_BAD_TRES;
    if (step->threads_per_core > threads_of_job(search, search->items[0].share) &&
        (search->job->request.threads_per_core || step->min_nodes == (int64_t)search->count))
        return LAYOUT_TOO_MANY_THREADS;
    if (!gres_suit(search))
        return LAYOUT_NO_GRES;
    if (step->wants_ports &&
        !strstr(text_or(settings_get(&search->site->settings, "MpiParams"), ""), "ports="))
        return LAYOUT_NO_PORTS;
    return mark_nodes(search);
}

/* ---- What each node offers ---- */

/* A job holds whole cores, of which it may use only some threads. */
static int64_t threads_used(const struct search *search, const struct share *share)
{
    int64_t asked = search->step->threads_per_core, held = threads_of_job(search, share);
    return asked ? smaller_of(asked, held) : held;
}

static int64_t cpus_with(const struct search *search, const struct share *share, int64_t used)
{
    int64_t threads = hardware_of(search, share)->threads_per_core;
    return used < threads ? divide_up(share->cpus, threads) * used : share->cpus;
}

/* What the step cannot do without on this node. */
static int64_t least_gpus(const struct search *search, const struct offer *offer)
{
    const struct step_request *step = search->step;
    int64_t in_all = step_request_gpus(step, GRES_PER_JOB);
    int64_t least = larger_of(step_request_gpus(step, GRES_PER_NODE), step_request_gpus(step, GRES_PER_TASK));
    int64_t per_socket = step_request_gpus(step, GRES_PER_SOCKET);
    least = least || in_all ? larger_of(least, per_socket)
                            : larger_of(gpus_count(offer->share->gpu_mask), per_socket);
    return in_all ? larger_of(least, step->max_nodes == 1 ? in_all : 1) : least;
}

static void limit_cpus(struct offer *offer, int64_t most, enum layout_verdict cause,
                       enum layout_verdict *obstacle)
{
    if (most >= offer->cpus)
        return;
    offer->cpus = larger_of(most, 0);
    *obstacle = cause;
}

static void limit_by_gpus(const struct search *search, struct offer *offer, enum layout_verdict *obstacle)
{
    const struct step_request *step = search->step;
    const struct step_gres gres = gres_on(search, offer->share);
    int64_t idle = gpus_count(step_gres_gpus(&gres, offer->left.gpu_mask)), least = least_gpus(search, offer);
    int64_t per_task = step_request_gpus(step, GRES_PER_TASK);
    if (idle < least)
        limit_cpus(offer, 0, LAYOUT_NO_GRES, obstacle);
    if (step->memory_basis == MEMORY_PER_GPU && product_of(least, step->memory) > offer->left.memory)
        limit_cpus(offer, 0, LAYOUT_NO_MEMORY, obstacle);
    if (product_of(least, step->cpus_per_gpu) > offer->room)
        limit_cpus(offer, 0, LAYOUT_TOO_MANY_CPUS, obstacle);
    if (per_task && !step->cpus_per_gpu) {
        offer->room = smaller_of(offer->room, divide_up(idle, per_task));
        limit_cpus(offer, product_of(divide_up(idle, per_task), step->cpus_per_task), LAYOUT_NO_GRES,
                   obstacle);
    }
}

static int64_t tasks_with_gres(const struct search *search, const struct share *left)
{
    const struct step_gres gres = gres_on(search, left);
    return step_gres_most_tasks(&gres, left);
}

/* Gives why the node is no candidate. Slurm looks at single tasks only for a step with memory or GPUs, and
 * then takes a node that is too small for one as busy. */
static enum layout_verdict assess(const struct search *search, struct offer *offer)
{
    const struct step_request *step = search->step;
    enum layout_verdict obstacle = LAYOUT_BUSY;
    const struct share *offered = step->overcommit && step->exact ? offer->share : &offer->left;
    /* Each node is judged by the job's threads, even if the step uses fewer. */
    offer->cpus = cpus_with(search, offered, threads_of_job(search, offered));
    if (!step->exact && offer->left.cpus < offer->share->cpus)
        offer->cpus = 0;
    offer->room = offer->cpus / step->cpus_per_task;
    if (step->memory_basis == MEMORY_PER_CPU)
        limit_cpus(offer, offer->left.memory / step->memory, LAYOUT_NO_MEMORY, &obstacle);
    if (step->memory_basis == MEMORY_PER_NODE && step->memory > offer->left.memory)
        limit_cpus(offer, 0, LAYOUT_NO_MEMORY, &obstacle);
    if (step->wants_gpus)
        limit_by_gpus(search, offer, &obstacle);
    int64_t tasks = tasks_with_gres(search, &offer->left);
    offer->room = smaller_of(offer->room, tasks);
    limit_cpus(offer, product_of(tasks, step->cpus_per_task), LAYOUT_NO_GRES, &obstacle);
    bool is_examined = step->wants_gpus || step->memory_basis != MEMORY_UNSET;
    offer->is_candidate = !offer->barred && offer->cpus >= (is_examined ? step->cpus_per_task : 1);
    return obstacle;
}

/* ---- Picking nodes ---- */

static int64_t cpus_needed(const struct step_request *step)
{
    if (step->overcommit)
        return step->min_nodes;
    if (step->cpus_per_gpu)
        return larger_of(step->cpus_for_gpus, step->min_nodes);
    return step->tasks ? product_of(step->tasks, step->cpus_per_task) : INT32_MAX;
}

/* The required nodes; then, in turn, those with at least their part of the CPUs; then the largest. False if
 * that leaves it short. */
static bool pick(struct search *search, int64_t nodes, bool only_idle)
{
    int64_t cpus = cpus_needed(search->step);
    list_each(offer, search) {
        offer->chosen = offer->required;
        nodes -= offer->required;
        cpus -= offer->required ? offer->cpus : 0;
    }
    int64_t part = nodes > 0 ? divide_up(larger_of(cpus, 0), nodes) : 0;
    for (; nodes > 0; nodes--) {
        struct offer *best = NULL;
        for (size_t turn = 0; turn < search->count && !(best && best->cpus >= part); turn++) {
            struct offer *offer = &search->items[(search->first_in_turn + turn) % search->count];
            bool is_idle = offer->left.cpus == offer->share->cpus;
            if (offer->is_candidate && !offer->chosen && (is_idle || !only_idle) &&
                (!best || offer->cpus > best->cpus))
                best = offer;
        }
        if (!best)
            return false;
        best->chosen = true;
        cpus -= best->cpus;
    }
    return cpus <= 0 || !search->step->tasks;
}

/* 0 unless the job has as many CPUs on each of its nodes: only then does Slurm work this out. */
static int64_t fewest_nodes(const struct search *search)
{
    const struct step_request *step = search->step;
    const struct share *first = search->items[0].share;
    int64_t cpus = cpus_with(search, first, threads_used(search, first));
    list_each(offer, search)
        if (offer->share->cpus != first->cpus)
            return 0;
    return step->tasks ? larger_of(divide_up(cpus_needed(step), cpus), step->min_nodes) : 0;
}

static enum layout_verdict choose_nodes(struct search *search)
{
    const struct step_request *step = search->step;
    int64_t candidates = 0, with_gpus = 0, required = 0, required_cpus = 0;
    list_each(offer, search) {
        enum layout_verdict obstacle = assess(search, offer);
        if (!offer->is_candidate && step->min_nodes == (int64_t)search->count)
            return obstacle;
        if (offer->required && !offer->is_candidate)
            return LAYOUT_BUSY;
        required_cpus += offer->required ? offer->cpus : 0;
        candidates += offer->is_candidate;
        with_gpus += (!step->wants_gpus || gpus_count(offer->share->gpu_mask) >= least_gpus(search, offer)) &&
                     tasks_with_gres(search, offer->share);
        required += offer->required;
    }
    if (with_gpus < step->min_nodes)
        return LAYOUT_NO_GRES;
    /* Over several nodes, Slurm loses count of --gpus beyond the job's, and with --overlap of fewer than one
     * node has. */
    int64_t gpus = step_request_gpus(step, GRES_PER_JOB);
    if (gpus && step->max_nodes > 1 &&
        (gpus > search->job->allocation.tres.gpus ||
         (step->overlap && gpus < gpus_count(search->items[0].share->gpu_mask))))
        return LAYOUT_UNSPECIFIED;
    int64_t fewest = fewest_nodes(search), packed = step->packs ? fewest : 0;
    if (fewest > step->max_nodes && !step->packs)
        return LAYOUT_TOO_MANY_CPUS;
    if (step->tasks && required == step->max_nodes && required_cpus < cpus_needed(step) &&
        !ranks_are_arbitrary(step->distribution))
        return LAYOUT_NO_NODES;
    int64_t least = packed ? packed : step->relative >= 0 ? step->max_nodes : step->min_nodes;
    /* A step whose tasks are left open never finds CPUs enough in the nodes that it names, and waits unless
     * the job has as many others. */
    bool stalls = !step->tasks && (step->relative >= 0 || candidates - required < least);
    if (candidates < least || least > step->max_nodes || stalls)
        return LAYOUT_BUSY;
    int64_t nodes = packed ? packed : smaller_of(candidates, step->max_nodes);
    if (!pick(search, nodes, true))
        pick(search, nodes, false);
    return LAYOUT_FITS;
}

/* ---- Tasks, and what they take ---- */

/* A task count that is left open follows from the job's CPUs, whatever else is short. */
static enum layout_verdict place_tasks(const struct search *search, struct layout *layout)
{
    const struct step_request *step = search->step;
    struct numbers rooms = {0};
    struct strings names = {0};
    int64_t cpus = 0, room = 0, capacity = 0;
    bool has_cramped_node = false;
    list_each(share, &layout->allocation.shares) {
        const struct offer *offer = offer_on(search, share->node);
        int64_t most = cpus_with(search, offer->share, threads_used(search, share)) / step->cpus_per_task;
        list_add(&rooms, larger_of(smaller_of(offer->room, most), 1));
        list_add(&names, search->site->nodes.items[share->node].name);
        room += offer->room;
        cpus += offer->cpus;
        capacity += most;
        has_cramped_node |= offer->room == 0;
    }
    layout->allocation.node_names = hostlist_fold(&names);
    int64_t tasks = step->tasks ? step->tasks : capacity;
    bool is_arbitrary = ranks_are_arbitrary(step->distribution);
    int64_t task_gpus = product_of(tasks, step_request_gpus(step, GRES_PER_TASK));
    int64_t for_gpus = larger_of(step->cpus_for_gpus, product_of(task_gpus, step->cpus_per_gpu));
    bool counts_by_gpus =
        step->cpus_per_gpu && (search->count == 1 || step->gres_source != &search->job->request);
    bool may_crowd = step->overcommit || counts_by_gpus || is_arbitrary;
    if (tasks < (int64_t)rooms.count || tasks > MAX_STEP_TASKS || (!step->overcommit && for_gpus > cpus) ||
        (!may_crowd && (tasks > room || product_of(tasks, step->cpus_per_task) > cpus || has_cramped_node)))
        return LAYOUT_TOO_MANY_CPUS;
    if (!is_arbitrary) {
        layout->task_nodes = ranks_place(step, tasks, &rooms);
        return LAYOUT_FITS;
    }
    for (size_t task = 0; (int64_t)task < tasks; task++) {
        list_each(name, &names)
            if (text_equal(*name, step->required.items[task % step->required.count]))
                list_add(&layout->task_nodes, name - names.items);
    }
    return LAYOUT_FITS;
}

/* A count for each node wins over one for each task, and that over one for the step. `to_find` is what
 * remains of the last. */
static bool take_gpus(const struct search *search, struct share *share, int64_t *to_find,
                      int64_t nodes_to_come)
{
    const struct step_request *step = search->step;
    const struct step_gres gres = gres_on(search, share);
    int64_t idle = step_gres_gpus(&gres, offer_on(search, share->node)->left.gpu_mask);
    int64_t wanted = step_request_gpus(step, GRES_PER_NODE);
    if (!wanted)
        wanted = product_of(step_request_gpus(step, GRES_PER_TASK), share->tasks);
    if (!wanted && step_request_gpus(step, GRES_PER_JOB))
        wanted = nodes_to_come && *to_find
                     ? smaller_of(larger_of(*to_find - nodes_to_come, 1), gpus_count(idle))
                     : *to_find;
    else if (!wanted)
        wanted = gpus_count(idle);
    share->gpu_mask = step_gres_pick_gpus(&gres, idle, wanted, share->tasks);
    *to_find = larger_of(*to_find - wanted, 0);
    return gpus_count(share->gpu_mask) >= wanted;
}

static void take_cpus_and_memory(const struct search *search, struct share *share)
{
    const struct step_request *step = search->step;
    const struct offer *offer = offer_on(search, share->node);
    int64_t gpus = gpus_count(share->gpu_mask), threads = hardware_of(search, share)->threads_per_core;
    int64_t used =
        larger_of(product_of(share->tasks, step->cpus_per_task), product_of(step->cpus_per_gpu, gpus));
    if (!step->exact ||
        (!step->cpus_per_gpu && used > cpus_with(search, offer->share, threads_used(search, share))))
        share->cpus = offer->share->cpus;
    else if (threads_used(search, share) < threads)
        share->cpus = product_of(divide_up(used, threads_used(search, share)), threads);
    else
        share->cpus = used;
    int64_t units = step->memory_basis == MEMORY_PER_CPU
                        ? cpus_with(search, share, threads_used(search, share))
                    : step->memory_basis == MEMORY_PER_GPU ? gpus
                                                           : 1;
    share->memory =
        step->memory_basis == MEMORY_UNSET ? offer->share->memory : product_of(step->memory, units);
}

static enum layout_verdict fit(struct search *search, struct layout *layout)
{
    enum layout_verdict verdict = choose_nodes(search);
    if (verdict != LAYOUT_FITS)
        return verdict;
    *layout = (struct layout){.allocation.partition = search->job->allocation.partition};
    list_each(offer, search)
        if (offer->chosen)
            list_add(&layout->allocation.shares, (struct share){.node = offer->share->node});
    if ((verdict = place_tasks(search, layout)) != LAYOUT_FITS)
        return verdict;

    struct allocation *allocation = &layout->allocation;
    int64_t gpus_to_find = step_request_gpus(search->step, GRES_PER_JOB);
    list_each(node, &layout->task_nodes)
        allocation->shares.items[*node].tasks++;
    list_each(share, &allocation->shares) {
        int64_t nodes_to_come = (int64_t)allocation->shares.count - ++allocation->tres.nodes;
        const struct step_gres gres = gres_on(search, share);
        if ((search->step->wants_gpus && !take_gpus(search, share, &gpus_to_find, nodes_to_come)) ||
            !step_gres_take(&gres, &offer_on(search, share->node)->left, share))
            return LAYOUT_SHORT_OF_GRES;
        take_cpus_and_memory(search, share);
        allocation->tres.cpus += share->cpus;
        allocation->tres.memory += share->memory;
        step_gres_count(gres.hardware, share, &allocation->tres);
    }
    return LAYOUT_FITS;
}

/* ---- Beside other steps ---- */

/* The node after the last that the previous step, or component, had. */
static size_t first_in_turn(const struct search *search, const struct layout_neighbours *neighbours)
{
    const struct offer *last = NULL;
    const struct allocation *previous =
        neighbours->steps.count ? &neighbours->steps.items[neighbours->steps.count - 1].allocation : NULL;
    if (neighbours->taken.count)
        last = offer_on(search, neighbours->taken.items[neighbours->taken.count - 1]);
    else if (previous && previous->shares.count)
        last = offer_on(search, previous->shares.items[previous->shares.count - 1].node);
    return last ? (size_t)(last - search->items) + 1 : 0;
}

static void subtract_step(struct search *search, const struct step *step)
{
    bool holds_memory = step_details_of(step).holds_memory;
    list_each(share, &step->allocation.shares) {
        struct offer *offer = offer_on(search, share->node);
        if (!offer)
            continue;
        offer->left.cpus = larger_of(offer->left.cpus - share->cpus, 0);
        step_gres_subtract(&offer->left, share);
        offer->left.memory -= holds_memory ? share->memory : 0;
    }
}

enum layout_verdict layout_find(const struct site *site, const struct job *job,
                                const struct layout_neighbours *neighbours, const struct step_request *step,
                                struct layout *layout)
{
    struct search search = {site, job, step};
    list_each(share, &job->allocation.shares)
        list_add(&search, (struct offer){share, *share});
    if (!search.items)
        bug("a step in a job without nodes");
    list_each(node, &neighbours->taken)
        offer_on(&search, *node)->barred = true;
    search.first_in_turn = first_in_turn(&search, neighbours);
    enum layout_verdict verdict = check_against_job(&search);
    if (verdict == LAYOUT_FITS)
        verdict = fit(&search, layout);
    if (verdict != LAYOUT_FITS || step->overlap)
        return verdict;
    list_each(other, &neighbours->steps) {
        if (!other->end_time && !other->overlaps)
            subtract_step(&search, other);
    }
    verdict = fit(&search, layout);
    return verdict == LAYOUT_FITS || verdict == LAYOUT_SHORT_OF_GRES ? verdict : LAYOUT_BUSY;
}
