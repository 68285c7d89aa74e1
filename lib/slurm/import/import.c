/* Writes the site file: nodes, partitions, QoS, accounts and settings, in that order. */
#include "slurm/import/import.h"

#include <string.h>

#include "base/hostlist.h"
#include "site/file.h"
#include "site/items.h"
#include "site/lines.h"
#include "site/nodes.h"
#include "site/settings.h"
#include "slurm/import/lines.h"

enum { MAX_ASSOCIATIONS = 5000 };

/* ---- Nodes and partitions, from scontrol's listings ---- */

struct described_node {
    const char *name, *hardware;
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
static struct settings usable_hardware(const struct settings *fields, const char *name, struct import *import)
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
        import_lose(import, name, "CoreSpecCount: the nodes have that many cores fewer");
    }
    if (kept_memory) {
        settings_set(&hardware, "RealMemory",
                     count_or_unlimited(number_of(fields, "RealMemory") - kept_memory));
        import_lose(import, name, "MemSpecLimit: the nodes have that much memory less");
    }
    return hardware;
}

static int compare_nodes(const void *left, const void *right)
{
    const struct described_node *one = left, *other = right;
    int order = strcmp(one->hardware, other->hardware);
    return order ? order : hostlist_compare(one->name, other->name);
}

static const char *import_nodes(struct import *import)
{
    struct {
        LIST_OF(struct described_node);
    } nodes = {0};
    struct strings lines = {0};

    list_each(listed, &import->listings->nodes) {
        const struct settings *fields = &listed->fields;
        const char *name = listed_value(fields, "NodeName"),
                   *state = text_or(listed_value(fields, "State"), "");
        if (!name || !listed_value(fields, "CPUTot") || !listed_value(fields, "RealMemory"))
            return text_format("%s: a node needs its NodeName, CPUTot and RealMemory", listed->place);
        struct node_draft draft = blank_node;
        struct import_line line = {import, node_keys, &draft, name};
        struct settings hardware = usable_hardware(fields, name, import);
        import_line_add_all(&line, &hardware, "");
        if (strcasestr(state, "DRAIN") || strcasestr(state, "FAIL") || text_after_nocase(state, "DOWN"))
            import_lose(import, name, "nodes that were down or drained are in service");
        const char *error = node_draft_finish(&draft);
        if (error)
            return text_format("%s: %s", listed->place, error);
        list_add(&nodes, (struct described_node){name, buf_text(&line.text)});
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
            import_lose(import, *name, "nodes that only a partition lists are left out");
    }
    return hostlist_fold(&present);
}

/* Those that a site keeps as text, where they say what the cluster's own setting does. */
static const struct setting plain_partition[] = {
    {"AllocNodes", "ALL"},     {"DisableRootJobs", "NO"}, {"ExclusiveUser", "NO"},
    {"ExclusiveTopo", "NO"},   {"GraceTime", "0"},        {"MaxCPUsPerSocket", "UNLIMITED"},
    {"OverTimeLimit", "NONE"}, {"PreemptMode", "OFF"},    {"SelectTypeParameters", "NONE"},
};

static const char *import_partitions(struct import *import)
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
        struct import_line line = {import, partition_line.keys, item_blank(&partition_line), name};
        for (size_t index = 0; index < COUNT_OF(plain_partition); index++)
            item_set(&partition_line, line.item, plain_partition[index].name, plain_partition[index].value);
        import_line_add(&line, "PartitionName", name);
        import_line_add(&line, "Nodes", known_nodes(import, listed_value(fields, "Nodes"), &known));
        import_line_add_all(&line, fields,
                            "PartitionName Nodes NodeSets NodeIndices TotalCPUs TotalNodes TRES");
        const struct partition *partition = line.item;
        if (!text_equal_nocase(settings_get(&partition->other, "OverTimeLimit"), "NONE"))
            import_lose(import, name, "a partition's OverTimeLimit: the cluster's applies");
        if (!text_equal_nocase(settings_get(&partition->other, "SelectTypeParameters"), "NONE"))
            import_lose(import, name, "a partition's SelectTypeParameters: the cluster's apply");
        import_line_end(&line);
    }
    return NULL;
}

