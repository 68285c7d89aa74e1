#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/users.h"
#include "engine/scheduler/nodes/occupancy.h"
#include "slurm/dialect.h"
#include "slurm/sinfo/sinfo.h"
#include "slurm/text/gres.h"
#include "slurm/text/times.h"

#define IN_HARDWARE(member) .offset = offsetof(struct hardware, member)
#define IN_NODE(member) .offset = offsetof(struct node, member)
#define IN_PARTITION(member) .offset = offsetof(struct partition, member)

static const struct node_group *group_of(const void *row)
{
    return row;
}

static const struct partition *partition_of(const void *row)
{
    return group_of(row)->partition;
}

static bool is_empty(const void *row)
{
    return group_of(row)->nodes.count == 0;
}

static const struct node *node_of(const void *row)
{
    static const struct hardware no_hardware;
    static const struct node no_node = {.name = "", .hardware = &no_hardware};

    return is_empty(row) ? &no_node : &group_of(row)->view->site->nodes.items[group_of(row)->nodes.items[0]];
}

static const struct node_status *status_of(const void *row)
{
    return is_empty(row) ? NULL : &group_of(row)->view->statuses[group_of(row)->nodes.items[0]];
}

static const struct node_load *load_of(const void *row)
{
    static const struct node_load no_load;

    return is_empty(row) ? &no_load : &group_of(row)->view->occupancy->nodes[group_of(row)->nodes.items[0]];
}

/* ---- The partition ---- */

static const char *partition_name(FIELD_ARGUMENTS)
{
    return partition_of(row)->name;
}

static const char *marked_partition(FIELD_ARGUMENTS)
{
    return text_format("%s%s", partition_of(row)->name, partition_of(row)->is_default ? "*" : "");
}

static int64_t partition_number(FIELD_ARGUMENTS)
{
    return *(const int64_t *)((const char *)partition_of(row) + field->offset);
}

static int64_t partition_place(FIELD_ARGUMENTS)
{
    return partition_of(row) - group_of(row)->view->site->partitions.items;
}

static const char *availability(FIELD_ARGUMENTS)
{
    return text_lower(slurm_partition_state_name(partition_of(row)->state));
}

/* Slurm's own numbers for the states. */
static int64_t availability_order(FIELD_ARGUMENTS)
{
    static const int64_t order[] = {
        [PARTITION_INACTIVE] = 0, [PARTITION_DOWN] = 1, [PARTITION_DRAIN] = 2, [PARTITION_UP] = 3};
    return order[partition_of(row)->state];
}

static const char *time_bound(FIELD_ARGUMENTS)
{
    int64_t seconds = partition_number(field, row);
    return seconds == UNLIMITED ? "infinite" : seconds ? slurm_duration_short(seconds) : "n/a";
}

static const char *count_bound(FIELD_ARGUMENTS)
{
    return count_or_unlimited(partition_number(field, row));
}

static const char *job_size(FIELD_ARGUMENTS)
{
    long long least = larger_of(partition_of(row)->min_nodes, 1), most = partition_of(row)->max_nodes;

    if (most == UNLIMITED)
        return text_format("%lld-infinite", least);
    return least == most ? text_of_number(least) : text_format("%lld-%lld", least, most);
}

static const char *allowed_groups(FIELD_ARGUMENTS)
{
    return partition_of(row)->allow_groups.count ? strings_join(&partition_of(row)->allow_groups, ",")
                                                 : "all";
}

static const char *root_only(FIELD_ARGUMENTS)
{
    return partition_of(row)->root_only ? "yes" : "no";
}

static const char *oversubscribe(FIELD_ARGUMENTS)
{
    return partition_oversubscribe_text(partition_of(row));
}

static const char *preempt_mode(FIELD_ARGUMENTS)
{
    return preempt_mode_text(
        preempt_mode_or_usual(group_of(row)->view->site, partition_of(row)->preempt_mode));
}

static const char *submit_hosts(FIELD_ARGUMENTS)
{
    return partition_of(row)->submit_hosts;
}

static const char *cluster(FIELD_ARGUMENTS)
{
    const char *clusters = group_of(row)->view->clusters;
    return clusters ? slurm_cluster_asked(group_of(row)->view->site, clusters) : NULL;
}

/* ---- Hardware ---- */

