#include "site/nodes.h"

#include <string.h>

#include "base/hostlist.h"
#include "base/pool.h"

#define INVALID_LIST "invalid host list '%s'"

enum { MAX_NESTING = 8, MAX_GROUP_USES = 1024 };

static bool count_node(const char *name, void *context)
{
    struct node_totals *totals = context;

    totals->name_bytes += strlen(name) + 1;
    return ++totals->nodes <= MAX_NODES;
}

const char *nodes_count(const char *names, struct node_totals *totals)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.[],";

    if (!names[strspn(names, letters)] && hostlist_visit(names, count_node, totals, NULL))
        return NULL;
    return totals->nodes > MAX_NODES ? text_format("a site can have at most %d nodes", MAX_NODES)
                                     : text_format(INVALID_LIST, names);
}

struct addition {
    struct site *site;
    const struct node *model;
    char *next_name;
    uint32_t next_place;
};

static bool add_node(const char *name, void *context)
{
    struct addition *addition = context;
    struct node *node = &addition->site->nodes.items[addition->site->nodes.count++];

    *node = *addition->model;
    node->name = addition->next_name;
    node->place = addition->next_place++;
    addition->next_name = stpcpy(addition->next_name, name) + 1;
    return true;
}

/* In two blocks of the exact size: for a large site, touching memory is most of what parsing costs. */
void nodes_make(struct site *site, const struct node_models *models, const struct node_totals *totals)
{
    struct addition addition = {.site = site, .next_name = pool_alloc(totals->name_bytes + 1)};

    site->nodes.capacity = totals->nodes + 1;
    site->nodes.items = pool_array(site->nodes.capacity, sizeof *site->nodes.items);
    list_each(model, models) {
        addition.model = model;
        addition.next_place = 0;
        hostlist_visit(model->name, add_node, &addition, NULL);
    }
}

static int compare_nodes(const void *one, const void *other)
{
    return hostlist_compare(((const struct node *)one)->name, ((const struct node *)other)->name);
}

static const char *first_out_of_order(const struct site *site)
{
    for (size_t index = 1; index < site->nodes.count; index++)
        if (compare_nodes(&site->nodes.items[index - 1], &site->nodes.items[index]) >= 0)
            return site->nodes.items[index].name;
    return NULL;
}

const char *nodes_sort(struct site *site)
{
    if (!first_out_of_order(site))
        return NULL;
    list_sort(&site->nodes, compare_nodes);
    return first_out_of_order(site);
}

static int compare_pointed_nodes(const void *one, const void *other)
{
    return compare_nodes(*(const struct node *const *)one, *(const struct node *const *)other);
}

void nodes_index(struct site *site)
{
    site->nodes_by_name = NULL;
    if (!first_out_of_order(site))
        return;
    const struct node **sorted = pool_array(site->nodes.count, sizeof(const struct node *));
    for (size_t index = 0; index < site->nodes.count; index++)
        sorted[index] = &site->nodes.items[index];
    list_sort_items((void *)sorted, site->nodes.count, sizeof(const struct node *), compare_pointed_nodes);
    site->nodes_by_name = sorted;
}

struct selection {
    const struct site *site;
    bool *chosen; /* for each node */
    size_t next;  /* the node that a range most likely names next */
    int depth, group_uses;
    const char *error;
};

static bool choose_list(struct selection *selection, const char *names);

static void choose_by_feature(struct selection *selection, const char *feature)
{
    const struct site *site = selection->site;

    for (size_t index = 0; index < site->nodes.count; index++)
        if (!feature || strings_contain(&site->nodes.items[index].hardware->features, feature))
            selection->chosen[index] = true;
}

static bool choose_group(struct selection *selection, const char *name)
{
    const struct site *site = selection->site;
    const char *members = settings_get(&site->host_groups, name);

    if (selection->depth > MAX_NESTING || ++selection->group_uses > MAX_GROUP_USES) {
        selection->error = text_format("'%s' contains itself, or too many other sets", name);
        return false;
    }
    if (members)
        return choose_list(selection, members);
    list_each(set, &site->node_sets)
        if (text_equal(set->name, name)) {
            if (set->feature)
                choose_by_feature(selection, set->feature);
            return choose_list(selection, set->node_names);
        }
    if (text_equal_nocase(name, "ALL") || text_equal(name, "@allhosts")) {
        choose_by_feature(selection, NULL);
        return true;
    }
    selection->error = text_format("no node '%s' is defined", name);
    return false;
}

static bool choose_name(const char *name, void *context)
{
    struct selection *selection = context;
    const struct site *site = selection->site;
    int64_t index = (int64_t)selection->next;

    if (selection->next >= site->nodes.count || strcmp(site->nodes.items[index].name, name) != 0)
        index = site_node_index(site, name);
    if (index < 0)
        return choose_group(selection, name);
    selection->chosen[index] = true;
    selection->next = (size_t)index + 1;
    return true;
}

static bool choose_list(struct selection *selection, const char *names)
{
    selection->depth++;
    if (!hostlist_visit(names, choose_name, selection, NULL) && !selection->error)
        selection->error = text_format(INVALID_LIST, names);
    selection->depth--;
    return !selection->error;
}

const char *nodes_select(const struct site *site, const char *names, struct numbers *indexes)
{
    struct selection selection = {.site = site, .chosen = pool_array(site->nodes.count + 1, sizeof(bool))};
    size_t count = 0;

    if (!choose_list(&selection, names))
        return selection.error;
    for (size_t index = 0; index < site->nodes.count; index++)
        count += selection.chosen[index];
    *indexes =
        (struct numbers){.items = count ? pool_array(count, sizeof(int64_t)) : NULL, .capacity = count};
    for (size_t index = 0; indexes->count < count; index++)
        if (selection.chosen[index])
            indexes->items[indexes->count++] = (int64_t)index;
    return NULL;
}

const char *nodes_fold(const struct site *site, const struct numbers *indexes)
{
    struct strings names = {0};

    list_each(index, indexes)
        list_add(&names, site->nodes.items[*index].name);
    return hostlist_fold(&names);
}
