#include "site/accounts.h"

#include <ctype.h>
#include <string.h>

#include "site/account_rows.h"

#define PATTERNS "*"

const struct line_kind *const account_lines[] = {
    [QOS_ROWS] = &qos_line, [USER_ROWS] = &user_line, [ASSOCIATION_ROWS] = &association_line};

bool site_is_pattern(const char *name)
{
    return name && strpbrk(name, "*?[");
}

bool site_has_pattern(const struct association *association)
{
    return site_is_pattern(association->account) || site_is_pattern(association->user);
}

/* ---- Rows, read when they are needed ---- */

static const char *label_of(const char *name)
{
    return site_is_pattern(name) ? PATTERNS : text_or(name, "");
}

const char *account_row_label(const struct account_row *row)
{
    const struct association *association = &row->item.association;

    return text_lower(label_of(row->table == QOS_ROWS    ? row->item.qos.name
                               : row->table == USER_ROWS ? row->item.user.name
                                                         : text_or(association->user, association->account)));
}

static int64_t hash_nocase(const char *label)
{
    uint64_t hash = 0;

    for (; *label; label++)
        hash = (hash ^ (uint64_t)tolower((unsigned char)*label)) * 0x100000001b3U;
    return (int64_t)hash;
}

static struct account_rows *rows_labelled(struct accounts *accounts, enum account_table table,
                                          const char *label)
{
    struct account_index *index = &accounts->tables[table];
    int64_t hash = hash_nocase(label);
    struct account_rows *rows = map_get(&index->labels, hash);

    if (rows)
        return rows;
    struct pool *earlier = pool_use(accounts->pool);
    rows = pool_new(struct account_rows);
    if (accounts->source.read && !index->is_whole)
        *rows = accounts->source.read(accounts->source.context, table, text_lower(label));
    map_set(&index->labels, hash, rows);
    pool_use(earlier);
    return rows;
}

static void link_row(struct account_index *index, struct account_row *row)
{
    *(index->last ? &index->last->next : &index->first) = row;
    index->last = row;
}

static struct account_row *row_at(const struct account_rows *rows, int64_t position)
{
    /* Rows come in order, so a label's last is the usual answer, or the reason that there is none. */
    for (size_t i = rows->count; i > 0 && rows->items[i - 1]->position >= position; i--)
        if (rows->items[i - 1]->position == position)
            return rows->items[i - 1];
    return NULL;
}

/* Rows that were read before stay, since callers point at them. */
static struct account_index *whole_table(struct accounts *accounts, enum account_table table)
{
    struct account_index *index = &accounts->tables[table];

    if (index->is_whole || !accounts->source.read)
        return index;
    struct pool *earlier = pool_use(accounts->pool);
    struct account_rows all = accounts->source.read(accounts->source.context, table, NULL);
    index->is_whole = true;
    list_each(row, &all) {
        struct account_rows *rows = rows_labelled(accounts, table, account_row_label(*row));
        struct account_row *known = row_at(rows, (*row)->position);
        if (!known)
            list_add(rows, *row);
        link_row(index, known ? known : *row);
    }
    pool_use(earlier);
    return index;
}

static const void *first_left(const struct account_row *row)
{
    while (row && row->is_removed)
        row = row->next;
    return row;
}

const void *site_first_row(const struct site *site, enum account_table table)
{
    return first_left(whole_table(site->accounts, table)->first);
}

const void *site_next_row(const void *item)
{
    return first_left(((const struct account_row *)item)->next);
}

/* ---- Lookups ---- */

#define each_namesake(row, site, table, name)                                                              \
    for (const struct account_rows *rows_ = rows_labelled((site)->accounts, table, label_of(name)); rows_; \
         rows_ = NULL)                                                                                     \
        list_each(row, rows_)                                                                              \
            if (!(*(row))->is_removed)

const struct qos *site_qos(const struct site *site, const char *name)
{
    /* There are few, and priorities need them all. */
    whole_table(site->accounts, QOS_ROWS);
    each_namesake(row, site, QOS_ROWS, name)
        if (text_equal_nocase((*row)->item.qos.name, name))
            return &(*row)->item.qos;
    return NULL;
}

const struct user *site_exact_user(const struct site *site, const char *name)
{
    each_namesake(row, site, USER_ROWS, name)
        if (text_equal((*row)->item.user.name, name))
            return &(*row)->item.user;
    return NULL;
}

enum fit { FIT_NONE, FIT_PATTERN, FIT_EXACT };

static enum fit fit_of(const char *name, const char *written)
{
    if (text_equal(name, written))
        return FIT_EXACT;
    return name && site_is_pattern(written) && text_matches(name, written) ? FIT_PATTERN : FIT_NONE;
}

