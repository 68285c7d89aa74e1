/* A cell is found by its column's header: among the row's texts, or else as that key of the site's item. */
#include "slurm/sacctmgr/fields.h"

#include <stdlib.h>

static const char *real_text(const char *text)
{
    return text ? text_format("%f", strtod(text, NULL)) : NULL;
}

static const char *qos_value(const struct qos *qos, const char *key)
{
    return key_get(key_find(qos_line.keys, key), qos);
}

static void describe_qos(struct settings *texts, const struct qos *qos)
{
    const char *grace_time = text_or(qos_value(qos, "GraceTime"), "0");

    settings_set(texts, "Name", qos->name);
    settings_set(texts, "QOS", ""); /* an association's list */
    settings_set(texts, "Descr", text_or(qos->description, qos->name));
    settings_set(texts, "GraceTime", duration_clock(strtoll(grace_time, NULL, 10)));
    settings_set(texts, "PreemptMode", text_or(qos_value(qos, "PreemptMode"), "cluster"));
    settings_set(texts, "UsageFactor", text_format("%f", qos->usage_factor));
    settings_set(texts, "UsageThres", real_text(settings_get(&qos->other, "UsageThreshold")));
    settings_set(texts, "LimitFactor", real_text(qos_value(qos, "LimitFactor")));
}

static void describe_association(struct listing_row *row)
{
    const struct association *association = row->association;
    struct settings *texts = &row->texts;
    struct strings names = {0}, ids = {0};

    site_each_qos(qos, row->site)
        if (strings_contain_nocase(&association->qos, qos->name)) {
            list_add(&names, qos->name);
            list_add(&ids, text_of_number(qos->id));
        }
    strings_sort(&names);
    settings_set(texts, "Cluster", row->site->cluster_name);
    settings_set(texts, "Account", text_format("%*s%s", row->indent, "", association->account));
    settings_set(texts, "Share",
                 association->shares == SHARES_OF_PARENT ? "parent" : text_of_number(association->shares));
    settings_set(texts, "QOS", strings_join(&names, ","));
    settings_set(texts, "QOS_RAW", strings_join(&ids, ","));
    settings_set(texts, "Def QOS", association->default_qos);
    settings_set(texts, "MaxTRESRunMinsPU",
                 text_or(key_get(key_find(association_line.keys, "MaxTRESRunMins"), association), ""));
    settings_set(texts, "ParentName", association->user ? "" : association->parent);
    settings_set(texts, "ParentID", text_of_number(row->branch->parent ? row->branch->parent->own.id : 0));
    settings_set(texts, "Lineage", branch_lineage(row->branch));
}

void listing_describe(struct listing_row *row)
{
    if (row->qos)
        describe_qos(&row->texts, row->qos);
    if (row->user) {
        settings_set(&row->texts, "User", row->user->name);
        settings_set(&row->texts, "Def Acct", row->user->default_account);
        settings_set(&row->texts, "Admin", admin_level_name(row->user));
    }
    if (row->account) {
        settings_set(&row->texts, "Account", row->account->account);
        settings_set(&row->texts, "Descr", row->account->description);
        settings_set(&row->texts, "Org", row->account->organization);
    }
    if (row->association)
        describe_association(row);
}

const char *listing_cell(const void *item, const struct column *column)
{
    const struct listing_row *row = item;
    const char *header = text_or(column->header, column->name);
    const char *text = settings_get(&row->texts, text_equal(header, "Cluster Nodes") ? "NodeNames" : header);

    if (text || (!row->qos && !row->association))
        return text;
    /* A QoS has every limit that an association has. */
    const struct key_row *key = key_find(qos_line.keys, header);
    if (key && (key->type == &key_limit || key->type == &key_limit_of_one))
        return limits_text(row->qos ? &row->qos->limits : &row->association->limits, key->scope, key->measure,
                           key->resource);
    if (row->qos)
        return key ? key_get(key, row->qos) : NULL;
    key = key_find(association_line.keys, header);
    return key ? key_get(key, row->association) : NULL;
}

