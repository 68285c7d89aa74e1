#include "site/queues.h"

#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "site/resources.h"

const char *const queue_bound_names[] = {"s_cpu",  "h_cpu",   "s_fsize", "h_fsize", "s_data",
                                         "h_data", "s_stack", "h_stack", "s_core",  "h_core",
                                         "s_rss",  "h_rss",   "s_vmem",  "h_vmem",  NULL};

static int compare_queues(const void *one, const void *other)
{
    const struct partition *a = *(const struct partition *const *)one;
    const struct partition *b = *(const struct partition *const *)other;

    return a->sequence != b->sequence ? order_of(a->sequence, b->sequence) : (a > b) - (a < b);
}

struct instances site_instances(const struct site *site)
{
    struct {
        LIST_OF(const struct partition *);
    } queues = {0};
    struct instances instances = {0};

    list_each(queue, &site->partitions)
        if (queue->slots)
            list_add(&queues, queue);
    list_sort(&queues, compare_queues);
    list_each(queue, &queues)
        list_each(index, &(*queue)->nodes)
            list_add(&instances, (struct instance){*queue, &site->nodes.items[*index]});
    return instances;
}

bool host_matches(const struct site *site, const char *pattern, const char *host)
{
    if (pattern[0] != '@')
        return host_is_called(host, pattern) || resource_pattern_matches(pattern, host);
    if (resource_pattern_matches(pattern, ALL_HOSTS))
        return true;
    list_each(group, &site->host_groups) {
        struct strings members = {0};
        if (resource_pattern_matches(pattern, group->name) && hostlist_expand(group->value, &members, NULL) &&
            strings_contain(&members, host))
            return true;
    }
    return false;
}

bool instance_matches(const struct site *site, const char *pattern, struct instance instance)
{
    const char *at = strchr(pattern, '@');

    if (!at)
        return resource_pattern_matches(pattern, instance.queue->name);
    return (at == pattern ||
            resource_pattern_matches(text_slice(pattern, (size_t)(at - pattern)), instance.queue->name)) &&
           (!instance.host || host_matches(site, at + 1, instance.host->name));
}

bool instance_matches_any(const struct site *site, const struct strings *patterns, struct instance instance)
{
    return list_any(pattern, patterns, instance_matches(site, *pattern, instance));
}

const struct partition *instance_values(struct instance instance)
{
    const struct map *overridden = &instance.queue->overridden;
    const struct partition *values = overridden->count && instance.host
                                         ? map_get(overridden, (int64_t)text_hash(0, instance.host->name))
                                         : NULL;

    return values ? values : instance.queue;
}

void queue_set_values(struct partition *queue, const struct node *host, const struct partition *values)
{
    map_set(&queue->overridden, (int64_t)text_hash(0, host->name), (void *)values);
}

int64_t instance_slots(struct instance instance)
{
    int64_t slots = instance_values(instance)->slots;

    return slots == UNLIMITED ? instance.host->hardware->cpus : slots;
}

bool instance_is_disabled(struct instance instance)
{
    return instance.queue->state != PARTITION_UP || instance.host->drained ||
           strings_contain(&instance.queue->disabled_hosts, instance.host->name);
}

bool instance_is_suspended(struct instance instance)
{
    return strings_contain(&instance.queue->suspended_hosts, instance.host->name);
}

bool instance_is_open(struct instance instance)
{
    return !instance.host->down && !instance_is_disabled(instance) && !instance_is_suspended(instance);
}

bool queue_takes_project(const struct partition *queue, const char *project)
{
    if (!project)
        return !queue->allow_accounts.count;
    return !strings_contain(&queue->deny_accounts, project) &&
           (!queue->allow_accounts.count || strings_contain(&queue->allow_accounts, project));
}
