/* The one list of what a real cluster acts on, in a way that its users see, and mocksched only keeps. Keys
 * that concern the daemons alone, such as ports, logs and timeouts, are not worth naming. */
#include <string.h>

#include "base/list_search.h"
#include "site/companions.h"
#include "site/nodes.h"
#include "site/review.h"

#define NOT_ENFORCED "it is not enforced"
#define NOT_IN_PRIORITY "it has no part in priorities"
#define NEVER_RUN "the program is never run"
#define NO_TOPOLOGY "jobs are placed without regard to the network"
#define NO_BINDING "tasks are not bound in this way"
#define USUAL_VICTIMS "jobs are preempted as without it"
#define NEEDS_ASSOCIATIONS \
    "as on Slurm, it holds only with accounting and AccountingStorageEnforce=associations"
#define ALWAYS_ON "nodes are always powered up"
#define OWN_BACKFILL "start times may differ, since backfill here follows only bf_window and bf_max_job_test"

/* Whatever the key, these ask for nothing. Patterns are in lower case, with blanks between them. */
#define PLAIN_VALUES "0 -1 no none */none unlimited infinite 00:00:00"

static bool lacks_hooks(const struct site *site)
{
    return !site->hooks.are_run;
}

static bool runs_hooks(const struct site *site)
{
    return site->hooks.are_run;
}

static bool spares_memory(const struct site *site)
{
    return !site->enforce_memory;
}

static bool ignores_account_lists(const struct site *site)
{
    return site->ignores_account_lists;
}

static bool has_own_governors(const struct site *site)
{
    struct strings names =
        strings_split(text_lower(text_or(settings_get(&site->settings, "CpuFreqGovernors"), "")), ", ");

    strings_sort(&names);
    return !text_equal(strings_join(&names, ","), "ondemand,performance,userspace");
}

static bool has_room_for_nodes(const struct site *site)
{
    int64_t most = 0;

    key_read_count(settings_get(&site->settings, "MaxNodeCount"), &most);
    return most > (int64_t)site->nodes.count && !site->source->supplied_nodes.count;
}

#define HOOK(key)                                                                        \
    {                                                                                    \
        NULL, key, "the program is run only with MockRunHooks=yes", .holds = lacks_hooks \
    }

