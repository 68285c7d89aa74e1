#include "engine/scheduler/slots/quotas.h"

#include "base/pool.h"
#include "site/resources.h"

/* With `site`, the name is a host's. A filter that only excludes takes everything else, a missing name too.
 */
static bool filter_takes(const struct site *site, const struct quota_filter *filter, const char *name)
{
    bool includes = false, included = false;

    list_each(item, &filter->patterns) {
        bool excludes = **item == '!';
        const char *pattern = *item + excludes;
        bool matches =
            name && (site ? host_matches(site, pattern, name) : resource_pattern_matches(pattern, name));
        if (excludes && matches)
            return false;
        includes |= !excludes;
        included |= matches;
    }
    return included || !includes;
}

bool quota_filter_takes(const struct quota_filter *filter, const char *name)
{
    return filter_takes(NULL, filter, name);
}

bool quota_filter_takes_host(const struct site *site, const struct quota_filter *filter, const char *host)
{
    return filter_takes(site, filter, host);
}

static bool rule_takes(const struct site *site, const struct quota_rule *rule,
                       const struct quota_subject *subject)
{
    return quota_filter_takes(&rule->queues, subject->queue) &&
           quota_filter_takes(&rule->users, subject->user) &&
           quota_filter_takes(&rule->projects, subject->project) &&
           quota_filter_takes(&rule->parallel_envs, subject->parallel_env) &&
           quota_filter_takes_host(site, &rule->hosts, subject->host);
}

/* The first rule of its set to take the subject. */
static bool rule_applies(const struct site *site, const struct quota_rule *rule,
                         const struct quota_subject *subject)
{
    if (rule->disabled || !rule_takes(site, rule, subject))
        return false;
    for (const struct quota_rule *earlier = site->quota_rules.items; earlier < rule; earlier++)
        if (!earlier->disabled && text_equal(earlier->set, rule->set) && rule_takes(site, earlier, subject))
            return false;
    return true;
}

static struct quota_counter *counter_for(struct quotas *quotas, const struct quota_rule *rule,
                                         const struct quota_subject *subject)
{
    struct quota_subject key = {
        .user = rule->users.each ? subject->user : NULL,
        .project = rule->projects.each ? subject->project : NULL,
        .parallel_env = rule->parallel_envs.each ? subject->parallel_env : NULL,
        .queue = rule->queues.each ? subject->queue : NULL,
        .host = rule->hosts.each ? subject->host : NULL,
    };

    list_each(item, &quotas->counters) {
        const struct quota_subject *known = &(*item)->subject;
        if ((*item)->rule == rule && text_equal(known->user, key.user) && text_equal(known->host, key.host) &&
            text_equal(known->project, key.project) && text_equal(known->queue, key.queue) &&
            text_equal(known->parallel_env, key.parallel_env))
            return *item;
    }
    struct quota_counter *counter = pool_new(struct quota_counter);
    *counter =
        (struct quota_counter){rule,
                               {text_copy(key.user), text_copy(key.project), text_copy(key.parallel_env),
                                text_copy(key.queue), text_copy(key.host)},
                               pool_array(rule->limits.count, sizeof *counter->used)};
    list_add(&quotas->counters, counter);
    return counter;
}

static const struct quota_counters *counters_for(struct quotas *quotas, const struct quota_subject *subject)
{
    static const struct quota_counters none;
    if (!quotas->site->quota_rules.count)
        return &none;
    uint64_t hash =
        text_hash(text_hash(text_hash(0, subject->user), subject->project), subject->parallel_env);
    hash = text_hash(text_hash(hash, subject->queue), quotas->heeds_hosts ? subject->host : NULL);
    struct quota_counters *counters = map_get(&quotas->by_subject, (int64_t)hash);
    if (counters)
        return counters;

    struct pool *earlier = pool_use(quotas->pool);
    map_set(&quotas->by_subject, (int64_t)hash, counters = pool_new(struct quota_counters));
    list_each(rule, &quotas->site->quota_rules)
        if (rule_applies(quotas->site, rule, subject))
            list_add(counters, counter_for(quotas, rule, subject));
    pool_use(earlier);
    return counters;
}

