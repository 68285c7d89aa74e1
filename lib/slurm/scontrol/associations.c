/* scontrol show assoc_mgr: limits beside what is used of them, as in cpu=600(42), with N for no limit. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/list_search.h"
#include "base/users.h"
#include "engine/accounting/fairshare.h"
#include "engine/accounting/loads.h"
#include "slurm/cli/privacy.h"
#include "slurm/sacctmgr/manager.h"
#include "slurm/scontrol/controller.h"
#include "slurm/text/tres.h"

struct query {
    struct engine *engine;
    const struct session *session;
    struct strings users, accounts, qos, flags;
    const char *line_break;
    struct map loads;
};

static const char *bound_or(const struct limits *limits, enum limit_scope scope, enum limit_measure measure,
                            const char *resource, const char *fallback)
{
    list_each(limit, limits)
        if (limit->scope == scope && limit->measure == measure && text_equal(limit->resource_name, resource))
            return text_of_number(measure == MEASURE_WALL ? limit->bound / MINUTE : limit->bound);
    return fallback;
}

static void print_tres(FILE *out, const struct query *query, const char *key, const struct limits *limits,
                       enum limit_scope scope, enum limit_measure measure, const struct consumption *sum)
{
    struct tres used = loads_in_units(sum, measure == MEASURE_TRES ? 1 : MINUTE);
    struct tres_entries entries = slurm_accounted_tres(query->engine->site, &used);

    fprintf(out, "%s%s", query->line_break, key);
    list_each(entry, &entries)
        fprintf(out, "%c%s=%s(%" PRId64 ")", entry == entries.items ? '=' : ',', entry->name,
                bound_or(limits, scope, measure, entry->name, "N"), entry->count);
}

/* `pause` follows the first two counts. */
static void print_group_limits(FILE *out, const struct query *query, const struct limits *limits,
                               const struct load *load, const char *pause)
{
    fprintf(out,
            "%sGrpJobs=%s(%" PRId64 ") GrpJobsAccrue=%s(%" PRId64 ")%sGrpSubmitJobs=%s(%" PRId64
            ") GrpWall=%s(%.2f)",
            query->line_break, bound_or(limits, SCOPE_GROUP, MEASURE_RUNNING_JOBS, NULL, "N"),
            load->running_jobs, bound_or(limits, SCOPE_GROUP, MEASURE_ACCRUING_JOBS, NULL, "N"),
            load->accruing_jobs, pause, bound_or(limits, SCOPE_GROUP, MEASURE_SUBMITTED_JOBS, NULL, "N"),
            load->active_jobs, bound_or(limits, SCOPE_GROUP, MEASURE_WALL, NULL, "N"),
            load->used.of[CONSUMED_WALL] / MINUTE);
    print_tres(out, query, "GrpTRES", limits, SCOPE_GROUP, MEASURE_TRES, &load->held);
    print_tres(out, query, "GrpTRESMins", limits, SCOPE_GROUP, MEASURE_TRES_MINUTES, &load->used);
    print_tres(out, query, "GrpTRESRunMins", limits, SCOPE_GROUP, MEASURE_TRES_RUN_MINUTES, &load->remaining);
}

static void print_line(FILE *out, const struct query *query, const char *key, const char *value)
{
    fprintf(out, "%s%s=%s", query->line_break, key, text_or(value, ""));
}

static void print_job_limits(FILE *out, const struct query *query, const struct limits *limits)
{
    print_line(out, query, "MaxTRESPJ", limits_text(limits, SCOPE_JOB, MEASURE_TRES, NULL));
    print_line(out, query, "MaxTRESPN", limits_text(limits, SCOPE_NODE, MEASURE_TRES, NULL));
    print_line(out, query, "MaxTRESMinsPJ", limits_text(limits, SCOPE_JOB, MEASURE_TRES_MINUTES, NULL));
}

static const char *user_label(const char *user)
{
    return user ? text_format("%s(%" PRId64 ")", user, user_id(user)) : "";
}

static const char *count_limit(const struct limits *limits, enum limit_measure measure, int64_t used)
{
    const char *bound = bound_or(limits, SCOPE_USER, measure, NULL, NULL);

    return bound ? text_format("%s(%" PRId64 ")", bound, used) : "";
}

