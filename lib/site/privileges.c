/* Who may do more than an ordinary user. Each rank includes those below it. */
#include "site/account_rows.h"

/* Root has no rank unless MockAdministrators names it, so that a test behaves alike in a container and
 * outside. */
static enum admin_level level_of(const struct site *site, const char *user)
{
    if (site_is_scheduler_user(site, user))
        return ADMIN_FULL;
    const struct user *record = text_equal(user, "root") ? NULL : site_user(site, user);
    return record ? record->admin_level : ADMIN_NONE;
}

bool site_is_scheduler_user(const struct site *site, const char *user)
{
    return strings_contain(&site->administrators, user);
}

bool site_is_administrator(const struct site *site, const char *user)
{
    return level_of(site, user) == ADMIN_FULL;
}

bool site_is_operator(const struct site *site, const char *user)
{
    return level_of(site, user) != ADMIN_NONE;
}

struct strings site_coordinators(const struct association *account)
{
    return strings_split(settings_get(&account->other, "Coordinators"), ",");
}

bool site_is_coordinator(const struct site *site, const char *user, const char *account)
{
    for (size_t steps = 0; account && steps < MAX_ACCOUNT_DEPTH; steps++) {
        const struct association *row = site_association(site, account, NULL);
        if (!row)
            break;
        struct strings coordinators = site_coordinators(row);
        if (strings_contain(&coordinators, user))
            return true;
        account = row->parent;
    }
    return site_is_operator(site, user);
}
