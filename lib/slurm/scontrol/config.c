/* scontrol show config, show licenses and ping. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/list_search.h"
#include "site/keys.h"
#include "site/settings.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/sacctmgr/tree.h"
#include "slurm/sbcast/broadcast.h"
#include "slurm/scontrol/controller.h"
#include "slurm/text/times.h"
#include "slurm/text/tres.h"

/* What is shown where the site says nothing. A unit after a blank is also put after the site's number. */
static const struct setting defaults[] = {
    {"AccountingStorageBackupHost", "(null)"},
    {"AccountingStorageEnforce", "none"},
    {"AccountingStorageHost", "localhost"},
    {"AccountingStorageExternalHost", "(null)"},
    {"AccountingStorageParameters", "(null)"},
    {"AccountingStoragePort", "6819"},
    {"AccountingStorageTRES", ""},
    {"AccountingStorageType", "accounting_storage/slurmdbd"},
    {"AccountingStorageUser", "N/A"},
    {"AccountingStoreFlags", "(null)"},
    {"AcctGatherEnergyType", "(null)"},
    {"AcctGatherFilesystemType", "(null)"},
    {"AcctGatherInterconnectType", "(null)"},
    {"AcctGatherNodeFreq", "0 sec"},
    {"AcctGatherProfileType", "(null)"},
    {"AllowSpecResourcesUsage", "no"},
    {"AuthAltTypes", "(null)"},
    {"AuthAltParameters", "(null)"},
    {"AuthInfo", "(null)"},
    {"AuthType", "auth/munge"},
    {"BatchStartTimeout", "10 sec"},
    {"BcastExclude", BROADCAST_EXCLUDED},
    {"BcastParameters", "(null)"},
    {"BOOT_TIME", ""},
    {"BurstBufferType", "(null)"},
    {"CertmgrParameters", "(null)"},
    {"CertmgrType", "(null)"},
    {"CliFilterPlugins", "(null)"},
    {"ClusterName", ""},
    {"CommunicationParameters", "(null)"},
    {"CompleteWait", "0 sec"},
    {"CpuFreqDef", "Unknown"},
    {"CpuFreqGovernors", "OnDemand,Performance,UserSpace"},
    {"CredType", "cred/munge"},
    {"DataParserParameters", "(null)"},
    {"DebugFlags", "(null)"},
    {"DefMemPerCPU", ""},
    {"DependencyParameters", "(null)"},
    {"DisableRootJobs", "no"},
    {"EioTimeout", "60"},
    {"EnforcePartLimits", "NO"},
    {"EpilogMsgTime", "2000 usec"},
    {"FairShareDampeningFactor", "1"},
    {"FederationParameters", "(null)"},
    {"FirstJobId", ""},
    {"GetEnvTimeout", "2 sec"},
    {"GresTypes", "(null)"},
    {"GpuFreqDef", "(null)"},
    {"GroupUpdateForce", "1"},
    {"GroupUpdateTime", "600 sec"},
    {"HASH_VAL", "Match"},
    {"HashPlugin", "hash/k12"},
    {"HealthCheckInterval", "0 sec"},
    {"HealthCheckNodeState", "ANY"},
    {"HealthCheckProgram", "(null)"},
    {"InactiveLimit", "0 sec"},
    {"InteractiveStepOptions", "--interactive --preserve-env --pty $SHELL"},
    {"JobAcctGatherFrequency", "30"},
    {"JobAcctGatherType", "jobacct_gather/linux"},
    {"JobAcctGatherParams", "(null)"},
    {"JobCompHost", "localhost"},
    {"JobCompLoc", "(null)"},
    {"JobCompParams", "(null)"},
    {"JobCompPort", "0"},
    {"JobCompType", "(null)"},
    {"JobCompUser", "root"},
    {"JobContainerType", "(null)"},
    {"JobDefaults", "(null)"},
    {"JobFileAppend", "0"},
    {"JobRequeue", "1"},
    {"JobSubmitPlugins", "(null)"},
    {"KillOnBadExit", "0"},
    {"KillWait", "30 sec"},
    {"LaunchParameters", "(null)"},
    {"Licenses", "(null)"},
    {"LogTimeFormat", "iso8601_ms"},
    {"MailDomain", "(null)"},
    {"MailProg", "/bin/mail"},
    {"MaxArraySize", ""},
    {"MaxBatchRequeue", "5"},
    {"MaxDBDMsgs", "20016"},
    {"MaxJobCount", ""},
    {"MaxJobId", "67043328"},
    {"MaxMemPerNode", ""},
    {"MaxNodeCount", ""},
    {"MaxStepCount", "40000"},
    {"MaxTasksPerNode", "512"},
    {"MCSPlugin", "(null)"},
    {"MCSParameters", "(null)"},
    {"MessageTimeout", "10 sec"},
    {"MinJobAge", "300 sec"},
    {"MpiDefault", "(null)"},
    {"MpiParams", "(null)"},
    {"NEXT_JOB_ID", ""},
    {"NodeFeaturesPlugins", "(null)"},
    {"OverTimeLimit", "0 min"},
    {"PluginDir", "/usr/lib/x86_64-linux-gnu/slurm-wlm"},
    {"PlugStackConfig", "(null)"},
    {"PreemptMode", "OFF"},
    {"PreemptParameters", "(null)"},
    {"PreemptType", "(null)"},
    {"PreemptExemptTime", "00:00:00"},
    {"PrEpParameters", "(null)"},
    {"PrEpPlugins", "prep/script"},
    {"PriorityParameters", "(null)"},
    {"PrioritySiteFactorParameters", "(null)"},
    {"PrioritySiteFactorPlugin", "(null)"},
    {"PriorityDecayHalfLife", "7-00:00:00"},
    {"PriorityCalcPeriod", "00:05:00"},
    {"PriorityFavorSmall", "no"},
    {"PriorityFlags", ""},
    {"PriorityMaxAge", "7-00:00:00"},
    {"PriorityType", "priority/multifactor"},
    {"PriorityUsageResetPeriod", "NONE"},
    {"PriorityWeightAge", "0"},
    {"PriorityWeightAssoc", "0"},
    {"PriorityWeightFairShare", "0"},
    {"PriorityWeightJobSize", "0"},
    {"PriorityWeightPartition", "0"},
    {"PriorityWeightQOS", "0"},
    {"PriorityWeightTRES", "(null)"},
    {"PrivateData", "none"},
    {"ProctrackType", "proctrack/linuxproc"},
    {"PrologEpilogTimeout", "65534"},
    {"PrologFlags", "(null)"},
    {"PropagatePrioProcess", "0"},
    {"PropagateResourceLimits", "ALL"},
    {"PropagateResourceLimitsExcept", "(null)"},
    {"RebootProgram", "(null)"},
    {"ReconfigFlags", "(null)"},
    {"RequeueExit", "(null)"},
    {"RequeueExitHold", "(null)"},
    {"ResumeFailProgram", "(null)"},
    {"ResumeProgram", "(null)"},
    {"ResumeRate", "300 nodes/min"},
    {"ResumeTimeout", "60 sec"},
    {"ResvEpilog", "(null)"},
    {"ResvOverRun", "0 min"},
    {"ResvProlog", "(null)"},
    {"ReturnToService", "0"},
    {"SchedulerParameters", "(null)"},
    {"SchedulerTimeSlice", "30 sec"},
    {"SchedulerType", "sched/backfill"},
    {"ScronParameters", "(null)"},
    {"SelectType", "select/cons_tres"},
    {"SelectTypeParameters", "CR_CORE_MEMORY"},
    {"SlurmUser", "slurm(64030)"},
    {"SlurmctldAddr", "(null)"},
    {"SlurmctldDebug", "info"},
    {"SlurmctldHost[0]", ""},
    {"SlurmctldLogFile", "/var/log/slurm/slurmctld.log"},
    {"SlurmctldPort", "6817"},
    {"SlurmctldSyslogDebug", "(null)"},
    {"SlurmctldPrimaryOffProg", "(null)"},
    {"SlurmctldPrimaryOnProg", "(null)"},
    {"SlurmctldTimeout", "120 sec"},
    {"SlurmctldParameters", "(null)"},
    {"SlurmdDebug", "info"},
    {"SlurmdLogFile", "/var/log/slurm/slurmd.log"},
    {"SlurmdParameters", "(null)"},
    {"SlurmdPidFile", "/run/slurmd.pid"},
    {"SlurmdPort", "6818"},
    {"SlurmdSpoolDir", "/var/spool/slurmd"},
    {"SlurmdSyslogDebug", "(null)"},
    {"SlurmdTimeout", "300 sec"},
    {"SlurmdUser", "root(0)"},
    {"SlurmSchedLogFile", "(null)"},
    {"SlurmSchedLogLevel", "0"},
    {"SlurmctldPidFile", "/run/slurmctld.pid"},
    {"SLURM_CONF", "/etc/slurm/slurm.conf"},
    {"SLURM_VERSION", ""},
    {"SrunEpilog", "(null)"},
    {"SrunPortRange", "0-0"},
    {"SrunProlog", "(null)"},
    {"StateSaveLocation", "/var/lib/slurm/slurmctld"},
    {"SuspendExcNodes", "(null)"},
    {"SuspendExcParts", "(null)"},
    {"SuspendExcStates", "(null)"},
    {"SuspendProgram", "(null)"},
    {"SuspendRate", "60 nodes/min"},
    {"SuspendTime", "INFINITE"},
    {"SuspendTimeout", "30 sec"},
    {"SwitchParameters", "(null)"},
    {"SwitchType", "(null)"},
    {"TaskEpilog", "(null)"},
    {"TaskPlugin", "(null)"},
    {"TaskPluginParam", "(null type)"},
    {"TaskProlog", "(null)"},
    {"TCPTimeout", "2 sec"},
    {"TLSParameters", "(null)"},
    {"TLSType", "tls/none"},
    {"TmpFS", "/tmp"},
    {"TopologyParam", "(null)"},
    {"TopologyPlugin", "topology/default"},
    {"TrackWCKey", "no"},
    {"TreeWidth", "16"},
    {"UsePam", "no"},
    {"UnkillableStepProgram", "(null)"},
    {"UnkillableStepTimeout", "60 sec"},
    {"VSizeFactor", "0 percent"},
    {"WaitTime", "0 sec"},
    {"X11Parameters", "(null)"},
};

