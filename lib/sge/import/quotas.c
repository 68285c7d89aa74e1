/* Quota lines, from qconf -srqs. */
#include "engine/scheduler/slots/quotas.h"

#include <string.h>

#include "base/list_search.h"
#include "sge/import/cell.h"
#include "site/lines.h"
#include "site/resources.h"
#include "site/slot_keys.h"

static const struct setting rule_words[] = {
    {"name", "Name"},     {"users", "Users"}, {"projects", "Projects"}, {"pes", "ParallelEnvs"},
    {"queues", "Queues"}, {"hosts", "Hosts"}, {"to", "Limit"},
};

/* "users {*} queues a.q, b.q to slots=4", under a site's keys. Empty if it has a word of another make. */
static struct settings read_rule(const char *text)
{
    struct strings words = strings_split(text_replace(text_replace(text, " ,", ","), ", ", ","), " \t");
    struct settings rule = {0};

    for (size_t index = 0; index < words.count; index += 2) {
        const struct setting *word = table_find(row, rule_words, text_equal(row->name, words.items[index]));
        if (!word || index + 1 == words.count)
            return (struct settings){0};
        settings_set(&rule, word->value, words.items[index + 1]);
    }
    return rule;
}

static struct quota_filter read_filter(const char *text)
{
    return (struct quota_filter){strings_split(text, "{},"), text && *text == '{'};
}

/* ---- Filters. Each gives false if the rule can then apply to no job. ---- */

static bool includes_any(const struct strings *patterns)
{
    return list_any(pattern, patterns, **pattern != '!');
}

static bool replace_filter(struct settings *rule, const char *key, struct strings patterns)
{
    struct quota_filter filter = read_filter(settings_get(rule, key));
    bool was_narrow = includes_any(&filter.patterns);

    if (!patterns.count && filter.each)
        list_add(&patterns, "*");
    else if (was_narrow && !includes_any(&patterns))
        return false;
    filter.patterns = patterns;
    settings_set(rule, key, text_or(quota_filter_text(&filter), ""));
    return true;
}

static bool narrow_queues(const struct cell *cell, struct settings *rule)
{
    struct strings given = read_filter(settings_get(rule, "Queues")).patterns, kept = {0};

    list_each(name, &given)
        if (strpbrk(*name, "*?[!|") || strings_contain(&cell->queues, *name))
            list_add(&kept, *name);
    return (kept.count || !given.count) && replace_filter(rule, "Queues", kept);
}

/* A rule that holds for the cell's user holds for whoever uses the site. Without such a user, sets are spelt
 * out. */
static bool narrow_users(struct cell *cell, struct settings *rule)
{
    struct quota_filter given = read_filter(settings_get(rule, "Users")), spelt = {0};

    list_each(entry, &given.patterns) {
        const char *sign = **entry == '!' ? "!" : "", *set = text_after(*entry + strlen(sign), "@");
        struct strings users = set && !cell->user ? cell_set_users(cell, set) : (struct strings){0};
        if (!set)
            list_add(&users, *entry + strlen(sign));
        else if (cell->user && cell_set_has_user(cell, set))
            list_add(&users, cell->user);
        list_each(user, &users)
            list_add(&spelt.patterns, text_format("%s%s", sign, *user));
    }
    if (includes_any(&given.patterns) && !includes_any(&spelt.patterns))
        return false;
    if (!cell->user || !given.patterns.count)
        return replace_filter(rule, "Users", spelt.patterns);
    return quota_filter_takes(&spelt, cell->user) && replace_filter(rule, "Users", strings_split("*", ""));
}

/* ---- Limits ---- */

/* "$num_proc", "$num_proc*2" or "2*$num_proc". NULL if the host has no such number. */
static const char *formula_on(const struct cell *cell, const char *formula, const struct cell_host *host)
{
    struct strings factors = strings_split(formula, "*");
    double product = 1;

    list_each(factor, &factors) {
        const struct resource *resource = site_resource(cell->site, *factor + 1);
        const char *value = **factor != '$' ? *factor : resource ? host_value(host, resource->name) : NULL;
        double number = 0;
        if (!value || !resource_parse(RESOURCE_DOUBLE, value, &number))
            return NULL;
        product *= number;
    }
    return text_of_number(resource_whole((double)resource_whole(product) > product ? product - 1 : product));
}

