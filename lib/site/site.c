#include "site/site.h"

#include "base/hostlist.h"

int64_t site_node_index(const struct site *site, const char *name)
{
    size_t low = 0, high = site->nodes.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = hostlist_compare(name, site->nodes.items[middle].name);
        if (order == 0)
            return (int64_t)middle;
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
    list_each(partition, &site->partitions)
        if (text_equal(partition->name, name))
            return partition;
    return NULL;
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
    list_each(partition, &site->partitions)
        if (partition->is_default)
            return partition;
    return NULL;
}

const struct reservation *site_reservation(const struct site *site, const char *name)
{
    list_each(reservation, &site->reservations)
        if (text_equal(reservation->name, name))
            return reservation;
    return NULL;
}

const struct parallel_env *site_parallel_env(const struct site *site, const char *name)
{
    list_each(environment, &site->parallel_envs)
        if (text_equal(environment->name, name))
            return environment;
    return NULL;
}

static struct setting *find_setting(const struct settings *settings, const char *name)
{
    list_each(setting, settings)
        if (text_equal_nocase(setting->name, name))
            return setting;
    return NULL;
}

const char *settings_get(const struct settings *settings, const char *name)
{
    const struct setting *setting = find_setting(settings, name);
    return setting ? setting->value : NULL;
}

void settings_set(struct settings *settings, const char *name, const char *value)
{
    struct setting *setting = find_setting(settings, name);
    if (setting)
        setting->value = value;
    else
        list_add(settings, (struct setting){name, value});
}

void settings_unset(struct settings *settings, const char *name)
{
    const struct setting *setting = find_setting(settings, name);
    if (setting)
        list_remove(settings, (size_t)(setting - settings->items));
}

const char *settings_join(const struct settings *settings, const char *separator)
{
    struct buf out = {0};
    list_each(setting, settings) {
        buf_separate(&out, separator);
        buf_format(&out, "%s=%s", setting->name, setting->value);
    }
    return buf_text(&out);
}

static struct amount *find_amount(const struct amounts *amounts, const char *name)
{
    list_each(amount, amounts)
        if (text_equal(amount->name, name))
            return amount;
    return NULL;
}

int64_t amounts_get(const struct amounts *amounts, const char *name)
{
    const struct amount *amount = find_amount(amounts, name);
    return amount ? amount->count : 0;
}

void amounts_add(struct amounts *amounts, const char *name, int64_t count)
{
    struct amount *amount = find_amount(amounts, name);
    if (amount)
        amount->count = sum_of(amount->count, count);
    else
        list_add(amounts, (struct amount){name, count});
}
