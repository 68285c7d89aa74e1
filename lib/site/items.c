#include "site/items.h"

#include <string.h>

#include "base/pool.h"
#include "site/companions.h"
#include "site/modules.h"
#include "site/nodes.h"
#include "site/slot_keys.h"

const struct line_kind *line_kind_at(size_t index)
{
    static const struct line_kind *const kinds[] = {
        &node_set_line, &partition_line, &reservation_line, &rule_line, &charge_line,
        &budget_line,   &module_line,    &companion_line,   &hook_line,
    };
    return index < COUNT_OF(kinds) ? kinds[index] : slot_lines[index - COUNT_OF(kinds)];
}

/* Any LIST_OF. It is copied in and out, since C does not let one struct be read as another. */
struct any_list {
    LIST_OF(char);
};

static struct any_list list_of(const struct site *site, const struct line_kind *kind)
{
    struct any_list list;
    memcpy(&list, (const char *)site + kind->list_offset, sizeof list);
    return list;
}

size_t items_count(const struct site *site, const struct line_kind *kind)
{
    return list_of(site, kind).count;
}

void *items_at(const struct site *site, const struct line_kind *kind, size_t index)
{
    return list_of(site, kind).items + index * kind->item_size;
}

static void *make_blank(const struct line_kind *kind, void *item)
{
    return kind->blank ? memcpy(item, kind->blank, kind->item_size) : memset(item, 0, kind->item_size);
}

void *item_blank(const struct line_kind *kind)
{
    return make_blank(kind, pool_alloc(kind->item_size));
}

void *site_add(struct site *site, const struct line_kind *kind)
{
    struct any_list list = list_of(site, kind);

    list.items = list_reserve(list.items, list.count, &list.capacity, kind->item_size);
    void *item = make_blank(kind, list.items + list.count++ * kind->item_size);
    memcpy((char *)site + kind->list_offset, &list, sizeof list);
    return item;
}

const char *item_set(const struct line_kind *kind, void *item, const char *key, const char *value)
{
    const struct key_row *row = key_find(kind->keys, key);
    return row ? key_set(row, value, item) : key_unknown(kind->keys, kind->noun, key);
}

const char *item_finish(struct site *site, const struct line_kind *kind, void *item, bool refold)
{
    struct partition *partition = kind->list_offset == partition_line.list_offset ? item : NULL;
    struct reservation *reservation = kind == &reservation_line ? item : NULL;

    if (partition || reservation) {
        const char **names = partition ? &partition->node_names : &reservation->node_names;
        struct numbers *indexes = partition ? &partition->nodes : &reservation->nodes;
        const char *error = nodes_select(site, *names, indexes);
        if (error)
            return error;
        /* A queue shows its hosts as they were written, groups included. */
        if (!*names || (refold && (reservation || kind == &partition_line)))
            *names = nodes_fold(site, indexes);
    }
    return kind->finish ? kind->finish(site, item) : NULL;
}

const char *site_set(struct site *site, const struct line_kind *kind, void *item, const char *key,
                     const char *value)
{
    const char *error = item_set(kind, item, key, value);

    if (error)
        return error;
    if (kind == &partition_line && ((struct partition *)item)->is_default)
        list_each(partition, &site->partitions)
            partition->is_default = partition == item;
    return item_finish(site, kind, item, true);
}