static const char *controller_host(const struct site *site)
{
    const char *host = text_or(settings_get(&site->settings, "SlurmctldHost"), site->login_host);

    return text_slice(host, strcspn(host, "("));
}

static const struct setting without_accounting[] = {
    {"AccountingStorageEnforce", "none"},
    {"AccountingStoragePort", "0"},
    {"AccountingStorageType", "(null)"},
    {"AccountingStorageUser", "root"},
    {"MaxDBDMsgs", "0"},
};

static const char *private_data_text(const struct site *site)
{
    struct strings names = {0};

    for (unsigned index = 0; private_data_names[index]; index++)
        if (site->private_data & 1U << index)
            list_add(&names, private_data_names[index]);
    return names.count ? strings_join(&names, ",") : "none";
}

/* Those that the cluster knows better than its file's text does. */
static struct settings live_settings(const struct engine *engine)
{
    static const char *const part_limits[] = {"NO", "ANY", "ALL"};
    const struct site *site = engine->site;
    struct tres_entries entries = slurm_accounted_tres(site, &(struct tres){0});
    struct settings live = {0};
    int64_t most_nodes = 0;

    settings_set(&live, "AccountingStorageTRES", list_join(entry, &entries, ",", entry->name));
    settings_set(&live, "BOOT_TIME",
                 slurm_time_text(engine->cluster.clock.origin / MILLISECONDS, engine->now));
    settings_set(&live, "ClusterName", site->cluster_name);
    settings_set(&live, "EnforcePartLimits", part_limits[site->enforce_part_limits]);
    settings_set(&live, "FirstJobId", count_or_unlimited(site->first_job_id));
    if (!site->measures_steps)
        settings_set(&live, "JobAcctGatherType", "(null)");
    settings_set(&live, "KillWait", count_or_unlimited(site->kill_wait));
    settings_set(&live, "MaxArraySize", count_or_unlimited(site->max_array_size));
    settings_set(&live, "MaxJobCount", count_or_unlimited(site->max_job_count));
    key_read_count(text_or(settings_get(&site->settings, "MaxNodeCount"), ""), &most_nodes);
    settings_set(&live, "MaxNodeCount",
                 count_or_unlimited(larger_of(most_nodes, (int64_t)site->nodes.count)));
    settings_set(&live, "MinJobAge", count_or_unlimited(site->min_job_age));
    settings_set(&live, "NEXT_JOB_ID", count_or_unlimited(engine->cluster.next_id));
    settings_set(&live, "PreemptExemptTime", duration_clock(site->preemption.exempt_time.value));
    settings_set(&live, "PreemptMode", preempt_mode_text(site->preemption.mode));
    settings_set(&live, "PriorityFavorSmall", site->priority.favors_small ? "yes" : "no");
    settings_set(&live, "PriorityType",
                 site->priority.multifactor ? "priority/multifactor" : "priority/basic");
    if (site->hooks.flags)
        settings_set(&live, "PrologFlags", hooks_flags_text(&site->hooks));
    settings_set(&live, "PrivateData", private_data_text(site));
    for (size_t index = 0; !site->keeps_accounts && index < COUNT_OF(without_accounting); index++)
        settings_set(&live, without_accounting[index].name, without_accounting[index].value);
    settings_set(&live, "SelectTypeParameters", selection_text(&site->selection));
    settings_set(&live, "SLURM_VERSION", slurm_release(site)->version);
    settings_set(&live, "SlurmctldHost[0]",
                 text_or(settings_get(&site->settings, "SlurmctldHost"), site->login_host));
    return live;
}

