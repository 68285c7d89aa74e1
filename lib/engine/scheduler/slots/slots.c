/* The scheduler for slots in queues. Nothing is kept for a job that waits: whatever fits starts, in the order
 * of priority. A search over the queue instances is costly and most of a backlog has no chance, so a job is
 * first held against the free slots of its queues, and against the quotas that cover all of them. */
#include "engine/scheduler/slots/slots.h"

#include <signal.h>

#include "base/hostlist.h"
#include "engine/admission/admission.h"
#include "engine/admission/growth.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"
#include "engine/scheduler/queue.h"
#include "engine/scheduler/slots/order.h"
#include "engine/scheduler/slots/search.h"
#include "site/resources.h"

struct queue_room {
    bool is_known;
    int64_t slots, most_on_one_host;
};

struct slot_state {
    struct slot_terms present, vacant; /* the first has no load until it is needed */
    struct queue_room *rooms;          /* as site.partitions */
    bool has_plain_times;              /* only the queues' own h_rt bounds a job's */
};

/* What holds for every job of one shape. */
struct slot_shape {
    struct instances instances; /* that could ever give it a slot */
    struct instances queues;    /* the first of those in each queue */
    const struct parallel_env *only_env;
    size_t envs;
    bool is_spread;
    enum choice fits_alone;
};

bool slots_queue_matches(const struct site *site, const char *pattern, const struct partition *queue,
                         const struct node *host)
{
    return instance_matches(site, pattern, (struct instance){queue, host});
}

bool slots_queue_exists(const struct site *site, const char *pattern)
{
    list_each(queue, &site->partitions)
        list_each(index, &queue->nodes)
            if (slots_queue_matches(site, pattern, queue, &site->nodes.items[*index]))
                return true;
    return false;
}

int64_t slots_asked(const struct request *request, const struct resource *resource)
{
    const char *fallback = resource->consumable == CONSUMABLE_NO ? NULL : resource->default_value;
    return resource_amount(resource->type,
                           text_or(settings_get(&request->resources, resource->name), fallback));
}

bool slots_queue_takes(const struct request *request, const struct partition *queue)
{
    bool has_environment = !request->parallel_env;
    list_each(name, &queue->parallel_envs)
        has_environment = has_environment || resource_pattern_matches(request->parallel_env, *name);
    return has_environment && queue_takes_project(queue, request->account);
}

bool slots_instance_suits(const struct slot_load *idle, const struct request *request,
                          struct instance instance)
{
    struct demands demands = demands_read(idle->site, &request->resources);
    return slots_queue_takes(request, instance_values(instance)) &&
           slots_may_use(idle->site, request, instance) && demands_met(&demands, idle, LEVEL_QUEUE, instance);
}

/* A time of zero runs out at once, and a negative one never does. */
static int64_t asked_time(const struct request *request, const char *name)
{
    const char *text = settings_get(&request->resources, name);
    double seconds;

    if (!text || !resource_parse(RESOURCE_TIME, text, &seconds) || seconds < 0)
        return UNLIMITED;
    return larger_of(resource_whole(seconds), 1);
}

int64_t slots_asked_time(const struct request *request)
{
    int64_t seconds = asked_time(request, RESOURCE_HARD_TIME);
    return seconds == UNLIMITED ? 0 : seconds;
}

void slots_ask_for_time(struct request *request, int64_t seconds)
{
    struct settings resources = {0};
    list_each(resource, &request->resources)
        list_add(&resources, *resource);
    settings_set(&resources, RESOURCE_HARD_TIME, seconds == UNLIMITED ? "INFINITY" : text_of_number(seconds));
    request->resources = resources;
}

static int64_t asked_megabytes(const struct site *site, const struct request *request, int64_t slots)
{
    return divide_up(
        product_of(slots_asked(request, site_resource(site, RESOURCE_HARD_MEMORY)), slots) / 1024, 1024);
}

static struct tres tres_of(const struct site *site, const struct request *request, int64_t slots,
                           int64_t hosts)
{
    struct demands demands = demands_of(site, request);
    struct tres tres = {
        .cpus = slots,
        .billing = slots,
        .nodes = hosts,
        .memory = asked_megabytes(site, request, slots),
        .other = demands_consumed(&demands, slots, true),
    };

    tres.gpus = amounts_get(&tres.other, RESOURCE_GPU);
    return tres;
}

