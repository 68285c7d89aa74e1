/* sacctmgr modify */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "engine/accounting/books.h"
#include "slurm/sacctmgr/properties.h"

static bool report_modified(struct manager *manager, const char *kind, const struct strings *names)
{
    if (!names->count)
        return manager_give_up(manager, " Nothing modified");
    buf_format(&manager->report, " Modified %s...\n  %s\n", kind, strings_join(names, "\n  "));
    return true;
}

static bool preempts_itself(const struct site *site, const struct qos *qos)
{
    const struct key_row *key = key_find(qos_line.keys, "Preempt");
    struct strings reached = strings_split(key_get(key, qos), ",");

    for (size_t i = 0; i < reached.count; i++) {
        const struct qos *victim = site_qos(site, reached.items[i]);
        struct strings next = strings_split(victim ? key_get(key, victim) : NULL, ",");
        list_each(name, &next)
            strings_add_once(&reached, *name);
    }
    return strings_contain(&reached, qos->name);
}

static bool modify_qos(struct manager *manager, const struct clauses *clauses)
{
    struct strings modified = {0};

    if (!session_is_administrator(manager->session))
        return manager_deny();
    site_each_qos(qos, manager->site) {
        if (!clauses_select_qos(clauses, qos))
            continue;
        if (!changes_apply(manager->site, clauses, HELD_BY_QOS, site_change_row(qos)))
            return false;
        if (changes_find(clauses, "Preempt") && preempts_itself(manager->site, qos)) {
            complain("QOS Preemption loop detected");
            return console_fail(" Error with request: QOS Preemption loop detected");
        }
        list_add(&modified, qos->name);
    }
    manager->changed = modified.count;
    return report_modified(manager, "qos", &modified);
}

/* ---- RawUsage ---- */

static bool reset_association_usage(struct manager *manager, const struct clauses *clauses,
                                    const char *account, const char *user)
{
    struct tree tree = manager_tree(manager, manager->site, clauses);

    if (!site_association(manager->site, account, user))
        return complain("Failed to find cluster %s account %s%s%s association in database",
                        manager->site->cluster_name, account, user ? " user " : "", text_or(user, ""));
    if (!session_is_administrator(manager->session))
        return false;
    list_each(branch, &tree)
        if (!user && branch_is_within(*branch, account))
            books_reset_association(manager->session->engine, (*branch)->own.account, NULL);
    books_reset_association(manager->session->engine, account, user);
    return true;
}

static bool reset_usage(struct manager *manager, const struct clauses *clauses)
{
    if (clauses->entity != ENTITY_QOS && strtod(changes_find(clauses, "RawUsage")->value, NULL) != 0)
        return complain("Raw usage can only be set to 0 (zero)");
    if (clauses->entity != ENTITY_QOS && !clauses->accounts.count)
        return complain("An account must be specified");
    if (!clauses->clusters.count)
        buf_format(&manager->report, "No cluster specified, resetting on local cluster %s\n",
                   manager->site->cluster_name);
    list_each(name, &clauses->names) {
        if (!site_qos(manager->site, *name))
            return complain("Failed to find QOS %s in database", *name);
        if (!session_is_administrator(manager->session))
            return false;
        books_reset_qos(manager->session->engine, *name,
                        strtod(changes_find(clauses, "RawUsage")->value, NULL));
    }
    list_each(account, &clauses->accounts)
        for (size_t i = 0; i == 0 || i < clauses->users.count; i++)
            if (!reset_association_usage(manager, clauses, *account,
                                         clauses->users.count ? clauses->users.items[i] : NULL))
                return false;
    manager->changed = manager->needs_no_confirmation = true;
    return true;
}

/* ---- Accounts' and users' own records ---- */

static bool modify_account_records(struct manager *manager, const struct clauses *clauses)
{
    struct tree tree = manager_tree(manager, manager->site, clauses);
    struct strings modified = {0};

    if (!manager_is_operator(manager))
        return manager_deny();
    list_each(branch, &tree) {
        const struct association *own = &(*branch)->own;
        if (own->user || !clauses_select_account(clauses, own))
            continue;
        if (!changes_apply(manager->site, clauses, HELD_BY_ACCOUNT,
                           site_claim_association(manager->site, own->account, NULL)))
            return false;
        list_add(&modified, own->account);
    }
    return report_modified(manager, "accounts", &modified);
}

static bool rename_user(struct site *site, const char *name, const char *new_name)
{
    if (site_exact_user(site, new_name))
        return console_fail(" Error with request: user '%s' exists already", new_name);
    struct associations memberships = site_memberships(site, name);
    list_each(row, &memberships) {
        struct association renamed = **row;
        if (!text_equal(renamed.user, name))
            continue;
        renamed.user = new_name;
        site_remove_row(*row);
        site_add_row(site, ASSOCIATION_ROWS, &renamed);
    }
    const struct user *user = site_claim_user(site, name);
    site_remove_row(user);
    site_add_row(site, USER_ROWS, &(struct user){new_name, user->default_account, user->admin_level});
    return true;
}

