/* What a file changes in the accounts, users and associations that exist. */
#include <inttypes.h>
#include <string.h>

#include "base/list_search.h"
#include "site/file.h"
#include "site/items.h"
#include "slurm/sacctmgr/load.h"

#define UNSET "(null)"

const struct site *load_former_site(const struct load *load)
{
    return load->manager->session->engine->site;
}

const struct association *load_association(const struct load *load, const struct load_entry *entry)
{
    bool is_user = entry->title == FLAT_USER;

    return site_exact_association(load->manager->site, entry->clauses.accounts.items[0],
                                  is_user ? entry->name : NULL, is_user ? entry->partition : NULL);
}

void load_flush(struct load *load)
{
    struct site *site = load->manager->site;

    site_each_association(row, site) {
        bool is_root = text_equal(row->account, "root") && !row->partition &&
                       (!row->user || text_equal(row->user, "root"));
        if (!is_root) {
            site_remove_row(row);
            continue;
        }
        struct association *root = site_change_row(row);
        *root = (struct association){row->account,      row->user,     .description = row->description,
                                     row->organization, .id = row->id, .shares = 1};
        if (!root->user) {
            list_add(&root->qos, "normal");
            changes_apply(site, &load->file->items[0].clauses, HELD_BY_ASSOCIATION, root);
        }
    }
    site_each_user(user, site)
        ((struct user *)site_change_row(user))->default_account =
            text_equal(user->name, "root") ? "root" : NULL;
}

/* ---- The report ---- */

static const char *told(const struct load_entry *entry, const char *what, const char *value)
{
    static const char *const kinds[] = {
        [FLAT_CLUSTER] = "Cluster", [FLAT_ACCOUNT] = "Account", [FLAT_USER] = "User"};

    return text_format(" %-29.29s for %-7s %-10.10s %8s", what, kinds[entry->title], entry->name, value);
}

static void tell_change(struct buf *report, const struct load_entry *entry, const char *what,
                        const char *before, const char *after)
{
    buf_format(report, "%s -> %s\n", told(entry, text_format("Changed %s", what), text_or(before, UNSET)),
               after);
}

/* ---- Records ---- */

static void change_text(struct load *load, const struct load_entry *entry, const char *what,
                        const char **text, const char *wanted)
{
    if (!wanted || text_equal(*text, wanted))
        return;
    tell_change(&load->changes, entry, what, *text, wanted);
    *text = wanted;
}

static void change_account(struct load *load, const struct load_entry *entry)
{
    const struct association *row = load_association(load, entry);
    const struct association *former =
        row ? row : site_exact_association(load_former_site(load), entry->name, NULL, NULL);

    if (!former)
        return;
    /* An account that a clean start has removed gets its texts when it is added again. */
    struct association copy = *former;
    struct association *account = row ? site_change_row(row) : &copy;
    change_text(load, entry, "description", &account->description, entry->description);
    change_text(load, entry, "organization", &account->organization, entry->organization);
}

static void tell_coordinator(struct load *load, const struct load_entry *entry, const struct strings *former)
{
    struct strings accounts = strings_split(entry->coordinated, ",");

    if (accounts.count && !former)
        buf_format(&load->changes, " Making User '%s' coordinator for account(s) %s\n", entry->name,
                   strings_join(&accounts, ", "));
    list_each(account, &accounts)
        if (former && !strings_contain(former, *account))
            buf_format(&load->changes, " Making User '%s' coordinator of account '%s'\n", entry->name,
                       *account);
}

/* The default account and the coordinated ones are set once the new accounts are there. */
static void change_user(struct load *load, const struct load_entry *entry, const struct map *coordinated)
{
    const struct user *former = site_exact_user(load_former_site(load), entry->name);

    if (!former)
        return;
    const char *default_account = former->default_account, *level = admin_level_name(former);
    change_text(load, entry, "Default Account", &default_account, entry->default_account);
    change_text(load, entry, "Admin Level", &level, entry->admin_level);
    item_set(&user_line, site_claim_user(load->manager->site, entry->name), "AdminLevel", level);
    tell_coordinator(load, entry, map_get(coordinated, name_hash(entry->name)));
}

/* ---- Associations ---- */

/* "1=4,2=2048" for cpu=4,mem=2G. */
static const char *tres_by_id(const struct site *site, const char *text)
{
    struct tres_entries tracked = slurm_accounted_tres(site, &(struct tres){0});
    struct strings given = strings_split(text, ",");
    struct buf ids = {0};

    list_each(entry, &tracked) {
        const char *value = NULL;
        int64_t count = 0;
        list_each(item, &given)
            value = text_or(text_after_nocase(*item, text_format("%s=", entry->name)), value);
        if (!value)
            continue;
        bool is_count =
            text_equal(entry->name, "mem") ? megabytes_parse(value, &count) : key_read_scaled(value, &count);
        buf_separate(&ids, ",");
        buf_format(&ids, "%" PRId64 "=%" PRIu64, entry->id, is_count ? (uint64_t)count : UINT64_MAX);
    }
    return ids.length ? buf_text(&ids) : NULL;
}

static const char *value_held(const struct site *site, const struct flat_key *row,
                              const struct association *own)
{
    if (row->type == FLAT_TRES)
        return tres_by_id(site, key_get(key_find(association_line.keys, row->key), own));
    return text_or(flat_value(row, own), row->type == FLAT_COUNT || row->type == FLAT_MINUTES ? "-1" : NULL);
}

