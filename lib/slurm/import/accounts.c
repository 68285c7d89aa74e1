/* QoS, accounts and users, from sacctmgr's tables and its dump. */
#include <string.h>

#include "base/list_search.h"
#include "base/map.h"
#include "site/items.h"
#include "site/lines.h"
#include "slurm/import/listings.h"

/* An association, with what all the listings say of it. */
struct member {
    const char *account, *user, *partition;
    struct settings fields;
    bool is_dumped;
    bool is_listed; /* and not only named by another */
    bool is_kept;
};

struct accounting {
    struct import *import;
    const struct listings *listings;
    struct {
        LIST_OF(struct member *);
    } members;
    struct map by_names;  /* to a member */
    struct strings users; /* sorted */
    struct map records;   /* from the hash of a user's name to the fields of the first row about that user */
};

/* ---- Gathering ---- */

static struct member *member_named(struct accounting *all, const char *account, const char *user,
                                   const char *partition)
{
    int64_t hash = (int64_t)text_hash(text_hash(text_hash(0, account), user), partition);
    struct member *member = map_get(&all->by_names, hash);

    if (member)
        return member;
    member = pool_new(struct member);
    *member = (struct member){account, user, partition};
    map_set(&all->by_names, hash, member);
    list_add(&all->members, member);
    return member;
}

static struct member *account_named(struct accounting *all, const char *name)
{
    return member_named(all, name, NULL, NULL);
}

/* "/physics/optics/0-ada/" gives the parents even where PrivateData hides the accounts' own rows. */
static void take_lineage(struct accounting *all, const char *lineage, const char *account)
{
    struct strings names = strings_split(lineage, "/");
    const char *parent = "root";

    for (size_t index = 0; strings_contain(&names, account) && !text_equal(parent, account); index++) {
        struct member *member = account_named(all, names.items[index]);
        if (!listed_value(&member->fields, "Parent"))
            settings_set(&member->fields, "Parent", parent);
        parent = member->account;
    }
}

static bool has_partition(const struct listings *listings, const char *name)
{
    return list_any(each, &listings->partitions,
                    text_equal(listed_value(&each->fields, "PartitionName"), name));
}

static void take_row(struct accounting *all, const struct settings *fields, bool is_dumped)
{
    const char *cluster = listed_value(&all->listings->config, "ClusterName");
    const char *account = listed_value(fields, "Account"), *user = listed_value(fields, "User");
    const char *partition = listed_value(fields, "Partition");

    /* The accounting database may serve several clusters. */
    if (!text_equal_nocase(text_or(listed_value(fields, "Cluster"), cluster), cluster) || !account)
        return;
    if (partition && !has_partition(all->listings, partition)) {
        import_lose(all->import, partition, "associations with a partition that is not listed are left out");
        return;
    }
    take_lineage(all, listed_value(fields, "Lineage"), account);
    if (user && (text_equal(user, "root") || (all->import->user && !text_equal(user, all->import->user))))
        return;
    account_named(all, account);
    struct member *member = member_named(all, account, user, partition);
    if (member->is_dumped)
        return;
    list_each(field, fields)
        if (*field->value &&
            !text_is_among(field->name, "Cluster Account User Partition Id Lineage ParentID"))
            settings_set(&member->fields, field->name, field->value);
    member->is_dumped = is_dumped;
    member->is_listed = true;
    if (user)
        list_add(&all->users, user);
}

static void keep_account(struct accounting *all, const char *name)
{
    while (name) {
        struct member *account = account_named(all, name);
        name = account->is_kept ? NULL : listed_value(&account->fields, "Parent");
        account->is_kept = true;
    }
}

static struct strings named_by_partitions(const struct listings *listings, const char *keys)
{
    struct strings names = {0};

    list_each(partition, &listings->partitions)
        list_each(field, &partition->fields) {
            struct strings given = strings_split(
                text_is_among(field->name, keys) ? listed_value(&partition->fields, field->name) : NULL, ",");
            list_each(name, &given)
                if (!text_equal_nocase(*name, "ALL"))
                    list_add(&names, text_lower(*name));
        }
    return names;
}

/* For one user, only the accounts that bear on that user's jobs. */
static void choose_members(struct accounting *all)
{
    struct strings named = named_by_partitions(all->listings, "AllowAccounts DenyAccounts");

    for (size_t index = 0; index < all->members.count; index++) {
        struct member *member = all->members.items[index];
        if (member->user || all->users.count != 1)
            keep_account(all, member->account);
        member->is_kept |= member->user != NULL;
    }
    keep_account(all, "root");
    list_each(name, &named)
        keep_account(all, *name);
}