static const struct unapplied {
    const struct line_kind *kind; /* NULL: cluster-wide */
    const char *key;
    const char *consequence;
    const char *only;   /* of the entries in its list, those that are meant; NULL for any value */
    const char *except; /* further plain values, or entries */
    bool (*holds)(const struct site *site);
} unapplied[] = {
    {NULL, "AccountingStorageEnforce", "jobs and steps are recorded all the same", "nojobs nosteps"},
    {NULL, "AccountingStorageEnforce", "any wckey is taken", "wckeys all"},
    {NULL, "AccountingStoreFlags", "sacct still shows the paths of a job's streams", "no_stdio"},
    {NULL, "AcctGatherEnergyType", "no energy is measured"},
    {NULL, "AcctGatherProfileType", "no profile is written"},
    {NULL, "BurstBufferType", "there are no burst buffers, and #BB and #DW lines are ignored"},
    {NULL, "CliFilterPlugins", "only the Lua plugin is run", "*", "lua */lua syslog */syslog"},
    {NULL, "CompleteWait", "jobs start while others are completing"},
    {NULL, "CpuFreqGovernors", "--cpu-freq takes a frequency, OnDemand, Performance and UserSpace",
     .holds = has_own_governors},
    {NULL, "DataParserParameters", "--json has the one form of v0.0.42"},
    {NULL, "DependencyParameters", NOT_ENFORCED, "max_depend_depth=*"},
    {NULL, "DisableRootJobs", "root may submit, as any user may"},
    {NULL, "HealthCheckProgram", NEVER_RUN ", so it drains no node; `mocksched fault` can"},
    {NULL, "InactiveLimit", "an allocation without steps is not ended"},
    {NULL, "JobAcctGatherParams", "a job may use more memory than it asked for; set MockEnforceMemory=yes",
     "overmemorykill", .holds = spares_memory},
    {NULL, "JobCompType", "no completion log is written, so `sacct --completion` fails"},
    {NULL, "JobContainerType", "jobs share this machine's /tmp; MockJobTemp=TMPDIR gives each a folder"},
    {NULL, "JobSubmitPlugins", "what the plugin changes or refuses is not known; write it as MockRule lines",
     "*",
     "lua */lua require_timelimit */require_timelimit all_partitions */all_partitions logging */logging"},
    {NULL, "LaunchParameters", "srun starts a step without first looking for its program", "test_exec"},
    {NULL, "LaunchParameters", "ulimits are propagated as usual", "ulimit_pam_adopt"},
    {NULL, "MailProg", NEVER_RUN ", and mail goes to the cluster's file mailbox",
     .except = "*/mail */mailx */s-nail */true"},
    {NULL, "MaxJobId", "job ids do not start over", .except = "67043328 0x03ff0000"},
    {NULL, "MaxNodeCount", "no further node registers itself; add NodeName lines for them",
     .holds = has_room_for_nodes},
    {NULL, "MCSPlugin", "jobs have no labels, and share nodes regardless"},
    {NULL, "MemLimitEnforce", "a job may use more memory than it asked for; set MockEnforceMemory=yes",
     .holds = spares_memory},
    {NULL, "NamespaceType", "jobs share this machine's /tmp; MockJobTemp=TMPDIR gives each a folder"},
    {NULL, "NodeFeaturesPlugins", "a node's features never change, and it is never rebooted"},
    {NULL, "PlugStackConfig", "no SPANK plugin is loaded, so the options that they add are refused"},
    {NULL, "PreemptParameters", USUAL_VICTIMS, "reorder_count=* strict_order suspend_grace_time"},
    {NULL, "PriorityFlags", NOT_IN_PRIORITY, "calculate_running incr_only"},
    {NULL, "PriorityFlags", "the classic formula stands in for it", "depth_oblivious"},
    {NULL, "PrioritySiteFactorPlugin", NOT_IN_PRIORITY},
    {NULL, "PrologFlags", "different jobs' prologs run side by side", "serial", .holds = runs_hooks},
    {NULL, "PrologFlags", "salloc waits for the prologs", "nohold", .holds = runs_hooks},
    {NULL, "PrologFlags", "--x11 forwards no display", "x11"},
    {NULL, "ResumeProgram", ALWAYS_ON},
    {NULL, "ResvEpilog", NEVER_RUN},
    {NULL, "ResvOverRun", "a job may not outlast its reservation"},
    {NULL, "ResvProlog", NEVER_RUN},
    {NULL, "SallocDefaultCommand", "salloc starts a shell; use LaunchParameters=use_interactive_step"},
    {NULL, "SchedulerParameters", OWN_BACKFILL,
     "bf_max_job_user* bf_max_job_part=* bf_max_job_assoc=* bf_max_job_start=* bf_max_job_array_resv=* "
     "bf_min_age_reserve=* bf_min_prio_reserve=* bf_job_part_count_reserve=* bf_busy_nodes bf_licenses "
     "bf_hetjob_* assoc_limit_stop"},
    {NULL, "SchedulerParameters", "a job that fits starts at once", "defer defer_batch"},
    {NULL, "SchedulerParameters", "jobs are placed as without it", "pack_serial_at_end spec_cores_first"},
    {NULL, "SchedulerParameters", NOT_ENFORCED,
     "disable_job_shrink disable_hetjob_steps max_submit_line_size=* extra_constraints whole_hetjob"},
    {NULL, "SchedulerParameters", "such requests are refused, as without it",
     "allow_zero_lic ignore_constraint_validation ignore_prefer_validation"},
    {NULL, "SchedulerParameters", "--time-min stays a lower bound", "time_min_as_soft_limit"},
    {NULL, "SchedulerParameters", "only PreemptParameters is read for that", "preempt_*"},
    {NULL, "ScronParameters", "there is no scrontab", "enable"},
    {NULL, "SlurmctldParameters", "commands are never slowed down; `mocksched fault` can", "rl_enable"},
    {NULL, "SlurmctldParameters", "only operators may delete a reservation", "user_resv_delete"},
    {NULL, "SlurmctldParameters", "only PreemptParameters is read for that", "preempt_*"},
    {NULL, "SuspendProgram", ALWAYS_ON},
    {NULL, "TaskPlugin",
     "jobs see all of this machine's CPUs and memory; MockEnforceMemory=yes ends those that use too much",
     "cgroup */cgroup", .holds = spares_memory},
    {NULL, "TaskPlugin", "tasks are bound to no CPUs, and see all of this machine's", "affinity */affinity"},
    {NULL, "TaskPluginParam", NO_BINDING, "cores sockets threads verbose autobind*"},
    {NULL, "TopologyPlugin", NO_TOPOLOGY, .except = "*/default */flat"},
    {NULL, "TrackWCKey", "a job has no default wckey"},
    {NULL, "UsePAM", "jobs get no ulimits from PAM"},
    {NULL, "VSizeFactor", NOT_ENFORCED},
    HOOK("Epilog"),
    HOOK("EpilogSlurmctld"),
    HOOK("Prolog"),
    HOOK("PrologSlurmctld"),
    HOOK("SrunEpilog"),
    HOOK("SrunProlog"),
    HOOK("TaskEpilog"),
    HOOK("TaskProlog"),

    {&node_line, "CpuBind", NO_BINDING},
    {&node_line, "RestrictedCoresPerGPU", NOT_ENFORCED},
    {&node_line, "Topology", NO_TOPOLOGY},

    {&partition_line, "AllowAccounts", NEEDS_ASSOCIATIONS, .except = "all", .holds = ignores_account_lists},
    {&partition_line, "AllowGroups",
     "it is compared with the user's main group on this machine; delete it if you are a member",
     .except = "all"},
    {&partition_line, "CpuBind", NO_BINDING},
    {&partition_line, "DenyAccounts", NEEDS_ASSOCIATIONS, .holds = ignores_account_lists},
    {&partition_line, "DisableRootJobs", "root may submit, as any user may"},
    {&partition_line, "ExclusiveTopo", NO_TOPOLOGY},
    {&partition_line, "PowerDownOnIdle", ALWAYS_ON},
    {&partition_line, "Topology", NO_TOPOLOGY},

    {&qos_line, "Flags", NOT_ENFORCED, "enforceusagethreshold"},
    {&qos_line, "MinPrioThreshold", OWN_BACKFILL},
    {&qos_line, "UsageThreshold", NOT_ENFORCED},

    {&association_line, "MinPrioThreshold", OWN_BACKFILL},
};

