/* Node and partition lines from scontrol's listings. */
#include <string.h>

#include "base/hostlist.h"
#include "site/items.h"
#include "site/lines.h"
#include "site/nodes.h"
#include "slurm/import/parts.h"

struct described_node {
    const char *name, *hardware;
};
struct described_nodes {
    LIST_OF(struct described_node);
};

static int64_t number_of(const struct settings *fields, const char *name)
{
    int64_t number = 0;
    return key_read_count(text_or(listed_value(fields, name), ""), &number) ? number : 0;
}

/* gpu:a100:4(S:0-1) says which sockets the devices hang on. */
static const char *without_sockets(const char *gres)
{
    struct buf plain = {0};

    while (gres && *gres) {
        size_t length = strcspn(gres, "(");
        buf_add_bytes(&plain, gres, length);
        gres += length + strcspn(gres + length, ")");
        gres += *gres != '\0';
    }
    return buf_text(&plain);
}

/* A site cannot set cores or memory aside, so the node shrinks to what jobs can have. */
static struct settings usable_hardware(const struct settings *fields, const char *name, struct losses *losses)
{
    static const char *const copied[] = {"Boards",     "Sockets", "CoresPerSocket", "ThreadsPerCore",
                                         "RealMemory", "TmpDisk", "Weight"};
    struct settings hardware = {0};
    int64_t kept_cores = number_of(fields, "CoreSpecCount"), kept_memory = number_of(fields, "MemSpecLimit");
    int64_t sockets = larger_of(number_of(fields, "Sockets"), 1), cpus = number_of(fields, "CPUTot");
    int64_t cores = product_of(sockets, number_of(fields, "CoresPerSocket"));

    settings_set(&hardware, "CPUs", listed_value(fields, "CPUTot"));
    for (size_t index = 0; index < COUNT_OF(copied); index++)
        settings_set(&hardware, copied[index], text_or(listed_value(fields, copied[index]), ""));
    settings_set(
        &hardware, "Features",
        text_or(listed_value(fields, "AvailableFeatures"), text_or(listed_value(fields, "Features"), "")));
    settings_set(&hardware, "Gres", without_sockets(listed_value(fields, "Gres")));
    if (kept_cores && kept_cores < cores) {
        sockets = kept_cores % sockets ? 1 : sockets;
        settings_set(&hardware, "CPUs", count_or_unlimited(cpus / cores * (cores - kept_cores)));
        settings_set(&hardware, "Sockets", count_or_unlimited(sockets));
        settings_set(&hardware, "CoresPerSocket", count_or_unlimited((cores - kept_cores) / sockets));
        losses_add(losses, name, "CoreSpecCount: the nodes have that many cores fewer");
    }
    if (kept_memory) {
        settings_set(&hardware, "RealMemory",
                     count_or_unlimited(number_of(fields, "RealMemory") - kept_memory));
        losses_add(losses, name, "MemSpecLimit: the nodes have that much memory less");
    }
    return hardware;
}

static bool is_out_of_service(const char *state)
{
    return state &&
           (strcasestr(state, "DRAIN") || strcasestr(state, "FAIL") || text_after_nocase(state, "DOWN"));
}

static const char *describe_node(struct import *import, const struct listed *listed,
                                 struct described_node *node)
{
    struct node_draft draft = blank_node;

    node->name = listed_value(&listed->fields, "NodeName");
    if (!node->name || !listed_value(&listed->fields, "CPUTot") ||
        !listed_value(&listed->fields, "RealMemory"))
        return text_format("%s: a node needs its NodeName, CPUTot and RealMemory", listed->place);
    struct import_line line = {node_keys, &draft, node->name, &import->losses};
    struct settings hardware = usable_hardware(&listed->fields, node->name, &import->losses);
    import_line_add_all(&line, &hardware, "");
    if (is_out_of_service(listed_value(&listed->fields, "State")))
        losses_add(&import->losses, node->name, "nodes that were down or drained are in service");
    node->hardware = buf_text(&line.text);
    const char *error = node_draft_finish(&draft);
    return error ? text_format("%s: %s", listed->place, error) : NULL;
}