void quotas_add(struct quotas *quotas, const struct quota_subject *subject, const struct share *share,
                int sign)
{
    const struct quota_counters *counters = counters_for(quotas, subject);
    list_each(counter, counters) {
        const struct limits *limits = &(*counter)->rule->limits;
        list_each(limit, limits)
            (*counter)->used[limit - limits->items] +=
                sign * (limit->resource == TRES_CPU ? share->cpus
                                                    : amounts_get(&share->other, limit->resource_name));
    }
}

void quotas_count(struct quotas *quotas, const struct job *job, int sign)
{
    list_each(share, &job->allocation.shares)
        quotas_add(quotas,
                   &(struct quota_subject){job->request.user, job->request.account,
                                           job->allocation.parallel_env, share->queue,
                                           quotas->site->nodes.items[share->node].name},
                   share, sign);
}

struct quotas *quotas_create(const struct site *site, const struct jobs *running)
{
    struct quotas *quotas = pool_new(struct quotas);

    *quotas = (struct quotas){site, .pool = pool_current()};
    list_each(rule, &site->quota_rules)
        quotas->heeds_hosts |= rule->hosts.each || rule->hosts.patterns.count;
    list_each(job, running)
        quotas_count(quotas, *job, 1);
    return quotas;
}

int64_t quota_used(const struct quota_counter *counter, const struct limit *limit)
{
    return counter->used[limit - counter->rule->limits.items];
}

static int64_t limit_room(const struct quota_counter *counter, const struct limit *limit,
                          const struct demands *demands)
{
    const struct slot_demand *demand = demands_find(demands, limit->resource_name);

    if (!demand)
        return UNLIMITED;
    struct offer offer = {
        .resource = demand->resource,
        .source = demand->resource->consumable == CONSUMABLE_NO ? SOURCE_FIXED : SOURCE_CONSUMABLE,
        .number = (double)(limit->bound - quota_used(counter, limit)),
    };
    return demand_slots(demand, &offer);
}

struct quota_room quotas_room(struct quotas *quotas, const struct quota_subject *subject,
                              const struct demands *demands)
{
    struct quota_room room = {UNLIMITED};

    const struct quota_counters *counters = counters_for(quotas, subject);
    list_each(counter, counters) {
        list_each(limit, &(*counter)->rule->limits) {
            int64_t slots = limit_room(*counter, limit, demands);
            if (slots < room.slots)
                room = (struct quota_room){slots, *counter, limit};
        }
    }
    return room;
}

struct limit_watch quotas_watch(struct quotas *quotas, struct quota_subject subject,
                                const struct instances *places, const struct demands *demands, int64_t slots)
{
    struct quota_room first = {0};
    list_each(place, places) {
        subject.queue = place->queue->name;
        subject.host = place->host->name;
        struct quota_room room = quotas_room(quotas, &subject, demands);
        if (room.slots >= slots ||
            (first.limit && (room.counter != first.counter || room.limit != first.limit)))
            return (struct limit_watch){0};
        first = room;
    }
    const struct slot_demand *demand = first.limit ? demands_find(demands, first.limit->resource_name) : NULL;
    if (!demand || demand->resource->consumable != CONSUMABLE_PER_SLOT ||
        demand->resource->relation[0] != '<')
        return (struct limit_watch){0};
    return (struct limit_watch){&first.counter->used[first.limit - first.counter->rule->limits.items],
                                first.limit->bound - product_of(resource_whole(demand->number), slots),
                                UNLIMITED};
}

const char *quota_rule_label(const struct site *site, const struct quota_rule *rule)
{
    int position = 1;

    for (const struct quota_rule *earlier = site->quota_rules.items; earlier < rule; earlier++)
        position += text_equal(earlier->set, rule->set);
    return rule->name ? text_format("%s/%s", rule->set, rule->name)
                      : text_format("%s/%d", rule->set, position);
}
