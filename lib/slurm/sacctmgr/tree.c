#include "slurm/sacctmgr/tree.h"

#include <inttypes.h>
#include <string.h>

#include "base/list_search.h"
#include "base/map.h"
#include "site/account_rows.h"

enum { DEEPEST = 1000 };

/* ---- Names that only a pattern covers ---- */

struct rows {
    LIST_OF(struct association);
    struct map names; /* of the account and user of each */
};

static int64_t hash_names(const char *account, const char *user)
{
    return (int64_t)text_hash(text_hash(user != NULL, text_lower(account)), user);
}

static void add_row(struct rows *rows, const struct association *row)
{
    list_add(rows, *row);
    map_set(&rows->names, hash_names(row->account, row->user), rows);
}

static void add_covered(struct rows *rows, const struct site *site, const char *account, const char *user)
{
    const struct association *pattern = site_association(site, account, user);

    if (!pattern || !site_has_pattern(pattern) || map_get(&rows->names, hash_names(account, user)))
        return;
    struct association row = *pattern;
    row.account = account;
    row.user = user;
    if (site_is_pattern(row.description))
        row.description = account;
    if (site_is_pattern(row.organization))
        row.organization = account;
    add_row(rows, &row);
}

/* Of sorted `names`. */
static struct strings names_covered(const struct strings *names, const char *written)
{
    struct strings covered = {0};

    if (!site_is_pattern(written) && strings_sorted_contain(names, written))
        list_add(&covered, written);
    for (size_t i = 0; i < names->count && site_is_pattern(written); i++)
        if (*names->items[i] &&
            (text_equal(names->items[i], written) || text_matches(names->items[i], written)))
            list_add(&covered, names->items[i]);
    return covered;
}

static struct rows real_rows(struct engine *engine, const struct site *site,
                             const struct strings *named_accounts, const struct strings *named_users)
{
    struct rows rows = {0};
    struct strings accounts = {0}, users = {0};

    site_each_association(row, site) {
        if (text_equal(row->account, "*"))
            continue;
        if (!site_is_pattern(row->user))
            add_row(&rows, row);
        if (!text_equal(row->account, "root"))
            list_add(&accounts, row->account);
    }
    list_each(name, named_accounts)
        list_add(&accounts, *name);
    list_each(name, named_users)
        list_add(&users, *name);
    site_each_user(user, site) {
        if (user->default_account)
            list_add(&accounts, user->default_account);
        if (!site_is_pattern(user->name) && !text_equal(user->name, "root"))
            list_add(&users, user->name);
    }
    const struct tallies *tallies = engine_tallies(engine);
    list_each(tally, tallies)
        if (*(*tally)->account) {
            list_add(&accounts, (*tally)->account);
            add_covered(&rows, site, (*tally)->account, (*tally)->user);
        }
    strings_sort_unique(&accounts);
    strings_sort_unique(&users);
    list_each(account, &accounts)
        add_covered(&rows, site, *account, NULL);
    site_each_association(row, site) {
        if (!row->user || !site_has_pattern(row))
            continue;
        struct strings its_accounts = names_covered(&accounts, row->account);
        struct strings its_users = names_covered(&users, row->user);
        list_each(account, &its_accounts)
            list_each(user, &its_users)
                add_covered(&rows, site, *account, *user);
    }
    return rows;
}

/* ---- Inheritance ---- */

static struct association inherit(const struct association *own, const struct association *parent)
{
    static const char *const inherited[] = {"MinPrioThreshold", "MaxTRESRunMins"};
    struct association result = *own;

    result.limits = (struct limits){0};
    result.other = (struct settings){0};
    list_each(limit, &own->limits)
        list_add(&result.limits, *limit);
    list_each(limit, &parent->limits)
        if (limit->scope != SCOPE_GROUP &&
            !list_any(set, &own->limits,
                      set->scope == limit->scope && set->measure == limit->measure &&
                          text_equal(set->resource_name, limit->resource_name)))
            list_add(&result.limits, *limit);
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        if (settings_get(&parent->other, inherited[i]))
            settings_set(&result.other, inherited[i], settings_get(&parent->other, inherited[i]));
    list_each(setting, &own->other)
        settings_set(&result.other, setting->name, setting->value);
    result.qos = site_effective_qos(&own->qos, &parent->qos);
    result.priority = own->priority.is_set ? own->priority : parent->priority;
    result.default_qos = text_or(result.default_qos, parent->default_qos);
    return result;
}

