/* The lines that gather nodes: partitions and reservations. */
#include <string.h>

#include "site/keys.h"

/* Only EXCLUSIVE has an effect. YES and FORCE are kept to be shown. */
static bool parse_sharing(const struct key_row *row, const char *value, void *item)
{
    struct partition *partition = item;
    const char *upper = text_upper(value);
    const char *rest = text_or(text_after(upper, "YES"), text_after(upper, "FORCE"));
    int64_t count;

    partition->exclusive = text_equal(upper, "EXCLUSIVE");
    settings_unset(&partition->other, row->name);
    if (!rest)
        return partition->exclusive || text_equal(upper, "NO");
    settings_set(&partition->other, row->name, upper);
    return !*rest || (*rest == ':' && key_read_count(rest + 1, &count));
}

static const char *print_sharing(const struct key_row *row, const void *item)
{
    const struct partition *partition = item;
    return partition->exclusive ? "EXCLUSIVE" : settings_get(&partition->other, row->name);
}

/* NAME=WEIGHT, where a unit after the weight says how much of the resource it is for. */
static bool read_weight(char *text, struct billing_weight *weight)
{
    static const char units[] = "kmgtp";
    char *equals = strchr(text, '=');
    enum tres_kind kind;

    if (!equals)
        return false;
    char *last = equals + strlen(equals) - 1;
    const char *unit = strchr(units, *last);
    if (unit)
        *last = '\0';
    *equals = '\0';
    weight->resource_name = text;
    if (!tres_kind_named(text, &kind) || !key_read_real(equals + 1, &weight->weight))
        return false;
    if (unit && kind == TRES_MEMORY)
        weight->weight *= 1024.0 * 1024.0;
    for (const char *step = units; unit && step <= unit; step++)
        weight->weight /= 1024;
    return true;
}

static bool parse_billing(const struct key_row *row, const char *value, void *item)
{
    struct partition *partition = item;
    struct strings pieces = strings_split(value, ", ");

    partition->billing.count = 0;
    list_each(piece, &pieces) {
        struct billing_weight weight;
        if (!read_weight(text_lower(*piece), &weight))
            return false;
        list_add(&partition->billing, weight);
    }
    return key_text.parse(row, value, item);
}

static const struct key_type allowed_type = {"a list or ALL", .synonym = {"ALL", ""}, .base = &key_list};
static const struct key_type default_time_type = {"minutes, [DAYS-]HH:MM:SS, UNLIMITED or NONE",
                                                  .synonym = {"NONE", "0"}, .base = &key_minutes};
static const struct key_type sharing_type = {"NO, EXCLUSIVE, YES[:COUNT] or FORCE[:COUNT]", parse_sharing,
                                             print_sharing};
static const struct key_type billing_type = {"weights such as CPU=1,Mem=0.25G,GRES/gpu=2", parse_billing,
                                             .base = &key_text};

static const char *const partition_states[] = {"UP", "DOWN", "DRAIN", "INACTIVE", NULL};

