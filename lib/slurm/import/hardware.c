/* Nodes and partitions, from scontrol's listings. */
#include <string.h>

#include "base/hostlist.h"
#include "site/items.h"
#include "site/nodes.h"
#include "slurm/import/listings.h"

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

static struct settings hardware_of(const struct settings *fields)
{
    static const char *const copied[] = {
        "Boards",  "Sockets", "CoresPerSocket", "ThreadsPerCore", "RealMemory",
        "TmpDisk", "Weight",  "MemSpecLimit",   "CpuBind",        "RestrictedCoresPerGPU"};
    struct settings hardware = {0};
    /* Given the count, the node also shows which CPUs it chose. Given those, it shows both. */
    const char *kept = listed_value(fields, "CpuSpecList") ? "CpuSpecList" : "CoreSpecCount";

    settings_set(&hardware, "CPUs", listed_value(fields, "CPUTot"));
    for (size_t index = 0; index < COUNT_OF(copied); index++)
        settings_set(&hardware, copied[index], text_or(listed_value(fields, copied[index]), ""));
    settings_set(&hardware, kept, text_or(listed_value(fields, kept), ""));
    settings_set(
        &hardware, "Features",
        text_or(listed_value(fields, "AvailableFeatures"), text_or(listed_value(fields, "Features"), "")));
    settings_set(&hardware, "Gres", without_sockets(listed_value(fields, "Gres")));
    if (text_after_nocase(text_or(listed_value(fields, "State"), ""), "FUTURE"))
        settings_set(&hardware, "State", "FUTURE");
    return hardware;
}

static const char *unless_equal(const char *value, const char *usual)
{
    return text_equal(value, usual) ? NULL : value;
}

const char *import_nodes(struct import *import, const struct listings *listings)
{
    struct described_nodes nodes = {0};

    list_each(listed, &listings->nodes) {
        const struct settings *fields = &listed->fields;
        const char *name = listed_value(fields, "NodeName"),
                   *state = text_or(listed_value(fields, "State"), "");
        if (!name || !listed_value(fields, "CPUTot") || !listed_value(fields, "RealMemory"))
            return text_format("%s: a node needs its NodeName, CPUTot and RealMemory", listed->place);
        struct node_draft draft = blank_node;
        struct import_line line = {import, node_keys, &draft, name};
        struct settings hardware = hardware_of(fields);
        listed_add_all(&line, &hardware, "");
        if (strcasestr(state, "DRAIN") || strcasestr(state, "FAIL") || text_after_nocase(state, "DOWN"))
            import_lose(import, name, "nodes that were down or drained are in service");
        const char *error = node_draft_finish(&draft);
        if (error)
            return text_format("%s: %s", listed->place, error);
        const char *host_name = unless_equal(listed_value(fields, "NodeHostName"), name);
        list_add(&nodes, (struct described_node){
                             name, buf_text(&line.text), host_name,
                             unless_equal(listed_value(fields, "NodeAddr"), text_or(host_name, name))});
    }
    import_add_nodes(import, &nodes);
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
            import_lose(import, *name,
                        "nodes that only a partition lists are left out; list them with scontrol -a");
    }
    return hostlist_fold(&present);
}

/* What is shown for a partition that leaves the matter to the cluster. */
static struct settings plain_partition(const struct listings *listings)
{
    static const struct setting plain[] = {
        {"AllocNodes", "ALL"},     {"DisableRootJobs", "NO"},         {"ExclusiveUser", "NO"},
        {"ExclusiveTopo", "NO"},   {"MaxCPUsPerSocket", "UNLIMITED"}, {"GraceTime", "0"},
        {"OverTimeLimit", "NONE"}, {"SelectTypeParameters", "NONE"},
    };
    struct settings values = {0};

    for (size_t index = 0; index < COUNT_OF(plain); index++)
        list_add(&values, plain[index]);
    settings_set(&values, "PreemptMode", text_or(listed_value(&listings->config, "PreemptMode"), "OFF"));
    return values;
}

const char *import_partitions(struct import *import, const struct listings *listings)
{
    struct settings plain = plain_partition(listings);
    struct strings known = {0};

    list_each(node, &listings->nodes)
        list_add(&known, listed_value(&node->fields, "NodeName"));
    strings_sort(&known);
    list_each(listed, &listings->partitions) {
        const struct settings *fields = &listed->fields;
        const char *name = listed_value(fields, "PartitionName");
        struct settings own = {0};
        if (!name || !settings_get(fields, "Nodes") || !listed_value(fields, "MaxTime"))
            return text_format("%s: a partition needs its PartitionName, Nodes and MaxTime", listed->place);
        list_each(field, fields)
            if (!text_equal_nocase(field->value, settings_get(&plain, field->name)))
                list_add(&own, *field);
        struct import_line line = import_line_start(import, &partition_line, name);
        import_line_add(&line, "PartitionName", name);
        import_line_add(&line, "Nodes", known_nodes(import, listed_value(fields, "Nodes"), &known));
        listed_add_all(&line, &own, "PartitionName Nodes NodeSets NodeIndices TotalCPUs TotalNodes TRES");
        import_line_end(&line);
    }
    return NULL;
}
