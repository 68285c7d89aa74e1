#include "sge/qstat/queues.h"

#include <string.h>

#include "sge/cli/words.h"

bool queue_set_states(const struct option_row *row, const char *value, void *target)
{
    char unknown = value[strspn(value, "acdosuACDES")];

    if (unknown) {
        const char *complaint = text_format("unknown queue state: %c found in string: %s", unknown, value);
        status_fail("error: %s\n%s", complaint, complaint);
        return false;
    }
    return option_set_text(row, value, target);
}

bool queue_filter_is_set(const struct queue_filter *filter)
{
    return filter->queues.count || filter->parallel_envs.count || filter->users.count ||
           filter->resources.count;
}

static bool has_environment(const struct partition *queue, const struct strings *patterns)
{
    list_each(name, &queue->parallel_envs)
        if (status_matches(patterns, *name))
            return true;
    return !patterns->count;
}

static bool environment_exists(const struct site *site, const struct strings *patterns)
{
    list_each(env, &site->parallel_envs)
        if (status_matches(patterns, env->name))
            return true;
    return !patterns->count;
}

bool queues_select(const struct site *site, const struct queue_filter *filter, struct instances *chosen)
{
    struct instances all = site_instances(site);
    struct demands demands = demands_read(site, &filter->resources);
    const struct slot_load *idle = slot_load_create(site, &(struct jobs){0});
    bool any = !queue_filter_is_set(filter);

    if (!environment_exists(site, &filter->parallel_envs)) {
        status_fail("error: no such parallel environment");
        return false;
    }
    if (status_resource_flaw(site, &filter->resources))
        return false;
    list_each(instance, &all) {
        if ((filter->queues.count && !instance_matches_any(site, &filter->queues, *instance)) ||
            !has_environment(instance->queue, &filter->parallel_envs))
            continue;
        any = true;
        if (demands_met(&demands, idle, LEVEL_QUEUE, *instance) &&
            (!filter->states || strpbrk(instance_state(*instance), filter->states)))
            list_add(chosen, *instance);
    }
    return any;
}

const char *instance_name(struct instance instance)
{
    return text_format("%s@%s", instance.queue->name, instance.host->name);
}

const char *instance_type(struct instance instance)
{
    return instance.queue->parallel_envs.count ? "BIP" : "BI";
}

const char *instance_state(struct instance instance)
{
    return text_format("%s%s%s", instance_is_disabled(instance) ? "d" : "", instance.host->down ? "u" : "",
                       instance_is_suspended(instance) ? "s" : "");
}

bool offer_is_named(const struct site *site, const struct strings *names, const struct offer *offer)
{
    list_each(name, names)
        if (site_resource(site, *name) == offer->resource)
            return true;
    return !names->count;
}
