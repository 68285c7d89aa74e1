#include "engine/scheduler/slots/search.h"

#include "base/pool.h"
#include "engine/scheduler/slots/order.h"
#include "site/resources.h"

struct search {
    const struct site *site;
    const struct request *request;
    struct slot_terms terms;
    struct demands demands;
    struct slot_load *load;
    const struct slot_load *idle;
    struct quotas *quotas;
    struct instances order;
    struct slot_obstacles *obstacles; /* NULL once they have all been noted */

    /* The attempt in hand. Its picks are counted in `load` and `quotas`. */
    struct slot_picks picks;
    int64_t total;
    bool has_met_quota;
};

static bool same_obstacle(const struct slot_obstacle *one, const struct slot_obstacle *other)
{
    return one->kind == other->kind && one->queue == other->queue && one->host == other->host &&
           one->parallel_env == other->parallel_env && one->quota == other->quota;
}

/* Always false, so that a check can end with it. */
static bool note(struct search *search, struct slot_obstacle obstacle)
{
    if (!search->obstacles)
        return false;
    /* Grid Engine names the first resource that is lacking, and sorts them all as it words that message. */
    if (obstacle.kind == OBSTACLE_SHORTAGE || obstacle.kind == OBSTACLE_UNKNOWN_RESOURCE)
        demands_sort(&search->demands);
    list_each(known, search->obstacles)
        if (same_obstacle(known, &obstacle))
            return false;
    list_add(search->obstacles, obstacle);
    return false;
}

/* ---- Checks ---- */

static bool is_passed_over(const struct search *search, struct instance instance)
{
    return search->terms.view == VIEW_SCHEDULER &&
           (!instance_is_open(instance) ||
            slot_load_used(search->load, instance) >= instance_slots(instance));
}

static bool within_queue_bounds(struct search *search, struct instance instance)
{
    if (search->picks.parallel_env && search->terms.view == VIEW_SCHEDULER)
        return true; /* left to each instance */
    list_each(demand, &search->demands) {
        const char *name = demand->resource->name;
        struct offer offer;
        if (demand->is_default || text_equal(name, RESOURCE_QUEUE_NAME) ||
            text_equal(name, RESOURCE_HOST_NAME))
            continue;
        if (offer_at(search->idle, LEVEL_QUEUE, instance, demand->resource, &offer) &&
            !demand->is_always_met && !demand_slots(demand, &offer))
            return note(search, (struct slot_obstacle){OBSTACLE_QUEUE_BOUND, instance.queue, .offer = offer});
    }
    return true;
}

/* What holds for all of a queue's instances that have the same values. */
static bool queue_suits(struct search *search, struct instance instance)
{
    const struct partition *queue = instance.queue;
    const struct parallel_env *env = search->picks.parallel_env;

    if (!slots_may_use(search->site, search->request, (struct instance){queue}))
        return note(search, (struct slot_obstacle){OBSTACLE_QUEUE_NOT_ASKED, queue});
    if (!within_queue_bounds(search, instance))
        return false;
    if (search->request->immediate && instance_values(instance)->refuses_immediate)
        return note(search, (struct slot_obstacle){OBSTACLE_QUEUE_TYPE, queue});
    if (!queue_takes_project(instance_values(instance), search->request->account))
        return note(search, (struct slot_obstacle){OBSTACLE_QUEUE_PROJECT, queue});
    if (!env || strings_contain(&instance_values(instance)->parallel_envs, env->name))
        return true;
    bool is_told =
        search->terms.view == VIEW_SCHEDULER || !text_equal(env->name, search->request->parallel_env);
    return is_told &&
           note(search, (struct slot_obstacle){OBSTACLE_QUEUE_LACKS_ENV, queue, .parallel_env = env});
}

static struct instances suitable_instances(struct search *search)
{
    struct instances suitable = {0};
    enum choice *verdicts = pool_array(search->site->partitions.count, sizeof *verdicts);
    struct map overridden = {0}; /* the verdicts on other values than a queue's own */

    list_each(instance, &search->order) {
        if (is_passed_over(search, *instance))
            continue;
        const struct partition *values = instance_values(*instance);
        enum choice *verdict = values == instance->queue ? &verdicts[values - search->site->partitions.items]
                                                         : map_get(&overridden, (intptr_t)values);
        if (!verdict)
            map_set(&overridden, (intptr_t)values, verdict = pool_new(enum choice));
        if (*verdict == CHOICE_UNSET)
            *verdict = queue_suits(search, *instance) ? CHOICE_YES : CHOICE_NO;
        if (*verdict == CHOICE_YES)
            list_add(&suitable, *instance);
    }
    return suitable;
}