static int compare_nodes(const void *left, const void *right)
{
    const struct described_node *one = left, *other = right;
    int order = strcmp(one->hardware, other->hardware);
    return order ? order : hostlist_compare(one->name, other->name);
}

const char *import_nodes(struct import *import)
{
    struct described_nodes nodes = {0};
    struct strings lines = {0};

    list_each(listed, &import->listings->nodes) {
        struct described_node node;
        const char *error = describe_node(import, listed, &node);
        if (error)
            return error;
        list_add(&nodes, node);
    }
    list_sort(&nodes, compare_nodes);
    for (size_t first = 0, next = 0; first < nodes.count; first = next) {
        struct strings names = {0};
        struct buf line = {0};
        while (next < nodes.count && text_equal(nodes.items[first].hardware, nodes.items[next].hardware))
            list_add(&names, nodes.items[next++].name);
        line_add(&line, "NodeName", hostlist_fold(&names));
        list_add(&lines, text_format("%s %s\n", buf_text(&line), nodes.items[first].hardware));
    }
    strings_sort(&lines);
    buf_add(&import->text, strings_join(&lines, ""));
    return NULL;
}

/* scontrol hides some nodes from some users. `known` is sorted. */
static const char *known_nodes(struct import *import, const char *list, const struct strings *known)
{
    struct strings names = {0}, present = {0};

    if (!list || text_equal_nocase(list, "ALL") || !hostlist_expand(list, &names, NULL))
        return list;
    list_each(name, &names) {
        if (strings_sorted_contain(known, *name))
            list_add(&present, *name);
        else
            losses_add(&import->losses, *name, "nodes that only a partition lists are left out");
    }
    return hostlist_fold(&present);
}

/* Those that a site keeps as text, where they say what the cluster's own setting does. */
static const struct setting plain_partition[] = {
    {"AllocNodes", "ALL"},     {"DisableRootJobs", "NO"}, {"ExclusiveUser", "NO"},
    {"ExclusiveTopo", "NO"},   {"GraceTime", "0"},        {"MaxCPUsPerSocket", "UNLIMITED"},
    {"OverTimeLimit", "NONE"}, {"PreemptMode", "OFF"},    {"SelectTypeParameters", "NONE"},
};

static void *plain_partition_item(void)
{
    void *item = item_blank(&partition_line);

    for (const struct setting *row = plain_partition; row < plain_partition + COUNT_OF(plain_partition);
         row++)
        item_set(&partition_line, item, row->name, row->value);
    return item;
}

const char *import_partitions(struct import *import)
{
    struct strings known = {0};

    list_each(node, &import->listings->nodes)
        list_add(&known, listed_value(&node->fields, "NodeName"));
    strings_sort(&known);
    list_each(listed, &import->listings->partitions) {
        const struct settings *fields = &listed->fields;
        const char *name = listed_value(fields, "PartitionName");
        if (!name || !settings_get(fields, "Nodes") || !listed_value(fields, "MaxTime"))
            return text_format("%s: a partition needs its PartitionName, Nodes and MaxTime", listed->place);
        struct import_line line = {partition_line.keys, plain_partition_item(), name, &import->losses};
        import_line_add(&line, "PartitionName", name);
        import_line_add(&line, "Nodes", known_nodes(import, listed_value(fields, "Nodes"), &known));
        import_line_add_all(&line, fields,
                            "PartitionName Nodes NodeSets NodeIndices TotalCPUs TotalNodes TRES");
        const struct partition *partition = line.item;
        if (!text_equal_nocase(settings_get(&partition->other, "OverTimeLimit"), "NONE"))
            losses_add(&import->losses, name, "a partition's OverTimeLimit: the cluster's applies");
        if (!text_equal_nocase(settings_get(&partition->other, "SelectTypeParameters"), "NONE"))
            losses_add(&import->losses, name, "a partition's SelectTypeParameters: the cluster's apply");
        import_write(import, &line);
    }
    return NULL;
}
