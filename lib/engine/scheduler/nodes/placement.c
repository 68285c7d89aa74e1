/* Placement tries the job's preference and then its constraint; with each, every size from the largest and
 * every alternative, on idle CPUs and then on shared ones (node_cpus.c). A try goes through the partition's
 * nodes, each of which offers some tasks (node_fit.c, gres_fit.c). Sums of those settle most tries. Otherwise
 * nodes are chosen (node_choice.c) and made an allocation (node_grant.c). */
#include "engine/scheduler/nodes/placement.h"

#include "base/pool.h"
#include "engine/accounting/bounds.h"
#include "engine/admission/partition_rules.h"
#include "engine/scheduler/nodes/features.h"
#include "engine/scheduler/nodes/node_fit.h"

enum node_mark { NODE_UNMARKED, NODE_NAMED, NODE_EXCLUDED };

struct search {
    struct fitting fitting;
    struct node_goal goal;
    const struct occupancy *occupancy; /* NULL: an empty cluster */
    const bool *barred;
    unsigned char *marks; /* enum node_mark for each node of the site, or NULL */
    int64_t named_nodes;
    struct features features;
    size_t alternative;

    /* What the caller wants to know beyond whether the job fits. Either may be NULL. */
    struct allocation *allocation;
    int64_t *nodes;
};

/* Goes through a partition's nodes. Neighbours are mostly alike, so it remembers the last kind. */
struct walk {
    const int64_t *next, *end;
    int64_t least_cpus, least_gpus; /* that a node must have free to be worth a closer look */
    bool suits_when_idle;
    struct node_offer idle_offer;
};

/* ---- The goal ---- */

static int64_t mark_nodes(struct search *search, struct numbers nodes, enum node_mark mark)
{
    const struct site *site = search->fitting.site;
    int64_t marked = 0;

    if (nodes.count && !search->marks)
        search->marks = pool_alloc(site->nodes.count);
    list_each(node, &nodes) {
        marked += search->marks[*node] != mark;
        search->marks[*node] = (unsigned char)mark;
    }
    return marked;
}

/* Where the least loaded nodes go first, a job gets several only if the first can be given a whole group of
 * tasks, for a socket or a core, beside one for each of the others. */
static bool is_kept_to_one_node(const struct fitting *fitting)
{
    const struct request *request = fitting->request;
    const struct demand *demand = &fitting->demand;
    int64_t group = request->tasks_per_socket ? request->tasks_per_socket : request->tasks_per_core;
    int64_t on_first = demand->tasks - (larger_of(demand->min_nodes, 2) - 1);

    return fitting->least_loaded_first && !demand->tasks_per_node && !request->overcommit &&
           !fitting->whole_nodes && !fitting->pooled &&
           larger_of(on_first, demand->cpus_per_node / demand->cpus_per_task) < group;
}

/* A QoS may let a job that names its number of nodes have fewer. */
static int64_t partition_minimum(const struct fitting *fitting)
{
    const struct request *request = fitting->request;
    bool asks_fewer = request->min_nodes && request->min_nodes < fitting->partition->min_nodes;

    return asks_fewer ? partition_min_nodes(fitting->site, request, fitting->partition)
                      : fitting->partition->min_nodes;
}

static struct node_goal goal_of(const struct search *search)
{
    const struct fitting *fitting = &search->fitting;
    const struct demand *demand = &fitting->demand;
    struct node_goal goal = {
        .min_nodes = larger_of(larger_of(demand->min_nodes, partition_minimum(fitting)),
                               larger_of(search->named_nodes, search->features.counted_nodes)),
        .max_nodes =
            smaller_of(demand->max_nodes ? demand->max_nodes : UNLIMITED, fitting->partition->max_nodes),
        .tasks = demand->tasks,
        .pooled = fitting->pooled_count,
        .least_room = demand->gres_count ? divide_up(gres_fit_least_cpus(fitting), demand->cpus_per_task)
                                         : demand->tasks,
        .with_gres = demand->gres_count ? fitting : NULL,
        .floor_tasks = fitting->floor_tasks,
        .least_on_node = fitting->request->min_cpus_per_node / demand->cpus_per_task,
        .contiguous = fitting->request->contiguous,
        .least_loaded_first = fitting->least_loaded_first,
        .packs_nodes = fitting->site->selection.packs_nodes || demand->gres_count,
    };