static struct setting shown_setting(const struct site *site, const struct settings *live,
                                    const struct setting *row)
{
    const char *value = text_or(settings_get(live, row->name), settings_get(&site->settings, row->name));
    const char *unit = strchr(row->value, ' ');
    int64_t count = 0;

    if (text_after(row->name, "DefMemPer"))
        return memory_setting("Def", site->memory.default_per_cpu, site->memory.default_per_node);
    if (text_after(row->name, "MaxMemPer"))
        return memory_setting("Max", site->memory.max_per_cpu, site->memory.max_per_node);
    if (!value ||
        (text_equal(row->value, "(null)") && (text_equal(value, "none") || text_ends_with(value, "/none"))))
        return *row;
    if (text_ends_with(row->name, "User") && text_after(row->value, value))
        return *row;
    return (struct setting){row->name,
                            unit && text_to_number(value, &count) ? text_format("%s%s", value, unit) : value};
}

bool show_config(struct controller *controller, const char *name)
{
    const struct engine *engine = controller_read(controller);
    struct settings live = live_settings(engine);

    (void)name;
    fprintf(controller->out, "Configuration data as of %s\n", slurm_time_text(engine->now, engine->now));
    for (const struct setting *row = defaults; row < defaults + COUNT_OF(defaults); row++) {
        struct setting shown = shown_setting(engine->site, &live, row);
        struct settings hooks = hooks_shown_before(&engine->site->hooks, row->name);
        list_each(hook, &hooks)
            fprintf(controller->out, "%-23s = %s\n", hook->name, hook->value);
        fprintf(controller->out, "%-23s = %s\n", shown.name, shown.value);
    }
    fprintf(controller->out, "\nSlurmctld(primary) at %s is UP\n", controller_host(engine->site));
    return true;
}

