/* Mistakes that leave a site readable. Slurm would not start with most of them, or would do without a word
 * what the file does not mean. */
#include <string.h>
#include <unistd.h>

#include "base/list_search.h"
#include "site/companions.h"
#include "site/implied.h"
#include "site/nodes.h"
#include "site/review.h"

/* ---- Names that a line refers to ---- */

static bool lacks_qos(const struct site *site, const char *name)
{
    return site->keeps_accounts && !site->accepts_any_name && !site_qos(site, name + strspn(name, "+-"));
}

/* A real slurm.conf lists no account, and is told so once. */
static bool lacks_account(const struct site *site, const char *name)
{
    return site->keeps_accounts && !site->accepts_any_name && site_lists_users(site->source) &&
           !site_is_pattern(name) && !site_association(site, name, NULL);
}

static bool lacks_partition(const struct site *site, const char *name)
{
    return !site_partition(site, name);
}

static bool lacks_gres_type(const struct site *site, const char *name)
{
    return !strings_contain(&site->gres_types, name);
}

#define QOS_NAME lacks_qos, "QoS", "add a line QOS=%s with its limits, or import `sacctmgr show qos`"
#define ACCOUNT_NAME lacks_account, "account", "add a line Account=%s, or correct the name"

static const struct reference {
    const struct line_kind *kind;
    const char *key;
    bool (*is_undefined)(const struct site *site, const char *name);
    const char *noun, *remedy;
} references[] = {
    {&partition_line, "QOS", QOS_NAME},
    {&partition_line, "AllowQos", QOS_NAME},
    {&partition_line, "DenyQos", QOS_NAME},
    {&qos_line, "Preempt", QOS_NAME},
    {&partition_line, "AllowAccounts", ACCOUNT_NAME},
    {&partition_line, "DenyAccounts", ACCOUNT_NAME},
    {&partition_line, "Alternate", lacks_partition, "partition",
     "add a line PartitionName=%s, or correct the name"},
    {&node_line, "Gres", lacks_gres_type, "GRES", "no job can ask for it until you add %s to GresTypes"},
};

static void check_references(const struct site *site, const struct written_line *line,
                             struct findings *findings)
{
    for (const struct reference *row = references; row < references + COUNT_OF(references); row++) {
        struct strings entries =
            strings_split(row->kind == line->kind ? settings_get(&line->words, row->key) : NULL, ", ");
        struct strings names = {0};
        if (entries.count == 1 && text_equal_nocase(entries.items[0], "ALL"))
            continue;
        list_each(entry, &entries)
            strings_add_once(&names, text_slice(*entry, strcspn(*entry, ":")));
        list_each(name, &names)
            if (row->is_undefined(site, *name))
                review_add(findings, FINDING_MISTAKE, line->place,
                           text_format("no %s '%s'", row->noun, *name),
                           "%s names the %s '%s', which is not defined; %s", row->key, row->noun, *name,
                           text_format(row->remedy, *name));
    }
}

/* ---- Limits on what the cluster does not have, which is most often a slip of the pen ---- */

static bool gres_counts_as(const struct gres *gres, const char *resource)
{
    return text_equal_nocase(resource, gres_tres_name(gres->name, NULL)) ||
           text_equal_nocase(resource, gres_tres_name(gres->name, gres->type));
}

static bool lacks_resource(const struct site *site, const char *resource)
{
    const char *license = text_after_nocase(resource, "license/");
    const struct hardware *seen = NULL;

    if (license)
        return !list_any(each, &site->licenses, text_equal_nocase(each->name, license));
    if (!text_after_nocase(resource, "gres/"))
        return false;
    list_each(node, &site->nodes) {
        if (node->hardware != seen && list_any(gres, &node->hardware->gres, gres_counts_as(gres, resource)))
            return false;
        seen = node->hardware;
    }
    return true;
}

