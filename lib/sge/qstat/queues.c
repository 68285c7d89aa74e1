#include "sge/qstat/queues.h"

#include <string.h>

#include "sge/cli/words.h"
#include "site/resources.h"

bool queue_set_states(const struct option_row *row, const char *value, void *target)
{
    char unknown = value[strspn(value, "acdosuACDES")];

    if (unknown) {
        const char *complaint = text_format("unknown queue state: %c found in string: %s", unknown, value);
        sge_fail("error: %s\n%s", complaint, complaint);
        return false;
    }
    return option_set_text(row, value, target);
}

bool queue_filter_is_set(const struct queue_filter *filter)
{
    return filter->queues.count || filter->parallel_envs.count || filter->users.count ||
           filter->resources.count;
}

bool queues_select(const struct site *site, const struct queue_filter *filter, struct instances *chosen)
{
    struct instances all = site_instances(site);
    struct demands demands = demands_read(site, &filter->resources);
    const struct slot_load *idle = slot_load_create(site, &(struct jobs){0});
    const struct strings *envs = &filter->parallel_envs;
    bool any = !queue_filter_is_set(filter);

    if (envs->count && !list_any(env, &site->parallel_envs, sge_matches_any(envs, env->name))) {
        sge_fail("error: no such parallel environment");
        return false;
    }
    if (sge_resource_flaw(site, &filter->resources))
        return false;
    list_each(instance, &all) {
        if ((filter->queues.count && !instance_matches_any(site, &filter->queues, *instance)) ||
            (envs->count &&
             !list_any(env, &instance_values(*instance)->parallel_envs, sge_matches_any(envs, *env))))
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
    const struct partition *queue = instance_values(instance);
    const char *letters =
        text_format("%s%s%s", queue->refuses_batch ? "" : "B", queue->refuses_immediate ? "" : "I",
                    queue->parallel_envs.count ? "P" : "");

    return *letters ? letters : "N";
}

const char *instance_state(struct instance instance)
{
    return text_format("%s%s%s", instance_is_disabled(instance) ? "d" : "", instance.host->down ? "u" : "",
                       instance_is_suspended(instance) ? "s" : "");
}

bool resource_is_named(const struct site *site, const struct strings *names, const struct resource *resource)
{
    return !names->count || list_any(name, names, site_resource(site, *name) == resource);
}

const char *offer_text(const struct offer *offer)
{
    return offer->text ? offer->text : resource_print(offer->resource->type, offer->number);
}