/* ---- QoS, accounts and users, from sacctmgr's tables ---- */

/* Column heads that are no name of a key. */
static const struct setting heads[] = {
    {"Descr", "Description"}, {"Def QOS", "DefaultQOS"}, {"Par Name", "Parent"}};

static struct settings under_key_names(const struct settings *fields)
{
    struct settings renamed = {0};

    list_each(field, fields) {
        const char *name = field->name;
        for (const struct setting *head = heads; head < heads + COUNT_OF(heads); head++)
            if (text_equal_nocase(name, head->name))
                name = head->value;
        list_add(&renamed, (struct setting){name, field->value});
    }
    return renamed;
}

static const char *import_qos(struct import *import)
{
    list_each(listed, &import->listings->qos) {
        const char *name = listed_value(&listed->fields, "Name");
        if (!name)
            return text_format("%s: a QoS needs a name", listed->place);
        struct import_line line = {import, qos_line.keys, item_blank(&qos_line), name};
        struct settings fields = under_key_names(&listed->fields);
        item_set(&qos_line, line.item, "GraceTime", "00:00:00");
        item_set(&qos_line, line.item, "PreemptMode", "cluster");
        import_line_add(&line, "QOS", name);
        import_line_add_all(&line, &fields, "Name");
        import_line_end(&line);
    }
    return NULL;
}

static void open_to_everyone(struct import *import)
{
    struct strings names = {0};

    list_each(qos, &import->listings->qos)
        list_add(&names, listed_value(&qos->fields, "Name"));
    if (names.count) {
        buf_add(&import->text, "Account=root");
        line_add(&import->text, "QOS", strings_join(&names, ","));
        buf_add_char(&import->text, '\n');
    } else {
        buf_add(&import->text, "MockAcceptAny=yes\n");
    }
    buf_add(&import->text, "Account=default\nAccount=*\nUser=* Account=default,* DefaultAccount=default\n");
    import_lose(
        import, NULL,
        "accounts and their limits: anyone may use any account and QoS, and the default QoS is normal; "
        "import 'sacctmgr -P show assoc user=$USER' too");
}

static const char *import_accounts(struct import *import)
{
    const char *cluster = listed_value(&import->listings->config, "ClusterName");
    struct listing rows = {0};
    struct strings accounts = {0}, described = {0}, users = {0};

    list_each(row, &import->listings->associations) {
        const char *account = listed_value(&row->fields, "Account"),
                   *user = listed_value(&row->fields, "User");
        /* The accounting database may serve several clusters. */
        if (!text_equal_nocase(text_or(listed_value(&row->fields, "Cluster"), cluster), cluster) ||
            !account || text_equal(user, "root"))
            continue;
        if (rows.count == MAX_ASSOCIATIONS)
            return text_format("there are over %d associations; list your own, with user=$USER",
                               MAX_ASSOCIATIONS);
        list_add(&rows, *row);
        strings_add_once(&accounts, account);
        strings_add_once(user ? &users : &described, text_or(user, account));
    }
    if (rows.count == 0) {
        open_to_everyone(import);
        return NULL;
    }
    list_each(account, &accounts) {
        if (strings_contain(&described, *account) || text_equal(*account, "root"))
            continue;
        line_add(&import->text, "Account", *account);
        buf_add_char(&import->text, '\n');
        import_lose(import, *account, "the limits that a whole account shares are not listed");
    }
    list_each(row, &rows) {
        const char *account = listed_value(&row->fields, "Account"),
                   *user = listed_value(&row->fields, "User");
        struct import_line line = {import, association_line.keys, item_blank(&association_line), account};
        struct settings fields = under_key_names(&row->fields);
        /* One user's associations stand for anyone's. */
        import_line_add(&line, "User", user && users.count == 1 ? "*" : user);
        import_line_add(&line, "Account", account);
        import_line_add_all(&line, &fields, "Cluster User Account Id");
        import_line_end(&line);
    }
    import_lose(import, NULL,
                "default accounts are not listed: a user's first is taken, unless you add DefaultAccount");
    return NULL;
}