static int64_t hardware_number(const struct hardware *hardware, size_t offset)
{
    return *(const int64_t *)((const char *)hardware + offset);
}

static int64_t least(FIELD_ARGUMENTS)
{
    int64_t value = hardware_number(node_of(row)->hardware, field->offset);

    list_each(node, &group_of(row)->nodes)
        value = smaller_of(
            value, hardware_number(group_of(row)->view->site->nodes.items[*node].hardware, field->offset));
    return value;
}

/* "8", or "8+" if some have more. */
static const char *at_least(FIELD_ARGUMENTS)
{
    int64_t value = least(field, row);
    const struct site *site = group_of(row)->view->site;
    bool more = list_any(node, &group_of(row)->nodes,
                         hardware_number(site->nodes.items[*node].hardware, field->offset) > value);

    return text_format("%lld%s", (long long)value, more ? "+" : "");
}

static const char *sockets_cores_threads(FIELD_ARGUMENTS)
{
    return text_format("%s:%s:%s", at_least(field_by_letter(sinfo_fields, 'X'), row),
                       at_least(field_by_letter(sinfo_fields, 'Y'), row),
                       at_least(field_by_letter(sinfo_fields, 'Z'), row));
}

static const char *features(FIELD_ARGUMENTS)
{
    const struct strings *names = &node_of(row)->hardware->features;
    return names->count ? strings_join(names, ",") : NULL;
}

static const char *gres(FIELD_ARGUMENTS)
{
    return slurm_gres_text(group_of(row)->view->site, node_of(row)->hardware);
}

/* ---- Use ---- */

static const char *gres_used(FIELD_ARGUMENTS)
{
    return slurm_gres_used_text(group_of(row)->view->site, node_of(row)->hardware, load_of(row));
}

static int64_t allocated_memory(FIELD_ARGUMENTS)
{
    return load_of(row)->memory;
}

/* No host stands behind a node, so what is not allocated counts as free. */
static const char *free_memory(FIELD_ARGUMENTS)
{
    const struct cluster_view *view = group_of(row)->view;
    long long low = is_empty(row) ? 0 : UNLIMITED, high = 0;

    if (!is_empty(row) && !slurm_node_has_booted(status_of(row)))
        return "N/A";
    list_each(node, &group_of(row)->nodes) {
        int64_t unused = larger_of(0, view->site->nodes.items[*node].hardware->memory -
                                          view->occupancy->nodes[*node].memory);
        low = smaller_of(low, unused);
        high = larger_of(high, unused);
    }
    return low == high ? text_of_number(low) : text_format("%lld-%lld", low, high);
}

static const char *tally_text(struct node_tally tally)
{
    return text_format("%lld/%lld/%lld/%lld", (long long)tally.allocated, (long long)tally.idle,
                       (long long)tally.other, (long long)tally.total);
}

static const char *cpus_by_state(FIELD_ARGUMENTS)
{
    return tally_text(sinfo_count_cpus(row));
}

static const char *nodes_by_state(FIELD_ARGUMENTS)
{
    return tally_text(sinfo_count_nodes(row));
}

static const char *allocated_and_idle(FIELD_ARGUMENTS)
{
    struct node_tally tally = sinfo_count_nodes(row);
    return text_format("%lld/%lld", (long long)tally.allocated, (long long)tally.idle);
}

static int64_t allocated_nodes(FIELD_ARGUMENTS)
{
    return sinfo_count_nodes(row).allocated;
}

static int64_t node_count(FIELD_ARGUMENTS)
{
    return (int64_t)group_of(row)->nodes.count;
}

static const char *node_list(FIELD_ARGUMENTS)
{
    struct strings names = sinfo_node_names(row);
    return hostlist_fold(&names);
}

static const char *node_text(FIELD_ARGUMENTS)
{
    return *(const char *const *)((const char *)node_of(row) + field->offset);
}

static const char *host_name(FIELD_ARGUMENTS)
{
    return node_contact(group_of(row)->view->contacts, node_of(row)).host_name;
}

static const char *address(FIELD_ARGUMENTS)
{
    return node_contact(group_of(row)->view->contacts, node_of(row)).address;
}

static int64_t port(FIELD_ARGUMENTS)
{
    return node_contact(group_of(row)->view->contacts, node_of(row)).port;
}

/* ---- State ---- */

