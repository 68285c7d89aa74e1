#include "engine/scheduler/slots/room.h"

#include "base/pool.h"
#include "engine/scheduler/slots/order.h"
#include "engine/scheduler/slots/quotas.h"
#include "site/resource_value.h"

struct slot_room {
    struct pool *pool;
    struct slot_load *load;
    struct quotas *quotas;
    struct host_instances hosts;
    int64_t free_slots;
};

/* One job's look at the room, in one parallel environment or none. */
struct survey {
    struct slot_room *room;
    const struct request *request;
    const struct parallel_env *env;
    bool heeds_quotas;
    struct demands demands; /* read at need, since most jobs are ruled out before */

    /* The first quota that was met, with what is left of it. */
    struct quota_room quota;
};

static int64_t free_at(const struct slot_room *room, struct instance instance)
{
    return instance_slots(instance) - slot_load_used(room->load, instance);
}

struct slot_room *slot_room_create(const struct site *site, const struct jobs *running)
{
    struct pool *pool = pool_create(), *callers = pool_use(pool);
    struct slot_room *room = pool_new(struct slot_room);
    struct instances all = site_instances(site), vacant = {0};

    *room = (struct slot_room){pool, slot_load_create(site, running), quotas_create(site, running)};
    list_each(instance, &all) {
        if (!instance_is_open(*instance) || free_at(room, *instance) <= 0)
            continue;
        list_add(&vacant, *instance);
        room->free_slots = sum_of(room->free_slots, free_at(room, *instance));
    }
    room->hosts = slots_by_host(site, &vacant);
    pool_use(callers);
    return room;
}

void slot_room_free(struct slot_room *room)
{
    if (room)
        pool_free(room->pool);
}

static bool may_use(const struct survey *survey, struct instance instance)
{
    return (!survey->env || strings_contain(&instance.queue->parallel_envs, survey->env->name)) &&
           slots_may_use(survey->room->load->site, survey->request, instance);
}

static int64_t within_quotas(struct survey *survey, struct instance instance, int64_t slots)
{
    struct quota_subject subject = {survey->request->user, survey->request->account,
                                    survey->env ? survey->env->name : NULL, instance.queue->name,
                                    instance.host->name};
    struct pool *callers = pool_use(survey->room->pool); /* it may gain a counter */
    struct quota_room quota = quotas_room(survey->room->quotas, &subject, &survey->demands);
    pool_use(callers);

    if (!survey->quota.counter)
        survey->quota = quota;
    if (!quota.counter || quota.counter != survey->quota.counter)
        return smaller_of(slots, quota.slots);
    slots = smaller_of(slots, survey->quota.slots);
    survey->quota.slots -= slots;
    return slots;
}

/* At least as many as a search would take from the host, if it can give `least`. */
static int64_t most_on_host(struct survey *survey, const struct instances *host, int64_t least)
{
    const struct slot_load *load = survey->room->load;
    int64_t in_queues = 0, allowed = 0;
    struct offer lacking;

    list_each(instance, host)
        in_queues = sum_of(in_queues, free_at(survey->room, *instance));
    if (in_queues < least)
        return 0;
    list_each(instance, host) {
        if (!may_use(survey, *instance))
            continue;
        if (!survey->demands.count)
            survey->demands = demands_of(load->site, survey->request);
        int64_t slots = smaller_of(free_at(survey->room, *instance),
                                   demands_slots_at(&survey->demands, load, LEVEL_HOST, *instance, &lacking));
        allowed = sum_of(allowed, survey->heeds_quotas ? within_quotas(survey, *instance, slots) : slots);
    }
    return allowed;
}

static bool may_fit(struct survey *survey)
{
    bool is_spread = survey->env && survey->env->rule != ALLOCATE_ONE_HOST;
    int64_t needed = survey->request->min_slots, found = 0;

    survey->quota = (struct quota_room){0};
    list_each(host, &survey->room->hosts) {
        if (!is_spread) {
            survey->quota = (struct quota_room){0};
            found = 0;
        }
        found = sum_of(found, most_on_host(survey, host, is_spread ? 1 : needed));
        if (found >= needed)
            return true;
    }
    return false;
}

static bool may_fit_somehow(struct survey *survey)
{
    if (!survey->request->parallel_env)
        return may_fit(survey);
    list_each(env, &survey->room->load->site->parallel_envs) {
        survey->env = env;
        if (resource_pattern_matches(survey->request->parallel_env, env->name) && may_fit(survey))
            return true;
    }
    return false;
}

bool slot_room_rules_out(struct slot_room *room, const struct request *request, bool heeds_quotas)
{
    if (request->min_slots > room->free_slots)
        return true;
    struct pool *scratch = pool_enter();
    bool is_possible = may_fit_somehow(&(struct survey){room, request, .heeds_quotas = heeds_quotas});
    pool_leave(scratch);
    return !is_possible;
}