static void print_association(FILE *out, const struct query *query, const struct branch *branch)
{
    const struct site *site = query->engine->site;
    const struct association *row = &branch->effective;
    const struct association *parent = branch->parent && !row->user ? &branch->parent->own : NULL;
    struct standing standing = fairshare_standing(query->engine, row);
    const struct load load = *loads_of_association(&query->loads, row);
    bool is_default = row->user && text_equal(manager_user(site, row->user).default_account, row->account);

    fprintf(out, "ClusterName=%s Account=%s UserName=%s Partition=%s Priority=%s ID=%" PRId64,
            site->cluster_name, row->account, user_label(row->user), text_or(row->partition, ""),
            text_of_number(row->priority.value), row->id);
    fprintf(out, "%sSharesRaw/Norm/Level/Factor=%" PRId64 "/%.2f/%" PRId64 "/%.2f", query->line_break,
            row->shares, standing.shares, standing.level_shares,
            row->user && site->priority.fair_tree ? standing.factor : 0);
    fprintf(out, "%sUsageRaw/Norm/Efctv=%.2f/%.2f/%.2f", query->line_break, load.used.of[TRES_BILLING],
            standing.usage, standing.effective_usage);
    fprintf(out, "%sParentAccount=%s Lineage=%s DefAssoc=%s", query->line_break,
            parent ? text_format("%s(%" PRId64 ")", parent->account, parent->id) : "", branch_lineage(branch),
            is_default ? "Yes" : "No");
    print_group_limits(out, query, &row->limits, &load, query->line_break);
    fprintf(out, "%sMaxJobs=%s MaxJobsAccrue=%s MaxSubmitJobs=%s MaxWallPJ=%s", query->line_break,
            count_limit(&row->limits, MEASURE_RUNNING_JOBS, load.running_jobs),
            count_limit(&row->limits, MEASURE_ACCRUING_JOBS, load.accruing_jobs),
            count_limit(&row->limits, MEASURE_SUBMITTED_JOBS, load.active_jobs),
            bound_or(&row->limits, SCOPE_JOB, MEASURE_WALL, NULL, ""));
    print_job_limits(out, query, &row->limits);
    print_line(out, query, "MinPrioThresh", settings_get(&row->other, "MinPrioThreshold"));
    print_line(out, query, "Comment", or_null(settings_get(&row->other, "Comment")));
    fputc('\n', out);
}

/* What each account, or each user, has of the QoS's limits on one of them. */
static void print_members(FILE *out, const struct query *query, const struct qos *qos, enum limit_scope scope,
                          struct strings names)
{
    bool are_users = scope == SCOPE_USER, is_indented = strchr(query->line_break, '\n');
    const char *noun = are_users ? "User" : "Account", *per = are_users ? "PU" : "PA";
    struct query inner = *query;

    inner.line_break = is_indented ? "\n        " : " ";
    fprintf(out, "%s%s Limits", query->line_break, noun);
    if (names.count == 0)
        fprintf(out, "%sNo %ss", inner.line_break, noun);
    strings_sort(&names);
    list_each(name, &names) {
        const struct load *load = loads_find(
            &query->loads, (struct owner){are_users ? NULL : *name, are_users ? *name : NULL, qos->name});
        fprintf(out, "%s%s%s", query->line_break, is_indented ? "  " : "",
                are_users ? user_label(*name) : *name);
        fprintf(out,
                "%sMaxJobs%s=%s(%" PRId64 ") MaxJobsAccrue%s=%s(%" PRId64 ") MaxSubmitJobs%s=%s(%" PRId64 ")",
                inner.line_break, per, bound_or(&qos->limits, scope, MEASURE_RUNNING_JOBS, NULL, "N"),
                load->running_jobs, per, bound_or(&qos->limits, scope, MEASURE_ACCRUING_JOBS, NULL, "N"),
                load->accruing_jobs, per, bound_or(&qos->limits, scope, MEASURE_SUBMITTED_JOBS, NULL, "N"),
                load->active_jobs);
        print_tres(out, &inner, text_format("MaxTRES%s", per), &qos->limits, scope, MEASURE_TRES,
                   &load->held);
        print_tres(out, &inner, text_format("MaxTRESRunMins%s", per), &qos->limits, scope,
                   MEASURE_TRES_RUN_MINUTES, &load->remaining);
    }
}