bool slots_resolve(struct engine *engine, struct job *job, struct refusal *why)
{
    const struct site *site = engine->site;
    struct request *request = &job->request;

    list_each(pattern, &request->partitions)
        if (!slots_queue_exists(site, *pattern)) {
            *why = (struct refusal){REFUSAL_UNKNOWN_PARTITION, *pattern};
            return false;
        }
    if (request->account && !site->accepts_any_name && !strings_contain(&site->projects, request->account)) {
        *why = (struct refusal){REFUSAL_ACCOUNT, request->account};
        return false;
    }
    request->time_limit = slots_asked_time(request);
    request->max_slots = larger_of(request->max_slots, request->min_slots);
    job->wanted = tres_of(site, request, request->min_slots, 1);
    return true;
}

static void grant_allocation(const struct site *site, const struct request *request,
                             const struct slot_picks *picks, struct allocation *allocation)
{
    struct demands demands = demands_of(site, request);
    struct strings hosts = {0};
    int64_t slots = 0;

    list_each(pick, picks) {
        list_add(&allocation->shares, (struct share){
                                          .node = pick->instance.host - site->nodes.items,
                                          .cpus = pick->slots,
                                          .tasks = pick->slots,
                                          .memory = asked_megabytes(site, request, pick->slots),
                                          .other = demands_consumed(&demands, pick->slots, !slots),
                                          .queue = text_copy(pick->instance.queue->name),
                                      });
        strings_add_once(&hosts, pick->instance.host->name);
        allocation->partition = allocation->shares.items[0].queue;
        slots += pick->slots;
    }
    allocation->node_names = text_copy(hostlist_fold(&hosts));
    allocation->parallel_env = picks->parallel_env ? text_copy(picks->parallel_env->name) : NULL;
    allocation->tres = tres_of(site, request, slots, (int64_t)hosts.count);
}

/* The soft limit only warns. */
static void grant_time(const struct request *request, const struct slot_picks *picks, struct grant *grant)
{
    int64_t soft_limit = asked_time(request, RESOURCE_SOFT_TIME);

    grant->time_limit = request->time_limit ? request->time_limit : UNLIMITED;
    list_each(pick, picks) {
        grant->time_limit = smaller_of(grant->time_limit, instance_values(pick->instance)->max_time);
        soft_limit = smaller_of(soft_limit, instance_values(pick->instance)->soft_time);
    }
    if (soft_limit < grant->time_limit)
        grant->warning = (struct warning){SIGUSR1, grant->time_limit - soft_limit, TARGET_ALL};
}

/* ---- What is in use ---- */

static bool sets_hard_time(const struct settings *resources)
{
    return settings_get(resources, RESOURCE_HARD_TIME);
}

static struct slot_state *state_of(struct engine *engine)
{
    const struct site *site = engine->site;
    if (engine->memory->slots)
        return engine->memory->slots;

    struct pool *earlier = pool_use(engine->memory->pool);
    struct slot_state *state = engine->memory->slots = pool_new(struct slot_state);
    const struct jobs none = {0};
    state->vacant = (struct slot_terms){slot_load_create(site, &none), slot_load_create(site, &none),
                                        quotas_create(site, &none)};
    state->rooms = pool_array(site->partitions.count, sizeof *state->rooms);
    pool_use(earlier);
    state->has_plain_times = !sets_hard_time(&site->global_resources) && !site->queue_overrides.count;
    list_each(queue, &site->partitions)
        state->has_plain_times &= !sets_hard_time(&queue->resources);
    list_each(host, &site->nodes)
        state->has_plain_times &= !sets_hard_time(&host->hardware->resources);
    return state;
}

static struct slot_terms terms_for(struct engine *engine, enum slot_view view)
{
    struct slot_state *state = state_of(engine);
    if (view_is_of_present(view) && !state->present.load) {
        const struct jobs *running = engine_allocated(engine);
        struct pool *earlier = pool_use(engine->memory->pool);
        state->present = (struct slot_terms){slot_load_create(engine->site, running), state->vacant.idle,
                                             quotas_create(engine->site, running)};
        pool_use(earlier);
    }
    struct slot_terms terms = view_is_of_present(view) ? state->present : state->vacant;
    terms.view = view;
    return terms;
}

static void count(struct engine *engine, const struct job *job, int sign)
{
    struct slot_state *state = engine->memory->slots;
    if (!state || !state->present.load)
        return;
    slot_load_count(state->present.load, job, sign);
    quotas_count(state->present.quotas, job, sign);
    list_each(share, &job->allocation.shares) {
        const struct partition *queue = site_partition(engine->site, share->queue);
        if (queue)
            state->rooms[queue - engine->site->partitions.items].is_known = false;
    }
}

static int64_t free_slots(const struct slot_load *load, struct instance instance)
{
    int64_t slots = instance_slots(instance) - slot_load_used(load, instance);
    return slots > 0 && instance_is_open(instance) ? slots : 0;
}