/* ---- Cluster-wide settings ---- */

/* As slurm.conf has it: "30 sec" is 30, and "slurm(64030)" is slurm. */
static const char *written_value(const char *name, const char *value)
{
    size_t digits = strspn(value, "0123456789");

    if (digits && value[digits] == ' ')
        return text_slice(value, digits);
    return text_ends_with(text_lower(name), "user") ? text_slice(value, strcspn(value, "(")) : value;
}

static const char *import_settings(struct import *import)
{
    struct site trial = blank_site;
    struct strings written = {0};

    list_each(setting, &import->listings->config) {
        /* Some settings have a numbered line for each value, as in Prolog[0]. The first stands. */
        const char *name = text_slice(setting->name, strcspn(setting->name, "["));
        /* Facts about the running controller are in capitals, as SLURM_VERSION is. */
        if (strchr(name, '_') || text_after_nocase(name, "Mock") || strings_contain_nocase(&written, name))
            continue;
        struct import_line line = {import, setting_keys, &trial};
        struct setting field = {name, written_value(name, setting->value)};
        list_add(&written, name);
        import_line_add_all(&line, &(struct settings){&field, 1, 1}, "");
        import_line_end(&line);
    }
    if (trial.enforce.limits && import->listings->qos.count == 0)
        import_lose(import, NULL, "QoS and their limits: import 'sacctmgr -P show qos' too");
    return NULL;
}

/* ---- The whole file ---- */

/* Each appends its lines, and gives what is wrong, or NULL. */
static const struct part {
    const char *title;
    const char *(*write)(struct import *import);
} parts[] = {
    {"Nodes", import_nodes},       {"Partitions", import_partitions}, {"QoS", import_qos},
    {"Accounts", import_accounts}, {"Settings", import_settings},
};

const char *import_site(const struct listings *listings, struct strings *losses, const char **error)
{
    struct import import = {.listings = listings};
    const char *missing = !listed_value(&listings->config, "ClusterName") ? "config"
                          : !listings->nodes.count                        ? "nodes"
                          : !listings->partitions.count                   ? "partitions"
                                                                          : NULL;

    *error = missing ? text_format("the output of 'scontrol show %s' is missing", missing) : NULL;
    for (const struct part *part = parts; !*error && part < parts + COUNT_OF(parts); part++) {
        buf_format(&import.text, "\n# %s\n", part->title);
        *error = part->write(&import);
    }
    if (*error)
        return NULL;
    import_lose(&import, NULL, "reservations, and the jobs and usage of the day");
    list_each(stray, &listings->strays)
        import_lose(&import, NULL, text_format("lines of no listing, from %s", *stray));
    *losses = (struct strings){0};
    list_each(loss, &import.losses)
        list_add(losses, loss->subjects.count
                             ? text_format("%s (%s)", loss->text, hostlist_fold(&loss->subjects))
                             : loss->text);
    const char *text = text_format(
        "# Imported from Slurm %s. Not carried over:\n# - %s\nMockSimulate=yes\nMockCommands=module\n"
        "MockDefaultFolder=SCRATCH=scratch/%%u\n%s",
        text_or(listed_value(&listings->config, "SLURM_VERSION"), "of an unknown release"),
        strings_join(losses, "\n# - "), buf_text(&import.text));
    const char *mistake = site_mistake(text);
    *error = mistake ? text_format("these listings make no valid site: %s", mistake) : NULL;
    return mistake ? NULL : text;
}
