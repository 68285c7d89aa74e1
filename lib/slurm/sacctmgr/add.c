/* sacctmgr add */
#include "slurm/sacctmgr/properties.h"

static const char *changed_value(const struct clauses *clauses, const char *key, const char *fallback)
{
    const struct change *change = changes_find(clauses, key);

    return change ? change->value : fallback;
}

static bool add_qos(struct manager *manager, const struct clauses *clauses)
{
    struct strings added = {0};

    if (!clauses->names.count)
        return console_fail(" Need name of qos to add.");
    list_each(name, &clauses->names) {
        if (site_qos(manager->site, *name))
            continue;
        struct qos *qos =
            site_add_row(manager->site, QOS_ROWS, &(struct qos){*name, *name, .usage_factor = 1});
        if (!changes_apply(manager->site, clauses, HELD_BY_QOS, qos))
            return false;
        list_add(&added, *name);
    }
    if (!added.count)
        return manager_give_up(manager, " Nothing new added.");
    buf_format(&manager->report, " Adding QOS(s)\n  %s\n Settings\n  Description    = %s\n%s",
               strings_join(&added, "\n  "),
               changed_value(clauses, "Description", added.items[added.count - 1]),
               changes_report(clauses, HELD_BY_QOS));
    if (!session_is_administrator(manager->session))
        return console_fail(" Problem adding QOS: Access/permission denied");
    manager->changed = true;
    return true;
}

static bool check_clusters(const struct manager *manager, const struct clauses *clauses, const char *what)
{
    list_each(cluster, &clauses->clusters)
        if (!text_equal_nocase(*cluster, manager->site->cluster_name))
            return console_fail(
                " error: Cluster '%s' has not been added yet, please contact your admin before "
                "adding %s to it",
                *cluster, what);
    return true;
}

/* Adds `names` below the account `above`. */
static bool add_association(struct manager *manager, const struct clauses *clauses,
                            const struct association *names, const char *above)
{
    site_claim_association(manager->site, above, NULL);
    struct association *row = site_add_row(manager->site, ASSOCIATION_ROWS, names);
    row->shares = 1;
    manager_report_association(manager, row);
    manager->changed = changes_apply(manager->site, clauses, HELD_BY_ASSOCIATION, row);
    return manager->changed;
}

static bool add_accounts(struct manager *manager, const struct clauses *clauses)
{
    const char *parent = changed_value(clauses, "Parent", "root");
    const char *cluster = manager->site->cluster_name;
    struct strings added = {0};

    if (!clauses->accounts.count)
        return console_fail(" Need name of account to add.");
    if (!manager_may_run(manager, parent))
        return console_fail(" error: Only admins/operators/coordinators can add accounts");
    if (!check_clusters(manager, clauses, "accounts"))
        return false;
    if (!site_association(manager->site, parent, NULL))
        return console_fail(" error: No parent account '%s' on cluster '%s'", parent, cluster);
    list_each(name, &clauses->accounts)
        if (site_exact_association(manager->site, *name, NULL, NULL) || text_equal(*name, parent))
            buf_format(&manager->report, " Already existing account %s on cluster %s\n", *name, cluster);
        else
            list_add(&added, *name);
    if (!added.count)
        return false;
    buf_format(&manager->report,
               " Adding Account(s)\n  %s\n Settings\n  Description     = %s\n  Organization    = %s\n"
               " Associations =\n",
               strings_join(&added, "\n  "), changed_value(clauses, "Description", "Account Name"),
               changed_value(clauses, "Organization", "Parent/Account Name"));
    list_each(name, &added) {
        struct association names = {
            .account = *name,
            .description = changed_value(clauses, "Description", *name),
            .organization =
                changed_value(clauses, "Organization", text_equal(parent, "root") ? *name : parent),
        };
        if (!add_association(manager, clauses, &names, parent))
            return false;
    }
    if (changes_touch(clauses, HELD_BY_ASSOCIATION))
        buf_format(&manager->report, " Settings\n%s", changes_report(clauses, HELD_BY_ASSOCIATION));
    return true;
}

static bool add_user_records(struct manager *manager, const struct clauses *clauses,
                             const struct strings *accounts)
{
    struct strings added = {0};

    list_each(name, &clauses->users) {
        if (site_exact_user(manager->site, *name))
            continue;
        struct user *user = site_add_row(manager->site, USER_ROWS, &(struct user){*name});
        if (!changes_apply(manager->site, clauses, HELD_BY_USER, user))
            return false;
        if (!strings_contain(accounts, text_or(user->default_account, "")))
            user->default_account = accounts->items[0];
        list_add(&added, *name);
    }
    if (added.count)
        buf_format(&manager->report, " Adding User(s)\n  %s\n Settings\n%s", strings_join(&added, "\n  "),
                   changes_report(clauses, HELD_BY_USER));
    return true;
}

