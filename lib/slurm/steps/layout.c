#include "slurm/steps/layout.h"

#include <string.h>

#include "base/hostlist.h"
#include "base/pool.h"
#include "engine/features.h"
#include "slurm/steps/details.h"
#include "slurm/steps/gpus.h"
#include "slurm/steps/ranks.h"

/* One of the job's nodes, less what running steps hold of it. */
struct offer {
    const struct share *share;
    struct share left;
    bool required, barred, chosen;
};

struct search {
    const struct site *site;
    const struct job *job;
    const struct component *component;
    const struct request *request;
    struct offer *offers;
    size_t count;
    struct numbers arbitrary; /* for each task, an index into offers */
    int64_t cpus_per_task;
    const struct gres_request *gpus; /* NULL: all that the job has */
    bool exact, wants_no_gpus;
};

const char *layout_verdict_text(enum layout_verdict verdict)
{
    static const char *const texts[] = {
        [LAYOUT_BUSY] = "Requested nodes are busy",
        [LAYOUT_TOO_MANY_CPUS] = "More processors requested than permitted",
        [LAYOUT_NO_MEMORY] = "Memory required by task is not available",
        [LAYOUT_NO_GRES] = "Invalid generic resource (gres) specification",
        [LAYOUT_NO_NODES] = "Requested node configuration is not available",
    };
    return texts[verdict];
}

/* ---- Generic resources ---- */

static bool has_gres(const struct search *search, const struct gres_request *wanted)
{
    bool is_gpu = text_equal(wanted->name, "gpu");
    list_each(share, &search->job->allocation.shares) {
        if (is_gpu ? share->gpu_mask == 0 : share->other.count == 0)
            continue;
        list_each(gres, &search->site->nodes.items[share->node].hardware->gres) {
            if (text_equal(gres->name, wanted->name) &&
                (!wanted->type || text_equal(gres->type, wanted->type)))
                return true;
        }
    }
    return false;
}

static bool read_gres(struct search *search)
{
    const char *typed = text_or(search->component->submission.gres, "");
    search->wants_no_gpus = text_equal_nocase(typed, "none");
    if (search->wants_no_gpus)
        return true;
    list_each(gres, &search->request->gres) {
        if (!has_gres(search, gres))
            return false;
        if (text_equal(gres->name, "gpu") && (!search->gpus || gres->basis == GRES_PER_TASK))
            search->gpus = gres;
    }
    search->wants_no_gpus = !search->gpus && strstr(typed, "gpu");
    return true;
}

/* ---- What the nodes offer ---- */

static struct offer *offer_on(const struct search *search, int64_t node)
{
    for (size_t index = 0; index < search->count; index++) {
        if (search->offers[index].share->node == node)
            return &search->offers[index];
    }
    return NULL;
}

static void subtract_step(struct search *search, const struct step *step)
{
    bool holds_memory = step_details_of(step).holds_memory;
    list_each(share, &step->allocation.shares) {
        struct offer *offer = offer_on(search, share->node);
        if (!offer)
            continue;
        offer->left.cpus -= share->cpus;
        offer->left.gpu_mask &= ~share->gpu_mask;
        offer->left.memory -= holds_memory ? share->memory : 0;
    }
}

static void bar_unsuited_nodes(struct search *search)
{
    struct features features;
    if (!search->request->constraint || !features_parse(search->request->constraint, &features))
        return;
    for (size_t index = 0; index < search->count; index++) {
        const struct hardware *hardware =
            search->site->nodes.items[search->offers[index].share->node].hardware;
        bool suits = false;
        for (size_t alternative = 0; alternative == 0 || alternative < features.alternatives; alternative++)
            suits |= features_match(&features, alternative, hardware);
        search->offers[index].barred = !suits;
    }
}

static bool mark_named_nodes(struct search *search)
{
    struct strings required = {0}, excluded = {0};
    bool is_arbitrary = ranks_are_arbitrary(&search->component->submission.details);
    hostlist_expand(text_or(search->request->required_nodes, ""), &required, NULL);
    hostlist_expand(text_or(search->request->excluded_nodes, ""), &excluded, NULL);
    list_each(name, &excluded) {
        struct offer *offer = offer_on(search, site_node_index(search->site, *name));
        if (offer)
            offer->barred = true;
    }
    for (size_t index = 0; index < search->count && (int64_t)index < search->component->relative; index++)
        search->offers[index].barred = true;
    list_each(name, &required) {
        struct offer *offer = offer_on(search, site_node_index(search->site, *name));
        if (!offer || offer->barred)
            return false;
        offer->required = true;
        if (is_arbitrary)
            list_add(&search->arbitrary, offer - search->offers);
    }
    return true;
}

static int64_t memory_needed(const struct search *search, int64_t cpus, int64_t gpus)
{
    const struct request *request = search->request;
    int64_t units = request->memory_basis == MEMORY_PER_CPU   ? cpus
                    : request->memory_basis == MEMORY_PER_GPU ? gpus
                                                              : 1;
    return search->site->memory_is_consumed ? product_of(request->memory, units) : 0;
}