static const char *state_code(FIELD_ARGUMENTS)
{
    return is_empty(row) ? "n/a" : slurm_node_state_code(status_of(row));
}

static const char *state_name(FIELD_ARGUMENTS)
{
    return is_empty(row) ? "n/a" : slurm_node_state_name(status_of(row));
}

static const char *state_words(FIELD_ARGUMENTS)
{
    if (is_empty(row))
        return "n/a";
    struct strings words = slurm_node_state_words(status_of(row));
    return text_lower(strings_join(&words, "+"));
}

/* Slurm sorts by its own number for a state, in which each flag outweighs those before it. */
static int64_t state_order(FIELD_ARGUMENTS)
{
    static const int64_t uses[] = {
        [NODE_DOWN] = 1, [NODE_IDLE] = 2, [NODE_ALLOCATED] = 3, [NODE_MIXED] = 4, [NODE_FUTURE] = 5};
    const struct node_status *status = status_of(row);

    if (!status)
        return 0;
    return uses[status->use] +
           8 * (int64_t)(status->reserved + 2 * status->cloud + 4 * status->drain + 8 * status->completing +
                         16 * status->powered_down + 32 * status->maintenance);
}

static int64_t reason_time(FIELD_ARGUMENTS)
{
    return node_of(row)->reason ? node_of(row)->reason_time : 0;
}

static const char *reason_date(FIELD_ARGUMENTS)
{
    return slurm_time_text(reason_time(field, row), group_of(row)->view->now);
}

static const char *reason_user(FIELD_ARGUMENTS)
{
    return is_empty(row) ? "root" : node_of(row)->reason ? node_of(row)->reason_user : NULL;
}

static const char *reason_user_and_id(FIELD_ARGUMENTS)
{
    const char *user = reason_user(field, row);
    return user ? text_format("%s(%lld)", user, (long long)user_id(user)) : NULL;
}

static const char *reservation(FIELD_ARGUMENTS)
{
    return is_empty(row) ? NULL : status_of(row)->reservation;
}

static const char *version(FIELD_ARGUMENTS)
{
    return is_empty(row) || !slurm_node_has_booted(status_of(row))
               ? "N/A"
               : slurm_release(group_of(row)->view->site)->version;
}