    if (is_kept_to_one_node(fitting))
        goal.max_nodes = 1;
    if (demand->tasks_are_fixed && !goal.with_gres)
        goal.max_nodes = smaller_of(goal.max_nodes, larger_of(demand->tasks, goal.min_nodes));
    if (goal.max_nodes > goal.min_nodes && (demand->max_nodes || goal.tasks > 1 || goal.pooled)) {
        /* A job that is over a limit on nodes in any case waits for that reason, not for lack of nodes. */
        int64_t allowed = bounds_most_nodes(fitting->site, fitting->request, fitting->partition);
        if (allowed >= goal.min_nodes)
            goal.max_nodes = smaller_of(goal.max_nodes, allowed);
    }
    bool takes_fewest = fitting->request->fewest_nodes || goal.pooled || search->features.counted_nodes;
    goal.preferred_nodes = demand->max_nodes && !takes_fewest ? goal.max_nodes : goal.min_nodes;
    return goal;
}

static bool search_start(struct search *search, const char *constraint)
{
    const struct site *site = search->fitting.site;
    const struct request *request = search->fitting.request;

    if (!features_parse(constraint, &search->features))
        return false;
    search->marks = NULL;
    search->named_nodes = mark_nodes(search, demand_listed_nodes(site, request), NODE_NAMED);
    if (search->marks && demand_chooses_among(request, search->named_nodes)) {
        for (size_t i = 0; i < site->nodes.count; i++)
            search->marks[i] = search->marks[i] == NODE_NAMED ? NODE_UNMARKED : NODE_EXCLUDED;
        search->named_nodes = 0;
    }
    mark_nodes(search, site_node_indexes(site, request->excluded_nodes), NODE_EXCLUDED);
    search->goal = goal_of(search);
    return search->goal.min_nodes <= search->goal.max_nodes &&
           search->goal.min_nodes <= (int64_t)search->fitting.partition->nodes.count;
}

/* ---- Offers ---- */

/* Where it has few nodes to spread its GPUs over, Slurm may start with ones that have too few, and give up. A
 * site that grows has made others for it. */
static int64_t least_gpus(const struct search *search)
{
    const struct fitting *fitting = &search->fitting;
    const struct demand *demand = &fitting->demand;

    if (!fitting->site->grows || !fitting->pooled || !fitting->pooled->is_gpu)
        return demand_on_each_node(demand, fitting->request).gpus;
    int64_t nodes =
        demand->tasks_are_fixed ? divide_up(demand->tasks, larger_of(demand->tasks_per_node, 1)) : UNLIMITED;
    return divide_up(fitting->pooled_count,
                     smaller_of(larger_of(nodes, demand->min_nodes), search->goal.max_nodes));
}

static struct walk walk_start(const struct search *search)
{
    const struct numbers *nodes = &search->fitting.partition->nodes;
    const struct demand *demand = &search->fitting.demand;

    return (struct walk){.next = nodes->items,
                         .end = nodes->items + nodes->count,
                         .least_cpus = demand->cpus_per_node,
                         .least_gpus = least_gpus(search)};
}

static bool next_offer(const struct search *search, struct walk *walk, struct node_offer *offer)
{
    const struct fitting *fitting = &search->fitting;
    const struct node *nodes = fitting->site->nodes.items;

    for (const int64_t *next = walk->next, *end = walk->end; next < end;) {
        int64_t node = *next++;
        const struct node_load *load = node_fit_load(search->occupancy, node);
        const struct hardware *hardware = nodes[node].hardware;
        if (node_load_open_cpus(load, hardware) < walk->least_cpus ||
            (fitting->whole_nodes && load->jobs > load->sharing_jobs) ||
            (search->barred && search->barred[node]) || hardware->gpus - load->gpus < walk->least_gpus)
            continue;
        if (hardware != walk->idle_offer.hardware) {
            walk->idle_offer.hardware = hardware;
            walk->suits_when_idle =
                node_fit_shortfall(fitting, hardware) == REFUSAL_NONE &&
                features_match(&search->features, search->alternative, hardware) &&
                node_fit_offer(fitting, node_fit_load(NULL, 0), UNLIMITED, &walk->idle_offer);
        }
        enum node_mark mark = search->marks ? search->marks[node] : NODE_UNMARKED;
        if (!walk->suits_when_idle || mark == NODE_EXCLUDED)
            continue;
        *offer = walk->idle_offer;
        if ((load->jobs || load->suspended_jobs) && !node_fit_offer(fitting, load, UNLIMITED, offer))
            continue;
        offer->node = node;
        offer->required = mark == NODE_NAMED;
        walk->next = next;
        return true;
    }
    return false;
}

enum outlook { OUTLOOK_HOPELESS, OUTLOOK_OPEN, OUTLOOK_SURE };

struct supply {
    int64_t nodes, tasks, pooled;
};

static bool supply_add(struct supply *supply, const struct node_offer *offer, const struct node_goal *goal)
{
    supply->nodes++;
    supply->tasks += offer->tasks;
    supply->pooled += offer->pooled;
    return supply->nodes >= goal->min_nodes && supply->tasks >= goal->least_room &&
           supply->pooled >= goal->pooled;
}

