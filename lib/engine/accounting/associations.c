#include "engine/accounting/associations.h"

#include "base/list_search.h"

#define STANDARD_QOS "normal"

const struct association *association_of_user(const struct site *site, const char *user, const char *account,
                                              const char *partition)
{
    const struct association *general = site_association(site, account, user);
    struct associations own = site_memberships(site, user);

    list_each(row, &own)
        if ((*row)->partition && text_equal((*row)->user, user) && text_equal((*row)->account, account) &&
            (!partition || text_equal((*row)->partition, partition)))
            return *row;
    return general && !general->partition ? general : NULL;
}

bool association_is_deleted(const struct site *site, const struct owner *owner)
{
    const struct association *row =
        *owner->user ? association_of_user(site, owner->user, owner->account, owner->partition)
                     : site_association(site, owner->account, NULL);

    return row ? !text_equal(text_or(row->partition, ""), owner->partition)
               : site->enforce.associations && !site->accepts_any_name;
}

void lineage_find(const struct site *site, const char *user, const char *account, const char *partition,
                  struct lineage *lineage)
{
    const struct association *own =
        user && account ? association_of_user(site, user, account, partition) : NULL;

    lineage->count = 0;
    if (own)
        lineage->items[lineage->count++] = (struct ancestor){own, account};
    while (account && lineage->count < MAX_LINEAGE) {
        const struct association *association = site_association(site, account, NULL);
        bool is_root = text_equal(account, ROOT_ACCOUNT);
        /* A pattern such as "*" stands for projects, not for the root above them. */
        if (association && (!is_root || text_equal(association->account, ROOT_ACCOUNT)))
            lineage->items[lineage->count++] = (struct ancestor){association, account};
        account = is_root ? NULL : text_or(association ? association->parent : NULL, ROOT_ACCOUNT);
    }
}

bool lineage_includes(const struct lineage *lineage, const char *account)
{
    for (size_t i = 0; i < lineage->count; i++)
        if (text_equal(lineage->items[i].account, account))
            return true;
    return text_equal(account, ROOT_ACCOUNT);
}

bool account_is_among(const struct site *site, const char *account, const struct strings *names)
{
    struct lineage lineage;

    if (!account)
        return false;
    lineage_find(site, NULL, account, NULL, &lineage);
    return list_any(name, names, text_matches(account, *name) || lineage_includes(&lineage, *name));
}

static bool has_own_association(const struct lineage *lineage)
{
    return lineage->count > 0 && lineage->items[0].association->user;
}

static bool may_use_account(const struct site *site, const struct lineage *lineage)
{
    return has_own_association(lineage) || !site->enforce.associations || site->accepts_any_name;
}

static struct strings allowed_qos(const struct lineage *lineage)
{
    struct strings allowed = {0};

    list_add(&allowed, STANDARD_QOS);
    for (size_t i = lineage->count; i-- > 0;)
        allowed = site_effective_qos(&lineage->items[i].association->qos, &allowed);
    return allowed;
}

static const char *default_qos(const struct lineage *lineage)
{
    struct strings allowed = allowed_qos(lineage);

    for (size_t i = 0; i < lineage->count; i++)
        if (lineage->items[i].association->default_qos)
            return lineage->items[i].association->default_qos;
    return allowed.count == 1 ? allowed.items[0] : STANDARD_QOS;
}

static bool may_use_qos(const struct site *site, const struct lineage *lineage, const char *qos)
{
    if (site->accepts_any_name || !site->keeps_accounts)
        return true;
    if (!site_qos(site, qos))
        return false;
    if (!site->enforce.qos || (site->takes_any_user && lineage->count == 0))
        return true;
    struct strings allowed = allowed_qos(lineage);
    return strings_contain_nocase(&allowed, qos);
}

static bool lacks_reservation(const struct site *site, const struct request *request, const char *name)
{
    const struct qos *qos = site_qos(site, name);
    return qos && qos->needs_reservation && !request->reservation;
}

/* Where associations are not enforced, Slurm puts a user's default in place of an account that is not theirs.
 * Every site has root, who is here like any user that it does not list. */
static const char *stand_in_account(const struct site *site, const char *name)
{
    const struct user *user = site->ignores_account_lists && !site->accepts_any_name && !site->takes_any_user
                                  ? site_user(site, name)
                                  : NULL;

    return user && !text_equal(user->default_account, ROOT_ACCOUNT) ? user->default_account : NULL;
}

bool accounts_resolve(const struct site *site, struct request *request, const char *partition,
                      struct refusal *why)
{
    struct lineage lineage;

    if (!site->keeps_accounts) {
        request->account = request->account ? text_lower(request->account) : NULL;
        return true;
    }
    if (text_empty(request->account)) {
        const struct user *user = site_user(site, request->user);
        request->account = user ? text_copy(user->default_account) : NULL;
    } else {
        request->account = text_lower(request->account);
    }
    lineage_find(site, request->user, request->account, partition, &lineage);
    if (!may_use_account(site, &lineage))
        return refusal_set(why, REFUSAL_ACCOUNT, request->account);
    const char *stand_in = has_own_association(&lineage) ? NULL : stand_in_account(site, request->user);
    if (stand_in) {
        request->account = text_copy(stand_in);
        lineage_find(site, request->user, request->account, partition, &lineage);
    }

    request->qos = text_lower(text_empty(request->qos) ? default_qos(&lineage) : request->qos);
    struct strings names = strings_fields(request->qos, ',');
    list_each(name, &names)
        if (!may_use_qos(site, &lineage, *name) || lacks_reservation(site, request, *name))
            return refusal_set(why, REFUSAL_QOS, *name);
    return true;
}

enum reason accounts_obstacle(const struct site *site, const struct request *request, const char *partition)
{
    struct lineage lineage;

    lineage_find(site, request->user, request->account, partition, &lineage);
    if (!may_use_account(site, &lineage))
        return REASON_INVALID_ACCOUNT;
    return !request->qos || may_use_qos(site, &lineage, request->qos) ? REASON_NONE : REASON_INVALID_QOS;
}
