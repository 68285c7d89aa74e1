/* The keys that describe the whole cluster. */
#include <string.h>

#include "base/list_search.h"
#include "site/dialects.h"
#include "site/settings.h"

static bool parse_dialect(const struct key_row *row, const char *value, void *item)
{
    return site_dialect(value) && key_name.parse(row, site_dialect(value)->name, item);
}

static bool parse_cluster_name(const struct key_row *row, const char *value, void *item)
{
    return key_name.parse(row, text_lower(value), item);
}

/* For a plugin: sets a flag if it is the row's second choice. */
static bool parse_plugin(const struct key_row *row, const char *value, void *item)
{
    for (size_t index = 0; row->choices[index]; index++)
        if (text_equal_nocase(value, row->choices[index]) ||
            text_equal_nocase(value, strchr(row->choices[index], '/') + 1)) {
            *(bool *)key_member(row, item) = index == 1;
            return true;
        }
    return false;
}

static bool parse_part_limits(const struct key_row *row, const char *value, void *item)
{
    bool enforced;

    if (key_flag.parse(&(struct key_row){0}, value, &enforced))
        value = enforced ? "ANY" : "NO";
    return key_choice.parse(row, value, item);
}

static bool parse_enforcement(const struct key_row *row, const char *value, void *item)
{
    struct strings words = strings_split(value, ", ");
    const char *known = "0 1 2 all associations limits nojobs none nosteps qos safe wckeys";
    struct enforcement *enforce = key_member(row, item);

    if (list_any(word, &words, !text_is_among(*word, known)))
        return false;
    bool all = strings_contain_nocase(&words, "all");
    enforce->safe = all || strings_contain_nocase(&words, "safe");
    enforce->qos = all || strings_contain_nocase(&words, "qos");
    enforce->limits = enforce->safe || list_any(word, &words, text_is_among(*word, "limits 2"));
    enforce->associations = enforce->limits || enforce->qos ||
                            list_any(word, &words, text_is_among(*word, "associations wckeys 1"));
    return true;
}

/* Sets a flag for any of `plugins`, which are those of all releases, and clears it for "none". */
static bool read_switch(const char *value, const char *prefix, const char *plugins, bool *is_on)
{
    const char *plugin = text_or(text_after_nocase(value, prefix), value);
    bool is_none = !*plugin || text_equal_nocase(plugin, "none");

    if (!is_none && !text_is_among(plugin, plugins))
        return false;
    *is_on = !is_none;
    return true;
}

static bool parse_accounting(const struct key_row *row, const char *value, void *item)
{
    return read_switch(value, "accounting_storage/", "slurmdbd ctld_relay filetxt mysql pgsql",
                       key_member(row, item));
}

static bool parse_gathering(const struct key_row *row, const char *value, void *item)
{
    return read_switch(value, "jobacct_gather/", "linux cgroup aix", key_member(row, item));
}

/* A bit for each of the row's choices. As in Slurm, "job" will do for "jobs". */
static bool parse_private_data(const struct key_row *row, const char *value, void *item)
{
    struct strings words = strings_split(value, ", ");
    unsigned bits = 0;

    list_each(word, &words) {
        unsigned index = 0;
        while (row->choices[index] && !text_equal_nocase(*word, row->choices[index]) &&
               !text_equal_nocase(text_format("%ss", *word), row->choices[index]))
            index++;
        if (row->choices[index])
            bits |= 1U << index;
        else if (text_equal_nocase(*word, "all"))
            bits = (PRIVATE_USERS << 1) - 1;
        else if (!text_is_among(*word, "none cloud"))
            return false;
    }
    *(unsigned *)key_member(row, item) = bits;
    return true;
}

static bool parse_licenses(const struct key_row *row, const char *value, void *item)
{
    struct strings pieces = strings_split(value, ",;");
    struct amounts *licenses = key_member(row, item);

    *licenses = (struct amounts){0};
    list_each(piece, &pieces) {
        size_t length = strcspn(*piece, ":*");
        int64_t count = 1;
        if (length == 0 || ((*piece)[length] && !key_read_count(*piece + length + 1, &count)))
            return false;
        amounts_add(licenses, text_slice(*piece, length), count);
    }
    return true;
}

