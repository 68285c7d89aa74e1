/* What a file adds, and the tables that show it. */
#include "site/items.h"
#include "slurm/sacctmgr/fields.h"
#include "slurm/sacctmgr/load.h"

/* ---- Adding ---- */

static const char *description_of(const struct load_entry *entry)
{
    return text_or(entry->description, entry->name);
}

static const char *organization_of(const struct load_entry *entry)
{
    return text_or(entry->organization, text_equal(entry->parent, "root") ? entry->name : entry->parent);
}

/* One that a clean start has removed gets its id back, and an account its record. */
static void add_association(struct load *load, const struct load_entry *entry, struct association row)
{
    struct site *site = load->manager->site;
    const struct association *former =
        site_exact_association(load_former_site(load), row.account, row.user, row.partition);

    row.shares = 1;
    row.id = former ? former->id : 0;
    if (!row.user && former) {
        struct strings coordinators = site_coordinators(former);
        row.description = text_or(entry->description, former->description);
        row.organization = text_or(entry->organization, former->organization);
        list_each(user, &coordinators)
            account_add_coordinator(&row, *user);
    } else if (!row.user) {
        row.description = description_of(entry);
        row.organization = organization_of(entry);
        list_add(&load->accounts, entry);
    }
    site_claim_association(site, entry->parent, NULL);
    changes_apply(site, &entry->clauses, HELD_BY_ASSOCIATION, site_add_row(site, ASSOCIATION_ROWS, &row));
    list_add(row.user ? &load->user_associations : &load->account_associations, entry);
}

static void add_user(struct load *load, const struct load_entry *entry)
{
    struct site *site = load->manager->site;
    struct user *user = site_change_row(site_exact_user(site, entry->name));

    if (!user) {
        user = site_add_row(site, USER_ROWS, &(struct user){entry->name});
        item_set(&user_line, user, "AdminLevel", text_or(entry->admin_level, "None"));
        list_add(&load->users, entry);
    }
    if (load_association(load, entry))
        return;
    add_association(load, entry,
                    (struct association){entry->parent, entry->name, .partition = entry->partition});
    if (!user->default_account || text_equal(entry->default_account, entry->parent))
        user->default_account = entry->parent;
}

/* A user's first line may name accounts that come later. */
static void complete_user(struct load *load, const struct load_entry *entry)
{
    struct site *site = load->manager->site;
    bool is_new = !site_exact_user(load_former_site(load), entry->name);
    struct strings accounts = strings_split(entry->coordinated, ",");

    /* A new one gets the default account only from a line under that account. */
    if (!is_new && entry->default_account && site_association(site, entry->default_account, entry->name))
        site_claim_user(site, entry->name)->default_account = entry->default_account;
    list_each(name, &accounts)
        if (site_association(site, *name, NULL))
            account_add_coordinator(site_claim_association(site, *name, NULL), entry->name);
}

void load_add_new(struct load *load)
{
    list_each(entry, load->file)
        if (entry->title == FLAT_ACCOUNT && !load_association(load, entry))
            add_association(load, entry, (struct association){entry->name, .parent = entry->parent});
    list_each(entry, load->file)
        if (entry->title == FLAT_USER)
            add_user(load, entry);
    list_each(entry, load->file)
        if (entry->introduces_user)
            complete_user(load, entry);
}

/* ---- Tables ---- */

#define VALUES                                                                                          \
    "Share,GrpTRESMins,GrpTRESRunMins,GrpTRES,GrpJobs,GrpJobsAccrue,GrpMem,GrpNodes,GrpSubmit,GrpWall," \
    "MaxTRESMins,MaxTRES,MaxTRESPerNode,MaxJobs,MaxSubmit,MaxNodes,MaxWall,QOS,DefaultQOS"

enum { RECORDS_RULE = 51, ASSOCIATIONS_RULE = 62 };