static void print_qos(FILE *out, const struct query *query, const struct qos *qos)
{
    const struct load load = *loads_find(&query->loads, (struct owner){.qos = qos->name});

    fprintf(out, "QOS=%s(%" PRId64 ")%sUsageRaw=%f", qos->name, qos->id, query->line_break,
            load.used.of[TRES_BILLING]);
    print_group_limits(out, query, &qos->limits, &load, " ");
    print_line(out, query, "MaxWallPJ", bound_or(&qos->limits, SCOPE_JOB, MEASURE_WALL, NULL, NULL));
    print_job_limits(out, query, &qos->limits);
    print_line(out, query, "MinPrioThresh",
               text_format("%s ", text_or(settings_get(&qos->other, "MinPrioThreshold"), "")));
    print_line(out, query, "MinTRESPJ", limits_text(&qos->limits, SCOPE_JOB, MEASURE_TRES_MINIMUM, NULL));
    print_line(out, query, "PreemptMode", preempt_mode_text(qos->preempt_mode));
    fprintf(out, "%sPriority=%" PRId64, query->line_break, qos->priority);
    print_members(out, query, qos, SCOPE_ACCOUNT, load.accounts);
    print_members(out, query, qos, SCOPE_USER, load.users);
    fputc('\n', out);
}

static void print_users(FILE *out, const struct query *query, const struct tree *tree)
{
    static const char *const levels[] = {"None", "Operator", "Administrator"};
    struct strings names = manager_users(query->engine->site, tree);

    list_each(name, &names) {
        struct user user = manager_user(query->engine->site, *name);
        if (condition_allows(&query->users, *name) &&
            (!privacy_hides(query->session, PRIVATE_USERS) || text_equal(*name, query->session->user)))
            fprintf(out, "UserName=%s DefAccount=%s DefWckey=(null) AdminLevel=%s\n", user_label(*name),
                    or_null(user.default_account), levels[user.admin_level]);
    }
}

static bool begin_section(FILE *out, const struct query *query, const char *flag, const char *title)
{
    bool wanted = !query->flags.count || list_any(given, &query->flags, keyword_matches(*given, flag, 1));

    if (wanted && !query->engine->site->keeps_accounts)
        fprintf(out, "\nNo %s currently cached in Slurm.\n\n",
                text_equal(flag, "qos") ? title : text_format("%ss", text_lower(title)));
    else if (wanted)
        fprintf(out, "\n%s Records\n\n", title);
    return wanted && query->engine->site->keeps_accounts;
}

bool show_association_manager(struct controller *controller, const struct strings *words)
{
    struct query query = {.engine = controller_read(controller),
                          .line_break = controller->one_line ? " " : "\n    "};

    list_each(word, words) {
        struct assignment condition = assignment_parse(*word);
        struct strings *list = keyword_matches(condition.key, "users", 1)      ? &query.users
                               : keyword_matches(condition.key, "accounts", 1) ? &query.accounts
                               : keyword_matches(condition.key, "qos", 1)      ? &query.qos
                               : keyword_matches(condition.key, "flags", 1)    ? &query.flags
                                                                               : NULL;
        if (!list || !condition.value)
            return console_fail("invalid entity:%s for keyword:show assoc_mgr", *word);
        *list = strings_split(condition.value, ",");
    }
    struct tree tree = tree_build(query.engine, query.engine->site, &query.accounts, &query.users);
    query.session = controller->session;
    query.loads = loads_gather(query.engine);
    fputs("Current Association Manager state\n", controller->out);
    if (begin_section(controller->out, &query, "users", "User"))
        print_users(controller->out, &query, &tree);
    if (begin_section(controller->out, &query, "association", "Association"))
        list_each(branch, &tree)
            if (privacy_shows_association(query.session, &(*branch)->own) &&
                condition_allows(&query.accounts, (*branch)->own.account) &&
                (!(*branch)->own.user || condition_allows(&query.users, (*branch)->own.user)))
                print_association(controller->out, &query, *branch);
    if (begin_section(controller->out, &query, "qos", "QOS"))
        site_each_qos(qos, query.engine->site)
            if (condition_allows(&query.qos, qos->name))
                print_qos(controller->out, &query, qos);
    return true;
}