static bool asks_for_forced(struct search *search, enum offer_level level, struct instance place)
{
    list_each(setting, offers_configured(search->site, level, place)) {
        const struct resource *resource = site_resource(search->site, setting->name);
        if (!resource || resource->requestable != REQUESTABLE_FORCED)
            continue;
        const struct slot_demand *demand = demands_find(&search->demands, resource->name);
        if (!demand || demand->is_default)
            return note(search, (struct slot_obstacle){OBSTACLE_FORCED_RESOURCE, place.queue, place.host,
                                                       .offer = {resource, level}});
    }
    return true;
}

static bool instance_suits(struct search *search, struct instance instance)
{
    if (!slots_may_use(search->site, search->request, instance))
        return note(search, (struct slot_obstacle){OBSTACLE_QUEUE_NOT_ASKED, instance.queue, instance.host});
    if (view_is_of_present(search->terms.view) && !instance_is_open(instance))
        return note(search, (struct slot_obstacle){OBSTACLE_QUEUE_CLOSED, instance.queue, instance.host});
    if (!search->request->immediate && !search->picks.parallel_env &&
        instance_values(instance)->refuses_batch)
        return note(search, (struct slot_obstacle){OBSTACLE_QUEUE_TYPE, instance.queue, instance.host});
    return asks_for_forced(search, LEVEL_QUEUE, instance);
}

/* ---- Room ---- */

static struct quota_subject subject_at(const struct search *search, struct instance instance)
{
    const struct parallel_env *env = search->picks.parallel_env;
    return (struct quota_subject){search->request->user, search->request->account, env ? env->name : NULL,
                                  instance.queue->name, instance.host->name};
}

/* With the quota that covers the place, if a parallel job is up against one of its queue's fixed values. */
static struct slot_obstacle shortage_at(struct search *search, struct instance place, struct offer lacking)
{
    struct slot_obstacle shortage = {OBSTACLE_SHORTAGE, place.queue, place.host, .offer = lacking};

    if (!place.queue || !search->picks.parallel_env || lacking.source == SOURCE_CONSUMABLE)
        return shortage;
    struct quota_subject subject = subject_at(search, place);
    struct quota_room room = quotas_room(search->quotas, &subject, &search->demands);
    if (room.slots != UNLIMITED) {
        shortage.quota = room.counter;
        shortage.hit.owner_name = quota_rule_label(search->site, room.counter->rule);
    }
    return shortage;
}

static int64_t room_at(struct search *search, enum offer_level level, struct instance place)
{
    struct offer lacking;
    int64_t slots = demands_slots_at(&search->demands, search->load, level, place, &lacking);

    if (!slots && search->obstacles)
        note(search, shortage_at(search, place, lacking));
    return slots;
}

static int64_t host_room(struct search *search, const struct node *host)
{
    struct instance place = {.host = host};
    return asks_for_forced(search, LEVEL_HOST, place) ? room_at(search, LEVEL_HOST, place) : 0;
}

static int64_t queue_room(struct search *search, struct instance instance)
{
    const struct slot_demand *unknown =
        demands_unknown(&search->demands, search->load, LEVEL_QUEUE, instance);
    struct offer lacking;

    if (!unknown)
        return room_at(search, LEVEL_QUEUE, instance);
    if (!demands_slots_at(&search->demands, search->load, LEVEL_QUEUE, instance, &lacking) &&
        (search->picks.parallel_env || demands_find(&search->demands, lacking.resource->name) < unknown))
        note(search, shortage_at(search, instance, lacking));
    else if (!search->picks.parallel_env)
        note(search, (struct slot_obstacle){OBSTACLE_UNKNOWN_RESOURCE, instance.queue, instance.host,
                                            .offer = {unknown->resource}});
    return 0;
}

static int64_t quota_room(struct search *search, struct instance instance)
{
    if (search->terms.ignores_quotas)
        return UNLIMITED;
    struct quota_subject subject = subject_at(search, instance);
    struct quota_room room = quotas_room(search->quotas, &subject, &search->demands);
    int64_t needed = search->request->min_slots;

    search->has_met_quota |= room.slots < search->request->max_slots - search->total;
    if (search->obstacles && room.slots < needed - search->total) {
        const struct slot_demand *demand = demands_find(&search->demands, room.limit->resource_name);
        bool is_per_slot = demand->resource->consumable == CONSUMABLE_PER_SLOT;
        struct limit_hit hit = {
            OWNER_QUOTA, quota_rule_label(search->site, room.counter->rule), *room.limit,
            quota_used(room.counter, room.limit),
            product_of(resource_whole(demand->number), is_per_slot ? needed - search->total : 1)};
        note(search,
             (struct slot_obstacle){OBSTACLE_QUOTA, .quota = room.counter, .hit = hit, .slots = room.slots});
    }
    return room.slots;
}

