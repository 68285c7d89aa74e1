/* Picks among the nodes on offer as Slurm's select/cons_tres does. Required nodes come first. Then, until the
 * job is whole, it takes a run of neighbours: the lightest, and of those the tightest that will do or else
 * the largest. If small nodes use up the node count, it starts again without the smallest, and at last by
 * size alone. */
#include "engine/scheduler/nodes/node_fit.h"

struct choosing {
    const struct node_goal *goal;
    struct node_offers *offers;
    struct node_offer *granted; /* for each offer that was taken up, what is left of it */
    int64_t nodes, tasks_left, pooled_left;
    int64_t cpus_left; /* that a job with gres may still take */
    bool is_hasty;     /* it takes up a last node without looking at its gres */
    bool leaves_units; /* for the nodes still to come */
    int64_t too_small; /* offers of up to this size are passed over */
};

/* Neighbouring nodes of one weight. */
struct run {
    struct node_offer *first, *end;
    struct node_offer *anchor; /* its first required node */
    int64_t nodes, tasks, pooled;
    bool is_enough;
};

static int64_t size_of(const struct choosing *choosing, const struct node_offer *offer)
{
    return offer->tasks + (choosing->goal->pooled ? offer->pooled : 0);
}

static bool is_open(const struct choosing *choosing, const struct node_offer *offer)
{
    return !offer->chosen && !offer->passed_over && size_of(choosing, offer) > choosing->too_small;
}

static bool has_enough(const struct choosing *choosing, int64_t nodes)
{
    return choosing->nodes >= nodes && choosing->tasks_left <= 0 && choosing->pooled_left <= 0;
}

static bool is_done(const struct choosing *choosing)
{
    return choosing->nodes >= choosing->goal->max_nodes ||
           has_enough(choosing, choosing->goal->preferred_nodes);
}

/* A node gets as many tasks as it can hold, less those that the nodes still to come must have. */
static void choose(struct choosing *choosing, struct node_offer *offer)
{
    const struct node_goal *goal = choosing->goal;
    int64_t nodes_to_come = larger_of(goal->min_nodes - choosing->nodes - 1, 0);
    struct node_offer *granted = &choosing->granted[offer - choosing->offers->items];
    struct gres_rest rest = {choosing->cpus_left, choosing->pooled_left, nodes_to_come};

    *granted = *offer;
    granted->chosen = true;
    if (!goal->with_gres) {
        int64_t for_each = larger_of(goal->floor_tasks, choosing->leaves_units ? offer->unit_tasks : 0);
        int64_t allowed = choosing->tasks_left - nodes_to_come * for_each;
        granted->tasks =
            smaller_of(offer->tasks, larger_of(allowed, larger_of(offer->least_tasks, goal->least_on_node)));
    } else if (!gres_fit_claim(goal->with_gres, rest, granted)) {
        granted->tasks = 0;
        offer->passed_over = true;
        return;
    }
    offer->chosen = true;
    granted->task_room = granted->tasks;
    choosing->nodes++;
    choosing->tasks_left -= granted->tasks;
    choosing->cpus_left -= goal->with_gres ? granted->tasks * goal->with_gres->demand.cpus_per_task : 0;
    choosing->pooled_left -= granted->pooled;
}

static struct run run_from(const struct choosing *choosing, struct node_offer *first)
{
    const struct node_offer *end = choosing->offers->items + choosing->offers->count;
    struct run run = {.first = first, .end = first};

    for (; run.end < end && run.end->node == first->node + (run.end - first); run.end++) {
        bool is_alike = run.end->hardware->weight == first->hardware->weight || choosing->goal->contiguous;
        if (!is_alike || !(run.end->required || is_open(choosing, run.end)))
            break;
        if (run.end->required && !run.anchor)
            run.anchor = run.end;
        if (run.end->chosen)
            continue;
        run.nodes++;
        run.tasks += run.end->tasks;
        run.pooled += run.end->pooled;
    }
    run.is_enough = run.tasks >= choosing->tasks_left && run.pooled >= choosing->pooled_left &&
                    choosing->nodes + run.nodes >= choosing->goal->min_nodes;
    return run;
}