static void take_user_records(struct accounting *all)
{
    list_each(row, &all->listings->users) {
        const char *user = listed_value(&row->fields, "User");
        int64_t hash = (int64_t)text_hash(0, user);
        if (!user || map_get(&all->records, hash) || !strings_sorted_contain(&all->users, user))
            continue;
        map_set(&all->records, hash, &row->fields);
        /* One user's associations stand for anyone's, but the ranks do not. */
        struct strings accounts =
            strings_split(all->users.count > 1 ? listed_value(&row->fields, "Coordinator") : NULL, ",");
        list_each(name, &accounts) {
            struct settings *fields = &account_named(all, *name)->fields;
            const char *others = listed_value(fields, "Coordinators");
            settings_set(fields, "Coordinators", others ? text_format("%s,%s", others, user) : user);
        }
    }
}

/* ---- QoS ---- */

static void add_qos(struct import *import, const char *name, const struct settings *fields)
{
    struct import_line line = import_line_start(import, &qos_line, name);
    const char *grace = listed_value(fields, "GraceTime");
    int64_t seconds = 0;

    import_line_add(&line, "QOS", name);
    item_set(&qos_line, line.item, "PreemptMode", "cluster");
    item_set(&qos_line, line.item, "Description", name);
    listed_add_all(&line, fields, "Name Id GraceTime");
    /* It is set in seconds, and shown as a clock. */
    if (grace && strchr(grace, ':') && duration_parse_clock(grace, &seconds))
        grace = text_of_number(seconds);
    import_line_add(&line, "GraceTime", text_equal(grace, "0") ? NULL : grace);
    import_line_end(&line);
}

/* Of several rows about one QoS, the first that has a value gives it. */
static const char *merge_qos(struct listing *merged, const struct listing *table)
{
    list_each(row, table) {
        const char *name = listed_value(&row->fields, "Name");
        if (!name)
            return text_format("%s: a QoS needs a name", row->place);
        struct listed *known =
            list_find(each, merged, text_equal_nocase(listed_value(&each->fields, "Name"), name));
        if (!known) {
            list_add(merged, (struct listed){row->place});
            known = &merged->items[merged->count - 1];
        }
        list_each(field, &row->fields)
            if (!listed_value(&known->fields, field->name))
                settings_set(&known->fields, field->name, field->value);
    }
    return NULL;
}

static const char *add_listed_qos(struct import *import, const struct listings *listings,
                                  struct strings *defined)
{
    struct listing merged = {0};
    const char *error = merge_qos(&merged, &listings->qos);

    error = error ? error : merge_qos(&merged, &listings->dumped_qos);
    list_each(qos, &merged) {
        list_add(defined, listed_value(&qos->fields, "Name"));
        add_qos(import, listed_value(&qos->fields, "Name"), &qos->fields);
    }
    return error;
}

static void add_named_qos(struct accounting *all, struct strings *defined)
{
    struct strings named = named_by_partitions(all->listings, "QoS AllowQos DenyQos");

    list_each(member, &all->members) {
        const struct settings *fields = &(*member)->fields;
        struct strings given = strings_split(text_format("%s,%s", text_or(listed_value(fields, "QOS"), ""),
                                                         text_or(listed_value(fields, "DefaultQOS"), "")),
                                             ",");
        for (size_t index = 0; (*member)->is_kept && index < given.count; index++)
            list_add(&named, given.items[index] + strspn(given.items[index], "+-"));
    }
    list_add(&named, "normal");
    strings_sort_unique(&named);
    bool is_unlisted = !defined->count;
    list_each(name, &named) {
        if (strings_contain_nocase(defined, *name) || (!is_unlisted && text_equal(*name, "normal")))
            continue;
        list_add(defined, *name);
        add_qos(all->import, *name, &(struct settings){0});
        import_lose(all->import, *name, "the limits of QoS: import 'sacctmgr -P show qos' too");
    }
}

/* ---- Accounts and users ---- */

static void open_to_everyone(struct accounting *all, const struct strings *qos, bool knows_qos)
{
    struct import *import = all->import;

    if (knows_qos) {
        buf_add(&import->text, "Account=root");
        line_add(&import->text, "QOS", strings_join(qos, ","));
        buf_add_char(&import->text, '\n');
    } else {
        buf_add(&import->text, "MockAcceptAny=yes\n");
    }
    buf_add(&import->text, "Account=default\nAccount=*\nUser=* Account=default,* DefaultAccount=default\n");
    import_lose(
        import, NULL,
        "accounts and their limits: anyone may use any account and QoS, and the default QoS is normal; "
        "import your associations too");
}

static void add_account(struct accounting *all, const struct member *member)
{
    struct import_line line = import_line_start(all->import, &association_line, member->account);
    bool is_root = text_equal(member->account, "root");

    item_set(&association_line, line.item, "Parent", "root");
    item_set(&association_line, line.item, "Description", member->account);
    item_set(&association_line, line.item, "Organization", member->account);
    import_line_add(&line, "Account", member->account);
    listed_add_all(&line, &member->fields, is_root ? "Parent" : "");
    if (!is_root || member->fields.count)
        import_line_end(&line);
}