/* ---- One slot ---- */

static void find_one_slot(struct search *search)
{
    /* The scheduler meets quotas first; a verification first rules out whole queues. */
    struct instances instances =
        search->terms.view == VIEW_SCHEDULER ? search->order : suitable_instances(search);
    bool *barred_hosts = pool_array(search->site->nodes.count, sizeof *barred_hosts);

    if (!room_at(search, LEVEL_CLUSTER, (struct instance){0}))
        return;
    list_each(instance, &instances) {
        bool *barred = &barred_hosts[instance->host - search->site->nodes.items];
        if (*barred || is_passed_over(search, *instance) || !quota_room(search, *instance) ||
            !queue_suits(search, *instance) || !instance_suits(search, *instance))
            continue;
        *barred = !host_room(search, instance->host);
        if (!*barred && queue_room(search, *instance)) {
            list_add(&search->picks, (struct slot_pick){*instance, 1});
            return;
        }
    }
}

/* ---- Several slots ---- */

static void count_pick(struct search *search, struct slot_pick pick, int sign)
{
    struct share share = {.node = pick.instance.host - search->site->nodes.items,
                          .cpus = pick.slots,
                          .other = demands_consumed(&search->demands, pick.slots, false),
                          .queue = pick.instance.queue->name};
    struct quota_subject subject = subject_at(search, pick.instance);

    slot_load_add(search->load, &share, sign);
    quotas_add(search->quotas, &subject, &share, sign);
    search->total += sign * pick.slots;
}

static void keep_picks(struct search *search, size_t count)
{
    while (search->picks.count > count)
        count_pick(search, search->picks.items[--search->picks.count], -1);
}

/* A host that lacks room only for now is still gone through, for what else stands in the way. */
static bool is_worth_explaining(const struct search *search, const struct node *host, int64_t least)
{
    struct offer lacking;
    return search->obstacles && demands_slots_at(&search->demands, search->idle, LEVEL_HOST,
                                                 (struct instance){.host = host}, &lacking) >= least;
}

/* Takes up to `most` slots from the host's instances, or none if it cannot give `least`. */
static int64_t take_from_host(struct search *search, const struct instances *host, int64_t least,
                              int64_t most)
{
    size_t earlier_picks = search->picks.count;
    int64_t taken = 0;

    most = smaller_of(most, host_room(search, host->items[0].host));
    if (most < least && !(most && is_worth_explaining(search, host->items[0].host, least)))
        return 0;
    list_each(instance, host) {
        int64_t slots = taken < most ? smaller_of(most - taken, quota_room(search, *instance)) : 0;
        if (!slots || !instance_suits(search, *instance) ||
            (!search->total && !slots_may_lead(search->site, search->request, *instance)))
            continue;
        struct slot_pick pick = {*instance, smaller_of(slots, queue_room(search, *instance))};
        if (pick.slots) {
            list_add(&search->picks, pick);
            count_pick(search, pick, 1);
            taken += pick.slots;
        }
    }
    if (taken >= least)
        return taken;
    keep_picks(search, earlier_picks);
    return 0;
}

static void gather_on_one_host(struct search *search, const struct host_instances *hosts, int64_t target)
{
    const struct instances *best = NULL;
    int64_t least = search->request->min_slots;

    list_each(host, hosts) {
        int64_t slots = take_from_host(search, host, least, target);
        if (slots == target)
            return;
        if (slots) {
            best = host;
            least = slots + 1;
        }
        keep_picks(search, 0);
    }
    if (best)
        take_from_host(search, best, 1, target);
}

/* Picks as many slots as it can, up to `target`. */
static void gather(struct search *search, const struct host_instances *hosts, int64_t target)
{
    const struct parallel_env *env = search->picks.parallel_env;
    int64_t least = env->rule == ALLOCATE_FIXED ? env->slots_per_host : 1;
    int64_t most = env->rule == ALLOCATE_FILL_UP ? UNLIMITED : least;
    int64_t before;

    if (env->rule == ALLOCATE_ONE_HOST) {
        gather_on_one_host(search, hosts, target);
        return;
    }
    do {
        before = search->total;
        list_each(host, hosts)
            if (search->total < target)
                take_from_host(search, host, least, smaller_of(most, target - search->total));
    } while (env->rule == ALLOCATE_ROUND_ROBIN && search->total > before);
}

