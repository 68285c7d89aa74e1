/* The lines for what centres do in submit plugins and billing scripts. */
#include "site/rule_keys.h"

#include <string.h>

#include "site/expression.h"

#define AT(member) offsetof(struct rule_change, member)
static const struct key_row change_keys[RULE_FIELD_COUNT + 1] = {
    [RULE_PARTITION] = {"Partition", &key_name, AT(text)},
    [RULE_QOS] = {"QOS", &key_name, AT(text)},
    [RULE_ACCOUNT] = {"Account", &key_name, AT(text)},
    [RULE_CONSTRAINT] = {"Constraint", &key_text, AT(text)},
    [RULE_COMMENT] = {"Comment", &key_text, AT(text)},
    [RULE_TIME] = {"Time", &key_minutes, AT(number), "TimeLimit"},
    [RULE_NODES] = {"Nodes", &key_positive, AT(number)},
    [RULE_CPUS_PER_TASK] = {"CPUsPerTask", &key_positive, AT(number)},
    [RULE_MEMORY_PER_CPU] = {"MemPerCPU", &key_memory, AT(number)},
    [RULE_MEMORY_PER_NODE] = {"MemPerNode", &key_memory, AT(number), "Mem"},
    [RULE_EXCLUSIVE] = {"Exclusive", &key_flag, AT(flag)},
};
#undef AT

const char *rule_change_read(const char *name, const char *value, struct rule_change *change)
{
    const struct key_row *row = key_find(change_keys, name);

    if (!row)
        return key_unknown(change_keys, "job", name);
    *change = (struct rule_change){.field = (enum rule_field)(row - change_keys)};
    return key_set(row, value, change);
}

/* NAME=VALUE words, where blanks between braces do not end a word. */
static bool parse_changes(const struct key_row *row, const char *value, void *item)
{
    struct settings changes = {0};

    while (*(value += strspn(value, " \t"))) {
        size_t name_length = strcspn(value, "= \t"), end = name_length;
        if (value[name_length] != '=')
            return false;
        for (bool inside = false; value[end] && (inside || !strchr(" \t", value[end])); end++)
            inside = value[end] == '{' || (inside && value[end] != '}');
        list_add(&changes, (struct setting){text_slice(value, name_length),
                                            text_slice(value + name_length + 1, end - name_length - 1)});
        value += end;
    }
    *(struct settings *)key_member(row, item) = changes;
    return true;
}

static const char *print_changes(const struct key_row *row, const void *item)
{
    return settings_join(key_member(row, item), " ");
}

static const struct key_type changes_type = {"NAME=VALUE words, in quotes", parse_changes, print_changes};
static const char *const rule_errors[] = {"site", "account", "qos", "time", NULL};

#define AT(member) offsetof(struct rule, member)
static const struct key_row rule_keys[] = {
    {"If", &key_name, AT(condition)},
    {"Default", &changes_type, AT(defaults)},
    {"Set", &changes_type, AT(overrides)},
    {"Reject", &key_name, AT(rejection)},
    {"Error", &key_choice, AT(error), .choices = rule_errors},
    {"Advise", &key_name, AT(advice), "Advice"},
    {"Line", &key_count, AT(line)},
    {0},
};
#undef AT

static const char *check_change(const struct site *site, const struct setting *setting)
{
    struct rule_change change = {0};

    if (strchr(setting->value, '{'))
        return key_find(change_keys, setting->name) ? template_check(setting->value)
                                                    : key_unknown(change_keys, "job", setting->name);
    const char *error = rule_change_read(setting->name, setting->value, &change);
    if (error)
        return error;
    struct strings partitions = strings_split(change.field == RULE_PARTITION ? change.text : NULL, ",");
    list_each(name, &partitions)
        if (!site_partition(site, *name))
            return text_format("no partition '%s' is defined", *name);
    if (change.field == RULE_QOS && !site->accepts_any_name && !site_qos(site, change.text))
        return text_format("no QoS '%s' is defined", change.text);
    return NULL;
}

static const char *check_rule(const struct site *site, const void *item)
{
    const struct rule *rule = item;
    const char *error = expression_check(text_or(rule->condition, "1"));

    if (!rule->defaults.count && !rule->overrides.count && !rule->rejection && !rule->advice)
        return "a rule needs Default, Set, Reject or Advise";
    for (size_t index = 0; !error && index < rule->defaults.count; index++)
        error = check_change(site, &rule->defaults.items[index]);
    for (size_t index = 0; !error && index < rule->overrides.count; index++)
        error = check_change(site, &rule->overrides.items[index]);
    if (!error)
        error = template_check(text_or(rule->rejection, ""));
    return error ? error : template_check(text_or(rule->advice, ""));
}

const struct line_kind rule_line = {
    .keyword = "MockRule",
    .noun = "rule",
    .keys = rule_keys,
    KEPT_IN(rules),
    .check = check_rule,
};

static const struct key_row charge_keys[] = {
    {"If", &key_name, offsetof(struct charge, condition)},
    {"PerHour", &key_name, offsetof(struct charge, per_hour)},
    {0},
};

static const char *check_charge(const struct site *site, const void *item)
{
    const struct charge *charge = item;
    const char *error = expression_check(text_or(charge->condition, "1"));

    (void)site;
    if (!charge->per_hour)
        return "a charge needs PerHour";
    return error ? error : expression_check(charge->per_hour);
}

const struct line_kind charge_line = {
    .keyword = "MockCharge",
    .noun = "charge",
    .keys = charge_keys,
    KEPT_IN(charges),
    .check = check_charge,
};

static const char *const budget_counts[] = {"ended", "running", "queued", NULL};
static const char *const budget_actions[] = {"refuse", "remove", NULL};

#define AT(member) offsetof(struct budget, member)
static const struct key_row budget_keys[] = {
    {"Account", &key_name, AT(account)},
    {"Hours", &key_real, AT(hours)},
    {"Counts", &key_choice, AT(counts), .choices = budget_counts},
    {"OnExhausted", &key_choice, AT(on_exhausted), .choices = budget_actions},
    {"Message", &key_text, AT(message)},
    {0},
};

static const char *check_budget(const struct site *site, const void *item)
{
    const struct budget *budget = item;

    if (site_is_pattern(budget->account) || site->accepts_any_name ||
        strings_contain(&site->projects, budget->account) || site_association(site, budget->account, NULL))
        return NULL;
    return text_format("no account '%s' is defined", budget->account);
}

const struct line_kind budget_line = {
    .keyword = "MockBudget",
    .noun = "budget",
    .keys = budget_keys,
    KEPT_IN(budgets),
    .blank = &(const struct budget){.account = "*"},
    .check = check_budget,
};