static bool is_better_run(const struct run *run, const struct run *best)
{
    if (!run->anchor != !best->anchor)
        return run->anchor != NULL;
    if (run->first->hardware->weight != best->first->hardware->weight)
        return run->first->hardware->weight < best->first->hardware->weight;
    if (run->is_enough != best->is_enough)
        return run->is_enough;
    return run->is_enough ? run->tasks < best->tasks : run->tasks > best->tasks;
}

static bool holds_the_rest(const struct choosing *choosing, const struct node_offer *offer)
{
    return offer->tasks >= choosing->tasks_left && offer->pooled >= choosing->pooled_left;
}

/* The last node that the job may have must hold all the rest. */
static void consider(struct choosing *choosing, struct node_offer *offer)
{
    bool is_last = choosing->nodes + 1 == choosing->goal->max_nodes;

    if (is_last &&
        (choosing->is_hasty ? offer->tasks < choosing->tasks_left : !holds_the_rest(choosing, offer)))
        offer->passed_over = true;
    else if (!offer->chosen)
        choose(choosing, offer);
}

/* The smallest node that holds all the rest; or else its nodes outwards from the required one. */
static void choose_from_run(struct choosing *choosing, const struct run *run)
{
    struct node_offer *start = run->anchor ? run->anchor : run->first;
    bool one_may_do = !run->anchor && choosing->goal->preferred_nodes - choosing->nodes <= 1;
    struct node_offer *tightest = NULL;

    for (struct node_offer *offer = run->first; one_may_do && offer < run->end; offer++)
        if (holds_the_rest(choosing, offer) && (!tightest || offer->room < tightest->room))
            tightest = offer;
    if (tightest) {
        for (struct node_offer *offer = run->first; offer < run->end; offer++)
            offer->passed_over = offer != tightest;
        choose(choosing, tightest);
        return;
    }
    for (struct node_offer *offer = start; offer < run->end && !is_done(choosing); offer++)
        consider(choosing, offer);
    for (struct node_offer *offer = start; offer > run->first && !is_done(choosing); offer--)
        consider(choosing, offer - 1);
}

static bool choose_next_run(struct choosing *choosing)
{
    struct node_offer *offer = choosing->offers->items, *end = offer + choosing->offers->count;
    struct run best = {0};

    while (offer < end) {
        struct run run = run_from(choosing, offer);
        bool will_do = run.nodes > 0 && (run.is_enough || !choosing->goal->contiguous);
        if (will_do && (!best.nodes || is_better_run(&run, &best)))
            best = run;
        offer = run.end > offer ? run.end : offer + 1;
    }
    if (best.nodes > 0)
        choose_from_run(choosing, &best);
    return best.nodes > 0 && !choosing->goal->contiguous;
}

static bool choose_least_loaded(struct choosing *choosing)
{
    struct node_offer *best = NULL;

    list_each(offer, choosing->offers)
        if (is_open(choosing, offer) &&
            (!best || offer->hardware->weight < best->hardware->weight ||
             (offer->hardware->weight == best->hardware->weight && offer->open_cpus > best->open_cpus)))
            best = offer;
    if (best)
        consider(choosing, best);
    return best != NULL;
}

static bool choose_largest(struct choosing *choosing)
{
    struct node_offer *best = NULL;

    list_each(offer, choosing->offers)
        if (!offer->chosen && !offer->passed_over &&
            (!best || size_of(choosing, offer) > size_of(choosing, best)))
            best = offer;
    if (best)
        choose(choosing, best);
    return best != NULL;
}

/* Chooses some more nodes. False if it cannot go on. */
typedef bool choice_step(struct choosing *choosing);