static bool modify_user_records(struct manager *manager, const struct clauses *clauses)
{
    const struct change *default_account = changes_find(clauses, "DefaultAccount");
    const struct change *new_name = changes_find(clauses, "User");
    struct tree tree = manager_tree(manager, manager->site, clauses);
    struct strings names = manager_users(manager->site, &tree);
    struct strings modified = {0};
    bool changes_own_default = default_account && clauses->changes.count == 1 && clauses->users.count == 1 &&
                               text_equal(clauses->users.items[0], manager->session->user);

    if (!changes_own_default && !manager_is_operator(manager))
        return manager_deny();
    if (changes_find(clauses, "AdminLevel") && !session_is_administrator(manager->session)) {
        complain("You must be a super user to modify a users admin level");
        return console_fail(" Error with request: Access/permission denied");
    }
    list_each(name, &names) {
        struct user seen = manager_user(manager->site, *name);
        if (!clauses_select_user(clauses, &seen) || !site_user(manager->site, *name))
            continue;
        if (default_account && !site_association(manager->site, default_account->value, *name)) {
            buf_format(
                &manager->report,
                " Can't modify because these users aren't associated with new default account '%s'...\n"
                "  U = %s C = %s\n",
                default_account->value, *name, manager->site->cluster_name);
            return false;
        }
        if (new_name && !rename_user(manager->site, *name, new_name->value))
            return false;
        struct user *user = site_claim_user(manager->site, new_name ? new_name->value : *name);
        if (!changes_apply(manager->site, clauses, HELD_BY_USER, user))
            return false;
        list_add(&modified, *name);
    }
    return report_modified(manager, "users", &modified);
}

/* ---- Associations ---- */

static bool is_target(const struct site *site, const struct clauses *clauses, const struct branch *branch)
{
    if (!clauses_select_branch(clauses, site, branch))
        return false;
    if (clauses->entity == ENTITY_CLUSTER)
        return !branch->parent;
    if (clauses->entity == ENTITY_ACCOUNT && !clauses_name_users(clauses))
        return !branch->own.user && clauses_select_account(clauses, &branch->own);
    if (!branch->own.user)
        return false;
    struct user user = manager_user(site, branch->own.user);
    return clauses_select_user(clauses, &user);
}

static struct association *claim(struct site *site, const struct association *names)
{
    struct association *exact =
        site_change_row(site_exact_association(site, names->account, names->user, names->partition));

    if (exact)
        return exact;
    site_claim_association(site, names->account, NULL);
    return site_claim_association(site, names->account, names->user);
}

/* Whether a change above it reaches the association, which has no value of its own. */
static bool inherits_a_change(const struct clauses *clauses, const struct association *own)
{
    list_each(change, &clauses->changes) {
        const char *key = change->property->key;
        if (text_equal(key, "Parent") || (text_equal(key, "QOS") && site_qos_is_inherited(&own->qos)) ||
            (text_equal(key, "DefaultQOS") && !own->default_qos) ||
            (text_after(key, "Max") && text_empty(key_get(key_find(association_line.keys, key), own))))
            return true;
    }
    return false;
}

static void pass_down(struct manager *manager, const struct clauses *clauses, struct branch *const *changed)
{
    for (size_t i = 1; i <= (*changed)->descendants; i++) {
        const struct branch *branch = changed[i];
        list_each(change, &clauses->changes)
            if (change->property->type == PROPERTY_QOS_LIST && strspn(change->value, "+-") &&
                !site_qos_is_inherited(&branch->own.qos)) {
                struct association *row = claim(manager->site, &branch->own);
                row->qos = qos_list_edit(&row->qos, change->value, true);
            }
        if (branch->parent == *changed && inherits_a_change(clauses, &branch->own))
            manager_report_association(manager, &branch->own);
    }
}

/* An account that moves below one of its own descendants leaves that one in its place. */
static bool prepare_move(struct manager *manager, const struct tree *tree, const struct branch *moved,
                         const char *parent)
{
    if (!moved->parent || text_equal(parent, moved->own.account))
        return manager_affect_nothing();
    if (!site_claim_association(manager->site, parent, NULL))
        return console_fail(" Error with request: Bad parent account given");
    list_each(branch, tree)
        if (text_equal((*branch)->own.account, parent) && branch_is_within(*branch, moved->own.account))
            site_claim_association(manager->site, parent, NULL)->parent = moved->own.parent;
    return true;
}

/* A coordinator can hand out only the QoS that the account above has. */
static bool may_grant_qos(const struct manager *manager, const struct clauses *clauses,
                          const struct branch *branch)
{
    const struct change *change = changes_find(clauses, "QOS");
    struct strings names = strings_split(change ? change->value : NULL, ",+");

    return manager_is_operator(manager) ||
           !list_any(name, &names,
                     **name != '-' &&
                         !(branch->parent && strings_contain_nocase(&branch->parent->effective.qos, *name)));
}