/* What a site can take of them. `host` is NULL for a rule without formulas. */
static const char *limits_on(struct cell *cell, const char *set, const char *text,
                             const struct cell_host *host)
{
    struct settings limits = attribute_pairs(text), numeric = {0};

    list_each(limit, &limits) {
        const struct resource *resource = site_resource(cell->site, limit->name);
        const char *value = text_equal(limit->value, "-1")      ? "INFINITY"
                            : host && strchr(limit->value, '$') ? formula_on(cell, limit->value, host)
                                                                : limit->value;
        if (value && (!resource || resource_is_numeric(resource->type)))
            list_add(&numeric, (struct setting){limit->name, value});
        else
            import_lose(cell->import, set, "%s=%s: not understood, so left out", limit->name, limit->value);
    }
    numeric = cell_values(cell, set, numeric);
    return settings_join(&numeric, ",");
}

/* ---- Lines ---- */

struct quota_set {
    const char *name;
    const char *description; /* until a line has had it */
    bool is_disabled;
};

static void add_line(struct cell *cell, struct quota_set *set, const struct settings *rule)
{
    struct buf line = {0};

    if (text_empty(settings_get(rule, "Limit")))
        return;
    line_add(&line, "Quota", set->name);
    if (set->description)
        line_add(&line, "Description", set->description);
    if (set->is_disabled)
        line_add(&line, "Disabled", "yes");
    list_each(key, rule)
        if (*key->value)
            line_add(&line, key->name, key->value);
    buf_format(&cell->import->text, "%s\n", buf_text(&line));
    set->description = NULL;
}

static bool takes_host(struct cell *cell, const struct quota_filter *filter, const struct cell_host *host)
{
    bool is_included = !includes_any(&filter->patterns);

    list_each(entry, &filter->patterns) {
        const char *pattern = *entry + (**entry == '!');
        if (!(*pattern == '@' ? cell_group_has(cell, pattern, host)
                              : cell_host(cell, pattern) == host || text_matches(host->name, pattern)))
            continue;
        if (**entry == '!')
            return false;
        is_included = true;
    }
    return is_included;
}

/* A formula gives each host a limit of its own, so the rule becomes one for each limit. */
static void add_lines_by_host(struct cell *cell, struct quota_set *set, struct settings *rule)
{
    struct quota_filter filter = read_filter(settings_get(rule, "Hosts"));
    const char *formulas = settings_get(rule, "Limit");
    struct strings limits = {0}, kinds = {0};

    list_each(host, &cell->hosts) {
        list_add(&limits,
                 takes_host(cell, &filter, *host) ? limits_on(cell, set->name, formulas, *host) : "");
        strings_add_once(&kinds, limits.items[limits.count - 1]);
    }
    list_each(kind, &kinds) {
        struct strings hosts = {0};
        for (size_t index = 0; index < limits.count; index++)
            if (text_equal(limits.items[index], *kind))
                list_add(&hosts, cell->hosts.items[index]->name);
        settings_set(rule, "Hosts",
                     text_format("{%s}", hosts.count == cell->hosts.count ? "*" : strings_join(&hosts, ",")));
        settings_set(rule, "Limit", *kind);
        add_line(cell, set, rule);
    }
}

static void add_rule(struct cell *cell, struct quota_set *set, const char *text)
{
    struct settings rule = read_rule(text);
    const char *limits = settings_get(&rule, "Limit");

    if (!limits) {
        import_lose(cell->import, set->name, "limit %s: not understood, so left out", text);
        return;
    }
    if (!narrow_users(cell, &rule) || !narrow_queues(cell, &rule))
        return;
    if (strchr(limits, '$')) {
        add_lines_by_host(cell, set, &rule);
        return;
    }
    settings_set(&rule, "Limit", limits_on(cell, set->name, limits, NULL));
    add_line(cell, set, &rule);
}

void cell_add_quotas(struct cell *cell)
{
    list_each(listed, &cell->objects[OBJECT_QUOTA_SET]) {
        struct strings unquoted = strings_split(settings_get(&listed->fields, "description"), "\"");
        const char *description = strings_join(&unquoted, "");
        struct quota_set set = {object_name(listed),
                                *description && !text_equal(description, "NONE") ? description : NULL,
                                !text_is_among(settings_get(&listed->fields, "enabled"), "TRUE 1")};
        if (cell_object(cell, OBJECT_QUOTA_SET, set.name) != listed)
            continue;
        list_each(field, &listed->fields)
            if (text_equal(field->name, "limit"))
                add_rule(cell, &set, field->value);
    }
}