/* How many of the step's tasks the node can take, or 0 and why not. */
static int64_t room_on(const struct search *search, const struct offer *offer, enum layout_verdict *obstacle)
{
    const struct share *left = &offer->left;
    const struct gres_request *gpus = search->gpus;
    int64_t free_gpus = gpus_count(left->gpu_mask), room = left->cpus / search->cpus_per_task;
    if (!search->exact && left->cpus < offer->share->cpus)
        room = 0;
    else if (search->request->overcommit && left->cpus > 0)
        room = larger_of(room, 1);
    if (gpus && gpus->basis == GRES_PER_TASK && free_gpus / gpus->count < room) {
        room = free_gpus / gpus->count;
        *obstacle = LAYOUT_NO_GRES;
    } else if (gpus ? gpus->basis != GRES_PER_JOB && free_gpus < gpus->count
                    : !search->wants_no_gpus && left->gpu_mask != offer->share->gpu_mask) {
        room = 0;
        *obstacle = LAYOUT_NO_GRES;
    }
    int64_t memory = memory_needed(search, search->cpus_per_task, 1);
    bool grows = search->request->memory_basis == MEMORY_PER_CPU && memory > 0;
    if (room > 0 && (grows ? left->memory / memory < room : memory > left->memory)) {
        room = grows ? left->memory / memory : 0;
        *obstacle = LAYOUT_NO_MEMORY;
    }
    return larger_of(
        search->request->tasks_per_node ? smaller_of(room, search->request->tasks_per_node) : room, 0);
}

/* ---- Choosing nodes ---- */

static int64_t task_count(const struct search *search, int64_t nodes, int64_t room)
{
    const struct request *request = search->request;
    if (request->tasks)
        return request->tasks;
    if (request->tasks_per_node)
        return product_of(request->tasks_per_node, nodes);
    if (request->tasks_per_gpu)
        return product_of(request->tasks_per_gpu, larger_of(search->job->allocation.tres.gpus, 1));
    bool fills = request->cpus_per_task || (search->gpus && search->gpus->basis == GRES_PER_TASK);
    return fills && !request->overcommit ? larger_of(room, nodes) : nodes;
}

/* Takes the required nodes, then others in turn from `first`. Gives the number of tasks, or 0 if they do not
 * fit. */
static int64_t choose_from(struct search *search, size_t first, enum layout_verdict *obstacle)
{
    const struct request *request = search->request;
    int64_t least = request->min_nodes ? request->min_nodes : request->tasks ? 1 : (int64_t)search->count;
    int64_t most = request->max_nodes ? request->max_nodes : (int64_t)search->count, nodes = 0, room = 0;
    least = search->arbitrary.count ? 1 : least;
    for (size_t index = 0; index < search->count; index++)
        search->offers[index].chosen = false;
    for (size_t turn = 0; turn < 2 * search->count; turn++) {
        struct offer *offer = &search->offers[(first + turn) % search->count];
        if (offer->barred || offer->required != (turn < search->count))
            continue;
        bool is_enough = nodes >= most || (nodes >= least && !request->max_nodes && room >= request->tasks);
        if (!offer->required && (is_enough || search->arbitrary.count))
            break;
        int64_t more = room_on(search, offer, obstacle);
        if (more == 0 && offer->required)
            return 0;
        offer->chosen = more > 0;
        nodes += more > 0;
        room += more;
    }
    int64_t tasks = task_count(search, nodes, room);
    if (nodes > most && !search->arbitrary.count)
        *obstacle = LAYOUT_NO_NODES;
    else if (nodes >= least && (tasks <= room || request->overcommit))
        return tasks;
    return 0;
}

static void take_resources(const struct search *search, const struct offer *offer, int64_t *gpus_to_find,
                           int64_t nodes_to_come, struct share *share)
{
    const struct gres_request *gpus = search->gpus;
    int64_t wanted = search->wants_no_gpus ? 0 : GPU_BITS;
    if (gpus && gpus->basis == GRES_PER_JOB)
        wanted = larger_of(*gpus_to_find - nodes_to_come, 1);
    else if (gpus)
        wanted = product_of(gpus->count, gpus->basis == GRES_PER_TASK ? share->tasks : 1);
    share->gpu_mask = gpus_take(offer->left.gpu_mask, 0, wanted);
    *gpus_to_find -= gpus_count(share->gpu_mask);

    int64_t cpus = larger_of(product_of(share->tasks, search->cpus_per_task),
                             product_of(search->request->cpus_per_gpu, gpus_count(share->gpu_mask)));
    if (search->site->allocates_cores) {
        int64_t threads = larger_of(search->site->nodes.items[share->node].hardware->threads_per_core, 1);
        cpus = product_of(divide_up(cpus, threads), threads);
    }
    share->cpus = search->exact ? smaller_of(cpus, offer->left.cpus) : offer->left.cpus;
    int64_t memory = memory_needed(search, share->cpus, gpus_count(share->gpu_mask));
    share->memory = memory ? memory : offer->share->memory;
}