static const struct queue_room *room_in(struct engine *engine, const struct partition *queue)
{
    struct queue_room *room = &state_of(engine)->rooms[queue - engine->site->partitions.items];
    if (room->is_known)
        return room;
    const struct slot_load *load = terms_for(engine, VIEW_SCHEDULER).load;
    *room = (struct queue_room){true};
    list_each(host, &queue->nodes) {
        int64_t slots = free_slots(load, (struct instance){queue, &engine->site->nodes.items[*host]});
        room->slots = sum_of(room->slots, slots);
        room->most_on_one_host = larger_of(room->most_on_one_host, slots);
    }
    return room;
}

/* ---- Shapes ---- */

static uint64_t hash_names(uint64_t hash, const struct strings *names)
{
    list_each(name, names)
        hash = text_hash(hash, *name);
    return number_hash(hash, (int64_t)names->count);
}

/* Of a time limit, all that counts is which queues allow it. */
static uint64_t shape_of(struct engine *engine, const struct job *job)
{
    const struct request *request = &job->request;
    uint64_t hash = text_hash(text_hash(0, request->account), request->parallel_env);

    hash = number_hash(number_hash(hash, request->min_slots), request->max_slots);
    hash = number_hash(hash, request->immediate);
    hash = hash_names(hash_names(hash, &request->partitions), &request->leader_partitions);
    list_each(range, &request->slot_counts)
        hash = number_hash(number_hash(number_hash(hash, range->first), range->last), range->step);
    list_each(resource, &request->resources) {
        bool is_plain_time = request->time_limit > 1 && text_equal(resource->name, RESOURCE_HARD_TIME) &&
                             state_of(engine)->has_plain_times;
        hash = text_hash(text_hash(hash, resource->name), is_plain_time ? NULL : resource->value);
    }
    list_each(queue, &engine->site->partitions)
        hash = number_hash(hash, request->time_limit > queue->max_time);
    return hash;
}

static struct slot_shape *details_of(struct engine *engine, const struct job *job, struct shape *shape)
{
    const struct request *request = &job->request;
    if (shape->slots)
        return shape->slots;

    const struct slot_load *idle = state_of(engine)->vacant.idle;
    struct instances all = slots_to_try(idle, request);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct slot_shape *details = shape->slots = pool_new(struct slot_shape);
    list_each(env, &engine->site->parallel_envs) {
        if (!request->parallel_env || !resource_pattern_matches(request->parallel_env, env->name))
            continue;
        details->only_env = details->envs++ ? NULL : env;
        details->is_spread |= env->rule != ALLOCATE_ONE_HOST;
    }
    list_each(instance, &all) {
        if (!slots_may_use(engine->site, request, *instance) ||
            !slots_queue_takes(request, instance_values(*instance)))
            continue;
        if (!details->queues.count ||
            details->queues.items[details->queues.count - 1].queue != instance->queue)
            list_add(&details->queues, *instance);
        list_add(&details->instances, *instance);
    }
    pool_use(earlier);
    return details;
}

static bool is_closed(struct pass *pass, const struct subqueue *subqueue)
{
    list_each(queue, &subqueue->partitions)
        if (room_in(pass->engine, *queue)->slots)
            return false;
    if (subqueue->partitions.count && !subqueue->has_other_partitions)
        return true;
    list_each(queue, &pass->engine->site->partitions)
        if (room_in(pass->engine, queue)->slots)
            return false;
    return true;
}

static bool has_room(struct engine *engine, const struct job *job, const struct slot_shape *details)
{
    int64_t slots = 0;
    list_each(first, &details->queues) {
        const struct queue_room *room = room_in(engine, first->queue);
        slots = sum_of(slots, details->is_spread ? room->slots : room->most_on_one_host);
    }
    return slots >= job->request.min_slots;
}

static int64_t screen(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                      struct shape *shape)
{
    (void)subqueue;
    return has_room(pass->engine, job, details_of(pass->engine, job, shape)) ? UNLIMITED : -1;
}

/* ---- Trying a job ---- */

/* Those with free slots, on hosts that have enough of them. */
static struct instances worth_a_search(const struct slot_load *load, const struct job *job,
                                       const struct slot_shape *details)
{
    struct instances instances = {0};
    int64_t least = details->is_spread || details->queues.count > 1 ? 1 : job->request.min_slots;
    list_each(instance, &details->instances)
        if (free_slots(load, *instance) >= least)
            list_add(&instances, *instance);
    return instances;
}

