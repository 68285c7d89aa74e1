#include "slurm/sacctmgr/manager.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/fail.h"
#include "site/file.h"

enum { SECONDS_TO_DECIDE = 30 };

const struct site *manager_site(struct manager *manager)
{
    if (!manager->session)
        manager->session = session_open(manager->command);
    session_read(manager->session);
    return manager->session->engine->site;
}

bool manager_deny(void)
{
    complain("Your user doesn't have privilege to perform this action");
    return console_fail(" Error with request: Access/permission denied");
}

bool manager_affect_nothing(void)
{
    complain("Request didn't affect anything");
    return console_fail(" Error with request: Data has not changed since time specified");
}

bool manager_give_up(struct manager *manager, const char *line)
{
    buf_format(&manager->report, "%s\n", line);
    return false;
}

struct user manager_user(const struct site *site, const char *name)
{
    const struct user *found = site_user(site, name);
    struct user user = found ? *found : (struct user){0};

    user.name = name;
    return user;
}

const char *admin_level_name(const struct user *user)
{
    return key_get(key_find(user_line.keys, "AdminLevel"), user);
}

int64_t name_hash(const char *name)
{
    return (int64_t)text_hash(0, name);
}

struct map coordinated_accounts(const struct site *site)
{
    struct map coordinated = {0};

    site_each_association(row, site) {
        struct strings users = site_coordinators(row);
        list_each(user, &users) {
            struct strings *accounts = map_get(&coordinated, name_hash(*user));
            if (!accounts)
                map_set(&coordinated, name_hash(*user), accounts = pool_new(struct strings));
            list_add(accounts, row->account);
            strings_sort(accounts);
        }
    }
    return coordinated;
}

void account_add_coordinator(struct association *account, const char *user)
{
    struct strings coordinators = site_coordinators(account);

    strings_add_once(&coordinators, user);
    settings_set(&account->other, "Coordinators", strings_join(&coordinators, ","));
}

bool manager_is_operator(const struct manager *manager)
{
    return site_is_operator(manager->session->engine->site, manager->session->user);
}

bool manager_may_run(const struct manager *manager, const char *account)
{
    return site_is_coordinator(manager->session->engine->site, manager->session->user, account);
}

struct tree manager_tree(const struct manager *manager, const struct site *site,
                         const struct clauses *clauses)
{
    struct strings users = {0};

    list_each(user, &clauses->users)
        list_add(&users, *user);
    list_add(&users, manager->session->user);
    return tree_build(manager->session->engine, site, &clauses->accounts, &users);
}

struct strings manager_users(const struct site *site, const struct tree *tree)
{
    struct strings names = {0};

    site_each_user(user, site)
        if (!site_is_pattern(user->name))
            list_add(&names, user->name);
    list_each(branch, tree)
        if ((*branch)->own.user)
            list_add(&names, (*branch)->own.user);
    strings_sort_unique(&names);
    return names;
}

const char *association_label(const struct site *site, const struct association *row, int account_width)
{
    return text_format("C = %-10s A = %-*s%s%s", site->cluster_name, account_width, row->account,
                       row->user ? text_format(" U = %-9s", row->user) : "",
                       row->partition ? text_format(" P = %s", row->partition) : "");
}

void manager_report_association(struct manager *manager, const struct association *association)
{
    buf_format(&manager->report, "  %s\n", association_label(manager->site, association, 20));
}

const char *default_qos_line(const struct site *site, const struct association *row)
{
    return text_format("  DefQOS = %-10s C = %-10s A = %-20s%s%s\n", row->default_qos, site->cluster_name,
                       row->account, row->user ? text_format(" U = %-9s", row->user) : "",
                       row->partition ? text_format(" P = %s", row->partition) : "");
}

bool manager_confirm(const struct manager *manager, const char *question)
{
    FILE *out = manager->out;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    char answer = 0;

    fprintf(out, "%s (You have %d seconds to decide)\n(N/y): ", question, SECONDS_TO_DECIDE);
    fflush(out);
    if (poll(&input, 1, SECONDS_TO_DECIDE * MILLISECONDS) <= 0) {
        fputs("timeout\n", out);
        return false;
    }
    for (char letter = 0; read(STDIN_FILENO, &letter, 1) == 1 && letter != '\n';)
        if (!answer)
            answer = letter;
    fputc('\n', out);
    return answer == 'y' || answer == 'Y';
}

void manager_begin(struct manager *manager)
{
    session_write(manager->session);
    manager->site = site_copy(manager->session->engine->site);
    manager->report = (struct buf){0};
    manager->warning = NULL;
    manager->changed = manager->needs_no_confirmation = false;
}

/* Leaves the write transaction open. */
static bool work_out(struct manager *manager, manager_change *change, const struct clauses *clauses)
{
    manager_begin(manager);
    return change(manager, clauses);
}

void manager_commit(struct manager *manager)
{
    if (!manager->changed) {
        session_end(manager->session);
        return;
    }
    /* Only rows of a table that is read whole are saved. */
    site_first_row(manager->site, USER_ROWS);
    site_complete_accounts(manager->site);
    engine_replace_site(manager->session->engine, manager->site);
    session_commit(manager->session);
}

bool manager_apply(struct manager *manager, manager_change *change, const struct clauses *clauses)
{
    bool succeeded = work_out(manager, change, clauses);

    if (manager->immediate || manager->needs_no_confirmation || !manager->changed) {
        manager_commit(manager);
        fputs(buf_text(&manager->report), manager->out);
        return succeeded;
    }
    /* Nobody may wait on the lock while a person thinks, so the change is worked out again afterwards. */
    session_end(manager->session);
    if (manager->warning &&
        !manager_confirm(manager, text_format("%s\nAre you sure you want to continue?", manager->warning))) {
        fputs("Aborted\n", manager->out);
        return true;
    }
    fputs(buf_text(&manager->report), manager->out);
    if (!manager_confirm(manager, "Would you like to commit changes?")) {
        fputs(" Changes Discarded\n", manager->out);
        return succeeded;
    }
    succeeded = work_out(manager, change, clauses);
    manager_commit(manager);
    return succeeded;
}