static bool fits(const char *value, const char *patterns)
{
    struct strings list = strings_split(patterns, " ");
    return list_any(pattern, &list, text_matches(text_lower(value), *pattern));
}

static const char *unapplied_part(const struct unapplied *row, const char *value)
{
    struct strings entries = strings_split(value, row->only ? ", " : ""), named = {0};

    list_each(entry, &entries)
        if ((!row->only || fits(*entry, row->only)) && !fits(*entry, PLAIN_VALUES) &&
            !fits(*entry, row->except))
            list_add(&named, *entry);
    return named.count ? strings_join(&named, ",") : NULL;
}

void review_unapplied(const struct site *site, const struct written_line *line, struct findings *findings)
{
    const struct line_kind *kind = line->kind == &user_line ? &association_line : line->kind;

    list_each(word, &line->words)
        for (const struct unapplied *row = unapplied; row < unapplied + COUNT_OF(unapplied); row++) {
            bool is_meant = row->kind == kind && text_equal_nocase(row->key, word->name);
            const char *part = is_meant ? unapplied_part(row, word->value) : NULL;
            if (part && (!row->holds || row->holds(site)))
                review_add(findings, FINDING_NO_EFFECT, line->place,
                           row->only ? text_format("%s=%s", row->key, part) : row->key, "%s=%s: %s", row->key,
                           part, row->consequence);
        }
}

/* Slurm reads these although no key names them. */
static const struct setting unread_files[] = {
    {"oci.conf", "--container starts no container"},
    {"plugstack.conf", "no SPANK plugin is loaded, so the options that they add are refused"},
    {"topology.yaml", NO_TOPOLOGY},
};

/* A script's first line that seems to reach outside it. Each job that gets there is told so too. */
static void review_script(const struct companion *script, struct findings *findings)
{
    static const char *const calls[] = {"io.open",    "io.popen", "io.lines",
                                        "os.execute", "dofile",   "loadfile"};
    struct strings lines = strings_fields(script->text, '\n');

    for (size_t index = 0; index < lines.count; index++) {
        const char *line = lines.items[index], *comment = strstr(line, "--");
        const char *code = comment ? text_slice(line, (size_t)(comment - line)) : line;
        const char *const *call = table_find(each, calls, strstr(code, *each));
        if (call) {
            review_add(findings, FINDING_NO_EFFECT, (struct place){script->path, (int)index + 1},
                       text_format("%s in %s", *call, script->name),
                       "%s fails, since a script here has no files or processes; put what it would read into "
                       "the script",
                       *call);
            return;
        }
    }
}

void review_neighbours(const struct site *site, struct findings *findings)
{
    for (const struct setting *file = unread_files; file < unread_files + COUNT_OF(unread_files); file++) {
        const char *path = companion_path(site, file->name);
        if (path)
            review_add(findings, FINDING_NO_EFFECT, (struct place){path}, file->name, "it is not read: %s",
                       file->value);
    }
    list_each(script, &site->companions)
        review_script(script, findings);
}