/* Settles most questions from sums, without memory. Nodes that each hold an even part are sure to do, and
 * `sure_nodes` gets how many of them it took. */
static enum outlook outlook_of(const struct search *search, int64_t *sure_nodes)
{
    const struct node_goal *goal = &search->goal;
    int64_t even_tasks = divide_up(goal->least_room, goal->max_nodes),
            even_pooled = divide_up(goal->pooled, goal->max_nodes);
    bool any_nodes_do =
        !goal->contiguous && !search->named_nodes && !search->features.counted_nodes && !goal->pooled;
    struct supply all = {0}, ample = {0};
    struct walk walk = walk_start(search);
    struct node_offer offer;
    bool all_is_enough = false;

    if (goal->max_nodes == 1 && !search->fitting.request->overcommit)
        walk.least_cpus = larger_of(walk.least_cpus, search->fitting.demand.cpus);
    while (next_offer(search, &walk, &offer)) {
        all_is_enough = supply_add(&all, &offer, goal);
        if (offer.tasks >= even_tasks && offer.pooled >= even_pooled && supply_add(&ample, &offer, goal)) {
            *sure_nodes = ample.nodes;
            return any_nodes_do ? OUTLOOK_SURE : OUTLOOK_OPEN;
        }
    }
    return all_is_enough && goal->max_nodes > 1 ? OUTLOOK_OPEN : OUTLOOK_HOPELESS;
}

/* Named nodes count first. A node serves one term only. */
static bool require_counted_features(const struct search *search, struct node_offers *offers)
{
    const struct features *features = &search->features;

    for (const struct feature_term *term = features->terms; term < features->terms + features->count;
         term++) {
        int64_t missing = term->nodes;
        for (int named = 1; named >= 0 && missing > 0; named--) {
            list_each(offer, offers) {
                if (missing > 0 && !offer->chosen && offer->required == named &&
                    feature_term_matches(term, offer->hardware)) {
                    offer->required = offer->chosen = true;
                    missing--;
                }
            }
        }
        if (missing > 0)
            return false;
    }
    return true;
}

/* The nodes in `cut` offer no more tasks than they do there. */
static bool gather_offers(const struct search *search, const struct node_offers *cut,
                          struct node_offers *offers)
{
    const struct fitting *fitting = &search->fitting;
    struct walk walk = walk_start(search);
    int64_t named = 0;
    size_t next = 0;

    size_t most = fitting->partition->nodes.count;
    *offers = (struct node_offers){pool_reserve(most * sizeof *offers->items), 0, most};
    for (struct node_offer offer; next_offer(search, &walk, &offer);) {
        while (next < cut->count && cut->items[next].node < offer.node)
            next++;
        if (next < cut->count && cut->items[next].node == offer.node &&
            !node_fit_offer(fitting, node_fit_load(search->occupancy, offer.node), cut->items[next].tasks,
                            &offer))
            continue;
        named += offer.required;
        list_add(offers, offer);
    }
    return named == search->named_nodes && require_counted_features(search, offers);
}

/* For gres, Slurm first tries with no more nodes than tasks. Where that fails, it tries again without giving
 * back the CPUs that it cut from the nodes. */
static bool choose_nodes(struct search *search, struct node_offers *offers)
{
    const struct demand *demand = &search->fitting.demand;
    struct node_offers cut = {0};

    if (search->goal.with_gres) {
        struct node_goal goal = search->goal;
        if (demand->tasks_are_fixed)
            goal.max_nodes = smaller_of(goal.max_nodes, larger_of(demand->tasks, goal.min_nodes));
        search->fitting.is_first_try = true;
        bool is_on_offer = gather_offers(search, &cut, offers);
        search->fitting.is_first_try = false;
        if (is_on_offer && node_choice_make(&goal, offers, true))
            return true;
        if (is_on_offer)
            cut = *offers;
    }
    return gather_offers(search, &cut, offers) && node_choice_make(&search->goal, offers, false);
}

/* ---- Searching ---- */

static bool find_alternative(struct search *search)
{
    int64_t sure_nodes = 0;
    enum outlook outlook = outlook_of(search, &sure_nodes);
    const struct node_goal *goal = &search->goal;
    struct node_offers offers;

    if (outlook == OUTLOOK_HOPELESS)
        return false;
    if (outlook == OUTLOOK_SURE && !search->allocation &&
        (!search->nodes || goal->preferred_nodes == goal->min_nodes)) {
        if (search->nodes)
            *search->nodes = sure_nodes;
        return true;
    }
    struct pool *scratch = pool_create(), *callers = pool_use(scratch);
    bool found = choose_nodes(search, &offers) &&
                 !(search->allocation && node_grant_fails(&search->fitting, search->occupancy, &offers,
                                                          search->features.counted_nodes > 0));
    pool_use(callers);
    if (found && search->nodes)
        *search->nodes = (int64_t)offers.count;
    if (found && search->allocation)
        node_grant(&search->fitting, search->occupancy, &offers, search->allocation);
    pool_free(scratch);
    return found;
}