/* A name that is cut short selects the first row that it fits. */
const struct column listing_columns[] = {
    {"Account", NULL, 10, 3},
    {"Acct", "Account", 10, 4},
    {"AdminLevel", "Admin", 9, 2},
    {"Allocated", NULL, 9, 5},
    {"Clusters", "Cluster", 10, 2},
    {"ClusterNodes", "Cluster Nodes", 20, 8},
    {"Comment", NULL, 20, 3},
    {"Coordinators", "Coord Accounts", 20, 2},
    {"ControlHost", NULL, 15, 8},
    {"ControlPort", NULL, 12, 8},
    {"Count", NULL, 6, 3},
    {"DefaultAccount", "Def Acct", 10, 8},
    {"DefaultQOS", "Def QOS", 9, 8},
    {"DefaultWCKey", "Def WCKey", 10, 8},
    {"Description", "Descr", 20, 3},
    {"End", "TimeEnd", 19, 2},
    {"FairShare", "Share", 9, 2},
    {"Features", NULL, 20, 3},
    {"Federation", NULL, 10, 3},
    {"FedState", NULL, 12, 4},
    {"Flags", NULL, 20, 2},
    {"GraceTime", NULL, 10, 3},
    {"GrpCPUs", NULL, 8, 7},
    {"GrpCPUMins", NULL, 11, 7},
    {"GrpCPURunMins", NULL, 13, 7},
    {"GrpTRES", NULL, 13, 7},
    {"GrpTRESMins", NULL, 13, 7},
    {"GrpTRESRunMins", NULL, 13, 7},
    {"GrpJobs", NULL, 7, 4, .overflows = true},
    {"GrpJobsAccrue", NULL, 13, 8},
    {"GrpMemory", "GrpMem", 7, 4},
    {"GrpNodes", NULL, 8, 4},
    {"GrpSubmitJobs", "GrpSubmit", 9, 4, .overflows = true},
    {"GrpWall", NULL, 11, 4},
    {"ID", NULL, 6, 2},
    {"LastConsumed", NULL, 12, 2},
    {"Lineage", NULL, -20, 3},
    {"LimitFactor", NULL, 11, 3},
    {"MaxCPUMinsPerJob", "MaxCPUMins", 11, 7},
    {"MaxCPUsPerJob", "MaxCPUs", 8, 7},
    {"MaxCPUsPerUser", "MaxCPUsPU", 9, 11},
    {"MaxCPUsPU", NULL, 9, 9},
    {"MaxTRESPerJob", "MaxTRES", 13, 7},
    {"MaxTRESPerNode", NULL, 14, 11},
    {"MaxTRESMinsPerJob", "MaxTRESMins", 13, 8},
    {"MaxTRESPerAccount", "MaxTRESPA", 13, 11},
    {"MaxTRESPerAcct", "MaxTRESPA", 13, 11},
    {"MaxTRESPA", NULL, 13, 9},
    {"MaxTRESPerUser", "MaxTRESPU", 13, 11},
    {"MaxTRESPU", NULL, 13, 9},
    {"MaxTRESRunMinsPerUser", "MaxTRESRunMinsPU", 16, 8},
    {"MaxTRESRunMinsPU", NULL, 16, 16},
    {"MaxTRESRunMinsPerAccount", "MaxTRESRunMinsPA", 16, 18},
    {"MaxTRESRunMinsPA", NULL, 16, 16},
    {"MaxJobs", NULL, 7, 4, .overflows = true},
    {"MaxJobsAccrue", NULL, 13, 8},
    {"MaxJobsAccruePerAccount", "MaxJobsAccruePA", 15, 17},
    {"MaxJobsAccruePA", NULL, 15, 15},
    {"MaxJobsAccruePerUser", "MaxJobsAccruePU", 15, 17},
    {"MaxJobsAccruePU", NULL, 15, 15},
    {"MaxJobsPerAccount", "MaxJobsPA", 9, 11, .overflows = true},
    {"MaxJobsPA", NULL, 9, 9, .overflows = true},
    {"MaxJobsPerUser", "MaxJobsPU", 9, 8, .overflows = true},
    {"MaxJobsPU", NULL, 9, 9, .overflows = true},
    {"MaxNodesPerJob", "MaxNodes", 8, 4},
    {"MaxNodesPerUser", "MaxNodesPU", 10, 12},
    {"MaxNodesPU", NULL, 10, 10},
    {"MaxSubmitJobs", "MaxSubmit", 9, 4, .overflows = true},
    {"MaxSubmitJobsPerAccount", "MaxSubmitPA", 11, 17, .overflows = true},
    {"MaxSubmitJobsPA", "MaxSubmitPA", 11, 15, .overflows = true},
    {"MaxSubmitPA", NULL, 11, 11, .overflows = true},
    {"MaxSubmitJobsPerUser", "MaxSubmitPU", 11, 10, .overflows = true},
    {"MaxSubmitJobsPU", "MaxSubmitPU", 11, 10, .overflows = true},
    {"MaxSubmitPU", NULL, 11, 10, .overflows = true},
    {"MaxWallDurationPerJob", "MaxWall", 11, 4},
    {"MinCPUsPerJob", "MinCPUs", 8, 7},
    {"MinTRESPerJob", "MinTRES", 13, 7},
    {"MinPrioThreshold", "MinPrioThres", 12, 4},
    {"Name", NULL, 10, 2},
    {"NodeCount", NULL, 9, 5},
    {"NodeName", NULL, -15, 5},
    {"NodeNames", NULL, 20, 9},
    {"Organization", "Org", 20, 1},
    {"ParentID", NULL, 8, 7},
    {"ParentName", NULL, 10, 7},
    {"Partition", NULL, 10, 4},
    {"Preempt", NULL, 10, 7},
    {"PreemptMode", NULL, 11, 8},
    {"PreemptExemptTime", NULL, 19, 8},
    {"Priority", NULL, 10, 3, .overflows = true},
    {"Problem", NULL, 40, 3},
    {"QOSLevel", "QOS", 20, 1},
    {"QOSRAWLevel", "QOS_RAW", 10, 4},
    {"Reason", NULL, 30, 1},
    {"RPC", NULL, 5, 2},
    {"Server", NULL, 10, 3},
    {"ServerType", NULL, 10, 7},
    {"Shares", "Share", 9, 1},
    {"Start", "TimeStart", 19, 4},
    {"State", NULL, 6, 4},
    {"TimeStart", NULL, 19, 5},
    {"TimeEnd", NULL, 19, 5},
    {"TRES", NULL, 20, 2},
    {"Type", NULL, 8, 2},
    {"UnusedWall", NULL, 10, 2},
    {"UsageFactor", NULL, 11, 6},
    {"UsageThreshold", "UsageThres", 10, 6},
    {"User", NULL, 10, 1},
    {"Users", "User", 10, 5},
    {"WCKeys", "WCKey", 10, 2},
    {0},
};
