#include "engine/scheduler/slots/quotas.h"

#include "base/pool.h"
#include "site/resource_value.h"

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
    *counter = (struct quota_counter){rule, key};
    list_add(&quotas->counters, counter);
    return counter;
}

void quotas_add(struct quotas *quotas, const struct quota_subject *subject, const struct share *share,
                int sign)
{
    list_each(rule, &quotas->site->quota_rules)
        if (rule_applies(quotas->site, rule, subject))
            slot_use_add(&counter_for(quotas, rule, subject)->use, share, sign);
}

struct quotas *quotas_create(const struct site *site, const struct jobs *running)
{
    struct quotas *quotas = pool_new(struct quotas);

    quotas->site = site;
    if (!site->quota_rules.count)
        return quotas;
    list_each(item, running) {
        const struct job *job = *item;
        list_each(share, &job->allocation.shares) {
            struct quota_subject subject = {job->request.user, job->request.account,
                                            job->allocation.parallel_env, share->queue,
                                            site->nodes.items[share->node].name};
            quotas_add(quotas, &subject, share, 1);
        }
    }
    return quotas;
}

int64_t quota_used(const struct quota_counter *counter, const struct limit *limit)
{
    return limit->resource == TRES_CPU ? counter->use.slots
                                       : amounts_get(&counter->use.consumed, limit->resource_name);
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

    list_each(rule, &quotas->site->quota_rules) {
        if (!rule_applies(quotas->site, rule, subject))
            continue;
        const struct quota_counter *counter = counter_for(quotas, rule, subject);
        list_each(limit, &rule->limits) {
            int64_t slots = limit_room(counter, limit, demands);
            if (slots < room.slots)
                room = (struct quota_room){slots, counter, limit};
        }
    }
    return room;
}

const char *quota_rule_label(const struct site *site, const struct quota_rule *rule)
{
    int position = 1;

    for (const struct quota_rule *earlier = site->quota_rules.items; earlier < rule; earlier++)
        position += text_equal(earlier->set, rule->set);
    return rule->name ? text_format("%s/%s", rule->set, rule->name)
                      : text_format("%s/%d", rule->set, position);
}
