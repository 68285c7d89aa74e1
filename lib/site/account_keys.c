/* The lines for what Slurm keeps in its accounting database, under sacctmgr's names. */
#include "base/list_search.h"
#include "site/account_rows.h"

// clang-format off
#define LIMIT(name, scope, measure, aliases) \
    {name, &key_limit, AT(limits), aliases, NULL, SCOPE_##scope, MEASURE_##measure}
#define LIMIT_OF_ONE(name, scope, measure, resource, aliases) \
    {name, &key_limit_of_one, AT(limits), aliases, NULL, SCOPE_##scope, MEASURE_##measure, resource}

/* What a QoS and an association can both have. */
#define SHARED_LIMITS                                                     \
    LIMIT("GrpTRES", GROUP, TRES, NULL),                                  \
    LIMIT("GrpTRESMins", GROUP, TRES_MINUTES, NULL),                      \
    LIMIT("GrpTRESRunMins", GROUP, TRES_RUN_MINUTES, NULL),               \
    LIMIT("GrpJobs", GROUP, RUNNING_JOBS, NULL),                          \
    LIMIT("GrpSubmitJobs", GROUP, SUBMITTED_JOBS, "GrpSubmit"),           \
    LIMIT("GrpJobsAccrue", GROUP, ACCRUING_JOBS, NULL),                   \
    LIMIT("GrpWall", GROUP, WALL, NULL),                                  \
    LIMIT("MaxWall", JOB, WALL, "MaxWallDurationPerJob"),                 \
    LIMIT("MaxTRESPerJob", JOB, TRES, "MaxTRES"),                         \
    LIMIT("MaxTRESPerNode", NODE, TRES, NULL),                            \
    LIMIT("MaxTRESMinsPerJob", JOB, TRES_MINUTES, "MaxTRESMins"),         \
    LIMIT_OF_ONE("GrpCPUs", GROUP, TRES, "cpu", NULL),                    \
    LIMIT_OF_ONE("GrpMemory", GROUP, TRES, "mem", "GrpMem"),              \
    LIMIT_OF_ONE("GrpNodes", GROUP, TRES, "node", NULL),                  \
    LIMIT_OF_ONE("GrpCPUMins", GROUP, TRES_MINUTES, "cpu", NULL),         \
    LIMIT_OF_ONE("GrpCPURunMins", GROUP, TRES_RUN_MINUTES, "cpu", NULL),  \
    LIMIT_OF_ONE("MaxCPUsPerJob", JOB, TRES, "cpu", "MaxCPUs"),           \
    LIMIT_OF_ONE("MaxNodesPerJob", JOB, TRES, "node", "MaxNodes"),        \
    LIMIT_OF_ONE("MaxCPUMinsPerJob", JOB, TRES_MINUTES, "cpu", "MaxCPUMins")
// clang-format on

/* ---- QoS ---- */

static const char *const qos_flags[] = {
    "DenyOnLimit",       "EnforceUsageThreshold", "NoReserve",          "PartitionMaxNodes",
    "PartitionMinNodes", "OverPartQOS",           "PartitionTimeLimit", "RequiresReservation",
    "NoDecay",           "UsageFactorSafe",       "Relative",           NULL};

static bool parse_qos_flags(const struct key_row *row, const char *value, void *item)
{
    struct qos *qos = item;
    struct strings given = strings_split(key_says_unlimited(value) ? "" : value, ", ");
    struct strings known = strings_from((char *const *)row->choices);

    if (list_any(flag, &given, !strings_contain_nocase(&known, *flag)))
        return false;
    qos->flags = (struct strings){0};
    list_each(flag, &known)
        if (strings_contain_nocase(&given, *flag))
            list_add(&qos->flags, *flag);
    qos->deny_on_limit = strings_contain(&qos->flags, "DenyOnLimit");
    qos->overrides_partition_qos = strings_contain(&qos->flags, "OverPartQOS");
    qos->ignores_partition_time = strings_contain(&qos->flags, "PartitionTimeLimit");
    qos->ignores_partition_nodes = strings_contain(&qos->flags, "PartitionMaxNodes");
    qos->ignores_partition_minimum = strings_contain(&qos->flags, "PartitionMinNodes");
    qos->needs_reservation = strings_contain(&qos->flags, "RequiresReservation");
    qos->claims_no_nodes = strings_contain(&qos->flags, "NoReserve");
    qos->is_relative = strings_contain(&qos->flags, "Relative");
    qos->no_decay = strings_contain(&qos->flags, "NoDecay");
    return true;
}

static bool parse_factor(const struct key_row *row, const char *value, void *item)
{
    return key_real.parse(row, !*value || key_says_unlimited(value) ? "0" : value, item);
}

static const char *print_factor(const struct key_row *row, const void *item)
{
    return *(const double *)key_member(row, item) > 0 ? key_real.print(row, item) : NULL;
}

static const struct key_type factor_type = {"a number or -1", parse_factor, print_factor};
static const struct key_type qos_flags_type = {"flags", parse_qos_flags, .base = &key_list};

#define AT(member) offsetof(struct qos, member)
static const struct key_row qos_keys[] = {
    {"QOS", &key_name, AT(name)},
    {"Id", &key_count, AT(id)},
    {"Description", &key_text, AT(description)},
    {"Priority", &key_count, AT(priority)},
    {"UsageFactor", &key_real, AT(usage_factor)},
    {"Flags", &qos_flags_type, AT(flags), .choices = qos_flags},
    SHARED_LIMITS,
    LIMIT("MinTRESPerJob", JOB, TRES_MINIMUM, "MinTRES"),
    LIMIT("MaxTRESPerUser", USER, TRES, "MaxTRESPU"),
    LIMIT("MaxTRESPerAccount", ACCOUNT, TRES, "MaxTRESPA"),
    LIMIT("MaxTRESRunMinsPerUser", USER, TRES_RUN_MINUTES, "MaxTRESRunMinsPU"),
    LIMIT("MaxTRESRunMinsPerAccount", ACCOUNT, TRES_RUN_MINUTES, "MaxTRESRunMinsPA"),
    LIMIT("MaxJobsPerUser", USER, RUNNING_JOBS, "MaxJobsPU MaxJobs"),
    LIMIT("MaxJobsPerAccount", ACCOUNT, RUNNING_JOBS, "MaxJobsPA"),
    LIMIT("MaxSubmitJobsPerUser", USER, SUBMITTED_JOBS,
          "MaxSubmitJobsPU MaxSubmitPU MaxSubmitJobs MaxSubmit"),
    LIMIT("MaxSubmitJobsPerAccount", ACCOUNT, SUBMITTED_JOBS, "MaxSubmitJobsPA MaxSubmitPA"),
    LIMIT("MaxJobsAccruePerUser", USER, ACCRUING_JOBS, "MaxJobsAccruePU"),
    LIMIT("MaxJobsAccruePerAccount", ACCOUNT, ACCRUING_JOBS, "MaxJobsAccruePA"),
    LIMIT_OF_ONE("MinCPUsPerJob", JOB, TRES_MINIMUM, "cpu", "MinCPUs"),
    LIMIT_OF_ONE("MaxCPUsPerUser", USER, TRES, "cpu", "MaxCPUsPU"),
    LIMIT_OF_ONE("MaxNodesPerUser", USER, TRES, "node", "MaxNodesPU"),
    {"LimitFactor", &factor_type, AT(limit_factor)},
    {"GraceTime", &key_grace_time, AT(grace_time)},
    {"Preempt", &key_list, AT(preempts)},
    {"PreemptExemptTime", &key_exempt_time, AT(exempt_time)},
    {"PreemptMode", &key_qos_preempt_mode, AT(preempt_mode)},
    {"MinPrioThreshold", NULL, AT(other), "MinPrioThres"},
    {"UsageThreshold", NULL, AT(other), "UsageThres"},
    {0},
};
#undef AT

static const char *check_qos(const struct site *site, const void *item)
{
    const char *name = ((const struct qos *)item)->name;

    return site_qos(site, name) == item ? NULL : text_format("QoS '%s' is defined twice", name);
}

const struct line_kind qos_line = {
    .noun = "QoS",
    .keys = qos_keys,
    .item_size = sizeof(struct qos),
    .blank = &(const struct qos){.usage_factor = 1},
    .check = check_qos,
};

/* ---- Associations ---- */

static bool parse_shares(const struct key_row *row, const char *value, void *item)
{
    int64_t *shares = key_member(row, item);

    if (text_equal_nocase(value, "parent"))
        *shares = SHARES_OF_PARENT;
    else if (key_says_unlimited(value))
        *shares = 1;
    else
        return key_read_count(value, shares);
    return true;
}

static bool parse_optional_count(const struct key_row *row, const char *value, void *item)
{
    struct optional count = {.is_set = *value && !key_says_unlimited(value)};

    if (count.is_set && !key_read_count(value, &count.value))
        return false;
    *(struct optional *)key_member(row, item) = count;
    return true;
}

static const char *print_optional_count(const struct key_row *row, const void *item)
{
    const struct optional *count = key_member(row, item);
    return count->is_set ? text_of_number(count->value) : NULL;
}

static const struct key_type optional_count_type = {"a whole number or -1", parse_optional_count,
                                                    print_optional_count};
static const struct key_type shares_type = {"a whole number or parent", parse_shares, .base = &key_count};

#define AT(member) offsetof(struct association, member)
static const struct key_row association_keys[] = {
    {"Account", &key_name, AT(account)},
    {"User", &key_text, AT(user)},
    {"Partition", &key_text, AT(partition)},
    {"Id", &key_count, AT(id)},
    {"Parent", &key_text, AT(parent), "ParentName"},
    {"Description", &key_text, AT(description)},
    {"Organization", &key_text, AT(organization)},
    {"Fairshare", &shares_type, AT(shares), "Share Shares"},
    {"DefaultQOS", &key_text, AT(default_qos)},
    {"QOS", &key_list, AT(qos), "QosLevel"},
    SHARED_LIMITS,
    LIMIT("MaxJobs", USER, RUNNING_JOBS, NULL),
    LIMIT("MaxSubmitJobs", USER, SUBMITTED_JOBS, "MaxSubmit"),
    LIMIT("MaxJobsAccrue", USER, ACCRUING_JOBS, NULL),
    {"Comment", NULL, AT(other)},
    {"Coordinators", NULL, AT(other)},
    {"MaxTRESRunMins", NULL, AT(other)},
    {"MinPrioThreshold", NULL, AT(other), "MinPrioThres"},
    {"Priority", &optional_count_type, AT(priority)},
    {0},
};
#undef AT

static const char *check_ancestors(const struct site *site, const struct association *account)
{
    for (size_t steps = 0; account->parent; steps++) {
        const struct association *parent = site_association(site, account->parent, NULL);
        if (!parent)
            return text_format("no account '%s' is defined", account->parent);
        if (steps > MAX_ACCOUNT_DEPTH)
            return text_format("account '%s' is its own ancestor", account->account);
        account = parent;
    }
    return NULL;
}

static const char *check_association(const struct site *site, const void *item)
{
    const struct association *association = item;
    const struct association *account = site_association(site, association->account, NULL);

    if (site_exact_association(site, association->account, association->user, association->partition) != item)
        return association->user ? text_format("user '%s' is in account '%s' twice", association->user,
                                               association->account)
                                 : text_format("account '%s' is defined twice", association->account);
    if (!account)
        return text_format("no account '%s' is defined", association->account);
    if (association->partition && !site_partition(site, association->partition))
        return text_format("no partition '%s' is defined", association->partition);
    if (association->default_qos && !site_qos(site, association->default_qos))
        return text_format("no QoS '%s' is defined", association->default_qos);
    list_each(name, &association->qos) {
        bool amends = **name == '+' || **name == '-';
        if (amends != site_qos_is_inherited(&association->qos))
            return "in QOS, either every name or none has a + or -";
        if (!site_qos(site, *name + amends))
            return text_format("no QoS '%s' is defined", *name + amends);
    }
    return association->user ? NULL : check_ancestors(site, association);
}

const struct line_kind association_line = {
    .noun = "account",
    .keys = association_keys,
    .item_size = sizeof(struct association),
    .blank = &(const struct association){.shares = 1},
    .check = check_association,
};

/* ---- Users ---- */

static const char *const admin_levels[] = {"None", "Operator", "Administrator", NULL};

static const struct key_type admin_level_type = {"a level", .synonym = {"Admin", "Administrator"},
                                                 .base = &key_choice};

static const struct key_row user_keys[] = {
    {"User", &key_name, offsetof(struct user, name)},
    {"DefaultAccount", &key_text, offsetof(struct user, default_account)},
    {"AdminLevel", &admin_level_type, offsetof(struct user, admin_level), .choices = admin_levels},
    {0},
};

static const char *check_user(const struct site *site, const void *item)
{
    const struct user *user = item;

    if (user->default_account && !site_association(site, user->default_account, user->name))
        return text_format("user '%s' is not in the default account '%s'", user->name, user->default_account);
    return NULL;
}

const struct line_kind user_line = {
    .noun = "user",
    .keys = user_keys,
    .item_size = sizeof(struct user),
    .check = check_user,
};
