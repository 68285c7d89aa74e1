/* The keys that describe the whole cluster. */
#include <string.h>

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
        value = enforced ? "ALL" : "NO";
    return key_choice.parse(row, value, item);
}

static bool parse_enforcement(const struct key_row *row, const char *value, void *item)
{
    struct strings words = strings_split(value, ", ");
    struct strings known =
        strings_split("0 1 2 all associations limits nojobs none nosteps qos safe wckeys", " ");
    struct enforcement *enforce = key_member(row, item);

    list_each(word, &words)
        if (!strings_contain_nocase(&known, *word))
            return false;
    bool all = strings_contain_nocase(&words, "all");
    enforce->safe = all || strings_contain_nocase(&words, "safe");
    enforce->qos = all || strings_contain_nocase(&words, "qos");
    enforce->limits =
        enforce->safe || strings_contain_nocase(&words, "limits") || strings_contain(&words, "2");
    enforce->associations = enforce->limits || enforce->qos ||
                            strings_contain_nocase(&words, "associations") ||
                            strings_contain_nocase(&words, "wckeys") || strings_contain(&words, "1");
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
        {"max_script_size=", &key_count, offsetof(struct site, max_script_size)},
    };
    struct strings words = strings_split(value, ", ");

    (void)row;
    list_each(word, &words)
        for (const struct key_row *parameter = parameters; parameter < parameters + COUNT_OF(parameters);
             parameter++) {
            const char *rest = text_after_nocase(*word, parameter->name);
            if (rest && key_set(parameter, rest, item))
                return false;
        }
    return true;
}

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

/* They become the names of files and of shell functions. */
static bool parse_commands(const struct key_row *row, const char *value, void *item)
{
    return !value[strspn(value, NAME_LETTERS ", ")] && key_list.parse(row, value, item);
}

static bool add_named_value(const char *text, struct settings *settings)
{
    size_t length = strspn(text, NAME_LETTERS);

    if (length == 0 || text[length] != '=' || strspn(text, "0123456789") > 0)
        return false;
    settings_set(settings, text_slice(text, length), text + length + 1);
    return true;
}

