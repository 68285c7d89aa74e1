/* sacctmgr delete */
#include <inttypes.h>

#include "base/list_search.h"
#include "slurm/sacctmgr/properties.h"

#define NOTHING_DELETED " Nothing deleted"

enum { ACCOUNT_WIDTH = 10 };

/* ---- QoS ---- */

static bool refuse_default_qos(const struct site *site, const struct strings *names)
{
    struct buf lines = {0};

    site_each_association(row, site)
        if (row->default_qos && strings_contain_nocase(names, row->default_qos))
            buf_add(&lines, default_qos_line(site, row));
    if (lines.length)
        console_fail(" Associations listed below have these as their Default QOS.\n%s"
                     " Please either remove the qos' listed above from list and resubmit,\n"
                     " or change the default qos to remove the qos.\n Changes Discarded",
                     buf_text(&lines));
    return lines.length;
}

static bool delete_qos(struct manager *manager, const struct clauses *clauses)
{
    struct site *site = manager->site;
    struct strings names = {0};

    site_each_qos(qos, site)
        if (clauses_select_qos(clauses, qos)) {
            list_add(&names, qos->name);
            site_remove_row(qos);
        }
    if (!names.count)
        return manager_give_up(manager, NOTHING_DELETED);
    if (refuse_default_qos(site, &names))
        return false;
    site_each_association(row, site)
        for (size_t i = 0; row->qos.count && i < names.count; i++) {
            struct association *changed = site_change_row(row);
            const char *name = names.items[i];
            changed->qos = names_edit(&row->qos, '-', text_format("%s,+%s,-%s", name, name, name));
        }
    site_each_qos(qos, site)
        if (list_any(name, &names, strings_contain(&qos->preempts, *name)))
            ((struct qos *)site_change_row(qos))->preempts =
                names_edit(&qos->preempts, '-', strings_join(&names, ","));
    list_each(partition, &site->partitions)
        if (partition->qos && strings_contain_nocase(&names, partition->qos))
            partition->qos = NULL;
    buf_format(&manager->report, " Deleting QOS(s)...\n  %s\n", strings_join(&names, "\n  "));
    return true;
}

/* ---- Associations ---- */

/* NULL if only a pattern covers it. */
static const struct association *row_of(const struct site *site, const struct branch *branch)
{
    return site_exact_association(site, branch->own.account, branch->own.user, branch->own.partition);
}

static bool refuse_active_jobs(struct manager *manager, const struct tree *doomed)
{
    struct jobs jobs = store_find_jobs(manager->session->store, &(struct job_filter){.active_only = true});
    struct buf lines = {0};

    list_each(job, &jobs)
        list_each(branch, doomed) {
            const struct association *row = &(*branch)->own;
            if (text_equal(row->user, (*job)->request.user) &&
                text_equal(row->account, (*job)->request.account))
                buf_format(&lines, "\n  JobID = %-10" PRId64 " %s", (*job)->id,
                           association_label(manager->site, row, ACCOUNT_WIDTH));
        }
    if (lines.length)
        console_fail(" Error with request: Job(s) active, cancel job(s) before remove%s", buf_text(&lines));
    return lines.length;
}

/* After the removal: a user who is left with associations must still have the default one. */
static bool refuse_lost_defaults(const struct site *site, const struct tree *doomed)
{
    struct buf lines = {0};

    list_each(branch, doomed) {
        const struct association *row = &(*branch)->own;
        if (row->user && text_equal(manager_user(site, row->user).default_account, row->account) &&
            site_memberships(site, row->user).count && !site_association(site, row->account, row->user))
            buf_format(&lines, "  C = %-15s A = %-10s U = %-9s\n", site->cluster_name, row->account,
                       row->user);
    }
    if (lines.length)
        console_fail(
            " Error with request: You can not remove the default account of a user\n%s"
            " You must change the default account of these users or remove the users completely from the "
            "affected clusters to allow these changes.\n Changes Discarded",
            buf_text(&lines));
    return lines.length;
}

static bool remove_associations(struct manager *manager, const struct tree *doomed)
{
    list_each(branch, doomed)
        site_remove_row(row_of(manager->site, *branch));
    return !refuse_lost_defaults(manager->site, doomed) && !refuse_active_jobs(manager, doomed);
}

/* Removes those of the users in `doomed` who have no association left, and names them. */
static struct strings remove_orphans(struct site *site, const struct tree *doomed)
{
    struct strings names = {0};

    list_each(branch, doomed) {
        const char *user = (*branch)->own.user;
        if (user && site_exact_user(site, user) && !site_memberships(site, user).count) {
            list_add(&names, user);
            site_remove_row(site_exact_user(site, user));
        }
    }
    return names;
}

static void report_associations(struct manager *manager, const struct tree *doomed, const char *kind)
{
    buf_format(&manager->report, " Deleting %s associations...\n", kind);
    list_each(branch, doomed)
        buf_format(&manager->report, "  %s\n",
                   association_label(manager->site, &(*branch)->own, ACCOUNT_WIDTH));
}

