/* Hosts, from qconf -se or qhost, and their groups. */
#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "sge/import/cell.h"
#include "site/lines.h"
#include "site/nodes.h"
#include "site/queues.h"
#include "site/resources.h"

enum { MEGABYTE = 1 << 20, GUESSED_MEGABYTES_PER_CPU = 4096, MAX_GUESSED_CPUS = 1024, MAX_GROUP_DEPTH = 100 };

#define GLOBAL_HOST "global"

/* ---- Finding them ---- */

static int64_t hash_of(const char *name)
{
    return (int64_t)text_hash(0, text_lower(name));
}

static const char *short_name(const char *name)
{
    return text_slice(name, strcspn(name, "."));
}

struct cell_host *cell_host(const struct cell *cell, const char *name)
{
    struct cell_host *host = map_get(&cell->hosts_by_name, hash_of(name));

    if (host)
        return host;
    host = map_get(&cell->hosts_by_name, hash_of(short_name(name)));
    return host && !strchr(host->name, '.') ? host : NULL;
}

/* NULL for a name that no site's host can have. */
static struct cell_host *claim_host(struct cell *cell, const char *name)
{
    struct cell_host *host = cell_host(cell, name);

    if (host || !*name || text_is_among(name, GLOBAL_HOST " template ALL DEFAULT") ||
        strpbrk(name, "@[],=\"\\#* \t"))
        return host;
    host = pool_new(struct cell_host);
    host->name = name;
    list_add(&cell->hosts, host);
    map_set(&cell->hosts_by_name, hash_of(name), host);
    if (!map_get(&cell->hosts_by_name, hash_of(short_name(name))))
        map_set(&cell->hosts_by_name, hash_of(short_name(name)), host);
    return host;
}

static const struct setting qhost_columns[] = {
    {"arch", "ARCH"}, {"num_proc", "NCPU"}, {"m_socket", "NSOC"}, {"m_core", "NCOR"}, {"mem_total", "MEMTOT"},
};

const char *host_value(const struct cell_host *host, const char *name)
{
    struct settings loads = attribute_pairs(host->shown ? settings_get(host->shown, "load_values") : NULL);
    struct settings configured =
        attribute_pairs(host->shown ? settings_get(host->shown, "complex_values") : NULL);
    const struct setting *column = table_find(row, qhost_columns, text_equal(row->name, name));
    const char *cell = host->row && column ? settings_get(host->row, column->value) : NULL;

    return text_or(settings_get(&loads, name),
                   text_or(text_equal(cell, "-") ? NULL : cell, settings_get(&configured, name)));
}

static int64_t host_count(const struct cell_host *host, const char *name)
{
    return resource_amount(RESOURCE_INT, host_value(host, name));
}

/* Without a listing of hosts, those that groups and queues name are taken on trust. */
static void claim_named_hosts(struct cell *cell, enum object_kind kind)
{
    list_each(object, &cell->objects[kind]) {
        struct strings names = attribute_list(settings_get(&object->fields, "hostlist"));
        list_each(name, &names)
            claim_host(cell, *name);
    }
}

/* The last resort: those that have slots of their own, as in "1,[node1=8]". */
static void claim_hosts_with_slots(struct cell *cell)
{
    list_each(queue, &cell->objects[OBJECT_QUEUE]) {
        struct strings pieces = strings_fields(text_or(settings_get(&queue->fields, "slots"), ""), '[');
        for (size_t index = 1; index < pieces.count; index++)
            claim_host(cell, text_slice(pieces.items[index], strcspn(pieces.items[index], "=")));
    }
}

void cell_find_hosts(struct cell *cell)
{
    list_each(object, &cell->objects[OBJECT_HOST]) {
        struct cell_host *host = claim_host(cell, object_name(object));
        if (!host || host->shown)
            continue;
        host->shown = &object->fields;
        host->is_closed = !cell_lets_in(cell, host->name, settings_get(host->shown, "user_lists"),
                                        settings_get(host->shown, "xuser_lists"));
    }
    list_each(object, &cell->objects[OBJECT_HOST_ROW]) {
        struct cell_host *host = claim_host(cell, object_name(object));
        if (host)
            host->row = &object->fields;
    }
    claim_named_hosts(cell, OBJECT_HOST_GROUP);
    claim_named_hosts(cell, OBJECT_QUEUE);
    if (!cell->hosts.count)
        claim_hosts_with_slots(cell);
    list_each(host, &cell->hosts)
        (*host)->cpus = host_count(*host, "num_proc");
}

