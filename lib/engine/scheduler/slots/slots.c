#include "engine/scheduler/slots/slots.h"

#include <signal.h>

#include "base/hostlist.h"
#include "base/pool.h"
#include "engine/scheduler/slots/order.h"
#include "engine/scheduler/slots/search.h"
#include "site/resource_value.h"

static const struct jobs no_jobs;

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

bool slots_instance_suits(const struct slot_load *idle, const struct request *request,
                          struct instance instance)
{
    struct demands demands = demands_read(idle->site, &request->resources);
    bool has_environment = !request->parallel_env;

    list_each(name, &instance.queue->parallel_envs)
        has_environment = has_environment || resource_pattern_matches(request->parallel_env, *name);
    return has_environment && queue_takes_project(instance.queue, request->account) &&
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
    int64_t time_limit = asked_time(request, RESOURCE_HARD_TIME);
    request->time_limit = time_limit == UNLIMITED ? 0 : time_limit;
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
        slots += pick->slots;
    }
    allocation->partition = allocation->shares.items[0].queue;
    allocation->node_names = text_copy(hostlist_fold(&hosts));
    allocation->parallel_env = picks->parallel_env ? text_copy(picks->parallel_env->name) : NULL;
    allocation->tres = tres_of(site, request, slots, (int64_t)hosts.count);
}

/* The soft limit only warns. */
static void grant_time(const struct request *request, const struct slot_picks *picks,
                       struct slot_grant *grant)
{
    int64_t soft_limit = asked_time(request, RESOURCE_SOFT_TIME);

    grant->time_limit = request->time_limit ? request->time_limit : UNLIMITED;
    list_each(pick, picks) {
        grant->time_limit = smaller_of(grant->time_limit, pick->instance.queue->max_time);
        soft_limit = smaller_of(soft_limit, pick->instance.queue->soft_time);
    }
    if (soft_limit < grant->time_limit)
        grant->warning = (struct warning){SIGUSR1, grant->time_limit - soft_limit, TARGET_ALL};
}

static bool fits_without_quotas(const struct site *site, const struct request *request,
                                const struct jobs *running)
{
    return slots_search(site, request, (struct slot_terms){running, VIEW_SCHEDULER, true}, NULL).count > 0;
}

static const struct slot_obstacle *first_quota(const struct slot_obstacles *obstacles)
{
    list_each(obstacle, obstacles)
        if (obstacle->kind == OBSTACLE_QUOTA)
            return obstacle;
    return NULL;
}

enum reason slots_find(struct engine *engine, const struct job *job, struct slot_grant *grant,
                       struct limit_hit *hit)
{
    const struct site *site = engine->site;
    const struct request *request = &job->request;
    const struct jobs *running = engine_allocated(engine);
    struct pool *scratch = pool_create(), *callers = pool_use(scratch);
    struct slot_obstacles obstacles = {0};
    struct slot_picks picks =
        slots_search(site, request, (struct slot_terms){running, VIEW_SCHEDULER}, &obstacles);
    const struct slot_obstacle *quota = first_quota(&obstacles);
    enum reason reason = REASON_NONE;

    if (!picks.count && quota && fits_without_quotas(site, request, running))
        reason = REASON_LIMIT;
    else if (!picks.count)
        reason = fits_without_quotas(site, request, &no_jobs) ? REASON_RESOURCES : REASON_BAD_CONSTRAINTS;

    pool_use(callers);
    if (reason == REASON_LIMIT) {
        *hit = quota->hit;
        hit->owner_name = text_copy(hit->owner_name);
        hit->limit.resource_name = text_copy(hit->limit.resource_name);
    } else if (reason == REASON_NONE) {
        *grant = (struct slot_grant){0};
        grant_allocation(site, request, &picks, &grant->allocation);
        grant_time(request, &picks, grant);
    }
    pool_free(scratch);
    return reason;
}

bool slots_explain(struct engine *engine, const struct job *job, enum slot_view view,
                   struct slot_obstacles *obstacles)
{
    struct slot_terms terms = {view_is_of_present(view) ? engine_allocated(engine) : &no_jobs, view};
    return slots_search(engine->site, &job->request, terms, obstacles).count > 0;
}
