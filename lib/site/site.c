#include "site/site.h"

#include "base/hostlist.h"
#include "base/list_search.h"

int64_t site_node_index(const struct site *site, const char *name)
{
    size_t low = 0, high = site->nodes.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct node *node =
            site->nodes_by_name ? site->nodes_by_name[middle] : &site->nodes.items[middle];
        int order = hostlist_compare(name, node->name);
        if (order == 0)
            return node - site->nodes.items;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}

struct numbers site_node_indexes(const struct site *site, const char *list)
{
    struct strings names = {0};
    struct numbers nodes = {0};

    if (!text_empty(list) && hostlist_expand(list, &names, NULL))
        list_each(name, &names)
            if (site_node_index(site, *name) >= 0)
                list_add(&nodes, site_node_index(site, *name));
    return nodes;
}

const struct partition *site_partition(const struct site *site, const char *name)
{
    return list_find(partition, &site->partitions, text_equal(partition->name, name));
}

int64_t site_next_reservation_change(const struct site *site, int64_t now)
{
    int64_t next = UNLIMITED;
    list_each(reservation, &site->reservations)
        if (reservation->end > now)
            next = smaller_of(next, reservation->start > now ? reservation->start : reservation->end);
    return next;
}

const struct partition *site_default_partition(const struct site *site)
{
    return list_find(partition, &site->partitions, partition->is_default);
}

const struct reservation *site_reservation(const struct site *site, const char *name)
{
    return list_find(reservation, &site->reservations, text_equal(reservation->name, name));
}

const struct parallel_env *site_parallel_env(const struct site *site, const char *name)
{
    return list_find(environment, &site->parallel_envs, text_equal(environment->name, name));
}