static void grant_picks(const struct site *site, const struct request *request,
                        const struct slot_picks *picks, struct grant *grant)
{
    *grant = (struct grant){0};
    grant_allocation(site, request, picks, &grant->allocation);
    grant_time(request, picks, grant);
}

static void try_to_start(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                         struct decision *decision)
{
    struct engine *engine = pass->engine;
    const struct request *request = &job->request;
    const struct slot_shape *details = details_of(engine, job, queue_shape_of(engine, job));
    struct slot_terms terms = terms_for(engine, VIEW_SCHEDULER);

    (void)subqueue;
    decision->reason = REASON_RESOURCES;
    if (details->envs <= 1 && engine->site->quota_rules.count) {
        struct demands demands = demands_of(engine->site, request);
        struct quota_subject subject = {request->user, request->account,
                                        details->only_env ? details->only_env->name : NULL};
        decision->watch = quotas_watch(terms.quotas, subject,
                                       terms.quotas->heeds_hosts ? &details->instances : &details->queues,
                                       &demands, request->min_slots);
        if (decision->watch.held)
            return;
    }
    struct instances instances = worth_a_search(terms.load, job, details);
    terms.instances = &instances;
    struct slot_picks picks = slots_search(request, terms, NULL);
    if (picks.count) {
        decision->reason = REASON_NONE;
        grant_picks(engine->site, request, &picks, &decision->grant);
    } else if (!picks.has_met_quota) {
        decision->longest_alike = -1;
    }
}

/* ---- Reasons ---- */

static bool fits_without_quotas(const struct request *request, struct slot_terms terms)
{
    terms.view = VIEW_SCHEDULER;
    terms.ignores_quotas = true;
    return slots_search(request, terms, NULL).count > 0;
}

static enum reason lack_of_room(struct engine *engine, const struct job *job, struct slot_shape *details)
{
    if (details->fits_alone == CHOICE_UNSET)
        details->fits_alone =
            fits_without_quotas(&job->request, terms_for(engine, VIEW_IDLE)) ? CHOICE_YES : CHOICE_NO;
    return details->fits_alone == CHOICE_YES ? REASON_RESOURCES : REASON_BAD_CONSTRAINTS;
}

enum reason slots_find(struct engine *engine, const struct job *job, struct grant *grant,
                       struct limit_hit *hit)
{
    const struct request *request = &job->request;
    struct slot_shape *details = details_of(engine, job, queue_shape_of(engine, job));
    if (!has_room(engine, job, details))
        return lack_of_room(engine, job, details);

    struct slot_terms terms = terms_for(engine, VIEW_SCHEDULER);
    struct slot_obstacles obstacles = {0};
    struct slot_picks picks = slots_search(request, terms, &obstacles);
    if (picks.count) {
        grant_picks(engine->site, request, &picks, grant);
        return REASON_NONE;
    }
    list_each(obstacle, &obstacles) {
        if (obstacle->kind != OBSTACLE_QUOTA)
            continue;
        if (!fits_without_quotas(request, terms))
            break;
        *hit = obstacle->hit;
        return REASON_LIMIT;
    }
    return lack_of_room(engine, job, details);
}

static void explain(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                    struct decision *decision)
{
    decision->reason = slots_find(pass->engine, job, &decision->grant, &decision->hit);
    decision->stops_subqueue = decision->reason == REASON_LIMIT
                                   ? decision->hit.used >= decision->hit.limit.bound
                                   : is_closed(pass, subqueue);
}

static bool is_held_back(struct engine *engine, const struct job *job, struct limit_hit *hit)
{
    return slots_find(engine, job, &(struct grant){0}, hit);
}

bool slots_explain(struct engine *engine, const struct job *job, enum slot_view view,
                   struct slot_obstacles *obstacles)
{
    return slots_search(&job->request, terms_for(engine, view), obstacles).count > 0;
}

static enum reason obstacle_when_alone(struct engine *engine, const struct job *job, struct limit_hit *hit)
{
    (void)hit;
    return slots_explain(engine, job, VIEW_IDLE, NULL) ? REASON_NONE : REASON_BAD_CONSTRAINTS;
}

/* Hosts' resources and quotas tie all queues together. */
static uint64_t regions_of(struct engine *engine, const char *queue)
{
    (void)engine, (void)queue;
    return EVERY_REGION;
}

const struct scheduler slot_scheduler = {
    .admit = admission_for_slots,
    .growth = &growth_for_slots,
    .obstacle_when_alone = obstacle_when_alone,
    .count = count,
    .regions_of = regions_of,
    .shape_of = shape_of,
    .is_closed = is_closed,
    .screen = screen,
    .try_to_start = try_to_start,
    .explain = explain,
    .is_held_back = is_held_back,
};