static bool parse_scheduler_parameters(const struct key_row *row, const char *value, void *item)
{
    static const struct key_row parameters[] = {
        {"bf_window=", &key_minutes, offsetof(struct site, backfill_window)},
        {"bf_max_job_test=", &key_positive, offsetof(struct site, backfill_depth)},
        {"max_array_tasks=", &key_count, offsetof(struct site, max_array_tasks)},
        {"max_script_size=", &key_count, offsetof(struct site, max_script_size)},
    };
    struct strings words = strings_split(value, ", ");

    (void)row;
    list_each(word, &words) {
        const struct key_row *known = table_find(each, parameters, text_after_nocase(*word, each->name));
        if (known && key_set(known, *word + strlen(known->name), item))
            return false;
    }
    return true;
}

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

/* They become the names of files, shell functions and variables. */
static bool parse_identifiers(const struct key_row *row, const char *value, void *item)
{
    return !value[strspn(value, NAME_LETTERS ", ")] && key_list.parse(row, value, item);
}

size_t variable_name_length(const char *assignment)
{
    size_t length = strspn(assignment, NAME_LETTERS);
    return assignment[length] == '=' && strspn(assignment, "0123456789") == 0 ? length : 0;
}

static bool parse_variable(const struct key_row *row, const char *value, void *item)
{
    size_t length = variable_name_length(value);

    if (length)
        settings_set(key_member(row, item), text_slice(value, length), value + length + 1);
    return length;
}

/* It must stay inside the cluster's folder. */
static bool parse_folder(const struct key_row *row, const char *value, void *item)
{
    const char *path = strchr(value, '=');
    return path && path[1] && path[1] != '/' && !strstr(path, "..") && parse_variable(row, value, item);
}

/* Only checked: its readers take it from the settings. */
static bool parse_size(const struct key_row *row, const char *value, void *item)
{
    int64_t megabytes;

    (void)row, (void)item;
    return megabytes_parse(value, &megabytes);
}

static const struct key_type commands_type = {"a list of commands' names", parse_identifiers};
static const struct key_type variables_type = {"a list of variables' names", parse_identifiers};
static const struct key_type size_type = {"a size such as 500G", parse_size};
static const struct key_type dialect_type = {.parse = parse_dialect, .choices = site_dialect_names};
static const struct key_type cluster_name_type = {"a name", parse_cluster_name};
static const struct key_type plugin_type = {"a plugin", parse_plugin};
static const struct key_type part_limits_type = {"a choice", parse_part_limits};
static const struct key_type enforcement_type = {"a list of associations, limits, qos and safe",
                                                 parse_enforcement};
static const struct key_type accounting_type = {"accounting_storage/slurmdbd or " NO_ACCOUNTING,
                                                parse_accounting};
static const struct key_type gathering_type = {"jobacct_gather/linux, jobacct_gather/cgroup or " NO_GATHERING,
                                               parse_gathering};
static const struct key_type private_data_type = {"a list", parse_private_data};
static const struct key_type licenses_type = {"a list of NAME[:COUNT]", parse_licenses};
static const struct key_type scheduler_type = {
    "a number after each of bf_window, bf_max_job_test, max_array_tasks and max_script_size",
    parse_scheduler_parameters};
const struct key_type key_variable = {"NAME=VALUE", parse_variable};
const struct key_type key_folder = {"NAME=PATH, with a relative path that has no '..'", parse_folder};

const char *const private_data_names[] = {"accounts",     "events", "jobs",  "nodes", "partitions",
                                          "reservations", "usage",  "users", NULL};
static const char *const part_limits[] = {"NO", "ANY", "ALL", NULL};
static const char *const priority_plugins[] = {"priority/basic", "priority/multifactor", NULL};
static const char *const usage_resets[] = {"NONE",    "NOW",       "DAILY",  "WEEKLY",
                                           "MONTHLY", "QUARTERLY", "YEARLY", NULL};
static const char *const scheduler_plugins[] = {"sched/builtin", "sched/backfill", NULL};
static const char *const select_plugins[] = {"select/cons_tres", "select/linear", "select/cons_res", NULL};