static void describe_account(struct listing_row *row, const struct load_entry *entry)
{
    settings_set(&row->texts, "Name", entry->name);
    settings_set(&row->texts, "Descr", description_of(entry));
    settings_set(&row->texts, "Org", organization_of(entry));
}

static void describe_user(struct listing_row *row, const struct load_entry *entry)
{
    settings_set(&row->texts, "Name", entry->name);
    settings_set(&row->texts, "Def Acct", text_or(entry->default_account, entry->parent));
    settings_set(&row->texts, "Def WCKey", entry->default_wckey);
    settings_set(&row->texts, "Admin", text_or(entry->admin_level, "Not Set"));
    struct strings accounts = strings_split(entry->coordinated, ",");
    strings_sort(&accounts);
    settings_set(&row->texts, "Coord Accounts", strings_join(&accounts, ","));
}

/* Only with the values that its line gives. */
static void describe_association(struct listing_row *row, const struct load_entry *entry)
{
    struct association *given = item_blank(&association_line);
    const struct change *shares = changes_find(&entry->clauses, "Fairshare");

    list_each(change, &entry->clauses.changes)
        if (!text_equal(change->value, "-1"))
            item_set(&association_line, given, change->property->key, change->value);
    row->association = given;
    settings_set(&row->texts, "Account", entry->clauses.accounts.items[0]);
    settings_set(&row->texts, "User", entry->name);
    settings_set(&row->texts, "ParentName", text_or(entry->parent, ""));
    settings_set(&row->texts, "Share",
                 !shares || text_equal(shares->value, "-1") ? ""
                 : given->shares == SHARES_OF_PARENT        ? "parent"
                                                            : shares->value);
    settings_set(&row->texts, "Def QOS", text_or(given->default_qos, ""));
}

struct table {
    const char *title; /* may be NULL */
    const char *format;
    void (*describe)(struct listing_row *row, const struct load_entry *entry);
    size_t rule;
};

static void print_table(const struct manager *manager, const struct table *table,
                        const struct load_entries *entries)
{
    struct columns columns = {.style = manager->style, .look_up = listing_cell};
    struct buf rule = {0};
    const char *unknown = NULL;

    if (!entries->count)
        return;
    columns_choose(&columns, listing_columns, table->format, &unknown);
    if (table->title)
        fprintf(manager->out, "%s\n", table->title);
    if (!manager->no_header)
        columns_print_header(manager->out, &columns);
    /* Even with -P, each row ends with a bar. */
    if (columns.style == COLUMNS_SEPARATED)
        columns.style = COLUMNS_TERMINATED;
    list_each(entry, entries) {
        struct listing_row row = {manager->site};
        table->describe(&row, *entry);
        columns_print_row(manager->out, &columns, &row);
    }
    buf_repeat(&rule, '-', table->rule);
    fprintf(manager->out, "%s\n\n", buf_text(&rule));
}

void load_print_cluster(const struct load *load)
{
    static const struct table table = {NULL, "Account,ParentName," VALUES, describe_association,
                                       ASSOCIATIONS_RULE};
    const struct load_entry *cluster = &load->file->items[0];

    print_table(load->manager, &table, &(struct load_entries){&cluster, 1, 1});
}

void load_print_additions(const struct load *load)
{
    static const struct table tables[] = {
        {"Accounts", "Name,Description,Organization,QOS", describe_account, RECORDS_RULE},
        {"Account Associations", "Account,ParentName," VALUES, describe_association, ASSOCIATIONS_RULE},
        {"Users", "Name,DefaultAccount,DefaultWCKey,QOS,AdminLevel,Coordinators", describe_user,
         RECORDS_RULE},
        {"User Associations", "User,Account," VALUES, describe_association, ASSOCIATIONS_RULE},
    };
    const struct load_entries *entries[] = {&load->accounts, &load->account_associations, &load->users,
                                            &load->user_associations};

    for (size_t index = 0; index < COUNT_OF(tables); index++)
        print_table(load->manager, &tables[index], entries[index]);
}