static bool parse_variable(const struct key_row *row, const char *value, void *item)
{
    return add_named_value(value, key_member(row, item));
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

static const struct key_type commands_type = {"a list of commands' names", parse_commands};
static const struct key_type size_type = {"a size such as 500G", parse_size};
static const struct key_type dialect_type = {.parse = parse_dialect, .choices = site_dialect_names};
static const struct key_type cluster_name_type = {"a name", parse_cluster_name};
static const struct key_type plugin_type = {"a plugin", parse_plugin};
static const struct key_type part_limits_type = {"a choice", parse_part_limits};
static const struct key_type enforcement_type = {"a list of associations, limits, qos and safe",
                                                 parse_enforcement};
static const struct key_type licenses_type = {"a list of NAME[:COUNT]", parse_licenses};
static const struct key_type scheduler_type = {
    "a number after each of bf_window, bf_max_job_test and max_script_size", parse_scheduler_parameters};
const struct key_type key_variable = {"NAME=VALUE", parse_variable};
const struct key_type key_folder = {"NAME=PATH, with a relative path that has no '..'", parse_folder};

static const char *const part_limits[] = {"NO", "ANY", "ALL", NULL};
static const char *const priority_plugins[] = {"priority/basic", "priority/multifactor", NULL};
static const char *const usage_resets[] = {"NONE",    "NOW",       "DAILY",  "WEEKLY",
                                           "MONTHLY", "QUARTERLY", "YEARLY", NULL};
static const char *const scheduler_plugins[] = {"sched/builtin", "sched/backfill", NULL};
static const char *const select_plugins[] = {"select/cons_tres", "select/linear", "select/cons_res", NULL};

#define AT(member) offsetof(struct site, member)
const struct key_row setting_keys[] = {
    {"MockName", &key_name, AT(name)},
    {"MockSummary", &key_text, AT(summary)},
    {"MockDialect", &dialect_type, AT(dialect)},
    {"MockLoginHost", &key_name, AT(login_host)},
    {"MockAdministrators", &key_list, AT(administrators)},
    {"MockSimulate", &key_flag, AT(simulate)},
    {"MockAcceptAny", &key_flag, AT(accepts_any_name)},
    {"MockLenient", &key_flag, AT(lenient)},
    {"MockEnforceMemory", &key_flag, AT(enforce_memory)},
    {"MockMaxRealJobs", &key_positive, AT(max_real_jobs)},
    {"MockRequeueDelay", &key_seconds, AT(requeue_delay)},
    {"MockCommands", &commands_type, AT(commands)},
    {"MockVariable", &key_variable, AT(variables)},
    {"MockFolder", &key_folder, AT(folders)},
    {"MockSqueueFormat", NULL, AT(settings)},
    {"MockSqueueSort", NULL, AT(settings)},
    {"MockDiskQuota", &size_type},
    {"MockSetting", &key_variable, AT(settings)},

    {"AccountingStorageEnforce", &enforcement_type, AT(enforce)},
    {"AccountingStorageTRES", &key_list, AT(tracked_tres)},
    {"ClusterName", &cluster_name_type, AT(cluster_name)},
    {"DefCpuPerGPU", &key_count, AT(default_cpus_per_gpu)},
    {"DefMemPerCPU", &key_memory_policy, AT(memory.default_per_cpu),
     .rival_offset = AT(memory.default_per_node)},
    {"DefMemPerGPU", &key_memory_policy, AT(memory.default_per_gpu)},
    {"DefMemPerNode", &key_memory_policy, AT(memory.default_per_node),
     .rival_offset = AT(memory.default_per_cpu)},
    {"EnforcePartLimits", &part_limits_type, AT(enforce_part_limits), .choices = part_limits},
    {"FairShareDampeningFactor", &key_count, AT(priority.dampening)},
    {"FirstJobId", &key_positive, AT(first_job_id)},
    {"GresTypes", &key_list, AT(gres_types)},
    {"JobFileAppend", &key_flag, AT(append_by_default)},
    {"JobRequeue", &key_flag, AT(requeue_by_default)},
    {"KillWait", &key_count, AT(kill_wait)},
    {"Licenses", &licenses_type, AT(licenses)},
    {"MaxArraySize", &key_count, AT(max_array_size)},
    {"MaxJobCount", &key_positive, AT(max_job_count)},
    {"MaxMemPerCPU", &key_memory_policy, AT(memory.max_per_cpu), .rival_offset = AT(memory.max_per_node)},
    {"MaxMemPerNode", &key_memory_policy, AT(memory.max_per_node), .rival_offset = AT(memory.max_per_cpu)},
    {"MinJobAge", &key_count, AT(min_job_age)},
    {"OverTimeLimit", &key_minutes, AT(over_time_limit)},
    {"PriorityCalcPeriod", &key_minutes, AT(priority.period)},
    {"PriorityDecayHalfLife", &key_minutes, AT(priority.half_life)},
    {"PriorityMaxAge", &key_minutes, AT(priority.max_age)},
    {"PriorityType", &plugin_type, AT(priority.multifactor), .choices = priority_plugins},
    {"PriorityUsageResetPeriod", &key_choice, AT(priority.reset), .choices = usage_resets},
    {"PriorityWeightAge", &key_count, AT(priority.age)},
    {"PriorityWeightFairshare", &key_count, AT(priority.fair_share)},
    {"PriorityWeightJobSize", &key_count, AT(priority.job_size)},
    {"PriorityWeightPartition", &key_count, AT(priority.partition)},
    {"PriorityWeightQOS", &key_count, AT(priority.qos)},
    {"SchedulerParameters", &scheduler_type},
    {"SchedulerType", &plugin_type, AT(backfill), .choices = scheduler_plugins},
    {"SelectType", &plugin_type, AT(allocates_nodes), .choices = select_plugins},

    /* Kept as written. */
    {"AccountingStorageBackupHost", NULL, AT(settings)},
    {"AccountingStorageExternalHost", NULL, AT(settings)},
    {"AccountingStorageHost", NULL, AT(settings)},
    {"AccountingStorageParameters", NULL, AT(settings)},
    {"AccountingStoragePass", NULL, AT(settings)},
    {"AccountingStoragePort", NULL, AT(settings)},
    {"AccountingStorageType", NULL, AT(settings)},
    {"AccountingStorageUser", NULL, AT(settings)},
    {"AccountingStoreFlags", NULL, AT(settings)},
    {"AcctGatherEnergyType", NULL, AT(settings)},
    {"AcctGatherFilesystemType", NULL, AT(settings)},
    {"AcctGatherInterconnectType", NULL, AT(settings)},
    {"AcctGatherNodeFreq", NULL, AT(settings)},
    {"AcctGatherProfileType", NULL, AT(settings)},
    {"AllowSpecResourcesUsage", NULL, AT(settings)},
    {"AuthAltParameters", NULL, AT(settings)},
    {"AuthAltTypes", NULL, AT(settings)},
    {"AuthInfo", NULL, AT(settings)},
    {"AuthType", NULL, AT(settings)},
    {"BackupAddr", NULL, AT(settings)},
    {"BackupController", NULL, AT(settings)},
    {"BatchStartTimeout", NULL, AT(settings)},
    {"BcastExclude", NULL, AT(settings)},
    {"BcastParameters", NULL, AT(settings)},
    {"BurstBufferType", NULL, AT(settings)},
    {"CertmgrParameters", NULL, AT(settings)},
    {"CertmgrType", NULL, AT(settings)},
    {"CliFilterPlugins", NULL, AT(settings)},
    {"CommunicationParameters", NULL, AT(settings)},
    {"CompleteWait", NULL, AT(settings)},
    {"ControlAddr", NULL, AT(settings)},
    {"ControlMachine", NULL, AT(settings)},
    {"CpuFreqDef", NULL, AT(settings)},
    {"CpuFreqGovernors", NULL, AT(settings)},
    {"CredType", NULL, AT(settings)},
    {"DataParserParameters", NULL, AT(settings)},
    {"DebugFlags", NULL, AT(settings)},
    {"DependencyParameters", NULL, AT(settings)},
    {"DisableRootJobs", NULL, AT(settings)},
    {"EioTimeout", NULL, AT(settings)},
    {"Epilog", NULL, AT(settings)},
    {"EpilogMsgTime", NULL, AT(settings)},
    {"EpilogSlurmctld", NULL, AT(settings)},
    {"FederationParameters", NULL, AT(settings)},
    {"GetEnvTimeout", NULL, AT(settings)},
    {"GpuFreqDef", NULL, AT(settings)},
    {"GroupUpdateForce", NULL, AT(settings)},
    {"GroupUpdateTime", NULL, AT(settings)},
    {"HashPlugin", NULL, AT(settings)},
    {"HealthCheckInterval", NULL, AT(settings)},
    {"HealthCheckNodeState", NULL, AT(settings)},
    {"HealthCheckProgram", NULL, AT(settings)},
    {"InactiveLimit", NULL, AT(settings)},
    {"InteractiveStepOptions", NULL, AT(settings)},
    {"JobAcctGatherFrequency", NULL, AT(settings)},
    {"JobAcctGatherParams", NULL, AT(settings)},
    {"JobAcctGatherType", NULL, AT(settings)},
    {"JobCompHost", NULL, AT(settings)},
    {"JobCompLoc", NULL, AT(settings)},
    {"JobCompParams", NULL, AT(settings)},
    {"JobCompPass", NULL, AT(settings)},
    {"JobCompPort", NULL, AT(settings)},
    {"JobCompType", NULL, AT(settings)},
    {"JobCompUser", NULL, AT(settings)},
    {"JobContainerType", NULL, AT(settings)},
    {"JobSubmitPlugins", NULL, AT(settings)},
    {"KillOnBadExit", NULL, AT(settings)},
    {"LaunchParameters", NULL, AT(settings)},
    {"LogTimeFormat", NULL, AT(settings)},
    {"MailDomain", NULL, AT(settings)},
    {"MailProg", NULL, AT(settings)},
    {"MaxBatchRequeue", NULL, AT(settings)},
    {"MaxDBDMsgs", NULL, AT(settings)},
    {"MaxJobId", NULL, AT(settings)},
    {"MaxNodeCount", NULL, AT(settings)},
    {"MaxStepCount", NULL, AT(settings)},
    {"MaxTasksPerNode", NULL, AT(settings)},
    {"MCSParameters", NULL, AT(settings)},
    {"MCSPlugin", NULL, AT(settings)},
    {"MessageTimeout", NULL, AT(settings)},
    {"MpiDefault", NULL, AT(settings)},
    {"MpiParams", NULL, AT(settings)},
    {"NodeFeaturesPlugins", NULL, AT(settings)},
    {"PluginDir", NULL, AT(settings)},
    {"PlugStackConfig", NULL, AT(settings)},
    {"PreemptExemptTime", NULL, AT(settings)},
    {"PreemptMode", NULL, AT(settings)},
    {"PreemptParameters", NULL, AT(settings)},
    {"PreemptType", NULL, AT(settings)},
    {"PrEpParameters", NULL, AT(settings)},
    {"PrEpPlugins", NULL, AT(settings)},
    {"PriorityFavorSmall", NULL, AT(settings)},
    {"PriorityFlags", NULL, AT(settings)},
    {"PriorityParameters", NULL, AT(settings)},
    {"PrioritySiteFactorParameters", NULL, AT(settings)},
    {"PrioritySiteFactorPlugin", NULL, AT(settings)},
    {"PriorityWeightAssoc", NULL, AT(settings)},
    {"PriorityWeightTRES", NULL, AT(settings)},
    {"PrivateData", NULL, AT(settings)},
    {"ProctrackType", NULL, AT(settings)},
    {"Prolog", NULL, AT(settings)},
    {"PrologEpilogTimeout", NULL, AT(settings)},
    {"PrologFlags", NULL, AT(settings)},
    {"PrologSlurmctld", NULL, AT(settings)},
    {"PropagatePrioProcess", NULL, AT(settings)},
    {"PropagateResourceLimits", NULL, AT(settings)},
    {"PropagateResourceLimitsExcept", NULL, AT(settings)},
    {"RebootProgram", NULL, AT(settings)},
    {"ReconfigFlags", NULL, AT(settings)},
    {"RequeueExit", NULL, AT(settings)},
    {"RequeueExitHold", NULL, AT(settings)},
    {"ResumeFailProgram", NULL, AT(settings)},
    {"ResumeProgram", NULL, AT(settings)},
    {"ResumeRate", NULL, AT(settings)},
    {"ResumeTimeout", NULL, AT(settings)},
    {"ResvEpilog", NULL, AT(settings)},
    {"ResvOverRun", NULL, AT(settings)},
    {"ResvProlog", NULL, AT(settings)},
    {"ReturnToService", NULL, AT(settings)},
    {"SchedulerTimeSlice", NULL, AT(settings)},
    {"ScronParameters", NULL, AT(settings)},
    {"SelectTypeParameters", NULL, AT(settings)},
    {"SlurmctldAddr", NULL, AT(settings)},
    {"SlurmctldDebug", NULL, AT(settings)},
    {"SlurmctldHost", NULL, AT(settings)},
    {"SlurmctldLogFile", NULL, AT(settings)},
    {"SlurmctldParameters", NULL, AT(settings)},
    {"SlurmctldPidFile", NULL, AT(settings)},
    {"SlurmctldPort", NULL, AT(settings)},
    {"SlurmctldPrimaryOffProg", NULL, AT(settings)},
    {"SlurmctldPrimaryOnProg", NULL, AT(settings)},
    {"SlurmctldSyslogDebug", NULL, AT(settings)},
    {"SlurmctldTimeout", NULL, AT(settings)},
    {"SlurmdDebug", NULL, AT(settings)},
    {"SlurmdLogFile", NULL, AT(settings)},
    {"SlurmdParameters", NULL, AT(settings)},
    {"SlurmdPidFile", NULL, AT(settings)},
    {"SlurmdPort", NULL, AT(settings)},
    {"SlurmdSpoolDir", NULL, AT(settings)},
    {"SlurmdSyslogDebug", NULL, AT(settings)},
    {"SlurmdTimeout", NULL, AT(settings)},
    {"SlurmdUser", NULL, AT(settings)},
    {"SlurmSchedLogFile", NULL, AT(settings)},
    {"SlurmSchedLogLevel", NULL, AT(settings)},
    {"SlurmUser", NULL, AT(settings)},
    {"SrunEpilog", NULL, AT(settings)},
    {"SrunPortRange", NULL, AT(settings)},
    {"SrunProlog", NULL, AT(settings)},
    {"StateSaveLocation", NULL, AT(settings)},
    {"SuspendExcNodes", NULL, AT(settings)},
    {"SuspendExcParts", NULL, AT(settings)},
    {"SuspendExcStates", NULL, AT(settings)},
    {"SuspendProgram", NULL, AT(settings)},
    {"SuspendRate", NULL, AT(settings)},
    {"SuspendTime", NULL, AT(settings)},
    {"SuspendTimeout", NULL, AT(settings)},
    {"SwitchParameters", NULL, AT(settings)},
    {"SwitchType", NULL, AT(settings)},
    {"TaskEpilog", NULL, AT(settings)},
    {"TaskPlugin", NULL, AT(settings)},
    {"TaskPluginParam", NULL, AT(settings)},
    {"TaskProlog", NULL, AT(settings)},
    {"TCPTimeout", NULL, AT(settings)},
    {"TLSParameters", NULL, AT(settings)},
    {"TLSType", NULL, AT(settings)},
    {"TmpFS", NULL, AT(settings)},
    {"TopologyParam", NULL, AT(settings)},
    {"TopologyPlugin", NULL, AT(settings)},
    {"TrackWCKey", NULL, AT(settings)},
    {"TreeWidth", NULL, AT(settings)},
    {"UnkillableStepProgram", NULL, AT(settings)},
    {"UnkillableStepTimeout", NULL, AT(settings)},
    {"UsePAM", NULL, AT(settings)},
    {"VSizeFactor", NULL, AT(settings)},
    {"WaitTime", NULL, AT(settings)},
    {"X11Parameters", NULL, AT(settings)},

    /* From earlier and later releases. */
    {"AccountingStorageLoc", NULL, AT(settings)},
    {"AccountingStoreJobComment", NULL, AT(settings)},
    {"AcctGatherInfinibandType", NULL, AT(settings)},
    {"BurstBufferParameters", NULL, AT(settings)},
    {"CacheGroups", NULL, AT(settings)},
    {"CheckpointType", NULL, AT(settings)},
    {"CoreSpecPlugin", NULL, AT(settings)},
    {"CryptoType", NULL, AT(settings)},
    {"DefaultStorageHost", NULL, AT(settings)},
    {"DefaultStorageLoc", NULL, AT(settings)},
    {"DefaultStoragePass", NULL, AT(settings)},
    {"DefaultStoragePort", NULL, AT(settings)},
    {"DefaultStorageType", NULL, AT(settings)},
    {"DefaultStorageUser", NULL, AT(settings)},
    {"EpilogTimeout", NULL, AT(settings)},
    {"ExtSensorsFreq", NULL, AT(settings)},
    {"ExtSensorsType", NULL, AT(settings)},
    {"FastSchedule", NULL, AT(settings)},
    {"JobCheckpointDir", NULL, AT(settings)},
    {"JobCredentialPrivateKey", NULL, AT(settings)},
    {"JobCredentialPublicCertificate", NULL, AT(settings)},
    {"KeepAliveTime", NULL, AT(settings)},
    {"Layouts", NULL, AT(settings)},
    {"MemLimitEnforce", NULL, AT(settings)},
    {"MsgAggregationParams", NULL, AT(settings)},
    {"PowerParameters", NULL, AT(settings)},
    {"PowerPlugin", NULL, AT(settings)},
    {"PrologTimeout", NULL, AT(settings)},
    {"RoutePlugin", NULL, AT(settings)},
    {"SallocDefaultCommand", NULL, AT(settings)},
    {"SbcastParameters", NULL, AT(settings)},
    {"SchedulerAuth", NULL, AT(settings)},
    {"SchedulerPort", NULL, AT(settings)},
    {"SchedulerRootFilter", NULL, AT(settings)},
    {"SlurmctldPlugstack", NULL, AT(settings)},
    {0},
};