/* A layer beyond the first that is empty on every node has nothing more to offer. */
static int64_t layers_to_try(const struct search *search)
{
    const struct fitting *fitting = &search->fitting;
    int64_t most = 0;

    if (!fitting->is_oversubscribed || !search->occupancy)
        return 0;
    list_each(node, &fitting->partition->nodes)
        most = larger_of(most, (int64_t)search->occupancy->nodes[*node].holdings.count);
    return most ? smaller_of(most + 1, fitting->partition->jobs_per_cpu) : 0;
}

static bool find_in_any_layer(struct search *search)
{
    search->fitting.layer = IDLE_CPUS;
    if (find_alternative(search))
        return true;
    for (int64_t layers = layers_to_try(search); ++search->fitting.layer < layers;)
        if (find_alternative(search))
            return true;
    return false;
}

static bool find_any_alternative(struct search *search)
{
    search->alternative = 0;
    while (!find_in_any_layer(search))
        if (++search->alternative >= search->features.alternatives)
            return false;
    return true;
}

/* Of a list of sizes, the largest that fits. */
static bool find_with(struct search *search, const char *constraint)
{
    const struct numbers *sizes = &search->fitting.request->node_counts;

    if (!search_start(search, constraint))
        return false;
    if (sizes->count == 0)
        return find_any_alternative(search);
    int64_t fewest = search->goal.min_nodes, most = search->goal.max_nodes;
    for (size_t i = sizes->count; i > 0; i--) {
        int64_t size = sizes->items[i - 1];
        search->goal.min_nodes = search->goal.max_nodes = search->goal.preferred_nodes = size;
        if (fewest <= size && size <= most && find_any_alternative(search))
            return true;
    }
    return false;
}

bool placement_find(const struct site *site, const struct occupancy *occupancy, const struct job *job,
                    const struct partition *partition, const bool *barred, struct allocation *allocation)
{
    const struct request *request = &job->request;
    struct request resized;
    struct search search;

    if (request->partitions.count > 1) {
        resized = *request;
        partition_resize(site, &resized, partition);
        request = &resized;
    }
    fitting_start(&search.fitting, site, request, partition);
    search.occupancy = occupancy;
    search.barred = barred;
    search.allocation = allocation;
    search.nodes = NULL;
    return (!text_empty(request->preference) && find_with(&search, request->preference)) ||
           find_with(&search, request->constraint);
}

/* With select/linear, FORCE:1 is there only for preemption. */
bool placement_oversubscribes(const struct site *site, const struct request *request,
                              const struct partition *partition)
{
    return partition->jobs_per_cpu > site->allocates_nodes &&
           (partition->forces_sharing || request->sharing == SHARING_OVERSUBSCRIBE);
}

bool placement_depends_on_user(const struct occupancy *occupancy, const struct job *job,
                               const struct partition *partition)
{
    return occupancy->owning_jobs || job->request.sharing == SHARING_BY_USER || partition->exclusive_user;
}

int64_t placement_trial(const struct site *site, const struct request *request,
                        const struct partition *partition, const bool *barred)
{
    int64_t nodes = 0;
    struct search search;

    fitting_start(&search.fitting, site, request, partition);
    search.fitting.is_trial = true;
    search.occupancy = NULL;
    search.barred = barred;
    search.allocation = NULL;
    search.nodes = &nodes;
    find_with(&search, request->constraint);
    return nodes;
}

/* Slurm names a cause only if no kind of node with the features has enough, and then that of the last kind.
 */
enum refusal_kind placement_shortfall(const struct site *site, const struct request *request,
                                      const struct partition *partition)
{
    enum refusal_kind cause = REFUSAL_NONE;
    int64_t usable = 0, usable_named = 0;
    struct search search;

    fitting_start(&search.fitting, site, request, partition);
    search_start(&search, request->constraint);
    list_each(node, &partition->nodes) {
        const struct hardware *hardware = site->nodes.items[*node].hardware;
        if (!features_match_any(&search.features, hardware) ||
            (search.marks && search.marks[*node] == NODE_EXCLUDED))
            continue;
        cause = node_fit_shortfall(&search.fitting, hardware);
        usable += cause == REFUSAL_NONE;
        usable_named += cause == REFUSAL_NONE && search.marks && search.marks[*node] == NODE_NAMED;
    }
    if (usable > 0)
        return usable_named < search.named_nodes ? REFUSAL_NO_NODES : REFUSAL_NODE_CONFIGURATION;
    return cause == REFUSAL_NONE ? REFUSAL_NO_NODES : cause;
}