static const char *value_wanted(const struct site *site, const struct flat_key *row, const char *value)
{
    int64_t seconds = 0;

    if (row->type == FLAT_TRES)
        return tres_by_id(site, value);
    if (row->type == FLAT_SHARES && text_equal_nocase(value, "parent"))
        return text_of_number(SHARES_OF_PARENT);
    if (row->type == FLAT_MINUTES && !text_equal(value, "-1") && key_read_minutes(value, &seconds))
        return text_of_number(seconds / MINUTE);
    return value;
}

/* Slurm sets the list to the names that it lacks, and so loses those that it had. */
static void compare_qos(const struct load_entry *entry, const struct association *own,
                        struct clauses *changed, struct buf *report)
{
    struct change change = *changes_find(&entry->clauses, "QOS");
    struct strings wanted = strings_split(change.value, ","), lacking = {0};

    list_each(name, &wanted)
        if (!strings_contain_nocase(&own->qos, *name))
            list_add(&lacking, *name);
    if (!lacking.count)
        return;
    change.value = strings_join(&lacking, ",");
    list_add(&changed->changes, change);
    buf_format(report, "%s\n", told(entry, "Added QOS", change.value));
}

static void compare_parent(struct load *load, const struct load_entry *entry, const struct association *own,
                           struct clauses *changed, struct buf *report)
{
    struct change change;

    if (entry->title != FLAT_ACCOUNT || !own->parent || text_equal(own->parent, entry->parent))
        return;
    if (text_equal(entry->parent, own->account)) {
        list_add(&load->refusals, "Request didn't affect anything");
        return;
    }
    tell_change(report, entry, "Parent", own->parent, entry->parent);
    /* Slurm says so even if the parent is new, and then leaves the account where it is. */
    if (site_association(load->manager->site, entry->parent, NULL) &&
        change_parse(ENTITY_ACCOUNT, text_format("Parent=%s", entry->parent), &change))
        list_add(&changed->changes, change);
}

static void compare_value(const struct site *site, const struct load_entry *entry, const struct flat_key *row,
                          const struct association *own, struct clauses *changed, struct buf *report)
{
    struct strings values = {0};

    list_each(change, &entry->clauses.changes)
        if (text_equal(change->property->key, row->key))
            list_add(&values, change->value);
    const char *held = value_held(site, row, own);
    const char *wanted = value_wanted(
        site, row,
        row->type == FLAT_TRES ? strings_join(&values, ",") : changes_find(&entry->clauses, row->key)->value);
    if (text_equal(held, wanted))
        return;
    tell_change(report, entry, text_or(row->told, row->key), held, wanted);
    list_each(change, &entry->clauses.changes)
        if (text_equal(change->property->key, row->key))
            list_add(&changed->changes, *change);
}

static struct association with_inherited_qos(const struct site *site, const struct association *own,
                                             int depth)
{
    const char *above = own->user ? own->account : own->parent;
    const struct association *parent =
        above && depth < MAX_ACCOUNT_DEPTH ? site_association(site, above, NULL) : NULL;
    struct association inherited =
        parent ? with_inherited_qos(site, parent, depth + 1) : (struct association){0};

    return (struct association){.qos = site_effective_qos(&own->qos, &inherited.qos),
                                .default_qos = text_or(own->default_qos, inherited.default_qos)};
}

/* Gives the complaint if the changes take a default QoS away, or NULL. The whole tree is built only when
 * others are concerned, since a file may change thousands of users. */
static const char *apply_changes(struct manager *manager, const struct clauses *changed,
                                 const struct association *own)
{
    bool changes_qos = changes_find(changed, "QOS");

    if (!own->user && (changes_qos || changes_find(changed, "Parent")))
        return manager_modify_quietly(manager, changed);
    changes_apply(manager->site, changed, HELD_BY_ASSOCIATION, site_change_row(own));
    struct association effective = with_inherited_qos(manager->site, own, 0);
    bool loses_default = changes_qos && effective.default_qos &&
                         !strings_contain_nocase(&effective.qos, effective.default_qos);
    return loses_default ? manager_modify_quietly(manager, changed) : NULL;
}

static void change_association(struct load *load, const struct load_entry *entry)
{
    struct manager *manager = load->manager;
    const struct association *own = load_association(load, entry);
    struct clauses changed = entry->clauses;
    struct buf report = {0};

    memset(&changed.changes, 0, sizeof changed.changes);
    for (const struct flat_key *row = flat_keys; own && row->key; row++) {
        if (text_equal(row->key, "Parent"))
            compare_parent(load, entry, own, &changed, &report);
        else if (!(row->uses & FLAT_RELOADED) || !changes_find(&entry->clauses, row->key))
            continue;
        else if (row->type == FLAT_QOS_LIST)
            compare_qos(entry, own, &changed, &report);
        else
            compare_value(manager->site, entry, row, own, &changed, &report);
    }
    const char *complaint = own && changed.changes.count ? apply_changes(manager, &changed, own) : NULL;
    if (!complaint) {
        buf_add(&load->changes, buf_text(&report));
        return;
    }
    /* The database then forgets every change so far, and the load goes on. */
    list_add(&load->refusals, complaint);
    manager->site = site_copy(load_former_site(load));
    if (load->starts_clean)
        load_flush(load);
}

void load_change_existing(struct load *load)
{
    struct map coordinated = coordinated_accounts(load_former_site(load));

    if (!load->starts_clean)
        change_association(load, &load->file->items[0]);
    load->cluster_changes = load->changes;
    load->changes = (struct buf){0};
    for (size_t index = 1; index < load->file->count; index++) {
        const struct load_entry *entry = &load->file->items[index];
        if (entry->title == FLAT_ACCOUNT)
            change_account(load, entry);
        else if (entry->introduces_user)
            change_user(load, entry, &coordinated);
        change_association(load, entry);
    }
}