/* Those that are kept as written, from this release and then from earlier and later ones. */
static const char *const kept_settings[] = {
    "AccountingStorageBackupHost",
    "AccountingStorageExternalHost",
    "AccountingStorageHost",
    "AccountingStorageParameters",
    "AccountingStoragePass",
    "AccountingStoragePort",
    "AccountingStorageUser",
    "AccountingStoreFlags",
    "AcctGatherEnergyType",
    "AcctGatherFilesystemType",
    "AcctGatherInterconnectType",
    "AcctGatherNodeFreq",
    "AcctGatherProfileType",
    "AuthAltParameters",
    "AuthAltTypes",
    "AuthInfo",
    "AuthType",
    "BackupAddr",
    "BackupController",
    "BatchStartTimeout",
    "BcastExclude",
    "BcastParameters",
    "BurstBufferType",
    "CertmgrParameters",
    "CertmgrType",
    "CliFilterPlugins",
    "CommunicationParameters",
    "CompleteWait",
    "ControlAddr",
    "ControlMachine",
    "CpuFreqDef",
    "CpuFreqGovernors",
    "CredType",
    "DataParserParameters",
    "DebugFlags",
    "DependencyParameters",
    "EioTimeout",
    "Epilog",
    "EpilogMsgTime",
    "EpilogSlurmctld",
    "FederationParameters",
    "GetEnvTimeout",
    "GpuFreqDef",
    "GroupUpdateForce",
    "GroupUpdateTime",
    "HashPlugin",
    "HealthCheckInterval",
    "HealthCheckNodeState",
    "HealthCheckProgram",
    "InactiveLimit",
    "InteractiveStepOptions",
    "JobAcctGatherFrequency",
    "JobAcctGatherParams",
    "JobCompHost",
    "JobCompLoc",
    "JobCompParams",
    "JobCompPass",
    "JobCompPort",
    "JobCompType",
    "JobCompUser",
    "JobContainerType",
    "JobSubmitPlugins",
    "LaunchParameters",
    "LogTimeFormat",
    "MailDomain",
    "MailProg",
    "MaxDBDMsgs",
    "MaxJobId",
    "MaxNodeCount",
    "MCSParameters",
    "MCSPlugin",
    "MessageTimeout",
    "MpiDefault",
    "MpiParams",
    "NodeFeaturesPlugins",
    "PluginDir",
    "PlugStackConfig",
    "PrEpParameters",
    "PrEpPlugins",
    "PriorityParameters",
    "PrioritySiteFactorParameters",
    "PrioritySiteFactorPlugin",
    "ProctrackType",
    "Prolog",
    "PrologSlurmctld",
    "PropagatePrioProcess",
    "PropagateResourceLimits",
    "PropagateResourceLimitsExcept",
    "RebootProgram",
    "ReconfigFlags",
    "ResumeFailProgram",
    "ResumeProgram",
    "ResumeRate",
    "ResumeTimeout",
    "ResvEpilog",
    "ResvOverRun",
    "ResvProlog",
    "ReturnToService",
    "SchedulerTimeSlice",
    "ScronParameters",
    "SlurmctldAddr",
    "SlurmctldDebug",
    "SlurmctldHost",
    "SlurmctldLogFile",
    "SlurmctldParameters",
    "SlurmctldPidFile",
    "SlurmctldPort",
    "SlurmctldPrimaryOffProg",
    "SlurmctldPrimaryOnProg",
    "SlurmctldSyslogDebug",
    "SlurmctldTimeout",
    "SlurmdDebug",
    "SlurmdLogFile",
    "SlurmdParameters",
    "SlurmdPidFile",
    "SlurmdPort",
    "SlurmdSpoolDir",
    "SlurmdSyslogDebug",
    "SlurmdTimeout",
    "SlurmdUser",
    "SlurmSchedLogFile",
    "SlurmSchedLogLevel",
    "SlurmUser",
    "SrunEpilog",
    "SrunPortRange",
    "SrunProlog",
    "StateSaveLocation",
    "SuspendExcNodes",
    "SuspendExcParts",
    "SuspendExcStates",
    "SuspendProgram",
    "SuspendRate",
    "SuspendTime",
    "SuspendTimeout",
    "SwitchParameters",
    "SwitchType",
    "TaskEpilog",
    "TaskPlugin",
    "TaskPluginParam",
    "TaskProlog",
    "TCPTimeout",
    "TLSParameters",
    "TLSType",
    "TmpFS",
    "TopologyParam",
    "TopologyPlugin",
    "TrackWCKey",
    "TreeWidth",
    "UnkillableStepProgram",
    "UnkillableStepTimeout",
    "UsePAM",
    "VSizeFactor",
    "X11Parameters",
    "AccountingStorageLoc",
    "AccountingStoreJobComment",
    "AcctGatherInfinibandType",
    "BurstBufferParameters",
    "CacheGroups",
    "CheckpointType",
    "CoreSpecPlugin",
    "CryptoType",
    "DefaultStorageHost",
    "DefaultStorageLoc",
    "DefaultStoragePass",
    "DefaultStoragePort",
    "DefaultStorageType",
    "DefaultStorageUser",
    "ExtSensorsFreq",
    "ExtSensorsType",
    "FastSchedule",
    "JobCheckpointDir",
    "JobCredentialPrivateKey",
    "JobCredentialPublicCertificate",
    "KeepAliveTime",
    "Layouts",
    "MemLimitEnforce",
    "MsgAggregationParams",
    "PowerParameters",
    "PowerPlugin",
    "RoutePlugin",
    "SallocDefaultCommand",
    "SbcastParameters",
    "SchedulerAuth",
    "SchedulerPort",
    "SchedulerRootFilter",
    "SlurmctldPlugstack",
    "LaunchType",
    "CertgenParameters",
    "CertgenType",
    "CliFilterParameters",
    "HealthCheckTimeout",
    "HttpParserType",
    "JobCompPassScript",
    "LicenseParameters",
    "MetricsAuthUsers",
    "MetricsParameters",
    "MetricsType",
    "NamespaceType",
    "SlurmctldHttpAuthParameters",
    "SlurmdHttpAuthParameters",
    "UrlParserType",
    "ChosLoc",
    "SlurmdPlugstack",
    NULL,
};