/* ---- Groups ---- */

static struct strings members_of_list(struct cell *cell, const char *list, int depth);

static const struct strings *members_of_group(struct cell *cell, const char *name, int depth)
{
    const struct listed *group = cell_object(cell, OBJECT_HOST_GROUP, name);
    struct strings *members = map_get(&cell->members_by_group, (int64_t)text_hash(0, name));

    if (members)
        return members;
    /* It stays empty meanwhile, in case it contains itself. */
    map_set(&cell->members_by_group, (int64_t)text_hash(0, name), members = pool_new(struct strings));
    if (group && depth < MAX_GROUP_DEPTH) {
        *members = members_of_list(cell, settings_get(&group->fields, "hostlist"), depth + 1);
    } else if (text_equal(name, ALL_HOSTS)) {
        list_each(host, &cell->hosts)
            list_add(members, (*host)->name);
        strings_sort(members);
    } else {
        import_lose(cell->import, name,
                    "host groups that are not listed are taken to be empty; import 'qconf -shgrp' too");
    }
    return members;
}

static struct strings members_of_list(struct cell *cell, const char *list, int depth)
{
    struct strings entries = attribute_list(list), names = {0};

    list_each(entry, &entries) {
        const struct cell_host *host = cell_host(cell, *entry);
        const struct strings *members =
            **entry == '@' ? members_of_group(cell, *entry, depth) : &(struct strings){0};
        if (host)
            list_add(&names, host->name);
        list_each(member, members)
            list_add(&names, *member);
    }
    strings_sort_unique(&names);
    return names;
}

struct strings cell_members(struct cell *cell, const char *list)
{
    return members_of_list(cell, list, 0);
}

bool cell_group_has(struct cell *cell, const char *group, const struct cell_host *host)
{
    return strings_sorted_contain(members_of_group(cell, group, 0), host->name);
}

static const char *folded(const struct strings *names)
{
    struct strings ordered = {0};

    list_each(name, names)
        list_add(&ordered, *name);
    hostlist_sort(&ordered);
    return hostlist_fold(&ordered);
}

/* A site's own @allhosts is every host. */
static bool is_written(struct cell *cell, const struct listed *group)
{
    const char *name = object_name(group);

    return *name == '@' && !strpbrk(name, "[], \t") && !text_equal(name, ALL_HOSTS) &&
           cell_object(cell, OBJECT_HOST_GROUP, name) == group && members_of_group(cell, name, 0)->count;
}

const char *cell_hosts_text(struct cell *cell, const struct strings *names)
{
    if (names->count == cell->hosts.count && names->count == members_of_group(cell, ALL_HOSTS, 0)->count &&
        cell_object(cell, OBJECT_HOST_GROUP, ALL_HOSTS))
        return ALL_HOSTS;
    list_each(group, &cell->objects[OBJECT_HOST_GROUP]) {
        const struct strings *members = members_of_group(cell, object_name(group), 0);
        if (members->count == names->count && is_written(cell, group) &&
            !list_any(name, names, !strings_sorted_contain(members, *name)))
            return object_name(group);
    }
    return folded(names);
}

void cell_add_host_groups(struct cell *cell)
{
    list_each(group, &cell->objects[OBJECT_HOST_GROUP]) {
        const struct strings *members = members_of_group(cell, object_name(group), 0);
        struct buf line = {0};
        if (text_equal(object_name(group), ALL_HOSTS) && members->count < cell->hosts.count)
            import_lose(cell->import, NULL,
                        "the members of " ALL_HOSTS ": in requests and quotas it is every host");
        if (!is_written(cell, group))
            continue;
        line_add(&line, "HostGroup", object_name(group));
        line_add(&line, "Hosts", folded(members));
        buf_format(&cell->import->text, "%s\n", buf_text(&line));
    }
}

