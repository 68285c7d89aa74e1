#include "site/settings.h"

#include <math.h>
#include <string.h>

#include "base/hostlist.h"
#include "site/dialects.h"

enum { MAX_JOB_ID = 67043328 };

const struct site blank_site = {
    .names_nodes = true,
    .max_real_jobs = 256,
    .requeue_delay = INT64_C(2) * MINUTE,
    .first_job_id = 1,
    .max_array_size = 1001,
    .max_job_count = 10000,
    .min_job_age = 300,
    .kill_wait = 30,
    .max_step_count = 40000,
    .max_tasks_per_node = 512,
    .max_batch_requeue = 5,
    .max_script_size = INT64_C(4) * 1024 * 1024,
    .max_array_tasks = UNLIMITED,
    .keeps_accounts = true,
    .measures_steps = true,
    .requeue_by_default = true,
    .backfill = true,
    .backfill_window = DAY,
    .backfill_depth = 500,
    .priority = {.multifactor = true,
                 .max_age = INT64_C(7) * DAY,
                 .half_life = INT64_C(7) * DAY,
                 .period = INT64_C(5) * MINUTE},
};

static bool mentions(const struct site *site, const char *key, const char *word)
{
    return strcasestr(text_or(settings_get(&site->settings, key), ""), word);
}

/* A requeued job waits until its former credential has expired. */
static void complete_requeue_delay(struct site *site)
{
    struct strings words = strings_split(settings_get(&site->settings, "AuthInfo"), ", ");

    list_each(word, &words)
        if (text_after(*word, "cred_expire=") && !settings_get(&site->settings, "MockRequeueDelay"))
            key_read_count(text_after(*word, "cred_expire="), &site->requeue_delay);
}

static void complete_priority(struct site *site)
{
    struct priority_weights *priority = &site->priority;

    /* A centre's budget in GrpTRESMins must not grow back, where nothing else asks for decay. */
    if (site->budgets.count && !priority->fair_share &&
        !settings_get(&site->settings, "PriorityDecayHalfLife"))
        site_set_setting(site, "PriorityDecayHalfLife", "00:00:00");
    priority->period = smaller_of(larger_of(priority->period, MINUTE), INT32_MAX);
    priority->dampening = larger_of(priority->dampening, 1);
    priority->fair_tree = !mentions(site, "PriorityFlags", "NO_FAIR_TREE") &&
                          !mentions(site, "PriorityFlags", "DEPTH_OBLIVIOUS");
    /* Slurm takes off 0.693 / half-life each second, which is not quite a half in the end. */
    priority->decay =
        priority->half_life ? pow(1 - 0.693 / (double)priority->half_life, (double)priority->period) : 1;
}

/* `scontrol show config` writes SlurmUser as "name(uid)". */
static void complete_administrators(struct site *site)
{
    struct strings named = strings_split(settings_get(&site->settings, "SlurmUser"), "(");

    if (named.count && !text_equal(named.items[0], "root"))
        strings_add_once(&site->administrators, named.items[0]);
    strings_add_once(&site->administrators, site_dialect(site->dialect)->administrator);
}

/* The controller's host, unless the default partition takes no jobs from there. */
static void choose_login_host(struct site *site)
{
    const char *host = text_or(settings_get(&site->settings, "SlurmctldHost"),
                               text_or(settings_get(&site->settings, "ControlMachine"), "login01"));
    const struct partition *usual = site_default_partition(site);
    struct strings hosts = {0};

    site->login_host = text_slice(host, strcspn(host, "(,"));
    if (usual && !partition_takes_host(site, usual) && hostlist_expand(usual->submit_hosts, &hosts, NULL) &&
        hosts.count)
        site->login_host = hosts.items[0];
}

void settings_complete(struct site *site)
{
    const struct site_dialect *dialect = site_dialect(site->dialect);
    struct strings defaults = strings_split(dialect->defaults, " ");

    site->dialect = dialect->name;
    site->scheduler = dialect->scheduler;
    site->habits = dialect->habits;
    list_each(setting, &defaults) {
        const char *key = text_slice(*setting, strcspn(*setting, "="));
        if (!settings_get(&site->settings, key))
            key_set(key_find(setting_keys, key), *setting + strlen(key) + 1, site);
    }
    complete_administrators(site);
    if (site->modules.count || strings_contain(&site->commands, "ml"))
        strings_add_once(&site->commands, "module");
    if (strings_contain(&site->commands, "module"))
        strings_add_once(&site->commands, "ml");
    site->accepts_any_name |= site->grows;
    if (!site->keeps_accounts)
        site->enforce = (struct enforcement){0};
    site->ignores_account_lists =
        !site->keeps_accounts ||
        (settings_get(&site->settings, "AccountingStorageEnforce") && !site->enforce.associations);
    site->enforce.associations &= !site->takes_any_user;
    if (site->grows && !settings_get(&site->settings, "MaxArraySize"))
        site->max_array_size = MAX_ARRAY_SIZE;
    if (!site->cluster_name)
        site->cluster_name = text_lower(site->name);
    if (!site->login_host)
        choose_login_host(site);
    if (site->min_job_age == 0)
        site->min_job_age = UNLIMITED;
    site->summary = text_or(site->summary, "");
    site->kill_invalid_dependents = mentions(site, "DependencyParameters", "kill_invalid_depend") ||
                                    mentions(site, "SchedulerParameters", "kill_invalid_depend");
    selection_complete(&site->selection, site->allocates_nodes);
    complete_requeue_delay(site);
    complete_priority(site);
}

const char *site_set_setting(struct site *site, const char *key, const char *value)
{
    const struct key_row *row = key_find(setting_keys, key);

    if (!row)
        return key_unknown(setting_keys, "cluster", key);
    /* +NAME adds to the list. The whole is kept, since only the last value is stored. */
    if (text_equal(row->name, "MockCommands") && text_after(value, "+")) {
        struct strings names = strings_split(settings_get(&site->settings, row->name), ", ");
        list_add(&names, text_replace(value + 1, ",+", ","));
        value = strings_join(&names, ",");
    }
    const char *error = key_set(row, value, site);
    if (error || !row->type || row->type == &key_variable || row->type == &key_folder)
        return error;
    /* At the end, so that it still overrules its rival when the site is printed and read again. */
    settings_unset(&site->settings, row->name);
    list_add(&site->settings, (struct setting){row->name, value});
    if (site->first_job_id > MAX_JOB_ID)
        return text_format("FirstJobId can be at most %d", MAX_JOB_ID);
    if (site->max_array_size > MAX_ARRAY_SIZE)
        return text_format("MaxArraySize can be at most %d", MAX_ARRAY_SIZE);
    return NULL;
}
