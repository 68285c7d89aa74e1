#include "site/resources.h"

#include <string.h>

/* What every site has, unless it defines a resource of the same name. */
static const struct resource stock[] = {
    {"arch", "a", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"calendar", "c", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"cpu", "cpu", RESOURCE_DOUBLE, ">=", REQUESTABLE_YES},
    {"display_win_gui", "dwg", RESOURCE_BOOL, "==", REQUESTABLE_YES},
    {"h_core", "h_core", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_cpu", "h_cpu", RESOURCE_TIME, "<=", REQUESTABLE_YES},
    {"h_data", "h_data", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_fsize", "h_fsize", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_rss", "h_rss", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_rt", "h_rt", RESOURCE_TIME, "<=", REQUESTABLE_YES},
    {"h_stack", "h_stack", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_vmem", "h_vmem", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"hostname", "h", RESOURCE_HOST, "==", REQUESTABLE_YES},
    {"load_avg", "la", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"load_long", "ll", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"load_medium", "lm", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"load_short", "ls", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"m_core", "core", RESOURCE_INT, "<=", REQUESTABLE_YES},
    {"m_socket", "socket", RESOURCE_INT, "<=", REQUESTABLE_YES},
    {"m_thread", "thread", RESOURCE_INT, "<=", REQUESTABLE_YES},
    {"m_topology", "topo", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"m_topology_inuse", "utopo", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"mem_free", "mf", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"mem_total", "mt", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"mem_used", "mu", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
    {"min_cpu_interval", "mci", RESOURCE_TIME, "<=", REQUESTABLE_NO},
    {"np_load_avg", "nla", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"np_load_long", "nll", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"np_load_medium", "nlm", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"np_load_short", "nls", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"num_proc", "p", RESOURCE_INT, "==", REQUESTABLE_YES},
    {"qname", "q", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"rerun", "re", RESOURCE_BOOL, "==", REQUESTABLE_NO},
    {"s_core", "s_core", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_cpu", "s_cpu", RESOURCE_TIME, "<=", REQUESTABLE_YES},
    {"s_data", "s_data", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_fsize", "s_fsize", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_rss", "s_rss", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_rt", "s_rt", RESOURCE_TIME, "<=", REQUESTABLE_YES},
    {"s_stack", "s_stack", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_vmem", "s_vmem", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"seq_no", "seq", RESOURCE_INT, "==", REQUESTABLE_NO},
    {"slots", "s", RESOURCE_INT, "<=", REQUESTABLE_YES, CONSUMABLE_PER_SLOT, "1", 1000},
    {"swap_free", "sf", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"swap_rate", "sr", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
    {"swap_rsvd", "srsv", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
    {"swap_total", "st", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"swap_used", "su", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
    {"tmpdir", "tmp", RESOURCE_STRING, "==", REQUESTABLE_NO},
    {"virtual_free", "vf", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"virtual_total", "vt", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"virtual_used", "vu", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
};

static const struct resource *find(const struct resource *table, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal(table[i].name, name) || text_equal(table[i].shortcut, name))
            return &table[i];
    return NULL;
}

const struct resource *stock_resource(const char *name)
{
    return find(stock, COUNT_OF(stock), name);
}

const struct resource *site_resource(const struct site *site, const char *name)
{
    const struct resource *own = find(site->resources.items, site->resources.count, name);
    return own ? own : stock_resource(name);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp((*(const struct resource *const *)one)->name,
                  (*(const struct resource *const *)other)->name);
}

struct resources site_all_resources(const struct site *site)
{
    struct resources all = {0};

    list_each(resource, &site->resources)
        list_add(&all, resource);
    for (size_t i = 0; i < COUNT_OF(stock); i++)
        if (site_resource(site, stock[i].name) == &stock[i])
            list_add(&all, &stock[i]);
    list_sort(&all, compare_names);
    return all;
}