static bool try_choosing(struct choosing *choosing, choice_step *step)
{
    const struct node_goal *goal = choosing->goal;

    choosing->nodes = 0;
    choosing->tasks_left = goal->least_room;
    choosing->cpus_left = goal->with_gres ? gres_fit_most_cpus(goal->with_gres) : 0;
    choosing->pooled_left = goal->pooled;
    for (size_t i = 0; i < choosing->offers->count; i++)
        choosing->granted[i].chosen = false;
    list_each(offer, choosing->offers) {
        offer->chosen = offer->passed_over = false;
        if (offer->required)
            choose(choosing, offer);
        if (offer->passed_over)
            return false;
    }
    while (!is_done(choosing))
        if (!step(choosing))
            break;
    return has_enough(choosing, goal->min_nodes) && choosing->nodes <= goal->max_nodes;
}

/* Small nodes may use up the node count before the job is whole. False when there is nothing to drop. */
static bool drop_smallest(struct choosing *choosing)
{
    int64_t smallest = UNLIMITED, largest = 0;

    list_each(offer, choosing->offers) {
        int64_t size = size_of(choosing, offer);
        if (offer->required || size <= choosing->too_small)
            continue;
        smallest = smaller_of(smallest, size);
        largest = larger_of(largest, size);
    }
    choosing->too_small = smallest;
    return smallest < largest;
}

static int64_t least_of(const struct node_offer *offer)
{
    return smaller_of(offer->tasks, offer->least_tasks);
}

/* How many tasks the nodes hold if none has more than `level`, unless it must. */
static int64_t tasks_up_to(const struct node_offers *offers, int64_t level)
{
    int64_t tasks = 0;

    list_each(offer, offers)
        tasks = sum_of(tasks, larger_of(smaller_of(offer->tasks, level), least_of(offer)));
    return tasks;
}

void node_offers_deal(struct node_offers *offers, int64_t tasks, bool packs)
{
    int64_t low = 0, high = packs ? 0 : tasks;

    while (low < high) {
        int64_t level = high - (high - low) / 2;
        if (tasks_up_to(offers, level) <= tasks)
            low = level;
        else
            high = level - 1;
    }
    int64_t spare = larger_of(tasks - tasks_up_to(offers, low), 0);
    list_each(offer, offers) {
        int64_t base = larger_of(smaller_of(offer->tasks, low), least_of(offer));
        int64_t most = packs ? offer->tasks : larger_of(smaller_of(offer->tasks, low + 1), base);
        offer->tasks = smaller_of(most, base + spare);
        spare -= offer->tasks - base;
    }
}

/* Every node gets one of the pooled gres, and the rest fill the nodes in order. */
static void share_out(const struct node_goal *goal, struct node_offers *offers)
{
    int64_t spare_pooled = goal->pooled - (int64_t)offers->count;

    node_offers_deal(offers, goal->tasks, goal->packs_nodes);
    list_each(offer, offers) {
        offer->pooled = smaller_of(offer->pooled, 1 + larger_of(spare_pooled, 0));
        spare_pooled -= offer->pooled - 1;
    }
}

bool node_choice_make(const struct node_goal *goal, struct node_offers *offers, bool is_hasty)
{
    struct choosing choosing = {
        goal, offers, pool_reserve(offers->count * sizeof *offers->items), .is_hasty = is_hasty,
        .leaves_units = goal->min_nodes > 1 && offers->count && offers->items[0].unit_tasks > 1};
    choice_step *step = goal->least_loaded_first ? choose_least_loaded : choose_next_run;
    bool found = try_choosing(&choosing, step);
    size_t kept = 0;

    if (!found && choosing.leaves_units) {
        choosing.leaves_units = false;
        found = try_choosing(&choosing, step);
    }
    while (!found && !is_hasty && drop_smallest(&choosing))
        found = try_choosing(&choosing, step);
    if (!found && !is_hasty && !goal->contiguous && !goal->pooled)
        found = try_choosing(&choosing, choose_largest);
    for (size_t i = 0; i < offers->count; i++)
        if (found ? offers->items[i].chosen : choosing.granted[i].chosen)
            offers->items[kept++] = choosing.granted[i];
    offers->count = kept;
    if (found)
        share_out(goal, offers);
    return found;
}