static bool delete_accounts(struct manager *manager, const struct clauses *clauses)
{
    struct tree tree = manager_tree(manager, manager->site, clauses);
    struct tree doomed = {0};
    struct strings names = {0};
    struct branch **last = NULL; /* of those below a chosen account */

    if (strings_contain(&clauses->accounts, "root"))
        return console_fail(" You are not allowed to remove the root account.\n Use remove cluster instead.");
    list_each(item, &tree) {
        const struct branch *branch = *item;
        if (branch->parent && !branch->own.user && row_of(manager->site, branch) &&
            clauses_select_account(clauses, &branch->own) &&
            clauses_select_branch(clauses, manager->site, branch)) {
            list_add(&names, branch->own.account);
            last = last && last >= item ? last : item + branch->descendants;
        }
        if (last && item <= last)
            list_add(&doomed, *item);
    }
    if (!names.count)
        return manager_give_up(manager, NOTHING_DELETED);
    if (!remove_associations(manager, &doomed))
        return false;
    if (clauses_narrow_associations(clauses))
        report_associations(manager, &doomed, "account");
    else
        buf_format(&manager->report, " Deleting accounts...\n  %s\n", strings_join(&names, "\n  "));
    return true;
}

static bool delete_users(struct manager *manager, const struct clauses *clauses)
{
    struct tree tree = manager_tree(manager, manager->site, clauses);
    struct tree doomed = {0};
    struct strings names = {0};

    site_each_user(user, manager->site)
        if (clauses_select_user(clauses, user))
            list_add(&names, user->name);
    list_each(branch, &tree) {
        const struct association *own = &(*branch)->own;
        const struct user *user = own->user ? site_exact_user(manager->site, own->user) : NULL;
        if (user && clauses_select_user(clauses, user) && row_of(manager->site, *branch) &&
            clauses_select_branch(clauses, manager->site, *branch))
            list_add(&doomed, *branch);
    }
    if (clauses_narrow_associations(clauses) ? !doomed.count : !names.count)
        return manager_give_up(manager, NOTHING_DELETED);
    if (!remove_associations(manager, &doomed))
        return false;
    if (clauses_narrow_associations(clauses)) {
        report_associations(manager, &doomed, clauses->entity == ENTITY_USER ? "user" : "account");
        names = remove_orphans(manager->site, &doomed);
        if (names.count)
            buf_format(&manager->report, " Deleting users (No Associations)...\n  %s\n",
                       strings_join(&names, "\n  "));
        return true;
    }
    list_each(name, &names)
        site_remove_row(site_exact_user(manager->site, *name));
    buf_format(&manager->report, " Deleting users...\n  %s\n", strings_join(&names, "\n  "));
    return true;
}

static bool delete_coordinators(struct manager *manager, const struct clauses *clauses)
{
    struct buf removed = {0};

    list_each(name, &clauses->accounts)
        if (!site_association(manager->site, *name, NULL))
            return console_fail(" You specified a non-existent account '%s'.", *name);
    site_each_association(row, manager->site) {
        struct strings coordinators = site_coordinators(row);
        struct strings kept = {0};
        list_each(user, &coordinators)
            if (condition_allows(&clauses->accounts, row->account) &&
                condition_allows(&clauses->users, *user))
                buf_format(&removed, "  U = %-9s A = %-10s\n", *user, row->account);
            else
                list_add(&kept, *user);
        if (coordinators.count)
            settings_set(&((struct association *)site_change_row(row))->other, "Coordinators",
                         strings_join(&kept, ","));
    }
    if (!removed.length)
        return manager_give_up(manager, NOTHING_DELETED);
    buf_format(&manager->report,
               " Removing Coordinators with user name\n  %s\n From Account(s)\n  %s\n"
               " Removed Coordinators (sub accounts not listed)...\n%s",
               strings_join(&clauses->users, "\n  "), strings_join(&clauses->accounts, "\n  "),
               buf_text(&removed));
    return true;
}

static bool delete_entities(struct manager *manager, const struct clauses *clauses)
{
    switch (clauses->entity) {
    case ENTITY_QOS:
        return delete_qos(manager, clauses);
    case ENTITY_ACCOUNT:
        return clauses_name_users(clauses) ? delete_users(manager, clauses)
                                           : delete_accounts(manager, clauses);
    case ENTITY_USER:
        return delete_users(manager, clauses);
    case ENTITY_COORDINATOR:
        return delete_coordinators(manager, clauses);
    default:
        if (!condition_allows(&clauses->clusters, manager->site->cluster_name))
            return manager_give_up(manager, NOTHING_DELETED);
        return console_fail(" mocksched does not support deleting its cluster here: see `mocksched destroy`");
    }
}

bool manager_delete(struct manager *manager, const struct clauses *clauses)
{
    bool is_within_account =
        clauses->entity & (ENTITY_USER | ENTITY_COORDINATOR) && clauses->accounts.count == 1;
    bool is_allowed = clauses->entity & (ENTITY_QOS | ENTITY_CLUSTER)
                          ? session_is_administrator(manager->session)
                          : manager_may_run(manager, is_within_account ? clauses->accounts.items[0] : NULL);

    if (!clauses->has_conditions)
        return console_fail(" No conditions given to remove, not executing.");
    if (!is_allowed)
        return manager_deny();
    manager->changed = delete_entities(manager, clauses);
    return manager->changed;
}