/* ---- The tree ---- */

static int compare_rows(const void *one, const void *other)
{
    const struct association *first = one;
    const struct association *second = other;

    if (!first->user != !second->user)
        return first->user ? -1 : 1;
    int order = strcmp(text_or(first->user, first->account), text_or(second->user, second->account));
    return order ? order : strcmp(text_or(first->partition, ""), text_or(second->partition, ""));
}

/* `children` leads from an account's name to its struct associations. */
static void grow(struct tree *tree, const struct map *children, const struct branch *parent,
                 const struct association *inherited)
{
    const struct associations *rows = map_get(children, hash_names(parent ? parent->own.account : "", NULL));

    for (size_t i = 0; rows && i < rows->count; i++) {
        const struct association *row = rows->items[i];
        struct branch *branch = pool_new(struct branch);
        *branch = (struct branch){*row, inherit(row, inherited), parent, parent ? parent->depth + 1 : 0};
        list_add(tree, branch);
        size_t first = tree->count;
        if (!row->user && branch->depth < DEEPEST)
            grow(tree, children, branch, &branch->effective);
        branch->descendants = tree->count - first;
    }
}

struct tree tree_build(struct engine *engine, const struct site *site, const struct strings *accounts,
                       const struct strings *users)
{
    struct rows rows = real_rows(engine, site, accounts, users);
    struct association cluster = {.qos = strings_split(site_qos(site, "normal") ? "normal" : "", ",")};
    struct map children = {0};
    struct tree tree = {0};

    list_sort(&rows, compare_rows);
    list_each(row, &rows) {
        const char *above = row->user                          ? row->account
                            : text_equal(row->account, "root") ? ""
                                                               : text_or(row->parent, "root");
        struct associations *siblings = map_get(&children, hash_names(above, NULL));
        if (!siblings)
            map_set(&children, hash_names(above, NULL), siblings = pool_new(struct associations));
        list_add(siblings, row);
    }
    grow(&tree, &children, NULL, &cluster);
    return tree;
}

bool branch_is_within(const struct branch *branch, const char *account)
{
    for (; branch; branch = branch->parent)
        if (text_equal_nocase(branch->own.account, account))
            return true;
    return false;
}

const char *branch_lineage(const struct branch *branch)
{
    const struct association *own = &branch->own;

    if (!branch->parent)
        return "/";
    const char *above = branch_lineage(branch->parent);
    if (own->partition)
        return text_format("%s0-%s/%s/", above, own->user, own->partition);
    return text_format("%s%s%s/", above, own->user ? "0-" : "", text_or(own->user, own->account));
}

struct tres cluster_resources(const struct site *site)
{
    int64_t *billing = pool_array(site->nodes.count, sizeof *billing);
    struct numbers nodes = {0};

    list_each(partition, &site->partitions)
        list_each(index, &partition->nodes)
            billing[*index] = larger_of(
                billing[*index], slurm_nodes_tres(site, &(struct numbers){index, 1, 1}, partition).billing);
    for (size_t i = 0; i < site->nodes.count; i++)
        list_add(&nodes, (int64_t)i);
    struct tres tres = slurm_nodes_tres(site, &nodes, NULL);
    tres.billing = 0;
    list_each(index, &nodes)
        tres.billing += billing[*index];
    return tres;
}

static const char *bound_text(const struct limit *limit, bool bare)
{
    if (limit->measure == MEASURE_WALL)
        return duration_clock(limit->bound);
    if (bare || !limit->resource_name)
        return text_of_number(limit->bound);
    if (limit->resource == TRES_MEMORY)
        return text_format("%s=%s", limit->resource_name, slurm_memory_text(limit->bound, NULL));
    return text_format("%s=%" PRId64, limit->resource_name, limit->bound);
}

const char *limits_text(const struct limits *limits, enum limit_scope scope, enum limit_measure measure,
                        const char *resource)
{
    struct strings parts = {0};

    list_each(limit, limits)
        if (limit->scope == scope && limit->measure == measure && limit->bound != UNLIMITED &&
            (!resource || text_equal(limit->resource_name, resource)))
            list_add(&parts, bound_text(limit, resource != NULL));
    strings_sort(&parts);
    return parts.count ? strings_join(&parts, ",") : NULL;
}