static void check_limits(const struct site *site, const struct written_line *line, struct findings *findings)
{
    list_each(word, &line->words) {
        struct strings bounds = strings_split(gives_limit(line, word) ? word->value : NULL, ", ");
        list_each(bound, &bounds) {
            const char *resource = text_slice(*bound, strcspn(*bound, "="));
            if (!site->grows && lacks_resource(site, resource))
                review_add(
                    findings, FINDING_NO_EFFECT, line->place, text_format("the limit on %s", resource),
                    "%s bounds %s, which the cluster does not have; correct the name, or delete the limit",
                    word->name, resource);
        }
    }
}

/* ---- Words in a list, which Slurm passes over if it does not know them ---- */

static const struct setting list_words[] = {
    {"AccountingStoreFlags", "job_comment job_env job_extra job_script no_stdio"},
    {"DependencyParameters", "kill_invalid_depend"},
    {"JobSubmitPlugins", "lua job_submit/lua require_timelimit all_partitions"},
    {"CliFilterPlugins", "lua cli_filter/lua"},
    {"LaunchParameters", "use_interactive_step"},
    {"PriorityFlags",
     "ACCRUE_ALWAYS CALCULATE_RUNNING DEPTH_OBLIVIOUS FAIR_TREE NO_FAIR_TREE INCR_ONLY MAX_TRES "
     "NO_NORMAL_ALL NO_NORMAL_ASSOC NO_NORMAL_PART NO_NORMAL_QOS NO_NORMAL_TRES "
     "SMALL_RELATIVE_TO_TIME"},
    {"SchedulerParameters",
     "bf_window bf_max_job_test max_array_tasks max_script_size kill_invalid_depend enable_user_top"},
};

static void check_spelling(const struct written_line *line, struct findings *findings)
{
    const struct setting *word = &line->words.items[0];
    const struct setting *row = table_find(each, list_words, text_equal(each->name, word->name));
    struct strings entries = strings_split(row ? word->value : NULL, ", ");
    struct strings known = strings_split(row ? row->value : NULL, " ");

    list_each(entry, &entries) {
        const char *name = text_slice(*entry, strcspn(*entry, "="));
        const char **meant = list_find(each, &known, key_is_near(*each, name));
        if (meant && !strings_contain_nocase(&known, name))
            review_add(findings, FINDING_MISTAKE, line->place, text_format("'%s' is mistyped", name),
                       "%s has no word '%s'; did you mean %s?", word->name, name, *meant);
    }
}

/* ---- A partition at odds with itself ---- */

static void check_partition(const struct site *site, const struct written_line *line,
                            struct findings *findings)
{
    const struct partition *partition = site_partition(site, line->words.items[0].value);

    if (partition && partition->default_time > partition->max_time)
        review_add(findings, FINDING_MISTAKE, line->place, "DefaultTime is over MaxTime",
                   "DefaultTime is longer than MaxTime; shorten it, or leave it out");
    if (partition && partition->min_nodes > partition->max_nodes)
        review_add(findings, FINDING_MISTAKE, line->place, "MinNodes is over MaxNodes",
                   "MinNodes is above MaxNodes, so no job fits the partition; correct one of them");
    if (partition && partition->allow_accounts.count && partition->deny_accounts.count)
        review_add(findings, FINDING_MISTAKE, line->place, "DenyAccounts beside AllowAccounts",
                   "DenyAccounts is ignored beside AllowAccounts; keep one of them");
    if (partition && partition->allow_qos.count && partition->deny_qos.count)
        review_add(findings, FINDING_MISTAKE, line->place, "DenyQos beside AllowQos",
                   "DenyQos is ignored beside AllowQos; keep one of them");
    if (partition && !partition_takes_host(site, partition))
        review_add(findings, FINDING_ASSUMPTION, line->place, text_format("%s takes no job", partition->name),
                   "every job comes from %s, so AllocNodes=%s refuses it; to submit from another host, set "
                   "MockLoginHost",
                   site->login_host, partition->submit_hosts);
}

