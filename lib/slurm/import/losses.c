/* What an import cannot carry over, each said once with the things that it concerns. */
#include "base/hostlist.h"
#include "slurm/import/parts.h"

enum { MAX_LOSSES = 200 };

#define NEVER_RUN "is never run"
#define NO_PREEMPTION "jobs are preempted only by a fault"
#define NOT_ENFORCED "is not enforced"
#define NOT_IN_PRIORITY "has no part in priorities"

static const struct idle_key {
    const char *key;
    const char *harmless; /* patterns, separated by spaces */
    const char *consequence;
} idle_keys[] = {
    {"JobSubmitPlugins", "", "what the plugins change or refuse is not listed; add it as MockRule lines"},
    {"CliFilterPlugins", "", "what the plugins change or refuse is not listed; add it as MockRule lines"},
    {"Prolog", "", NEVER_RUN},
    {"PrologSlurmctld", "", NEVER_RUN},
    {"SrunProlog", "", NEVER_RUN},
    {"TaskProlog", "", NEVER_RUN},
    {"Epilog", "", NEVER_RUN},
    {"EpilogSlurmctld", "", NEVER_RUN},
    {"SrunEpilog", "", NEVER_RUN},
    {"TaskEpilog", "", NEVER_RUN},
    {"BurstBufferType", "*/none", "there are no burst buffers"},
    {"TopologyPlugin", "*/none */default */flat", "jobs are placed without regard to the network"},
    {"PrivateData", "none", "every user sees every job"},
    {"MaxTasksPerNode", "512", NOT_ENFORCED},
    {"PreemptType", "*/none", NO_PREEMPTION},
    {"Preempt", "", NO_PREEMPTION},
    {"PriorityWeightAssoc", "0", NOT_IN_PRIORITY},
    {"PriorityWeightTRES", "", NOT_IN_PRIORITY},
    {"PriorityFavorSmall", "no 0", NOT_IN_PRIORITY},
    {"AllowGroups", "all", "is compared with your main group on this machine; delete it if you are a member"},
    {"AllocNodes", "all", NOT_ENFORCED},
    {"Alternate", "", "jobs are not moved there"},
    {"ExclusiveUser", "no", NOT_ENFORCED},
    {"ExclusiveTopo", "no", NOT_ENFORCED},
    {"MaxCPUsPerSocket", "unlimited", NOT_ENFORCED},
    {"OverSubscribe", "no exclusive *:1", "jobs never share a CPU"},
    {"UsageThreshold", "", NOT_ENFORCED},
    {"LimitFactor", "", NOT_ENFORCED},
    {"GrpJobsAccrue", "", NOT_IN_PRIORITY},
    {"MaxJobsAccrue", "", NOT_IN_PRIORITY},
    {"MaxJobsAccruePerUser", "", NOT_IN_PRIORITY},
    {"MaxJobsAccruePerAccount", "", NOT_IN_PRIORITY},
    {"MaxTRESRunMins", "", NOT_ENFORCED},
    {"GrpTRESMins", "", "what has been used so far is not listed, so all of it is left"},
    {"GrpWall", "", "what has been used so far is not listed, so all of it is left"},
    {"Flags", "denyonlimit overpartqos partitiontimelimit partitionmaxnodes nodecay", "has no effect"},
};

void losses_add(struct losses *losses, const char *subject, const char *text)
{
    struct loss *found = NULL;

    if (losses->count >= MAX_LOSSES)
        subject = NULL, text = "and more";
    list_each(loss, losses)
        if (text_equal(loss->text, text))
            found = loss;
    if (!found) {
        list_add(losses, (struct loss){.text = text});
        found = &losses->items[losses->count - 1];
    }
    if (subject)
        list_add(&found->subjects, subject);
}

static void weigh_one(struct losses *losses, const char *subject, const struct idle_key *row,
                      const char *value)
{
    struct strings harmless = strings_split(row->harmless, " ");

    list_each(pattern, &harmless)
        if (text_matches(text_lower(value), *pattern))
            return;
    losses_add(losses, subject, text_format("%s=%s: %s", row->key, value, row->consequence));
}

void losses_weigh(struct losses *losses, const char *subject, const char *key, const char *value)
{
    for (const struct idle_key *row = idle_keys; row < idle_keys + COUNT_OF(idle_keys); row++) {
        if (!text_equal(row->key, key))
            continue;
        struct strings values = strings_split(value, text_equal(key, "Flags") ? "," : "");
        list_each(one, &values)
            weigh_one(losses, subject, row, *one);
    }
}

struct strings losses_lines(const struct losses *losses)
{
    struct strings lines = {0};

    list_each(loss, losses)
        list_add(&lines, loss->subjects.count
                             ? text_format("%s (%s)", loss->text, hostlist_fold(&loss->subjects))
                             : loss->text);
    return lines;
}
