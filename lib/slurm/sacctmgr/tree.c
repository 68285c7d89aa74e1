#include "slurm/sacctmgr/tree.h"

#include <inttypes.h>
#include <string.h>

#include "base/pool.h"

enum { DEEPEST = 1000 };

struct associations {
    LIST_OF(struct association);
};

static bool is_pattern(const char *name)
{
    return name && site_is_pattern(name);
}

struct association *association_exact(const struct site *site, const char *account, const char *user,
                                      const char *partition)
{
    list_each(row, &site->associations)
        if (text_equal_nocase(row->account, account) && text_equal(row->user, user) &&
            text_equal(row->partition, partition))
            return row;
    return NULL;
}

struct user *user_exact(const struct site *site, const char *name)
{
    list_each(user, &site->users)
        if (text_equal(user->name, name))
            return user;
    return NULL;
}

/* ---- Names that only a pattern covers ---- */

static void add_covered(struct associations *rows, const struct site *site, const char *account,
                        const char *user)
{
    const struct association *pattern = site_association(site, account, user);

    if (!pattern || !(is_pattern(pattern->account) || is_pattern(pattern->user)))
        return;
    list_each(row, rows)
        if (text_equal_nocase(row->account, account) && text_equal(row->user, user))
            return;
    struct association row = *pattern;
    row.account = account;
    row.user = user;
    if (is_pattern(row.description))
        row.description = account;
    if (is_pattern(row.organization))
        row.organization = account;
    list_add(rows, row);
}

static struct associations real_rows(struct engine *engine, const struct site *site,
                                     const struct strings *named_accounts, const struct strings *named_users)
{
    struct associations rows = {0};
    struct strings accounts = {0};
    struct strings users = {0};

    list_each(row, &site->associations) {
        if (text_equal(row->account, "*"))
            continue;
        if (!is_pattern(row->user))
            list_add(&rows, *row);
        if (!text_equal(row->account, "root"))
            strings_add_once(&accounts, row->account);
    }
    list_each(name, named_accounts)
        strings_add_once(&accounts, *name);
    list_each(name, named_users)
        strings_add_once(&users, *name);
    list_each(user, &site->users) {
        if (user->default_account)
            strings_add_once(&accounts, user->default_account);
        if (!is_pattern(user->name) && !text_equal(user->name, "root"))
            strings_add_once(&users, user->name);
    }
    const struct tallies *tallies = engine_tallies(engine);
    list_each(tally, tallies)
        if (*(*tally)->account) {
            strings_add_once(&accounts, (*tally)->account);
            add_covered(&rows, site, (*tally)->account, (*tally)->user);
        }
    list_each(account, &accounts) {
        add_covered(&rows, site, *account, NULL);
        list_each(user, &users)
            if (**user)
                add_covered(&rows, site, *account, *user);
    }
    return rows;
}

/* ---- Inheritance ---- */

static bool has_limit(const struct limits *limits, const struct limit *wanted)
{
    list_each(limit, limits)
        if (limit->scope == wanted->scope && limit->measure == wanted->measure &&
            text_equal(limit->resource_name, wanted->resource_name))
            return true;
    return false;
}

static struct association inherit(const struct association *own, const struct association *parent)
{
    static const char *const inherited[] = {"Priority", "MaxJobsAccrue", "MinPrioThreshold",
                                            "MaxTRESRunMins"};
    struct association result = *own;

    result.limits = (struct limits){0};
    result.other = (struct settings){0};
    list_each(limit, &own->limits)
        list_add(&result.limits, *limit);
    list_each(limit, &parent->limits)
        if (limit->scope != SCOPE_GROUP && !has_limit(&own->limits, limit))
            list_add(&result.limits, *limit);
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        if (settings_get(&parent->other, inherited[i]))
            settings_set(&result.other, inherited[i], settings_get(&parent->other, inherited[i]));
    list_each(setting, &own->other)
        settings_set(&result.other, setting->name, setting->value);
    result.qos = site_effective_qos(&own->qos, &parent->qos);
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

static bool is_child(const struct association *row, const struct branch *parent)
{
    if (!parent)
        return !row->user && text_equal(row->account, "root");
    if (row->user)
        return text_equal_nocase(row->account, parent->own.account);
    return !text_equal(row->account, "root") &&
           text_equal_nocase(text_or(row->parent, "root"), parent->own.account);
}

static void grow(struct tree *tree, const struct associations *rows, const struct branch *parent,
                 const struct association *inherited)
{
    list_each(row, rows) {
        if (!is_child(row, parent))
            continue;
        struct branch *branch = pool_new(struct branch);
        *branch = (struct branch){*row, inherit(row, inherited), parent, parent ? parent->depth + 1 : 0};
        list_add(tree, branch);
        if (!row->user && branch->depth < DEEPEST)
            grow(tree, rows, branch, &branch->effective);
    }
}

struct tree tree_build(struct engine *engine, const struct site *site, const struct strings *accounts,
                       const struct strings *users)
{
    struct associations rows = real_rows(engine, site, accounts, users);
    struct association cluster = {.qos = strings_split(site_qos(site, "normal") ? "normal" : "", ",")};
    struct tree tree = {0};

    list_sort(&rows, compare_rows);
    grow(&tree, &rows, NULL, &cluster);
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

struct tres_entries accounted_tres(const struct site *site, const struct tres *tres)
{
    struct tres_entries entries = slurm_tres_entries(site, tres);
    int64_t last_id = entries.items[entries.count - 1].id;

    if (strings_contain_nocase(&site->tracked_tres, "gres/gpu") &&
        !strings_contain_nocase(&site->tracked_tres, "gres/gpumem")) {
        list_add(&entries, (struct tres_entry){"gres/gpumem", last_id + 1, 0});
        list_add(&entries, (struct tres_entry){"gres/gpuutil", last_id + 2, 0});
    }
    return entries;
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