const char *const timing_names[] = {"instant", "real", NULL};

#define AT(member) offsetof(struct site, member)
const struct key_row setting_keys[] = {
    {"MockName", &key_name, AT(name)},
    {"MockSummary", &key_text, AT(summary)},
    {"MockDialect", &dialect_type, AT(dialect)},
    {"MockLoginHost", &key_name, AT(login_host)},
    {"MockAdministrators", &key_list, AT(administrators)},
    {"MockSimulate", &key_flag, AT(simulate)},
    {"MockAcceptAny", &key_flag, AT(accepts_any_name)},
    {"MockAnyUser", &key_flag, AT(takes_any_user)},
    {"MockGrow", &key_flag, AT(grows)},
    {"MockLenient", &key_flag, AT(lenient)},
    {"MockAutoMpi", &key_flag, AT(auto_mpi)},
    {"MockEnforceMemory", &key_flag, AT(enforce_memory)},
    {"MockRunHooks", &key_flag, AT(hooks.are_run)},
    {"MockNodeNames", &key_flag, AT(names_nodes)},
    {"MockMaxRealJobs", &key_positive, AT(max_real_jobs)},
    {"MockRequeueDelay", &key_seconds, AT(requeue_delay)},
    {"MockTiming", &key_choice, AT(timing), .choices = timing_names},
    {"MockCommands", &commands_type, AT(commands)},
    {"MockVariable", &key_variable, AT(variables)},
    {"MockFolder", &key_folder, AT(folders)},
    {"MockDefaultFolder", &key_folder, AT(default_folders)},
    {"MockJobTemp", &variables_type, AT(temporary_variables)},
    {"MockSqueueFormat", NULL, AT(settings)},
    {"MockSqueueSort", NULL, AT(settings)},
    {"MockDiskQuota", &size_type},
    {"MockSetting", &key_variable, AT(settings)},

    {"AccountingStorageEnforce", &enforcement_type, AT(enforce)},
    {"AccountingStorageTRES", &key_list, AT(tracked_tres)},
    {"AccountingStorageType", &accounting_type, AT(keeps_accounts)},
    {"AllowSpecResourcesUsage", &key_flag, AT(allows_spec_override)},
    {"ClusterName", &cluster_name_type, AT(cluster_name)},
    {"DefCpuPerGPU", &key_count, AT(default_cpus_per_gpu)},
    {"DefMemPerCPU", &key_memory_policy, AT(memory.default_per_cpu),
     .rival_offset = AT(memory.default_per_node)},
    {"DefMemPerGPU", &key_memory_policy, AT(memory.default_per_gpu)},
    {"DefMemPerNode", &key_memory_policy, AT(memory.default_per_node),
     .rival_offset = AT(memory.default_per_cpu)},
    {"DisableRootJobs", &key_flag, AT(disables_root_jobs)},
    {"EnforcePartLimits", &part_limits_type, AT(enforce_part_limits), .choices = part_limits},
    {"EpilogTimeout", &key_bound, AT(hooks.epilog_timeout)},
    {"FairShareDampeningFactor", &key_count, AT(priority.dampening)},
    {"FirstJobId", &key_positive, AT(first_job_id)},
    {"GresTypes", &key_list, AT(gres_types)},
    {"JobAcctGatherType", &gathering_type, AT(measures_steps)},
    {"JobFileAppend", &key_flag, AT(append_by_default)},
    {"JobRequeue", &key_flag, AT(requeue_by_default)},
    {"KillOnBadExit", &key_count, AT(kill_on_bad_exit)},
    {"KillWait", &key_count, AT(kill_wait)},
    {"Licenses", &licenses_type, AT(licenses)},
    {"MaxArraySize", &key_count, AT(max_array_size)},
    {"MaxBatchRequeue", &key_bound, AT(max_batch_requeue)},
    {"MaxJobCount", &key_positive, AT(max_job_count)},
    {"MaxMemPerCPU", &key_memory_policy, AT(memory.max_per_cpu), .rival_offset = AT(memory.max_per_node)},
    {"MaxMemPerNode", &key_memory_policy, AT(memory.max_per_node), .rival_offset = AT(memory.max_per_cpu)},
    {"MaxStepCount", &key_positive, AT(max_step_count)},
    {"MaxTasksPerNode", &key_bound, AT(max_tasks_per_node)},
    {"MinJobAge", &key_count, AT(min_job_age)},
    {"OverTimeLimit", &key_minutes, AT(over_time_limit)},
    {"PreemptExemptTime", &key_exempt_time, AT(preemption.exempt_time)},
    {"PreemptMode", &key_preempt_mode, AT(preemption.mode)},
    {"PreemptParameters", &key_preempt_parameters, AT(preemption)},
    {"PreemptType", &key_preempt_type, AT(preemption.type)},
    {"PriorityCalcPeriod", &key_minutes, AT(priority.period)},
    {"PriorityDecayHalfLife", &key_minutes, AT(priority.half_life)},
    {"PriorityFavorSmall", &key_flag, AT(priority.favors_small)},
    {"PriorityFlags", &key_priority_flags, AT(priority.flags)},
    {"PriorityMaxAge", &key_minutes, AT(priority.max_age)},
    {"PriorityType", &plugin_type, AT(priority.multifactor), .choices = priority_plugins},
    {"PriorityUsageResetPeriod", &key_choice, AT(priority.reset), .choices = usage_resets},
    {"PriorityWeightAge", &key_count, AT(priority.age)},
    {"PriorityWeightAssoc", &key_count, AT(priority.association)},
    {"PriorityWeightFairshare", &key_count, AT(priority.fair_share)},
    {"PriorityWeightJobSize", &key_count, AT(priority.job_size)},
    {"PriorityWeightPartition", &key_count, AT(priority.partition)},
    {"PriorityWeightQOS", &key_count, AT(priority.qos)},
    {"PrivateData", &private_data_type, AT(private_data), .choices = private_data_names},
    {"PriorityWeightTRES", &key_tres_weights, AT(priority.tres)},
    {"RequeueExit", &key_exit_codes, AT(requeue_exits)},
    {"RequeueExitHold", &key_exit_codes, AT(requeue_hold_exits)},
    {"PrologEpilogTimeout", &key_bound, AT(hooks.timeout)},
    {"PrologFlags", &key_prolog_flags, AT(hooks.flags)},
    {"PrologTimeout", &key_bound, AT(hooks.prolog_timeout)},
    {"SchedulerParameters", &scheduler_type},
    {"SchedulerType", &plugin_type, AT(backfill), .choices = scheduler_plugins},
    {"SelectType", &plugin_type, AT(allocates_nodes), .choices = select_plugins},
    {"SelectTypeParameters", &key_selection, AT(selection)},
    {"WaitTime", &key_count, AT(step_wait)},
    {NULL, NULL, AT(settings), .choices = kept_settings},
};