void review_line(const struct site *site, const struct written_line *line, struct findings *findings)
{
    if (!line->kind)
        check_spelling(line, findings);
    if (line->kind == &partition_line)
        check_partition(site, line, findings);
    check_references(site, line, findings);
    check_limits(site, line, findings);
}

/* ---- The site as a whole ---- */

static void check_enforcement(const struct site *site, struct findings *findings)
{
    const struct site_source *source = site->source;
    const struct written_line *enforcement = source_setting(source, "AccountingStorageEnforce");
    const struct written_line *limit = first_limit_line(source);
    const char *given = enforcement ? enforcement->words.items[0].value : "";

    if (enforcement && !site->keeps_accounts && *given && !text_is_among(given, "none 0"))
        review_add(findings, FINDING_MISTAKE, enforcement->place, "enforcement without accounting",
                   "nothing is enforced while accounting is off; set "
                   "AccountingStorageType=accounting_storage/slurmdbd");
    if (enforcement && site->enforce.associations && !site->accepts_any_name && !site_lists_users(source))
        review_add(findings, FINDING_MISTAKE, enforcement->place, "no users, so every job is refused",
                   "only users with an account may submit, and the site lists none; add lines such as "
                   "Account=lab and User=* Account=lab, or set MockAnyUser=yes");
    if (limit && !limit->is_builtin && !site->enforce.limits)
        review_add(findings, FINDING_NO_EFFECT, limit->place, "the limits of QoS and accounts",
                   "the limits of QoS, accounts and users are not enforced; %s",
                   site->keeps_accounts ? "add limits to AccountingStorageEnforce" : "accounting is off");
}

static void check_preemption(const struct site *site, struct findings *findings)
{
    const char *conflict = preemption_conflict(site);
    const char *key = settings_get(&site->settings, "PreemptMode") ? "PreemptMode" : "PreemptType";

    if (conflict)
        review_add(findings, FINDING_MISTAKE, source_place(site->source, key), "preemption is half set up",
                   "%s", conflict);
}

static void check_sockets(const struct site *site, struct findings *findings)
{
    if (site->selection.consumables.unit != UNIT_SOCKET || site->allows_spec_override)
        return;
    const struct node *node =
        list_find(each, &site->nodes, each->hardware->kept.cores >= each->hardware->sockets);
    if (node)
        review_add(findings, FINDING_MISTAKE, source_place(site->source, "SelectTypeParameters"),
                   "no whole socket is left",
                   "jobs get whole sockets, and CoreSpecCount takes a core from each of those of %s; lower "
                   "it, or use CR_Core",
                   node->name);
}

static void check_hooks(const struct site *site, struct findings *findings)
{
    for (enum hook_kind kind = 0; kind <= HOOK_STEP_EPILOG; kind++) {
        struct strings programs = hooks_programs(&site->hooks, kind);
        list_each(program, &programs)
            if (access(*program, X_OK) != 0)
                review_add(findings, FINDING_MISTAKE, source_place(site->source, hook_key(kind)),
                           text_format("no %s to run", hook_key(kind)),
                           "%s is %s, which is missing or not executable; put the program beside the site "
                           "file, and chmod +x it",
                           hook_key(kind), *program);
    }
}

void review_whole(const struct site *site, struct findings *findings)
{
    struct settings missing = companions_missing(site);

    check_enforcement(site, findings);
    check_preemption(site, findings);
    check_sockets(site, findings);
    check_hooks(site, findings);
    list_each(script, &missing)
        review_add(
            findings, FINDING_MISTAKE, source_place(site->source, script->name),
            text_format("no %s", script->value),
            "%s asks for %s, which is not beside the site file, so its rules do not hold; put it there, "
            "or write them as MockRule lines",
            script->name, script->value);
    if (site->partitions.count == 0)
        review_add(findings, FINDING_MISTAKE, (struct place){site->source->file}, "nowhere to submit to",
                   "every job is refused, since there is no %s line; add one",
                   site->scheduler == SCHEDULER_NODES ? "PartitionName" : "Queue");
}