/* The largest number of slots, up to `most`, that the request takes; 0 if there is none. */
static int64_t acceptable_slots(const struct request *request, int64_t most)
{
    int64_t best = request->slot_counts.count ? 0 : smaller_of(most, request->max_slots);

    list_each(range, &request->slot_counts) {
        int64_t last = smaller_of(most, range->last);
        if (last >= range->first)
            best = larger_of(best, last - (last - range->first) % larger_of(range->step, 1));
    }
    return best >= request->min_slots ? best : 0;
}

/* One pick for each instance. Unless told otherwise, the script runs in the last queue used on the first
 * host. */
static struct slot_picks tidy_picks(const struct search *search)
{
    struct slot_picks tidy = {.parallel_env = search->picks.parallel_env};
    size_t leader = 0;

    list_each(pick, &search->picks) {
        size_t i = 0;
        while (i < tidy.count && (tidy.items[i].instance.queue != pick->instance.queue ||
                                  tidy.items[i].instance.host != pick->instance.host))
            i++;
        if (i == tidy.count)
            list_add(&tidy, (struct slot_pick){pick->instance});
        tidy.items[i].slots += pick->slots;
        if (pick->instance.host == tidy.items[0].instance.host && !search->request->leader_partitions.count)
            leader = i;
    }
    for (; leader; leader--) {
        struct slot_pick moved = tidy.items[leader];
        tidy.items[leader] = tidy.items[leader - 1];
        tidy.items[leader - 1] = moved;
    }
    return tidy;
}

/* Returns how many slots were on offer, and leaves picks only if they will do. */
static int64_t find_in_environment(struct search *search, const struct parallel_env *env)
{
    struct slot_obstacles *obstacles = search->obstacles;
    int64_t free_slots = env->slots - amounts_get(&search->load->parallel_envs, env->name);
    int64_t target = acceptable_slots(
        search->request, smaller_of(free_slots, room_at(search, LEVEL_CLUSTER, (struct instance){0})));

    search->picks.parallel_env = env;
    if (!target)
        return 0;
    struct instances instances = suitable_instances(search);
    struct host_instances hosts = slots_by_host(search->site, &instances);
    gather(search, &hosts, target);

    int64_t offered = search->total;
    search->obstacles = NULL;
    while (search->total != (target = acceptable_slots(search->request, search->total))) {
        keep_picks(search, 0);
        if (target)
            gather(search, &hosts, target);
    }
    search->obstacles = obstacles;
    return offered;
}

static void find_parallel_slots(struct search *search)
{
    struct slot_picks best = {0};
    int64_t best_total = 0;

    list_each(env, &search->site->parallel_envs) {
        if (best_total == search->request->max_slots ||
            !resource_pattern_matches(search->request->parallel_env, env->name))
            continue;
        int64_t offered = find_in_environment(search, env);
        if (!search->total)
            note(search,
                 (struct slot_obstacle){OBSTACLE_TOO_FEW_SLOTS, .parallel_env = env, .slots = offered});
        if (search->total > best_total) {
            best = tidy_picks(search);
            best_total = search->total;
        }
        keep_picks(search, 0);
    }
    search->picks = best;
}

struct slot_picks slots_search(const struct request *request, struct slot_terms terms,
                               struct slot_obstacles *obstacles)
{
    struct search search = {
        .site = terms.load->site,
        .request = request,
        .terms = terms,
        .demands = demands_of(terms.load->site, request),
        .load = terms.load,
        .idle = terms.idle,
        .quotas = terms.quotas,
        .order = terms.instances ? *terms.instances : slots_to_try(terms.idle, request),
        .obstacles = obstacles,
    };

    search.load->hides_changing_load = terms.view == VIEW_EMPTY;
    if (terms.view == VIEW_SCHEDULER && obstacles) /* as an earlier run has left them */
        demands_sort(&search.demands);
    slots_sort(search.load, request, &search.order);
    if (request->parallel_env)
        find_parallel_slots(&search);
    else
        find_one_slot(&search);
    search.picks.has_met_quota = search.has_met_quota;
    return search.picks;
}
