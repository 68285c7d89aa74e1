/* The words after an entity's name: conditions, and after "set", changes. */
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "slurm/sacctmgr/properties.h"

enum {
    WITH_TREE = ENTITY_ACCOUNT | ENTITY_USER | ENTITY_ASSOCIATION,
    ANY_ENTITY = ~0U >> 1,
};

struct condition {
    const char *name;
    size_t shortest;
    size_t offset; /* of a list, or for a switch of a bool */
    unsigned entities;
    bool names_what_is_added;
};

#define AT(member) offsetof(struct clauses, member)
static const struct condition conditions[] = {
    {"Names", 1, AT(names), ANY_ENTITY & ~ENTITY_ASSOCIATION, true},
    {"Accounts", 2, AT(accounts), WITH_TREE | ENTITY_COORDINATOR, true},
    {"Acct", 4, AT(accounts), WITH_TREE | ENTITY_COORDINATOR, true},
    {"Users", 1, AT(users), WITH_TREE | ENTITY_COORDINATOR, false},
    {"Clusters", 1, AT(clusters), ANY_ENTITY, true},
    {"Partitions", 4, AT(partitions), WITH_TREE, true},
    {"Parents", 4, AT(parents), WITH_TREE},
    {"QosLevel", 1, AT(qos), WITH_TREE},
    {"QosLevel", 1, AT(names), ENTITY_QOS},
    {"Ids", 1, AT(ids), WITH_TREE | ENTITY_QOS | ENTITY_OTHER},
    {"Types", 2, AT(types), ENTITY_OTHER},
    {"Descriptions", 3, AT(descriptions), ENTITY_ACCOUNT | ENTITY_QOS},
    {"Organizations", 1, AT(organizations), ENTITY_ACCOUNT},
    {"DefaultAccount", 8, AT(default_accounts), ENTITY_USER},
    {"DefaultQOS", 8, AT(default_qos), WITH_TREE},
    {"AdminLevel", 2, AT(admin_levels), ENTITY_USER},
    {"Format", 1, AT(format), ANY_ENTITY},
};

static const struct condition switches[] = {
    {"WithAssoc", 5, AT(with_associations), ANY_ENTITY},
    {"WithCoordinators", 5, AT(with_coordinators), ENTITY_ACCOUNT | ENTITY_USER},
    {"WithSubAccounts", 5, AT(with_sub_accounts), WITH_TREE},
    {"WOPLimits", 4, AT(without_inherited), WITH_TREE},
    {"WithRawQOSLevel", 5, AT(without_inherited), WITH_TREE},
    {"OnlyDefaults", 2, AT(only_defaults), ENTITY_ASSOCIATION},
    {"Tree", 4, AT(as_tree), WITH_TREE},
};

static bool is_named(const struct condition *row, enum entity entity, const char *name)
{
    return row->entities & entity && keyword_matches(name, row->name, row->shortest);
}

/* The list that the entity's own names go to. */
static struct strings *own_names(struct clauses *clauses)
{
    switch (clauses->entity) {
    case ENTITY_ACCOUNT:
        return &clauses->accounts;
    case ENTITY_USER:
    case ENTITY_COORDINATOR:
        return &clauses->users;
    case ENTITY_CLUSTER:
        return &clauses->clusters;
    case ENTITY_ASSOCIATION:
        return &clauses->ids;
    default:
        return &clauses->names;
    }
}

static void add_values(struct clauses *clauses, struct strings *list, const char *text)
{
    bool keeps_case = list == &clauses->format || list == &clauses->partitions || list == &clauses->users;
    struct strings values = strings_split(keeps_case ? text : text_lower(text), ",\"'");

    if (list == &clauses->names)
        list = own_names(clauses);
    list_each(value, &values)
        if (list == &clauses->format || !strings_contain(list, *value))
            list_add(list, *value);
    /* "user=" asks for the associations that have none. */
    if (!values.count && (list == &clauses->partitions || list == &clauses->users))
        list_add(list, "");
    clauses->has_conditions |= list != &clauses->format && list->count;
}

static bool read_bare_word(struct clauses *clauses, const char *word)
{
    const struct condition *row = table_find(each, switches, is_named(each, clauses->entity, word));

    if (row) {
        *(bool *)((char *)clauses + row->offset) = true;
        return true;
    }
    /* Nothing that was deleted is kept. */
    if (keyword_matches(word, "WithDeleted", 5))
        return true;
    if (clauses->entity == ENTITY_ASSOCIATION && word[strspn(word, "0123456789,")])
        return complain("Invalid value for AssocId (%s)", word);
    add_values(clauses, own_names(clauses), word);
    return true;
}

static const struct condition *condition_of(const struct clauses *clauses, const char *word)
{
    const char *name = text_slice(word, strcspn(word, "="));

    return table_find(row, conditions, is_named(row, clauses->entity, name));
}

static bool read_condition(struct clauses *clauses, const char *word)
{
    const char *equals = strchr(word, '=');

    if (!equals)
        return read_bare_word(clauses, word);
    const struct condition *row = condition_of(clauses, word);
    if (row) {
        add_values(clauses, (struct strings *)((char *)clauses + row->offset), equals + 1);
        return true;
    }
    console_fail(" Unknown condition: %s", word);
    if (clauses->entity != ENTITY_ASSOCIATION)
        console_fail(" Use keyword 'set' to modify %s",
                     clauses->entity == ENTITY_QOS ? "SLURM_PRINT_VALUE" : "value");
    return false;
}

