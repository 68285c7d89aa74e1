#include "slurm/sacctmgr/fields.h"

#include <stdlib.h>

/* A limit column's tag holds its scope, its measure and, if it shows only one, its resource. */
enum { TAG_BASE = 16 };
enum { OF_ALL, OF_CPU, OF_MEM, OF_NODE };
#define LIMIT(scope, measure, resource) \
    limit, (SCOPE_##scope * TAG_BASE + MEASURE_##measure) * TAG_BASE + OF_##resource

enum text_cell {
    CELL_COMMENT,
    CELL_GROUP_ACCRUE,
    CELL_ACCRUE,
    CELL_ACCRUE_PER_ACCOUNT,
    CELL_ACCRUE_PER_USER,
    CELL_PRIORITY_THRESHOLD,
    CELL_PREEMPT,
    CELL_EXEMPT_TIME,
    CELL_PREEMPT_MODE,
    CELL_GRACE_TIME,
    CELL_LIMIT_FACTOR,
    CELL_USAGE_THRESHOLD,
    CELL_PRIORITY,
    CELL_COORDINATORS,
    CELL_CLUSTER,
    CELL_ID,
    CELL_NAME,
    CELL_TYPE,
    CELL_TRES,
    CELL_NODE,
    CELL_START,
    CELL_END,
    CELL_STATE,
    CELL_REASON,
    CELL_USER,
    CELL_HOST,
    CELL_PORT,
    CELL_RPC,
    CELL_NODE_COUNT,
    CELL_NODES,
};

static const char *const cell_names[] = {
    [CELL_COMMENT] = "Comment",
    [CELL_GROUP_ACCRUE] = "GrpJobsAccrue",
    [CELL_ACCRUE] = "MaxJobsAccrue",
    [CELL_ACCRUE_PER_ACCOUNT] = "MaxJobsAccruePerAccount",
    [CELL_ACCRUE_PER_USER] = "MaxJobsAccruePerUser",
    [CELL_PRIORITY_THRESHOLD] = "MinPrioThreshold",
    [CELL_PREEMPT] = "Preempt",
    [CELL_EXEMPT_TIME] = "PreemptExemptTime",
    [CELL_PREEMPT_MODE] = "PreemptMode",
    [CELL_GRACE_TIME] = "GraceTime",
    [CELL_LIMIT_FACTOR] = "LimitFactor",
    [CELL_USAGE_THRESHOLD] = "UsageThreshold",
    [CELL_PRIORITY] = "Priority",
    [CELL_COORDINATORS] = "Coord",
    [CELL_CLUSTER] = "Cluster",
    [CELL_ID] = "ID",
    [CELL_NAME] = "Name",
    [CELL_TYPE] = "Type",
    [CELL_TRES] = "TRES",
    [CELL_NODE] = "NodeName",
    [CELL_START] = "TimeStart",
    [CELL_END] = "TimeEnd",
    [CELL_STATE] = "State",
    [CELL_REASON] = "Reason",
    [CELL_USER] = "User",
    [CELL_HOST] = "ControlHost",
    [CELL_PORT] = "ControlPort",
    [CELL_RPC] = "RPC",
    [CELL_NODE_COUNT] = "NodeCount",
    [CELL_NODES] = "NodeNames",
};

static const char *cell(const void *item, int tag)
{
    const struct listing_row *row = item;
    const char *text = settings_get(&row->texts, cell_names[tag]);

    if (!text && row->qos)
        text = settings_get(&row->qos->other, cell_names[tag]);
    if (!text && row->association)
        text = settings_get(&row->association->other, cell_names[tag]);
    return text_empty(text) ? NULL : text;
}

static const char *real_cell(const void *item, int tag)
{
    const char *text = cell(item, tag);

    return text ? text_format("%f", strtod(text, NULL)) : NULL;
}

static const char *limit(const void *item, int tag)
{
    static const char *const resources[] = {[OF_CPU] = "cpu", [OF_MEM] = "mem", [OF_NODE] = "node"};
    const struct listing_row *row = item;

    if (!row->qos && !row->association)
        return NULL;
    return limits_text(row->qos ? &row->qos->limits : &row->association->limits,
                       (enum limit_scope)(tag / TAG_BASE / TAG_BASE),
                       (enum limit_measure)(tag / TAG_BASE % TAG_BASE), resources[tag % TAG_BASE]);
}

enum qos_part { QOS_FLAGS, QOS_USAGE_FACTOR, QOS_GRACE_TIME, QOS_PREEMPT_MODE };

static const char *of_qos(const void *item, int tag)
{
    const struct qos *qos = ((const struct listing_row *)item)->qos;

    if (!qos)
        return NULL;
    switch ((enum qos_part)tag) {
    case QOS_FLAGS:
        return strings_join(&qos->flags, ",");
    case QOS_USAGE_FACTOR:
        return text_format("%f", qos->usage_factor);
    case QOS_GRACE_TIME:
        return duration_clock(strtoll(text_or(cell(item, CELL_GRACE_TIME), "0"), NULL, 10));
    case QOS_PREEMPT_MODE:
        return text_or(cell(item, CELL_PREEMPT_MODE), "cluster");
    }
    return NULL;
}

static const char *qos_names(const struct listing_row *row, bool as_ids)
{
    struct strings names = {0};

    site_each_qos(qos, row->site)
        if (strings_contain_nocase(&row->association->qos, qos->name))
            list_add(&names, as_ids ? text_of_number(qos->id) : qos->name);
    if (!as_ids)
        strings_sort(&names);
    return strings_join(&names, ",");
}

enum association_part {
    ASSOCIATION_PARTITION,
    ASSOCIATION_SHARES,
    ASSOCIATION_QOS,
    ASSOCIATION_QOS_IDS,
    ASSOCIATION_DEFAULT_QOS,
    ASSOCIATION_PARENT,
    ASSOCIATION_PARENT_ID,
    ASSOCIATION_LINEAGE,
};

static const char *of_association(const void *item, int tag)
{
    const struct listing_row *row = item;
    const struct association *association = row->association;

    if (!association)
        return NULL;
    switch ((enum association_part)tag) {
    case ASSOCIATION_PARTITION:
        return association->partition;
    case ASSOCIATION_SHARES:
        return association->shares == SHARES_OF_PARENT ? "parent" : text_of_number(association->shares);
    case ASSOCIATION_QOS:
    case ASSOCIATION_QOS_IDS:
        return qos_names(row, tag == ASSOCIATION_QOS_IDS);
    case ASSOCIATION_DEFAULT_QOS:
        return association->default_qos;
    case ASSOCIATION_PARENT:
        return association->user ? NULL : association->parent;
    case ASSOCIATION_PARENT_ID:
        return text_of_number(row->branch->parent ? row->branch->parent->own.id : 0);
    case ASSOCIATION_LINEAGE:
        return branch_lineage(row->branch);
    }
    return NULL;
}

/* What several kinds of record have. */
enum shared_part {
    PART_ACCOUNT,
    PART_USER,
    PART_NAME,
    PART_ID,
    PART_CLUSTER,
    PART_PRIORITY,
    PART_DESCRIPTION,
    PART_ORGANIZATION,
    PART_DEFAULT_ACCOUNT,
    PART_ADMIN_LEVEL,
};

static const char *account_name(const struct listing_row *row)
{
    if (row->association)
        return text_format("%*s%s", row->indent, "", row->association->account);
    return row->account ? row->account->account : NULL;
}

static const char *user_name(const struct listing_row *row)
{
    if (row->user)
        return row->user->name;
    return row->association ? row->association->user : cell(row, CELL_USER);
}

static const char *identifier(const struct listing_row *row)
{
    if (row->qos)
        return text_of_number(row->qos->id);
    return row->association ? text_of_number(row->association->id) : cell(row, CELL_ID);
}

static const char *description(const struct listing_row *row)
{
    if (row->qos)
        return text_or(row->qos->description, row->qos->name);
    return row->account ? row->account->description : NULL;
}

static const char *shared(const void *item, int tag)
{
    static const char *const levels[] = {"None", "Operator", "Administrator"};
    const struct listing_row *row = item;

    switch ((enum shared_part)tag) {
    case PART_ACCOUNT:
        return account_name(row);
    case PART_USER:
        return user_name(row);
    case PART_NAME:
        return row->qos ? row->qos->name : cell(row, CELL_NAME);
    case PART_ID:
        return identifier(row);
    case PART_CLUSTER:
        return row->association ? row->site->cluster_name : cell(row, CELL_CLUSTER);
    case PART_PRIORITY:
        return row->qos ? text_of_number(row->qos->priority) : cell(row, CELL_PRIORITY);
    case PART_DESCRIPTION:
        return description(row);
    case PART_ORGANIZATION:
        return row->account ? row->account->organization : NULL;
    case PART_DEFAULT_ACCOUNT:
        return row->user ? row->user->default_account : NULL;
    case PART_ADMIN_LEVEL:
        return row->user ? levels[row->user->admin_level] : NULL;
    }
    return NULL;
}

/* A name that is cut short selects the first row that it fits. */
const struct column listing_columns[] = {
    {"Account", NULL, 10, 3, shared, PART_ACCOUNT},
    {"Acct", "Account", 10, 4, shared, PART_ACCOUNT},
    {"AdminLevel", "Admin", 9, 2, shared, PART_ADMIN_LEVEL},
    {"Allocated", NULL, 9, 5},
    {"Clusters", "Cluster", 10, 2, shared, PART_CLUSTER},
    {"ClusterNodes", "Cluster Nodes", 20, 8, cell, CELL_NODES},
    {"Comment", NULL, 20, 3, cell, CELL_COMMENT},
    {"Coordinators", "Coord Accounts", 20, 2, cell, CELL_COORDINATORS},
    {"ControlHost", NULL, 15, 8, cell, CELL_HOST},
    {"ControlPort", NULL, 12, 8, cell, CELL_PORT},
    {"Count", NULL, 6, 3},
    {"DefaultAccount", "Def Acct", 10, 8, shared, PART_DEFAULT_ACCOUNT},
    {"DefaultQOS", "Def QOS", 9, 8, of_association, ASSOCIATION_DEFAULT_QOS},
    {"DefaultWCKey", "Def WCKey", 10, 8},
    {"Description", "Descr", 20, 3, shared, PART_DESCRIPTION},
    {"End", "TimeEnd", 19, 2, cell, CELL_END},
    {"FairShare", "Share", 9, 2, of_association, ASSOCIATION_SHARES},
    {"Features", NULL, 20, 3},
    {"Federation", NULL, 10, 3},
    {"FedState", NULL, 12, 4},
    {"Flags", NULL, 20, 2, of_qos, QOS_FLAGS},
    {"GraceTime", NULL, 10, 3, of_qos, QOS_GRACE_TIME},
    {"GrpCPUs", NULL, 8, 7, LIMIT(GROUP, TRES, CPU)},
    {"GrpCPUMins", NULL, 11, 7, LIMIT(GROUP, TRES_MINUTES, CPU)},
    {"GrpCPURunMins", NULL, 13, 7, LIMIT(GROUP, TRES_RUN_MINUTES, CPU)},
    {"GrpTRES", NULL, 13, 7, LIMIT(GROUP, TRES, ALL)},
    {"GrpTRESMins", NULL, 13, 7, LIMIT(GROUP, TRES_MINUTES, ALL)},
    {"GrpTRESRunMins", NULL, 13, 7, LIMIT(GROUP, TRES_RUN_MINUTES, ALL)},
    {"GrpJobs", NULL, 7, 4, LIMIT(GROUP, RUNNING_JOBS, ALL), true},
    {"GrpJobsAccrue", NULL, 13, 8, cell, CELL_GROUP_ACCRUE},
    {"GrpMemory", "GrpMem", 7, 4, LIMIT(GROUP, TRES, MEM)},
    {"GrpNodes", NULL, 8, 4, LIMIT(GROUP, TRES, NODE)},
    {"GrpSubmitJobs", "GrpSubmit", 9, 4, LIMIT(GROUP, SUBMITTED_JOBS, ALL), true},
    {"GrpWall", NULL, 11, 4, LIMIT(GROUP, WALL, ALL)},
    {"ID", NULL, 6, 2, shared, PART_ID},
    {"LastConsumed", NULL, 12, 2},
    {"Lineage", NULL, -20, 3, of_association, ASSOCIATION_LINEAGE},
    {"LimitFactor", NULL, 11, 3, real_cell, CELL_LIMIT_FACTOR},
    {"MaxCPUMinsPerJob", "MaxCPUMins", 11, 7, LIMIT(JOB, TRES_MINUTES, CPU)},
    {"MaxCPUsPerJob", "MaxCPUs", 8, 7, LIMIT(JOB, TRES, CPU)},
    {"MaxCPUsPerUser", "MaxCPUsPU", 9, 11, LIMIT(USER, TRES, CPU)},
    {"MaxCPUsPU", NULL, 9, 9, LIMIT(USER, TRES, CPU)},
    {"MaxTRESPerJob", "MaxTRES", 13, 7, LIMIT(JOB, TRES, ALL)},
    {"MaxTRESPerNode", NULL, 14, 11, LIMIT(NODE, TRES, ALL)},
    {"MaxTRESMinsPerJob", "MaxTRESMins", 13, 8, LIMIT(JOB, TRES_MINUTES, ALL)},
    {"MaxTRESPerAccount", "MaxTRESPA", 13, 11, LIMIT(ACCOUNT, TRES, ALL)},
    {"MaxTRESPerAcct", "MaxTRESPA", 13, 11, LIMIT(ACCOUNT, TRES, ALL)},
    {"MaxTRESPA", NULL, 13, 9, LIMIT(ACCOUNT, TRES, ALL)},
    {"MaxTRESPerUser", "MaxTRESPU", 13, 11, LIMIT(USER, TRES, ALL)},
    {"MaxTRESPU", NULL, 13, 9, LIMIT(USER, TRES, ALL)},
    {"MaxTRESRunMinsPerUser", "MaxTRESRunMinsPU", 16, 8, LIMIT(USER, TRES_RUN_MINUTES, ALL)},
    {"MaxTRESRunMinsPU", NULL, 16, 16, LIMIT(USER, TRES_RUN_MINUTES, ALL)},
    {"MaxTRESRunMinsPerAccount", "MaxTRESRunMinsPA", 16, 18, LIMIT(ACCOUNT, TRES_RUN_MINUTES, ALL)},
    {"MaxTRESRunMinsPA", NULL, 16, 16, LIMIT(ACCOUNT, TRES_RUN_MINUTES, ALL)},
    {"MaxJobs", NULL, 7, 4, LIMIT(USER, RUNNING_JOBS, ALL), true},
    {"MaxJobsAccrue", NULL, 13, 8, cell, CELL_ACCRUE},
    {"MaxJobsAccruePerAccount", "MaxJobsAccruePA", 15, 17, cell, CELL_ACCRUE_PER_ACCOUNT},
    {"MaxJobsAccruePA", NULL, 15, 15, cell, CELL_ACCRUE_PER_ACCOUNT},
    {"MaxJobsAccruePerUser", "MaxJobsAccruePU", 15, 17, cell, CELL_ACCRUE_PER_USER},
    {"MaxJobsAccruePU", NULL, 15, 15, cell, CELL_ACCRUE_PER_USER},
    {"MaxJobsPerAccount", "MaxJobsPA", 9, 11, LIMIT(ACCOUNT, RUNNING_JOBS, ALL), true},
    {"MaxJobsPA", NULL, 9, 9, LIMIT(ACCOUNT, RUNNING_JOBS, ALL), true},
    {"MaxJobsPerUser", "MaxJobsPU", 9, 8, LIMIT(USER, RUNNING_JOBS, ALL), true},
    {"MaxJobsPU", NULL, 9, 9, LIMIT(USER, RUNNING_JOBS, ALL), true},
    {"MaxNodesPerJob", "MaxNodes", 8, 4, LIMIT(JOB, TRES, NODE)},
    {"MaxNodesPerUser", "MaxNodesPU", 10, 12, LIMIT(USER, TRES, NODE)},
    {"MaxNodesPU", NULL, 10, 10, LIMIT(USER, TRES, NODE)},
    {"MaxSubmitJobs", "MaxSubmit", 9, 4, LIMIT(USER, SUBMITTED_JOBS, ALL), true},
    {"MaxSubmitJobsPerAccount", "MaxSubmitPA", 11, 17, LIMIT(ACCOUNT, SUBMITTED_JOBS, ALL), true},
    {"MaxSubmitJobsPA", "MaxSubmitPA", 11, 15, LIMIT(ACCOUNT, SUBMITTED_JOBS, ALL), true},
    {"MaxSubmitPA", NULL, 11, 11, LIMIT(ACCOUNT, SUBMITTED_JOBS, ALL), true},
    {"MaxSubmitJobsPerUser", "MaxSubmitPU", 11, 10, LIMIT(USER, SUBMITTED_JOBS, ALL), true},
    {"MaxSubmitJobsPU", "MaxSubmitPU", 11, 10, LIMIT(USER, SUBMITTED_JOBS, ALL), true},
    {"MaxSubmitPU", NULL, 11, 10, LIMIT(USER, SUBMITTED_JOBS, ALL), true},
    {"MaxWallDurationPerJob", "MaxWall", 11, 4, LIMIT(JOB, WALL, ALL)},
    {"MinCPUsPerJob", "MinCPUs", 8, 7, LIMIT(JOB, TRES_MINIMUM, CPU)},
    {"MinTRESPerJob", "MinTRES", 13, 7, LIMIT(JOB, TRES_MINIMUM, ALL)},
    {"MinPrioThreshold", "MinPrioThres", 12, 4, cell, CELL_PRIORITY_THRESHOLD},
    {"Name", NULL, 10, 2, shared, PART_NAME},
    {"NodeCount", NULL, 9, 5, cell, CELL_NODE_COUNT},
    {"NodeName", NULL, -15, 5, cell, CELL_NODE},
    {"NodeNames", NULL, 20, 9, cell, CELL_NODES},
    {"Organization", "Org", 20, 1, shared, PART_ORGANIZATION},
    {"ParentID", NULL, 8, 7, of_association, ASSOCIATION_PARENT_ID},
    {"ParentName", NULL, 10, 7, of_association, ASSOCIATION_PARENT},
    {"Partition", NULL, 10, 4, of_association, ASSOCIATION_PARTITION},
    {"Preempt", NULL, 10, 7, cell, CELL_PREEMPT},
    {"PreemptMode", NULL, 11, 8, of_qos, QOS_PREEMPT_MODE},
    {"PreemptExemptTime", NULL, 19, 8, cell, CELL_EXEMPT_TIME},
    {"Priority", NULL, 10, 3, shared, PART_PRIORITY, true},
    {"Problem", NULL, 40, 3},
    {"QOSLevel", "QOS", 20, 1, of_association, ASSOCIATION_QOS},
    {"QOSRAWLevel", "QOS_RAW", 10, 4, of_association, ASSOCIATION_QOS_IDS},
    {"Reason", NULL, 30, 1, cell, CELL_REASON},
    {"RPC", NULL, 5, 2, cell, CELL_RPC},
    {"Server", NULL, 10, 3},
    {"ServerType", NULL, 10, 7},
    {"Shares", "Share", 9, 1, of_association, ASSOCIATION_SHARES},
    {"Start", "TimeStart", 19, 4, cell, CELL_START},
    {"State", NULL, 6, 4, cell, CELL_STATE},
    {"TimeStart", NULL, 19, 5, cell, CELL_START},
    {"TimeEnd", NULL, 19, 5, cell, CELL_END},
    {"TRES", NULL, 20, 2, cell, CELL_TRES},
    {"Type", NULL, 8, 2, cell, CELL_TYPE},
    {"UnusedWall", NULL, 10, 2},
    {"UsageFactor", NULL, 11, 6, of_qos, QOS_USAGE_FACTOR},
    {"UsageThreshold", "UsageThres", 10, 6, real_cell, CELL_USAGE_THRESHOLD},
    {"User", NULL, 10, 1, shared, PART_USER},
    {"Users", "User", 10, 5, shared, PART_USER},
    {"WCKeys", "WCKey", 10, 2},
    {0},
};