/* What a user's account does not tell of itself. */
static void lose_unlisted(struct accounting *all, const char *name)
{
    const struct member *account = account_named(all, name);

    if (text_equal(name, "root"))
        return;
    if (!account->is_listed)
        import_lose(all->import, name, "the limits that a whole account shares are not listed");
    if (!listed_value(&account->fields, "Parent"))
        import_lose(all->import, name,
                    "accounts' parents are not listed, so AllowAccounts and DenyAccounts cover no account "
                    "below them");
}

static void add_membership(struct accounting *all, const struct member *member)
{
    struct import_line line = import_line_start(all->import, &association_line, member->account);

    import_line_add(&line, "User", all->users.count == 1 ? "*" : member->user);
    import_line_add(&line, "Account", member->account);
    import_line_add(&line, "Partition", member->partition);
    listed_add_all(&line, &member->fields, "Parent DefaultAccount AdminLevel");
    import_line_end(&line);
    lose_unlisted(all, member->account);
}

static void add_user(struct accounting *all, const char *user, const struct strings *accounts)
{
    const struct settings *record = map_get(&all->records, (int64_t)text_hash(0, user));
    const char *account = record ? listed_value(record, "DefaultAccount") : NULL;
    struct import_line line = import_line_start(all->import, &user_line, user);

    import_line_add(&line, "User", all->users.count == 1 ? "*" : user);
    size_t bare = line.text.length;
    /* Otherwise a site takes the first. */
    if (account && strings_contain(accounts, account) && !text_equal(account, accounts->items[0]))
        import_line_add(&line, "DefaultAccount", account);
    if (record && all->users.count > 1)
        import_line_add(&line, "AdminLevel", listed_value(record, "AdminLevel"));
    if (line.text.length > bare)
        import_line_end(&line);
    if (!account && accounts->count > 1)
        import_lose(all->import, NULL,
                    "default accounts: a user's first is taken; import 'sacctmgr -P show user $USER' too");
}

static int compare_members(const void *left, const void *right)
{
    const struct member *one = *(struct member *const *)left, *other = *(struct member *const *)right;
    int order = strcmp(text_or(one->user, ""), text_or(other->user, ""));

    order = order ? order : strcmp(one->account, other->account);
    return order ? order : strcmp(text_or(one->partition, ""), text_or(other->partition, ""));
}

static void add_members(struct accounting *all)
{
    struct strings accounts = {0}; /* of the user in hand */
    size_t count = all->members.count;

    list_sort(&all->members, compare_members);
    for (size_t index = 0; index < count; index++) {
        const struct member *member = all->members.items[index];
        if (member->is_kept && !member->user)
            add_account(all, member);
        if (!all->users.count && member->is_listed && !text_equal(member->account, "root")) {
            add_membership(all, &(struct member){member->account, "*"});
            import_lose(all->import, NULL,
                        "users: anyone may use any listed account, and the first is the default");
        }
        if (!member->user)
            continue;
        add_membership(all, member);
        strings_add_once(&accounts, member->account);
        if (index + 1 == count || !text_equal(all->members.items[index + 1]->user, member->user)) {
            add_user(all, member->user, &accounts);
            accounts = (struct strings){0};
        }
    }
    if (all->users.count > 1)
        import_lose(
            all->import, NULL,
            "your own name: the site has the cluster's users, so set MOCKSCHED_USER, or import with --user");
}

const char *import_accounting(struct import *import, const struct listings *listings)
{
    struct accounting all = {import, listings};
    struct strings qos = {0};
    size_t kept = 0;

    list_each(row, &listings->dumped_associations)
        take_row(&all, &row->fields, true);
    list_each(row, &listings->associations)
        take_row(&all, &row->fields, false);
    strings_sort_unique(&all.users);
    if (import->user && !all.users.count)
        return text_format("the listings have no association of the user %s", import->user);
    bool has_accounts =
        list_any(member, &all.members,
                 (*member)->user || ((*member)->is_listed && !text_equal((*member)->account, "root")));
    take_user_records(&all);
    choose_members(&all);
    list_each(member, &all.members)
        kept += (*member)->is_kept;
    if (kept >= MAX_ACCOUNTING_ITEMS)
        return text_format("a site can have at most %d associations; keep one user's, with --user NAME",
                           MAX_ACCOUNTING_ITEMS);
    import_title(import, "QoS");
    const char *error = add_listed_qos(import, listings, &qos);
    bool knows_qos = qos.count;
    add_named_qos(&all, &qos);
    import_title(import, "Accounts");
    if (has_accounts)
        add_members(&all);
    else
        open_to_everyone(&all, &qos, knows_qos);
    return error;
}