static bool modify_association(struct manager *manager, const struct clauses *clauses,
                               const struct tree *tree, struct branch *const *item)
{
    const struct branch *branch = *item;
    const struct change *parent = changes_find(clauses, "Parent");
    const struct association *own = &branch->own;

    if (!manager_may_run(manager, own->user ? own->account : own->parent) ||
        !may_grant_qos(manager, clauses, branch))
        return manager_deny();
    if (parent && !own->user && !prepare_move(manager, tree, branch, parent->value))
        return false;
    if (!changes_apply(manager->site, clauses, HELD_BY_ASSOCIATION, claim(manager->site, own)))
        return false;
    if (own->user) {
        claim(manager->site, own)->parent = NULL;
        manager_report_association(manager, own);
        return true;
    }
    buf_format(&manager->report, "  C = %-10s A = %s%s%s\n", manager->site->cluster_name, own->account,
               own->parent ? " of " : "", text_or(own->parent, ""));
    pass_down(manager, clauses, item);
    return true;
}

static const char *association_heading(const struct clauses *clauses)
{
    if (clauses->entity == ENTITY_CLUSTER)
        return text_format(" Setting\n  Default Limits:\n%s Modified cluster defaults for associations...\n",
                           changes_report(clauses, HELD_BY_ASSOCIATION));
    return text_format(" Modified %s associations...\n", clauses->entity == ENTITY_USER ? "user" : "account");
}

static bool lies_under_target(const struct site *site, const struct clauses *clauses,
                              const struct branch *branch)
{
    for (; branch; branch = branch->parent)
        if (is_target(site, clauses, branch))
            return true;
    return false;
}

/* After a change of QoS, each association that it reached must still be allowed its default one. */
static const char *default_qos_complaint(const struct manager *manager, const struct clauses *clauses)
{
    struct buf lines = {0};

    if (!changes_find(clauses, "QOS") && !changes_find(clauses, "DefaultQOS"))
        return NULL;
    struct tree tree = manager_tree(manager, manager->site, clauses);
    list_each(branch, &tree) {
        const struct association *row = &(*branch)->effective;
        if (row->default_qos && !strings_contain_nocase(&row->qos, row->default_qos) &&
            lies_under_target(manager->site, clauses, *branch))
            buf_add(&lines, default_qos_line(manager->site, row));
    }
    if (!lines.length)
        return NULL;
    return text_format("\n These associations don't have access to their default qos.\n"
                       " Please give them access before they the default can be set to this.\n%s",
                       buf_text(&lines));
}

static bool check_default_qos(struct manager *manager, const struct clauses *clauses)
{
    const char *complaint = default_qos_complaint(manager, clauses);

    if (!complaint)
        return true;
    buf_clear(&manager->report);
    complain("%s", complaint);
    return console_fail(" Error with request: This request would make it so some associations would not have "
                        "access to their default qos.");
}

static bool modify_associations(struct manager *manager, const struct clauses *clauses)
{
    struct tree tree = manager_tree(manager, manager->site, clauses);
    bool found = false;

    if (clauses->has_conditions && !clauses->accounts.count && !clauses->users.count &&
        !clauses_narrow_associations(clauses))
        return console_fail(" There was a problem with your 'where' options.");
    if (clauses->entity == ENTITY_CLUSTER && !manager_is_operator(manager)) {
        buf_format(&manager->report, " Setting\n  Default Limits:\n%s",
                   changes_report(clauses, HELD_BY_ASSOCIATION));
        return manager_deny();
    }
    list_each(branch, &tree) {
        if (!is_target(manager->site, clauses, *branch))
            continue;
        if (!found)
            buf_add(&manager->report, association_heading(clauses));
        found = true;
        if (!modify_association(manager, clauses, &tree, branch)) {
            buf_clear(&manager->report);
            return false;
        }
    }
    if (found)
        return check_default_qos(manager, clauses);
    return manager_is_operator(manager) ? manager_affect_nothing() : manager_deny();
}

const char *manager_modify_quietly(struct manager *manager, const struct clauses *clauses)
{
    struct tree tree = manager_tree(manager, manager->site, clauses);

    list_each(branch, &tree)
        if (is_target(manager->site, clauses, *branch))
            modify_association(manager, clauses, &tree, branch);
    buf_clear(&manager->report);
    return default_qos_complaint(manager, clauses);
}

bool manager_modify(struct manager *manager, const struct clauses *clauses)
{
    bool succeeded = true;

    if (!clauses->changes.count)
        return console_fail(" You didn't give me anything to set");
    if (!clauses->has_conditions)
        manager->warning = "You didn't set any conditions with 'WHERE'.";
    if (changes_touch(clauses, HELD_BY_USAGE))
        return reset_usage(manager, clauses);
    if (clauses->entity == ENTITY_QOS)
        return modify_qos(manager, clauses);
    if (changes_touch(clauses, HELD_BY_ACCOUNT))
        succeeded &= modify_account_records(manager, clauses);
    if (changes_touch(clauses, HELD_BY_USER))
        succeeded &= modify_user_records(manager, clauses);
    if (changes_touch(clauses, HELD_BY_ASSOCIATION))
        succeeded &= modify_associations(manager, clauses);
    manager->changed = succeeded;
    return succeeded;
}
