/* The lines that gather nodes: partitions and reservations. */
#include <inttypes.h>
#include <string.h>

#include "base/hostlist.h"
#include "base/users.h"
#include "site/keys.h"

enum { USUAL_JOBS_PER_CPU = 4 };

/* As in Slurm, YES:1 and FORCE:0 come to NO. */
static bool parse_sharing(const struct key_row *row, const char *value, void *item)
{
    struct partition *partition = item;
    const char *forced = text_after_nocase(value, "FORCE");
    const char *rest = text_or(text_after_nocase(value, "YES"), forced);
    int64_t count = rest ? USUAL_JOBS_PER_CPU : 0;

    (void)row;
    if (rest ? *rest && (*rest != ':' || !key_read_count(rest + 1, &count))
             : !text_is_among(value, "NO EXCLUSIVE"))
        return false;
    partition->exclusive = text_equal_nocase(value, "EXCLUSIVE");
    partition->jobs_per_cpu = forced || count > 1 ? count : 0;
    partition->forces_sharing = forced && count;
    return true;
}

const char *partition_oversubscribe_text(const struct partition *partition)
{
    if (!partition->jobs_per_cpu)
        return partition->exclusive ? "EXCLUSIVE" : "NO";
    return text_format("%s:%" PRId64, partition->forces_sharing ? "FORCE" : "YES", partition->jobs_per_cpu);
}

static const char *print_sharing(const struct key_row *row, const void *item)
{
    (void)row;
    return partition_oversubscribe_text(item);
}

bool partition_takes_host(const struct site *site, const struct partition *partition)
{
    struct strings hosts = {0};

    return !partition->submit_hosts || (hostlist_expand(partition->submit_hosts, &hosts, NULL) &&
                                        strings_contain(&hosts, site->login_host));
}

bool partition_takes_group_of(const struct partition *partition, const char *user)
{
    return partition->allow_groups.count == 0 || strings_contain(&partition->allow_groups, user_group(user));
}

static bool parse_over_time(const struct key_row *row, const char *value, void *item)
{
    struct optional limit = {.is_set = !text_equal_nocase(value, "NONE")};

    if (limit.is_set && !key_minutes.parse(&(struct key_row){0}, value, &limit.value))
        return false;
    *(struct optional *)key_member(row, item) = limit;
    return true;
}

static const char *print_over_time(const struct key_row *row, const void *item)
{
    const struct optional *limit = key_member(row, item);
    return limit->is_set ? key_minutes.print(&(struct key_row){0}, &limit->value) : NULL;
}

/* Newer releases have one key for what a job keeps to itself. */
static bool parse_exclusive(const struct key_row *row, const char *value, void *item)
{
    struct partition *partition = item;

    (void)row;
    if (!text_is_among(value, "NO NONE NODE USER TOPO"))
        return false;
    partition->exclusive |= text_is_among(value, "NODE TOPO");
    partition->exclusive_user |= text_equal_nocase(value, "USER");
    return true;
}

static bool parse_both_priorities(const struct key_row *row, const char *value, void *item)
{
    struct partition *partition = item;
    int64_t priority;

    (void)row;
    if (!key_read_count(value, &priority))
        return false;
    partition->priority_factor = partition->priority_tier = priority;
    partition->has_one_priority = true;
    return true;
}

static bool parse_priority(const struct key_row *row, const char *value, void *item)
{
    bool is_overruled = ((const struct partition *)item)->has_one_priority;
    return is_overruled ? key_read_count(value, &(int64_t){0}) : key_count.parse(row, value, item);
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

/* Among other names, ALL is just one more. */
static const struct key_type allowed_type = {"a list or ALL", .synonym = {"ALL", ""}, .base = &key_list};
static const struct key_type default_time_type = {"minutes, [DAYS-]HH:MM:SS, UNLIMITED or NONE",
                                                  .synonym = {"NONE", "0"}, .base = &key_minutes};
static const struct key_type sharing_type = {"NO, EXCLUSIVE, YES[:COUNT] or FORCE[:COUNT]", parse_sharing,
                                             print_sharing};
static const struct key_type exclusive_type = {"NO, NODE, USER or TOPO", parse_exclusive};
static const struct key_type hosts_type = {"a list of hosts or ALL", .synonym = {"ALL", ""},
                                           .base = &key_text};
static const struct key_type over_time_type = {"minutes, UNLIMITED or NONE", parse_over_time,
                                               print_over_time};
static const struct key_type both_priorities_type = {"a whole number", parse_both_priorities};
static const struct key_type priority_type = {"a whole number", parse_priority, .base = &key_count};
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
    {"MaxCPUsPerSocket", &key_bound, AT(max_cpus_per_socket)},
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
    {"ExclusiveUser", &key_flag, AT(exclusive_user)},
    {"Exclusive", &exclusive_type},
    {"SelectTypeParameters", &key_consumables, AT(consumables)},
    {"Alternate", &key_text, AT(alternate)},
    {"AllocNodes", &hosts_type, AT(submit_hosts)},
    {"DisableRootJobs", &key_flag, AT(disables_root_jobs)},
    {"OverTimeLimit", &over_time_type, AT(over_time_limit)},
    {"PreemptMode", &key_preempt_mode, AT(preempt_mode)},
    {"GraceTime", &key_count, AT(grace_time)},
    {"PriorityJobFactor", &priority_type, AT(priority_factor)},
    {"PriorityTier", &priority_type, AT(priority_tier)},
    {"Priority", &both_priorities_type},
    {"TRESBillingWeights", &billing_type, AT(billing_text)},
    {"CpuBind", NULL, AT(other)},
    {"ExclusiveTopo", NULL, AT(other)},
    {"PowerDownOnIdle", NULL, AT(other)},
    {"ResumeTimeout", NULL, AT(other)},
    {"SuspendTime", NULL, AT(other)},
    {"SuspendTimeout", NULL, AT(other)},
    {"Topology", NULL, AT(other)},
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

    partition->has_one_priority = false;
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
                                       .max_cpus_per_socket = UNLIMITED,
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
