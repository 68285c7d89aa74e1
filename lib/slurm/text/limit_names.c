/* What Slurm calls each limit, as a pending reason and in a refusal. */
#include "slurm/text/names.h"

struct limit_name {
    enum limit_owner owner;
    enum limit_scope scope;
    enum limit_measure measure;
    const char *pattern; /* %s stands for the resource */
    /* The names that break the pattern */
    const char *cpu, *memory, *node;
};

static const struct limit_name limit_names[] = {
    {OWNER_QOS, SCOPE_JOB, MEASURE_WALL, "QOSMaxWallDurationPerJobLimit"},
    {OWNER_QOS, SCOPE_JOB, MEASURE_TRES, "QOSMax%sPerJob", .cpu = "QOSMaxCpuPerJobLimit",
     .node = "QOSMaxNodePerJobLimit"},
    {OWNER_QOS, SCOPE_JOB, MEASURE_TRES_MINIMUM, "QOSMin%s", .cpu = "QOSMinCpuNotSatisfied"},
    {OWNER_QOS, SCOPE_JOB, MEASURE_TRES_MINUTES, "QOSMax%sMinutesPerJob",
     .cpu = "QOSMaxCpuMinutesPerJobLimit"},
    {OWNER_QOS, SCOPE_NODE, MEASURE_TRES, "QOSMax%sPerNode"},
    {OWNER_QOS, SCOPE_USER, MEASURE_TRES, "QOSMax%sPerUser", .cpu = "QOSMaxCpuPerUserLimit",
     .node = "QOSMaxNodePerUserLimit"},
    {OWNER_QOS, SCOPE_USER, MEASURE_TRES_RUN_MINUTES, "Max%sRunMinsPerUser"},
    {OWNER_QOS, SCOPE_USER, MEASURE_RUNNING_JOBS, "QOSMaxJobsPerUserLimit"},
    {OWNER_QOS, SCOPE_USER, MEASURE_SUBMITTED_JOBS, "QOSMaxSubmitJobPerUserLimit"},
    {OWNER_QOS, SCOPE_ACCOUNT, MEASURE_TRES, "Max%sPerAccount"},
    {OWNER_QOS, SCOPE_ACCOUNT, MEASURE_TRES_RUN_MINUTES, "Max%sRunMinsPerAccount"},
    {OWNER_QOS, SCOPE_ACCOUNT, MEASURE_RUNNING_JOBS, "MaxJobsPerAccount"},
    {OWNER_QOS, SCOPE_ACCOUNT, MEASURE_SUBMITTED_JOBS, "MaxSubmitJobsPerAccount"},
    {OWNER_QOS, SCOPE_GROUP, MEASURE_WALL, "QOSGrpWallLimit"},
    {OWNER_QOS, SCOPE_GROUP, MEASURE_TRES, "QOSGrp%s", "QOSGrpCpuLimit", "QOSGrpMemLimit", "QOSGrpNodeLimit"},
    {OWNER_QOS, SCOPE_GROUP, MEASURE_TRES_MINUTES, "QOSGrp%sMinutes", .cpu = "QOSGrpCPUMinutesLimit"},
    {OWNER_QOS, SCOPE_GROUP, MEASURE_TRES_RUN_MINUTES, "QOSGrp%sRunMinutes",
     .cpu = "QOSGrpCPURunMinutesLimit"},
    {OWNER_QOS, SCOPE_GROUP, MEASURE_RUNNING_JOBS, "QOSGrpJobsLimit"},
    {OWNER_QOS, SCOPE_GROUP, MEASURE_SUBMITTED_JOBS, "QOSGrpSubmitJobsLimit"},

    {OWNER_ASSOCIATION, SCOPE_JOB, MEASURE_WALL, "AssocMaxWallDurationPerJobLimit"},
    {OWNER_ASSOCIATION, SCOPE_JOB, MEASURE_TRES, "AssocMax%sPerJob", .cpu = "AssocMaxCpuPerJobLimit",
     .node = "AssocMaxNodePerJobLimit"},
    {OWNER_ASSOCIATION, SCOPE_JOB, MEASURE_TRES_MINUTES, "AssocMax%sMinutesPerJob",
     .cpu = "AssocMaxCpuMinutesPerJobLimit"},
    {OWNER_ASSOCIATION, SCOPE_NODE, MEASURE_TRES, "AssocMax%sPerNode"},
    {OWNER_ASSOCIATION, SCOPE_USER, MEASURE_RUNNING_JOBS, "AssocMaxJobsLimit"},
    {OWNER_ASSOCIATION, SCOPE_USER, MEASURE_SUBMITTED_JOBS, "AssocMaxSubmitJobLimit"},
    {OWNER_ASSOCIATION, SCOPE_GROUP, MEASURE_WALL, "AssocGrpWallLimit"},
    {OWNER_ASSOCIATION, SCOPE_GROUP, MEASURE_TRES, "AssocGrp%s", "AssocGrpCpuLimit", "AssocGrpMemLimit",
     "AssocGrpNodeLimit"},
    {OWNER_ASSOCIATION, SCOPE_GROUP, MEASURE_TRES_MINUTES, "AssocGrp%sMinutes",
     .cpu = "AssocGrpCPUMinutesLimit"},
    {OWNER_ASSOCIATION, SCOPE_GROUP, MEASURE_TRES_RUN_MINUTES, "AssocGrp%sRunMinutes",
     .cpu = "AssocGrpCPURunMinutesLimit"},
    {OWNER_ASSOCIATION, SCOPE_GROUP, MEASURE_RUNNING_JOBS, "AssocGrpJobsLimit"},
    {OWNER_ASSOCIATION, SCOPE_GROUP, MEASURE_SUBMITTED_JOBS, "AssocGrpSubmitJobsLimit"},
};

static const char *resource_word(const struct limit_hit *hit)
{
    switch (hit->limit.resource) {
    case TRES_CPU:
        return "Cpu";
    case TRES_MEMORY:
        return hit->owner == OWNER_QOS ? "Memory" : "Mem";
    case TRES_NODE:
        return "Node";
    case TRES_BILLING:
        return "Billing";
    case TRES_GPU:
        return "GRES";
    case TRES_OTHER:
        break;
    }
    if (text_after(hit->limit.resource_name, "gres/"))
        return "GRES";
    return text_after(hit->limit.resource_name, "license/") ? "License" : "Unknown";
}

static const char *name_for_resource(const struct limit_name *row, const struct limit_hit *hit)
{
    const char *irregular[TRES_OTHER + 1] = {
        [TRES_CPU] = row->cpu, [TRES_MEMORY] = row->memory, [TRES_NODE] = row->node};

    return irregular[hit->limit.resource] ? irregular[hit->limit.resource]
                                          : text_format(row->pattern, resource_word(hit));
}

const char *slurm_limit_name(const struct limit_hit *hit)
{
    for (const struct limit_name *row = limit_names; row < limit_names + COUNT_OF(limit_names); row++)
        if (row->owner == hit->owner && row->scope == hit->limit.scope && row->measure == hit->limit.measure)
            return name_for_resource(row, hit);
    return hit->owner == OWNER_QOS ? "QOSResourceLimit" : "AssociationResourceLimit";
}