static bool add_memberships(struct manager *manager, const struct clauses *clauses, const char *account,
                            const char *user)
{
    for (size_t i = 0; i == 0 || i < clauses->partitions.count; i++) {
        const char *partition = clauses->partitions.count ? clauses->partitions.items[i] : "";
        struct association names = {
            .account = account, .user = user, .partition = *partition ? partition : NULL};
        if (!site_exact_association(manager->site, account, user, names.partition) &&
            !add_association(manager, clauses, &names, account))
            return false;
    }
    if (text_equal(account, changed_value(clauses, "DefaultAccount", NULL)))
        site_claim_user(manager->site, user)->default_account = account;
    return true;
}

static bool add_nothing(struct manager *manager, const char *cause)
{
    buf_clear(&manager->report);
    buf_add(&manager->report, cause);
    return manager_give_up(manager,
                           "Nothing added.\nMake sure the accounts requested here have been added to the "
                           "system/cluster. (sacctmgr add account...)");
}

static bool add_users(struct manager *manager, const struct clauses *clauses)
{
    struct strings asked = strings_split(strings_join(&clauses->accounts, ","), ",");
    struct strings accounts = {0};
    struct buf skipped = {0};

    if (!clauses->users.count || !*clauses->users.items[0])
        return console_fail(" Need name of user to add.");
    if (changes_find(clauses, "DefaultAccount"))
        strings_add_once(&asked, changes_find(clauses, "DefaultAccount")->value);
    if (!asked.count)
        return console_fail(" Need name of account or wckey to add.");
    list_each(account, &asked) {
        if (!manager_may_run(manager, changes_find(clauses, "AdminLevel") ? NULL : *account))
            return console_fail(" error: Problem adding user associations: Access/permission denied");
        if (site_association(manager->site, *account, NULL))
            list_add(&accounts, *account);
        else
            buf_format(&skipped, "No account %s on cluster %s, skipping.\n", *account,
                       manager->site->cluster_name);
    }
    if (!check_clusters(manager, clauses, "users"))
        return false;
    if (!accounts.count)
        return add_nothing(manager, buf_text(&skipped));
    if (!add_user_records(manager, clauses, &accounts))
        return false;
    buf_add(&manager->report, " Associations =\n");
    list_each(account, &accounts)
        list_each(user, &clauses->users)
            if (!add_memberships(manager, clauses, *account, *user))
                return false;
    if (!manager->changed)
        return add_nothing(manager, "Request didn't affect anything\n");
    buf_add(&manager->report, buf_text(&skipped));
    if (changes_touch(clauses, HELD_BY_ASSOCIATION))
        buf_format(&manager->report, " Non Default Settings\n%s",
                   changes_report(clauses, HELD_BY_ASSOCIATION));
    return true;
}

static bool add_coordinators(struct manager *manager, const struct clauses *clauses)
{
    bool is_allowed = true;

    if (!clauses->users.count || !clauses->accounts.count)
        return console_fail(" You need to specify %s list here.",
                            clauses->users.count ? "a account" : "a user");
    list_each(name, &clauses->accounts) {
        struct association *account = site_claim_association(manager->site, *name, NULL);
        if (!account)
            return console_fail(" You specified a non-existent account '%s'.", *name);
        is_allowed &= manager_may_run(manager, *name);
        list_each(user, &clauses->users) {
            if (!site_user(manager->site, *user))
                return console_fail(" You specified a non-existent user '%s'.", *user);
            account_add_coordinator(account, *user);
        }
    }
    buf_format(&manager->report,
               " Adding Coordinator User(s)\n  %s\n To Account(s) and all sub-accounts\n  %s\n",
               strings_join(&clauses->users, "\n  "), strings_join(&clauses->accounts, "\n  "));
    if (!is_allowed)
        return console_fail(" Problem adding coordinator: Access/permission denied");
    manager->changed = true;
    return true;
}

static bool add_cluster(struct manager *manager, const struct clauses *clauses)
{
    if (!clauses->clusters.count)
        return console_fail(" Need name of cluster to add.");
    list_each(name, &clauses->clusters) {
        if (!text_equal_nocase(*name, manager->site->cluster_name))
            return console_fail(" mocksched does not support a second cluster, such as '%s'", *name);
        buf_format(&manager->report, " This cluster %s already exists.  Not adding.\n", *name);
    }
    return false;
}

bool manager_add(struct manager *manager, const struct clauses *clauses)
{
    static manager_change *const adders[] = {[ENTITY_QOS] = add_qos,
                                             [ENTITY_ACCOUNT] = add_accounts,
                                             [ENTITY_USER] = add_users,
                                             [ENTITY_COORDINATOR] = add_coordinators,
                                             [ENTITY_CLUSTER] = add_cluster};

    return adders[clauses->entity](manager, clauses);
}