static bool fill_layout(struct search *search, int64_t tasks, struct layout *layout)
{
    struct numbers rooms = {0}, chosen = {0}, arbitrary = {0};
    struct strings names = {0};
    enum layout_verdict unused;
    for (size_t index = 0; index < search->count; index++) {
        if (search->offers[index].chosen) {
            list_add(&rooms, room_on(search, &search->offers[index], &unused));
            list_add(&chosen, (int64_t)index);
        }
    }
    list_each(offer, &search->arbitrary) {
        list_each(index, &chosen) {
            if (*index == *offer)
                list_add(&arbitrary, index - chosen.items);
        }
    }
    *layout = (struct layout){.allocation.partition = search->job->allocation.partition,
                              .holds_memory = memory_needed(search, 1, 1) > 0};
    layout->task_nodes =
        ranks_place(&search->component->submission.details, tasks, &rooms, &arbitrary, &layout->distribution);

    int64_t gpus_to_find = search->gpus && search->gpus->basis == GRES_PER_JOB ? search->gpus->count : 0;
    int64_t *counts = pool_array(chosen.count, sizeof *counts);
    struct tres *tres = &layout->allocation.tres;
    list_each(node, &layout->task_nodes)
        counts[*node]++;
    for (size_t index = 0; index < chosen.count; index++) {
        const struct offer *offer = &search->offers[chosen.items[index]];
        struct share share = {.node = offer->share->node, .tasks = counts[index]};
        take_resources(search, offer, &gpus_to_find, (int64_t)(chosen.count - index - 1), &share);
        list_add(&layout->allocation.shares, share);
        list_add(&names, search->site->nodes.items[share.node].name);
        tres->nodes++;
        tres->cpus += share.cpus;
        tres->memory += share.memory;
        tres->gpus += gpus_count(share.gpu_mask);
    }
    layout->allocation.node_names = hostlist_fold(&names);
    return gpus_to_find <= 0;
}

static enum layout_verdict search_from(struct search *search, size_t first, struct layout *layout)
{
    enum layout_verdict obstacle = LAYOUT_TOO_MANY_CPUS;
    for (size_t shift = 0; shift < search->count; shift++) {
        int64_t tasks = choose_from(search, first + shift, &obstacle);
        if (tasks > MAX_STEP_TASKS)
            return LAYOUT_TOO_MANY_CPUS;
        if (tasks && fill_layout(search, tasks, layout))
            return LAYOUT_FITS;
        obstacle = tasks ? LAYOUT_NO_GRES : obstacle;
    }
    return obstacle;
}

/* The node after the last that the previous step had. */
static size_t next_in_turn(const struct search *search, const struct steps *steps)
{
    if (steps->count == 0 || submission_given(&search->component->submission, "relative"))
        return 0;
    const struct allocation *last = &steps->items[steps->count - 1].allocation;
    const struct offer *offer =
        last->shares.count ? offer_on(search, last->shares.items[last->shares.count - 1].node) : NULL;
    return offer ? (size_t)(offer - search->offers) + 1 : 0;
}

static bool is_exact(const struct component *component)
{
    const struct request *request = &component->submission.request;
    bool is_implied = request->cpus_per_task || request->cpus_per_gpu || request->threads_per_core ||
                      (request->sharing == SHARING_EXCLUSIVE && request->tasks);
    return component->exact || (is_implied && !component->whole);
}

enum layout_verdict layout_find(const struct site *site, const struct job *job, const struct steps *steps,
                                const struct component *component, struct layout *layout)
{
    struct search search = {.site = site,
                            .job = job,
                            .component = component,
                            .request = &component->submission.request,
                            .count = job->allocation.shares.count,
                            .cpus_per_task = larger_of(component->submission.request.cpus_per_task, 1),
                            .exact = is_exact(component)};
    search.offers = pool_array(search.count, sizeof *search.offers);
    for (size_t index = 0; index < search.count; index++)
        search.offers[index] =
            (struct offer){&job->allocation.shares.items[index], job->allocation.shares.items[index]};
    if (!read_gres(&search))
        return LAYOUT_NO_GRES;
    bar_unsuited_nodes(&search);
    if (!mark_named_nodes(&search))
        return LAYOUT_NO_NODES;

    size_t first = next_in_turn(&search, steps);
    enum layout_verdict alone = search_from(&search, first, layout);
    if (alone != LAYOUT_FITS || component->overlap)
        return alone;
    list_each(step, steps) {
        if (!step->end_time && !step->overlaps)
            subtract_step(&search, step);
    }
    return search_from(&search, first, layout) == LAYOUT_FITS ? LAYOUT_FITS : LAYOUT_BUSY;
}