/* ---- NodeName and GlobalResource lines ---- */

static const struct unkept unkept[] = {
    {"hostname"},
    {"*_values"},
    {"processors"},
    {"*user_lists"},
    {"*_scaling"},
    {"report_variables"},
    {"*projects", "a host takes jobs of any project"},
    {0},
};

static struct settings values_of(struct cell *cell, const char *name, const struct settings *shown)
{
    struct settings values = cell_values(cell, name, attribute_pairs(settings_get(shown, "complex_values")));
    struct settings loads = attribute_pairs(settings_get(shown, "load_values"));

    list_each(attribute, shown)
        attribute_lose(cell, unkept, name, *attribute);
    list_each(load, &loads) {
        if (stock_resource(load->name) || !site_resource(cell->site, load->name) ||
            settings_get(&values, load->name))
            continue;
        struct settings usable = cell_values(cell, name, (struct settings){load, 1, 1});
        list_each(value, &usable)
            list_add(&values, *value);
        import_lose(cell->import, load->name, "what load sensors report stays at the listed value");
    }
    return values;
}

static void add_layout(struct import_line *line, const struct cell_host *host, int64_t cpus)
{
    int64_t sockets = host_count(host, "m_socket"), cores = host_count(host, "m_core");

    if (!sockets || !cores || cores % sockets || cpus % cores) {
        import_line_add(line, "CPUs", text_of_number(cpus));
        return;
    }
    import_line_add(line, "Sockets", text_of_number(sockets));
    import_line_add(line, "CoresPerSocket", text_of_number(cores / sockets));
    import_line_add(line, "ThreadsPerCore", text_of_number(cpus / cores));
}

static const char *hardware_text(struct cell *cell, const struct cell_host *host)
{
    struct node_draft draft = blank_node;
    struct import_line line = {cell->import, node_keys, &draft, host->name};
    struct settings values = host->shown ? values_of(cell, host->name, host->shown) : (struct settings){0};
    int64_t cpus = host->cpus ? host->cpus : smaller_of(larger_of(host->most_slots, 1), MAX_GUESSED_CPUS);
    int64_t megabytes = resource_amount(RESOURCE_MEMORY, host_value(host, "mem_total")) / MEGABYTE;
    const char *arch = host_value(host, "arch");

    if (!host->cpus || !megabytes)
        import_lose(cell->import, host->name,
                    "hosts that report no CPUs or memory have a CPU for each slot, and 4G for each CPU");
    if (!host->shown)
        import_lose(cell->import, host->name, "the resources of hosts: import 'qconf -se' for each too");
    if (arch && !text_equal(arch, HOST_ARCHITECTURE))
        settings_set(&values, "arch", arch);
    add_layout(&line, host, cpus);
    import_line_add(&line, "RealMemory",
                    text_of_number(megabytes ? megabytes : cpus * GUESSED_MEGABYTES_PER_CPU));
    import_line_add(&line, "Resources", settings_join(&values, ","));
    return buf_text(&line.text);
}

void cell_add_hosts(struct cell *cell)
{
    const struct listed *global = cell_object(cell, OBJECT_HOST, GLOBAL_HOST);
    struct settings values = global ? values_of(cell, GLOBAL_HOST, &global->fields) : (struct settings){0};
    struct described_nodes nodes = {0};

    list_each(value, &values) {
        struct buf line = {0};
        line_add(&line, "GlobalResource", value->name);
        line_add(&line, "Value", value->value);
        buf_format(&cell->import->text, "%s\n", buf_text(&line));
    }
    if (!global)
        import_lose(cell->import, NULL,
                    "licences and other resources of the whole cell: import 'qconf -se global' too");
    list_each(host, &cell->hosts)
        list_add(&nodes, (struct described_node){(*host)->name, hardware_text(cell, *host)});
    import_add_nodes(cell->import, &nodes);
}