/* clang-format off */
const struct field sinfo_fields[] = {
    {"AllocMem", 0, "ALLOCMEM", NULL, allocated_memory},
    {"AllocNodes", 'S', "ALLOCNODES", submit_hosts, .absent = "all"},
    {"Available", 'a', "AVAIL", availability, availability_order, .sorts = true},
    {"Cluster", 'V', "CLUSTER", cluster, .absent = "N/A"},
    {"Comment", 0, "COMMENT", node_text, IN_NODE(comment)},
    {"Cores", 'Y', "CORES", at_least, least, IN_HARDWARE(cores_per_socket), .sorts = true},
    {"CPUs", 'c', "CPUS", at_least, least, IN_HARDWARE(cpus), .sorts = true},
    {"CPUsLoad", 'O', "CPU_LOAD", .absent = "0.00"},
    {"CPUsState", 'C', "CPUS(A/I/O/T)", cpus_by_state},
    {"DefaultTime", 'L', "DEFAULTTIME", time_bound, IN_PARTITION(default_time)},
    {"Disk", 'd', "TMP_DISK", at_least, least, IN_HARDWARE(tmp_disk), .sorts = true},
    {"Extra", 0, "EXTRA"},
    {"Features", 'f', "AVAIL_FEATURES", features, .sorts = true},
    {"features_act", 'b', "ACTIVE_FEATURES", features, .sorts = true},
    {"FreeMem", 'e', "FREE_MEM", free_memory},
    {"Gres", 'G', "GRES", gres},
    {NULL, 'G', "GRES", gres},
    {"GresUsed", 0, "GRES_USED", gres_used},
    {"Groups", 'g', "GROUPS", allowed_groups, .sorts = true},
    {"MaxCPUsPerNode", 'B', "MAX_CPUS_PER_NODE", count_bound, IN_PARTITION(max_cpus_per_node)},
    {"Memory", 'm', "MEMORY", at_least, least, IN_HARDWARE(memory), .sorts = true},
    {"NodeAddr", 'o', "NODE_ADDR", address, .overflows = OVERFLOW_HEADER, .sorts = true},
    {"NodeAI", 'A', "NODES(A/I)", allocated_and_idle, allocated_nodes, .sorts = true},
    {"NodeAIOT", 'F', "NODES(A/I/O/T)", nodes_by_state, allocated_nodes, .sorts = true},
    {"NodeHost", 'n', "HOSTNAMES", host_name, .overflows = OVERFLOW_HEADER, .sorts = true},
    {"NodeList", 'N', "NODELIST", node_list, .overflows = OVERFLOW_HEADER, .sorts = true},
    {"Nodes", 'D', "NODES", NULL, node_count, .sorts = true},
    {"OverSubscribe", 'h', "OVERSUBSCRIBE", oversubscribe, .sorts = true},
    {"Partition", 'P', "PARTITION", marked_partition, .mark = "*"},
    {"PartitionName", 'R', "PARTITION", partition_name, .sorts = true},
    {"Port", 0, "PORT", NULL, port},
    {"PreemptMode", 'M', "PREEMPT_MODE", preempt_mode, .sorts = true},
    {"PriorityJobFactor", 'I', "PRIO_JOB_FACTOR", NULL, partition_number, IN_PARTITION(priority_factor)},
    {"PriorityTier", 'p', "PRIO_TIER", NULL, partition_number, IN_PARTITION(priority_tier), .sorts = true},
    {"Reason", 'E', "REASON", node_text, IN_NODE(reason), .absent = "none"},
    {"Reservation", 'i', "RESERVATION", reservation, .absent = ""},
    {"Root", 'r', "ROOT", root_only, .sorts = true},
    {"Size", 's', "JOB_SIZE", job_size, partition_number, IN_PARTITION(max_nodes), .sorts = true},
    {"Sockets", 'X', "SOCKETS", at_least, least, IN_HARDWARE(sockets), .sorts = true},
    {"SocketCoreThread", 'z', "S:C:T", sockets_cores_threads, .sorts = true},
    {"StateCompact", 't', "STATE", state_code, state_order, .sorts = true},
    {"StateComplete", 0, "STATECOMPLETE", state_words},
    {"StateLong", 'T', "STATE", state_name, state_order, .sorts = true},
    {"Threads", 'Z', "THREADS", at_least, least, IN_HARDWARE(threads_per_core), .sorts = true},
    {"Time", 'l', "TIMELIMIT", time_bound, partition_number, IN_PARTITION(max_time), .sorts = true},
    {"TimeStamp", 'H', "TIMESTAMP", reason_date, reason_time, .sorts = true},
    {"User", 'u', "USER", reason_user, .absent = "Unknown", .sorts = true},
    {"UserLong", 'U', "USER", reason_user_and_id, .absent = "Unknown"},
    {"Version", 'v', "VERSION", version},
    {"Weight", 'w', "WEIGHT", at_least, least, IN_HARDWARE(weight), .sorts = true},
    {0},
};
/* clang-format on */

enum splitting sinfo_field_splitting(const struct field *field)
{
    static const char partition_letters[] = "aghlprsBILMPR";
    static field_text *const sums[] = {cpus_by_state, nodes_by_state, allocated_and_idle, node_list,
                                       submit_hosts};
    static field_text *const ranges[] = {at_least, sockets_cores_threads, free_memory};

    if (table_find(sum, sums, field->text == *sum))
        return SPLITS_NEVER;
    if (table_find(range, ranges, field->text == *range))
        return SPLITS_IF_EXACT;
    if (field->letter && strchr(partition_letters, field->letter))
        return SPLITS_BY_PARTITION;
    return field->number == node_count ? SPLITS_NEVER : SPLITS_BY_NODE;
}

/* A letter that is no key is passed over. */
bool sinfo_sort_groups(struct rows *rows, char letter, bool descending)
{
    const struct field *field = field_by_letter(sinfo_fields, letter);

    if (letter == SINFO_SITE_ORDER)
        rows_sort_by(rows, &(struct field){.number = partition_place}, descending, false);
    else if (letter == 'P')
        rows_sort_by(rows, &(struct field){.text = partition_name}, descending, false);
    else if (letter == 'E')
        rows_sort_by(rows, &(struct field){.text = node_text, IN_NODE(reason)}, descending, false);
    else if (field && field->sorts)
        rows_sort_by(rows, field, descending,
                     field->text == host_name || field->text == address || field->text == node_list);
    return true;
}