static bool read_change(FILE *out, struct clauses *clauses, const struct site *site, const char *word)
{
    struct change change = {0};
    enum verdict verdict = change_parse(clauses->entity, word, &change)
                               ? change_check(out, site, &change, word)
                               : CHANGE_UNKNOWN;

    if (verdict == CHANGE_VALID)
        list_add(&clauses->changes, change);
    if (verdict == CHANGE_UNKNOWN)
        fprintf(clauses->entity == ENTITY_QOS ? out : diagnostics(),
                " Unknown option: %s\n Use keyword 'where' to modify condition\n", word);
    return verdict == CHANGE_VALID || verdict == CHANGE_IGNORED;
}

/* After "set", a bare word is taken for a name. */
static bool read_modification(FILE *out, struct clauses *clauses, const struct site *site, const char *word)
{
    const char *key = text_slice(word, strcspn(word, "="));
    bool is_name = !strchr(word, '=') || keyword_matches(key, "Name", 1);

    if (clauses->entity == ENTITY_QOS && is_name && strchr(word, '='))
        return true;
    if (clauses->entity == ENTITY_ACCOUNT && (is_name || keyword_matches(key, "Cluster", 2)))
        return console_fail(" Can't modify the %s of an account", is_name ? "name" : "cluster");
    return read_change(out, clauses, site, word);
}

static bool names_what_is_added(const struct clauses *clauses, const char *word)
{
    const struct condition *row = condition_of(clauses, word);

    if (!strchr(word, '=') || clauses->entity == ENTITY_COORDINATOR)
        return true;
    return row && (row->names_what_is_added || (clauses->entity == ENTITY_USER && row->offset == AT(users)));
}

bool clauses_read(FILE *out, struct clauses *clauses, enum clause_use use, const struct site *site,
                  const struct strings *words)
{
    bool setting = false;
    bool valid = true;

    list_each(word, words) {
        if (text_equal_nocase(*word, "where"))
            setting = false;
        else if (text_equal_nocase(*word, "set"))
            setting = use == CLAUSES_MODIFY;
        else if (setting)
            valid &= read_modification(out, clauses, site, *word);
        else if (use == CLAUSES_ADD && !names_what_is_added(clauses, *word))
            valid &= read_change(out, clauses, site, *word);
        else
            valid &= read_condition(clauses, *word);
    }
    return valid;
}

/* ---- Selecting ---- */

bool condition_allows(const struct strings *condition, const char *value)
{
    return !condition->count || strings_contain_nocase(condition, text_or(value, ""));
}

bool clauses_name_users(const struct clauses *clauses)
{
    return clauses->users.count && *clauses->users.items[0];
}

bool clauses_narrow_associations(const struct clauses *clauses)
{
    const struct strings *others = clauses->entity == ENTITY_USER ? &clauses->accounts : &clauses->users;

    return others->count || clauses->clusters.count || clauses->partitions.count || clauses->parents.count ||
           clauses->qos.count || clauses->ids.count || clauses->default_qos.count;
}

bool clauses_select_branch(const struct clauses *clauses, const struct site *site,
                           const struct branch *branch)
{
    const struct association *own = &branch->own;

    if (clauses->only_defaults &&
        !(own->user && text_equal(manager_user(site, own->user).default_account, own->account)))
        return false;
    bool is_below = clauses->with_sub_accounts &&
                    list_any(account, &clauses->accounts, branch_is_within(branch, *account));
    bool has_qos =
        !clauses->qos.count || list_any(name, &branch->effective.qos, condition_allows(&clauses->qos, *name));
    return (is_below || condition_allows(&clauses->accounts, own->account)) && has_qos &&
           condition_allows(&clauses->users, own->user) &&
           condition_allows(&clauses->clusters, site->cluster_name) &&
           condition_allows(&clauses->partitions, own->partition) &&
           condition_allows(&clauses->parents, own->user ? NULL : own->parent) &&
           condition_allows(&clauses->default_qos, branch->effective.default_qos) &&
           condition_allows(&clauses->ids, text_of_number(own->id));
}

bool clauses_select_account(const struct clauses *clauses, const struct association *account)
{
    return condition_allows(&clauses->accounts, account->account) &&
           condition_allows(&clauses->descriptions, account->description) &&
           condition_allows(&clauses->organizations, account->organization);
}

bool clauses_select_user(const struct clauses *clauses, const struct user *user)
{
    static const char initials[] = {[ADMIN_NONE] = 'n', [ADMIN_OPERATOR] = 'o', [ADMIN_FULL] = 'a'};

    return condition_allows(&clauses->users, user->name) &&
           condition_allows(&clauses->default_accounts, user->default_account) &&
           (!clauses->admin_levels.count || *clauses->admin_levels.items[0] == initials[user->admin_level]);
}

bool clauses_select_qos(const struct clauses *clauses, const struct qos *qos)
{
    return condition_allows(&clauses->names, qos->name) &&
           condition_allows(&clauses->descriptions, text_or(qos->description, qos->name)) &&
           condition_allows(&clauses->ids, text_of_number(qos->id));
}