const struct user *site_user(const struct site *site, const char *name)
{
    const struct user *exact = site_exact_user(site, name);

    if (exact)
        return exact;
    each_namesake(row, site, USER_ROWS, PATTERNS)
        if (fit_of(name, (*row)->item.user.name))
            return &(*row)->item.user;
    return NULL;
}

const struct association *site_exact_association(const struct site *site, const char *account,
                                                 const char *user, const char *partition)
{
    each_namesake(row, site, ASSOCIATION_ROWS, text_or(user, account)) {
        const struct association *found = &(*row)->item.association;
        if (text_equal_nocase(found->account, account) && text_equal(found->user, user) &&
            text_equal(found->partition, partition))
            return found;
    }
    return NULL;
}

static const struct association *best_association(const struct site *site, const char *label,
                                                  const char *account, const char *user)
{
    const struct association *best = NULL;
    int best_score = 0;

    each_namesake(row, site, ASSOCIATION_ROWS, label) {
        const struct association *association = &(*row)->item.association;
        enum fit by_user = fit_of(user, association->user);
        if (by_user == FIT_NONE)
            continue;
        enum fit by_account = text_equal_nocase(account, association->account)
                                  ? FIT_EXACT
                                  : fit_of(account, association->account);
        int score = 4 * (int)by_user + 2 * (int)by_account + !association->partition;
        if (by_account != FIT_NONE && score > best_score) {
            best = association;
            best_score = score;
        }
    }
    return best;
}

const struct association *site_association(const struct site *site, const char *account, const char *user)
{
    const struct association *found = best_association(site, text_or(user, account), account, user);

    return found ? found : best_association(site, PATTERNS, account, user);
}

struct associations site_memberships(const struct site *site, const char *user)
{
    struct associations found = {0};

    each_namesake(row, site, ASSOCIATION_ROWS, user)
        if (fit_of(user, (*row)->item.association.user) == FIT_EXACT)
            list_add(&found, &(*row)->item.association);
    each_namesake(row, site, ASSOCIATION_ROWS, PATTERNS)
        if (fit_of(user, (*row)->item.association.user) == FIT_PATTERN)
            list_add(&found, &(*row)->item.association);
    return found;
}

bool site_qos_is_inherited(const struct strings *own)
{
    return !own->count || strchr("+-", *own->items[0]);
}

struct strings site_effective_qos(const struct strings *own, const struct strings *inherited)
{
    struct strings names = {0};

    if (!own->count || !site_qos_is_inherited(own))
        return own->count ? *own : *inherited;
    list_each(name, inherited)
        if (!strings_contain_nocase(own, text_format("-%s", *name)))
            list_add(&names, *name);
    list_each(amendment, own)
        if (**amendment == '+' && !strings_contain_nocase(&names, *amendment + 1))
            list_add(&names, *amendment + 1);
    return names;
}

/* ---- Changes ---- */

static void *insert_row(struct site *site, enum account_table table, const void *item, bool goes_first)
{
    struct account_index *index = whole_table(site->accounts, table);
    struct pool *earlier = pool_use(site->accounts->pool);
    struct account_row *row = pool_new(struct account_row);

    row->table = table;
    memcpy(&row->item, item, account_lines[table]->item_size);
    struct account_rows *rows = rows_labelled(site->accounts, table, account_row_label(row));
    list_add(rows, row);
    if (goes_first && index->first) {
        row->position = index->first->position - 1;
        row->next = index->first;
        index->first = row;
    } else {
        row->position = index->last ? index->last->position + 1 : 1;
        link_row(index, row);
    }
    pool_use(earlier);
    return site_change_row(row);
}

void *site_add_row(struct site *site, enum account_table table, const void *item)
{
    return insert_row(site, table, item, false);
}

void *site_change_row(const void *item)
{
    struct account_row *row = (struct account_row *)item;

    if (row)
        row->is_changed = true;
    return row;
}

void site_remove_row(const void *item)
{
    if (item)
        ((struct account_row *)site_change_row(item))->is_removed = true;
}

static bool has_names(const struct association *association, const char *account, const char *user)
{
    return association && text_equal_nocase(association->account, account) &&
           text_equal(association->user, user);
}

struct association *site_claim_association(struct site *site, const char *account, const char *user)
{
    const struct association *found = site_association(site, account, user);
    struct association copy = {0};