bool control_ping(struct controller *controller, const struct strings *words)
{
    const char *host = controller_host(controller_read(controller)->site);
    struct document *document = controller_document(controller);
    struct json *json = document_open(document, "pings");

    (void)words;
    if (!controller->json) {
        fprintf(controller->out, "Slurmctld(primary) at %s is UP\n", host);
        return true;
    }
    json_open_object(json, NULL);
    json_text(json, "hostname", host);
    json_text(json, "pinged", "UP");
    json_bool(json, "responding", true);
    json_number(json, "latency", 0);
    json_text(json, "mode", "primary");
    json_bool(json, "primary", true);
    json_close_object(json);
    document_finish(document, "");
    return true;
}

static int64_t licenses_used(struct engine *engine, const char *name)
{
    const struct jobs *jobs = engine_allocated(engine);
    int64_t used = 0;

    list_each(job, jobs)
        used += amounts_get(&(*job)->request.licenses, name);
    return used;
}

static void add_license(struct json *json, const struct amount *license, int64_t used)
{
    json_open_object(json, NULL);
    json_text(json, "LicenseName", license->name);
    json_number(json, "Total", license->count);
    json_number(json, "Used", used);
    json_number(json, "Free", license->count - used);
    json_bool(json, "Remote", false);
    json_number(json, "Reserved", 0);
    json_number(json, "LastConsumed", 0);
    json_number(json, "LastDeficit", 0);
    json_number(json, "LastUpdate", 0);
    json_close_object(json);
}

bool show_licenses(struct controller *controller, const char *name)
{
    struct engine *engine = controller_read(controller);
    struct document *document = controller_document(controller);
    struct json *json = document_open(document, "licenses");

    list_each(license, &engine->site->licenses) {
        int64_t used = licenses_used(engine, license->name);
        if (name && !text_equal(name, license->name))
            continue;
        if (controller->json)
            add_license(json, license, used);
        else
            fprintf(controller->out,
                    "LicenseName=%s%sTotal=%" PRId64 " Used=%" PRId64 " Free=%" PRId64
                    " Reserved=0 Remote=no\n",
                    license->name, controller->one_line ? " " : "\n    ", license->count, used,
                    license->count - used);
    }
    if (controller->json)
        document_finish(document, "last_update");
    else if (!engine->site->licenses.count)
        fputs("No licenses configured in Slurm.\n", controller->out);
    return true;
}
