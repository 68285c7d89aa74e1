#include "slurm/sinfo/sinfo.h"

#include <string.h>

#include "base/list_search.h"
#include "base/map.h"
#include "base/pool.h"
#include "engine/scheduler/nodes/occupancy.h"

struct strings sinfo_node_names(const struct node_group *group)
{
    struct strings names = {0};

    list_each(node, &group->nodes)
        list_add(&names, group->view->site->nodes.items[*node].name);
    return names;
}

static bool is_busy(const struct node_status *status)
{
    return status->use == NODE_ALLOCATED || status->use == NODE_MIXED || status->completing;
}

static bool is_out_of_service(const struct node_status *status)
{
    return status->drain || status->use == NODE_DOWN;
}

struct node_tally sinfo_count_nodes(const struct node_group *group)
{
    struct node_tally tally = {.total = (int64_t)group->nodes.count};

    list_each(node, &group->nodes) {
        const struct node_status *status = &group->view->statuses[*node];
        (*(is_busy(status) ? &tally.allocated : is_out_of_service(status) ? &tally.other : &tally.idle))++;
    }
    return tally;
}

struct node_tally sinfo_count_cpus(const struct node_group *group)
{
    struct node_tally tally = {0};

    list_each(node, &group->nodes) {
        int64_t cpus = group->view->site->nodes.items[*node].hardware->cpus;
        int64_t used = smaller_of(group->view->occupancy->nodes[*node].cpus, cpus);
        tally.total += cpus;
        tally.allocated += used;
        *(is_out_of_service(&group->view->statuses[*node]) ? &tally.other : &tally.idle) += cpus - used;
    }
    return tally;
}

/* ---- Grouping ---- */

static const char *key_of(const struct grouping *grouping, const struct node_group *single)
{
    struct buf key = {0};

    list_each(cell, grouping->layout) {
        enum splitting splitting = cell->field ? sinfo_field_splitting(cell->field) : SPLITS_NEVER;
        if (splitting == SPLITS_BY_NODE ||
            (splitting == SPLITS_BY_PARTITION && !grouping->across_partitions) ||
            (splitting == SPLITS_IF_EXACT && grouping->exact)) {
            buf_add(&key, text_or(field_value(cell->field, single), ""));
            buf_add_char(&key, '\n');
        }
    }
    return buf_text(&key);
}

static bool shows_partition_names(const struct layout *layout)
{
    return list_any(cell, layout, cell->field && (cell->field->letter == 'P' || cell->field->letter == 'R'));
}

static struct node_group *add_group(struct node_groups *groups, const struct cluster_view *view,
                                    const struct partition *partition)
{
    struct node_group *group = pool_new(struct node_group);

    *group = (struct node_group){view, partition};
    list_add(groups, group);
    return group;
}

static struct node_group *new_group(struct node_groups *groups, const struct cluster_view *view,
                                    const struct grouping *grouping, const struct partition *partition)
{
    for (size_t i = 0; i < groups->count && i < view->site->partitions.count; i++) {
        struct node_group *group = groups->items[i];
        if (group->nodes.count == 0 && (group->partition == partition || grouping->across_partitions))
            return group;
    }
    return add_group(groups, view, partition);
}

struct node_groups sinfo_group_nodes(const struct cluster_view *view, const struct grouping *grouping)
{
    const struct site *site = view->site;
    struct node_groups groups = {0};
    struct map by_key = {0}; /* so that a line for each of many nodes stays quick */

    /* A partition has a line of its own from the start, which stays even if it gets no node. */
    for (size_t i = 0; i < site->partitions.count; i++)
        if (grouping->partitions[i] && !grouping->line_per_node && shows_partition_names(grouping->layout))
            add_group(&groups, view, &site->partitions.items[i]);
    for (size_t i = 0; i < site->partitions.count; i++) {
        const struct partition *partition = &site->partitions.items[i];
        list_each(node, &partition->nodes) {
            if (!grouping->partitions[i] || !grouping->nodes[*node])
                continue;
            const char *key =
                key_of(grouping, &(struct node_group){view, partition, {.items = node, .count = 1}});
            int64_t hash = (int64_t)text_hash(0, key);
            if (!map_get(&by_key, hash) || grouping->line_per_node)
                map_set(&by_key, hash, new_group(&groups, view, grouping, partition));
            struct node_group *group = map_get(&by_key, hash);
            list_add(&group->nodes, *node);
        }
    }
    /* A node has come once for each of its partitions that the group spans. */
    list_each(group, &groups) {
        struct ranges distinct = ranges_from(&(*group)->nodes);
        (*group)->nodes = ranges_expand(&distinct);
    }
    return groups;
}

/* ---- States ---- */

const char sinfo_state_names[] =
    "unknown,down,idle,allocated,?,mixed,future,drain,drained,draining,no_respond,reserved,planned,blocked,"
    "cloud,"
    "completing,powering_down,powered_down,power_down,powering_up,fail,maint,reboot,reboot^";

/* The full name for a name's first letters, or for a short code. */
static const char *state_named(const char *word)
{
    static const struct setting codes[] = {
        {"unk", "unknown"},  {"futr", "future"},       {"drng", "draining"},      {"resv", "reserved"},
        {"plnd", "planned"}, {"pow_dn", "power_down"}, {"pow_up", "powering_up"}, {"boot", "reboot"},
    };
    struct strings names = strings_split(sinfo_state_names, ",");

    list_each(name, &names)
        if (text_after_nocase(*name, word))
            return *name;
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (text_after_nocase(codes[i].name, word))
            return codes[i].value;
    return NULL;
}

static bool is_in_state(const struct node_status *status, const char *name)
{
    const struct {
        const char *name;
        bool holds;
    } states[] = {
        {"down", status->use == NODE_DOWN},
        {"idle", status->use == NODE_IDLE},
        {"allocated", status->use == NODE_ALLOCATED || status->use == NODE_MIXED},
        {"mixed", status->use == NODE_MIXED},
        {"drain", status->drain},
        {"drained", status->drain && !is_busy(status)},
        {"draining", status->drain && is_busy(status)},
        {"fail", status->fail},
        {"reserved", status->reserved},
        {"completing", status->completing},
        {"maint", status->maintenance},
        {"future", status->use == NODE_FUTURE},
        {"cloud", status->cloud},
        {"powered_down", status->powered_down},
    };

    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (text_equal(states[i].name, name))
            return states[i].holds;
    return false;
}

bool node_states_read(const char *list, struct node_states *states, const char **unknown)
{
    struct strings words = strings_split(text_equal_nocase(list, "all") ? sinfo_state_names : list, ",&");

    *states = (struct node_states){.needs_all = strchr(list, '&') != NULL};
    list_each(word, &words) {
        *unknown = *word;
        if (!state_named(*word))
            return false;
        list_add(&states->names, state_named(*word));
    }
    return true;
}

bool node_states_match(const struct node_states *states, const struct node_status *status)
{
    list_each(name, &states->names)
        if (is_in_state(status, *name) != states->needs_all)
            return !states->needs_all;
    return states->needs_all;
}