    if (!found || has_names(found, account, user))
        return site_change_row(found);
    /* Key by key, so that the copy shares no list with the pattern. */
    for (const struct key_row *row = association_line.keys; row->name; row++)
        if (key_get(row, found))
            key_set(row, key_get(row, found), &copy);
    copy.account = account;
    copy.user = user;
    copy.id = 0;
    if (text_equal(copy.description, found->account))
        copy.description = account;
    if (text_equal(copy.organization, found->account))
        copy.organization = account;
    return site_add_row(site, ASSOCIATION_ROWS, &copy);
}

struct user *site_claim_user(struct site *site, const char *name)
{
    const struct user *found = site_user(site, name);

    if (!found || text_equal(found->name, name))
        return site_change_row(found);
    return site_add_row(site, USER_ROWS, &(struct user){name, found->default_account, found->admin_level});
}

static void add_roots(struct site *site)
{
    struct qos normal = {"normal", "Normal QOS default", .usage_factor = 1};
    struct association member = {"root", "root", .shares = 1};
    struct association account = {"root", .description = "default root account", .shares = 1};

    if (!site_qos(site, "normal"))
        insert_row(site, QOS_ROWS, &normal, true);
    if (!has_names(site_association(site, "root", "root"), "root", "root"))
        insert_row(site, ASSOCIATION_ROWS, &member, true);
    if (!has_names(site_association(site, "root", NULL), "root", NULL))
        insert_row(site, ASSOCIATION_ROWS, &account, true);
    /* Under a pattern, root gets the same default account as others, so that tests behave alike for all. */
    const struct user *found = site_user(site, "root");
    struct user root = {"root", text_or(found ? found->default_account : NULL, "root"), ADMIN_FULL};
    if (!site_exact_user(site, "root"))
        site_add_row(site, USER_ROWS, &root);
}

static void complete_account(struct association *account)
{
    account->description = text_or(account->description, account->account);
    account->organization = text_or(account->organization, account->account);
    if (!text_equal(account->account, "root"))
        account->parent = text_or(account->parent, "root");
    else if (account->qos.count == 0)
        list_add(&account->qos, "normal");
}

/* The account that holds a user's association, or an account's parent. */
static const struct association *above(const struct site *site, const struct association *association)
{
    const char *name = association->user ? association->account : association->parent;

    return name ? site_association(site, name, NULL) : NULL;
}

static void count_members(struct site *site)
{
    struct totals {
        int64_t user_count, users_below, shares_below, shareless_below;
    };
    struct map sums = {0}; /* by the account's address */

    site_each_association(row, site)
        if (!row->user)
            map_set(&sums, (intptr_t)row, pool_new(struct totals));
    site_each_association(row, site) {
        int64_t shares = row->shares == SHARES_OF_PARENT ? 0 : row->shares;
        const struct association *account = !site_has_pattern(row) ? above(site, row) : NULL;
        for (int depth = 0; account && depth < MAX_ACCOUNT_DEPTH; depth++) {
            struct totals *sum = map_get(&sums, (intptr_t)account);
            sum->user_count += row->user && depth == 0;
            sum->users_below += row->user != NULL;
            sum->shareless_below += !row->shares;
            sum->shares_below = sum_of(sum->shares_below, shares);
            shares = account->shares == SHARES_OF_PARENT ? shares : 0;
            account = above(site, account);
        }
    }
    site_each_association(row, site) {
        const struct totals *sum = row->user ? NULL : map_get(&sums, (intptr_t)row);
        if (sum && (sum->user_count != row->user_count || sum->users_below != row->users_below ||
                    sum->shares_below != row->shares_below || sum->shareless_below != row->shareless_below)) {
            struct association *account = site_change_row(row);
            account->user_count = sum->user_count;
            account->users_below = sum->users_below;
            account->shares_below = sum->shares_below;
            account->shareless_below = sum->shareless_below;
        }
    }
}

void site_complete_accounts(struct site *site)
{
    int64_t last_qos = 0, last_association = 0;

    add_roots(site);
    site_each_qos(qos, site)
        last_qos = larger_of(last_qos, qos->id);
    site_each_qos(qos, site)
        if (!qos->id)
            ((struct qos *)site_change_row(qos))->id = ++last_qos;
    site_each_association(row, site) {
        last_association = larger_of(last_association, row->id);
        if (!row->user && ((const struct account_row *)row)->is_changed)
            complete_account(site_change_row(row));
    }
    /* An account that has members of its own keeps its totals, so it needs a row of its own. */
    site_each_association(row, site) {
        const char *name = row->user ? row->account : row->parent;
        if (name && !site_has_pattern(row) && !has_names(above(site, row), name, NULL))
            site_claim_association(site, name, NULL);
        if (!row->id)
            ((struct association *)site_change_row(row))->id = ++last_association;
    }
    count_members(site);
}