#define AT(member) offsetof(struct partition, member)
static const struct key_row partition_keys[] = {
    {"PartitionName", &key_name, AT(name)},
    {"Nodes", &key_text, AT(node_names)},
    {"Default", &key_flag, AT(is_default)},
    {"State", &key_choice, AT(state), .choices = partition_states},
    {"DefaultTime", &default_time_type, AT(default_time)},
    {"MaxTime", &key_minutes, AT(max_time)},
    {"MinNodes", &key_count, AT(min_nodes)},
    {"MaxNodes", &key_bound, AT(max_nodes)},
    {"MaxCPUsPerNode", &key_bound, AT(max_cpus_per_node)},
    {"DefCpuPerGPU", &key_count, AT(default_cpus_per_gpu)},
    {"DefMemPerCPU", &key_memory_policy, AT(memory.default_per_cpu),
     .rival_offset = AT(memory.default_per_node)},
    {"DefMemPerNode", &key_memory_policy, AT(memory.default_per_node),
     .rival_offset = AT(memory.default_per_cpu)},
    {"DefMemPerGPU", &key_memory_policy, AT(memory.default_per_gpu)},
    {"MaxMemPerCPU", &key_memory_policy, AT(memory.max_per_cpu), .rival_offset = AT(memory.max_per_node)},
    {"MaxMemPerNode", &key_memory_policy, AT(memory.max_per_node), .rival_offset = AT(memory.max_per_cpu)},
    {"AllowAccounts", &allowed_type, AT(allow_accounts)},
    {"AllowGroups", &allowed_type, AT(allow_groups)},
    {"AllowQos", &allowed_type, AT(allow_qos)},
    {"DenyAccounts", &key_list, AT(deny_accounts)},
    {"DenyQos", &key_list, AT(deny_qos)},
    {"QOS", &key_text, AT(qos)},
    {"Hidden", &key_flag, AT(hidden)},
    {"LLN", &key_flag, AT(least_loaded_first)},
    {"ReqResv", &key_flag, AT(needs_reservation)},
    {"RootOnly", &key_flag, AT(root_only)},
    {"OverSubscribe", &sharing_type, 0, "Shared"},
    {"PreemptMode", &key_preempt_mode, AT(preempt_mode)},
    {"GraceTime", &key_count, AT(grace_time)},
    {"PriorityJobFactor", &key_count, AT(priority_factor)},
    {"PriorityTier", &key_count, AT(priority_tier), "Priority"},
    {"TRESBillingWeights", &billing_type, AT(billing_text)},
    {"AllocNodes", NULL, AT(other)},
    {"Alternate", NULL, AT(other)},
    {"CpuBind", NULL, AT(other)},
    {"DisableRootJobs", NULL, AT(other)},
    {"ExclusiveTopo", NULL, AT(other)},
    {"ExclusiveUser", NULL, AT(other)},
    {"MaxCPUsPerSocket", NULL, AT(other)},
    {"OverTimeLimit", NULL, AT(other)},
    {"PowerDownOnIdle", NULL, AT(other)},
    {"ResumeTimeout", NULL, AT(other)},
    {"SelectTypeParameters", NULL, AT(other)},
    {"SuspendTime", NULL, AT(other)},
    {"SuspendTimeout", NULL, AT(other)},
    {0},
};
#undef AT

static bool is_partition(const void *item)
{
    return ((const struct partition *)item)->slots == 0;
}

/* Of several defaults, the last stands. */
static const char *finish_partition(struct site *site, void *item)
{
    struct partition *partition = item;

    for (struct partition *earlier = site->partitions.items; partition->is_default && earlier < partition;
         earlier++)
        earlier->is_default = false;
    return NULL;
}

const struct line_kind partition_line = {
    .noun = "partition",
    .keys = partition_keys,
    KEPT_IN(partitions),
    .blank = &(const struct partition){.max_time = UNLIMITED,
                                       .max_nodes = UNLIMITED,
                                       .max_cpus_per_node = UNLIMITED,
                                       .soft_time = UNLIMITED,
                                       .priority_factor = 1,
                                       .priority_tier = 1},
    .unique = true,
    .owns = is_partition,
    .finish = finish_partition,
};

#define AT(member) offsetof(struct reservation, member)
static const struct key_row reservation_keys[] = {
    {"ReservationName", &key_name, AT(name)},
    {"StartTime", &key_instant, AT(start)},
    {"EndTime", &key_instant, AT(end)},
    {"Nodes", &key_text, AT(node_names)},
    {"PartitionName", &key_text, AT(partition), "Partition"},
    {"Users", &key_list, AT(users), "User"},
    {"Accounts", &key_list, AT(accounts), "Account"},
    {"Flags", &key_list, AT(flags)},
    {0},
};

static const char *check_reservation(const struct site *site, const void *item)
{
    const struct reservation *reservation = item;

    if (reservation->end <= reservation->start)
        return "the reservation ends before it starts";
    if (reservation->partition && !site_partition(site, reservation->partition))
        return text_format("no partition '%s' is defined", reservation->partition);
    return reservation->nodes.count ? NULL : "the reservation has no nodes";
}

const struct line_kind reservation_line = {
    .noun = "reservation",
    .keys = reservation_keys,
    KEPT_IN(reservations),
    .blank = &(const struct reservation){.end = UNLIMITED},
    .unique = true,
    .check = check_reservation,
};
