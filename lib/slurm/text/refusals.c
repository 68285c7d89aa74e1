#include "slurm/text/refusals.h"

#include "slurm/text/names.h"

#define NO_SUCH_NODES "Requested node configuration is not available"
#define AGAINST_POLICY "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"

struct wording {
    const char *text;
    const char *detail; /* %s stands for the subject */
    bool detail_in_test;
};

static const struct wording wordings[] = {
    [REFUSAL_NONE] = {"No error"},
    [REFUSAL_UNKNOWN_PARTITION] = {"Invalid partition name specified", "invalid partition specified: %s",
                                   true},
    [REFUSAL_NO_DEFAULT_PARTITION] = {"No partition specified or system default partition"},
    [REFUSAL_PARTITION_UNAVAILABLE] = {"Required partition not available (inactive or drain)"},
    [REFUSAL_PARTITION_ACCESS] = {"Invalid account or account/partition combination specified"},
    [REFUSAL_PARTITION_GROUP] = {"User's group not permitted to use this partition"},
    [REFUSAL_PARTITION_CONFIGURATION] = {"Requested partition configuration not available now"},
    [REFUSAL_ACCESS] = {"Access/permission denied"},
    [REFUSAL_ACCOUNT] = {"Invalid account or account/partition combination specified"},
    [REFUSAL_QOS] = {"Invalid qos specification"},
    [REFUSAL_RESERVATION] = {"Requested reservation is invalid"},
    [REFUSAL_RESERVATION_ACCESS] = {"Access denied to requested reservation"},
    [REFUSAL_RESERVATION_UNUSABLE] = {"Requested reservation not usable now"},
    [REFUSAL_LICENSE] = {"Invalid license specification"},
    [REFUSAL_FEATURE] = {"Invalid feature specification"},
    [REFUSAL_PREFERENCE] = {"Invalid preferred feature specification"},
    [REFUSAL_GRES] = {"Invalid generic resource (gres) specification"},
    [REFUSAL_GRES_UNSUPPORTED] = {"Requested GRES option unsupported by configured SelectType plugin"},
    [REFUSAL_NODE_NAME] = {"Invalid node name specified"},
    [REFUSAL_NODE_COUNT] = {"Node count specification invalid"},
    [REFUSAL_NODES_OUTSIDE_PARTITION] = {"Requested nodes not in this partition"},
    [REFUSAL_NO_NODES] = {NO_SUCH_NODES},
    [REFUSAL_NODE_CONFIGURATION] = {NO_SUCH_NODES},
    [REFUSAL_CPUS_PER_NODE] = {NO_SUCH_NODES, "CPU count per node can not be satisfied"},
    [REFUSAL_MEMORY_PER_NODE] = {NO_SUCH_NODES, "Memory specification can not be satisfied"},
    [REFUSAL_LAYOUT_PER_NODE] = {NO_SUCH_NODES,
                                 "Socket, core and/or thread specification can not be satisfied"},
    [REFUSAL_TMP_DISK] = {NO_SUCH_NODES, "Temporary disk specification can not be satisfied"},
    [REFUSAL_MEMORY_LIMIT] = {"Memory required by task is not available"},
    [REFUSAL_TOO_MANY_CPUS] = {"More processors requested than permitted"},
    [REFUSAL_CPU_COUNT] = {"CPU count specification invalid"},
    [REFUSAL_TASK_COUNT] = {"Task count specification invalid"},
    [REFUSAL_TIME_LIMIT] = {"Requested time limit is invalid (missing or exceeds some limit)"},
    [REFUSAL_TIME_MIN] = {"Invalid time-min specification (exceeds job's time or other limits)"},
    [REFUSAL_NICE] = {"Invalid --nice value"},
    [REFUSAL_ARRAY] = {"Invalid job array specification"},
    [REFUSAL_DEPENDENCY] = {"Job dependency problem"},
    [REFUSAL_CIRCULAR_DEPENDENCY] = {"Circular job dependency"},
    [REFUSAL_TOO_MANY_JOBS] = {"Resource temporarily unavailable"},
    [REFUSAL_LIMIT] = {AGAINST_POLICY, "%s", true},
    [REFUSAL_RULE] = {"Unspecified error", "%s", true},
    [REFUSAL_BUDGET] = {AGAINST_POLICY, "%s", true},
    [REFUSAL_WORDED] = {NULL},
};

const char *slurm_refusal_detail(const struct refusal *why)
{
    const char *detail = wordings[why->kind].detail;
    const char *subject = why->kind == REFUSAL_LIMIT ? slurm_limit_name(&why->limit) : why->subject;

    return detail ? text_format(detail, text_or(subject, "")) : NULL;
}

const char *slurm_refusal_test_detail(const struct refusal *why)
{
    return wordings[why->kind].detail_in_test ? slurm_refusal_detail(why) : NULL;
}

const char *slurm_refusal_text(const struct refusal *why)
{
    return text_or(wordings[why->kind].text, why->subject);
}
