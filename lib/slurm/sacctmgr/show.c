/* sacctmgr show and list */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/sacctmgr/fields.h"
#include "slurm/text/times.h"
#include "slurm/text/tres.h"

struct listing {
    struct manager *manager;
    const struct site *site;
    struct clauses clauses;
    struct columns columns;
    struct tree tree;
    struct map memberships; /* from a user's or account's name to a struct tree */
    struct json *json;      /* NULL for a table */
};

static void print_row(const struct listing *listing, struct listing_row row)
{
    row.site = listing->site;
    if (row.branch)
        row.association = listing->clauses.without_inherited ? &row.branch->own : &row.branch->effective;
    for (const struct branch *above = row.branch ? row.branch->parent : NULL; above; above = above->parent)
        row.indent +=
            listing->clauses.as_tree && clauses_select_branch(&listing->clauses, listing->site, above);
    listing_describe(&row);
    if (listing->json)
        listing_add_json(listing->json, listing->clauses.entity, &row);
    else
        columns_print_row(listing->manager->out, &listing->columns, &row);
}

static void list_associations(const struct listing *listing)
{
    list_each(branch, &listing->tree)
        if (clauses_select_branch(&listing->clauses, listing->site, *branch))
            print_row(listing, (struct listing_row){.branch = *branch});
}

static int compare_qos(const void *one, const void *other)
{
    return strcmp(((const struct qos *)one)->name, ((const struct qos *)other)->name);
}

/* In the order of their ids, unless they are asked for by name. */
static void list_qos(const struct listing *listing)
{
    struct {
        LIST_OF(struct qos);
    } chosen = {0};

    site_each_qos(qos, listing->site)
        if (clauses_select_qos(&listing->clauses, qos))
            list_add(&chosen, *qos);
    if (listing->clauses.names.count)
        list_sort(&chosen, compare_qos);
    list_each(qos, &chosen)
        print_row(listing, (struct listing_row){.qos = qos});
}

static void group_memberships(struct listing *listing)
{
    list_each(branch, &listing->tree) {
        const struct association *own = &(*branch)->own;
        const char *name = listing->clauses.entity == ENTITY_USER ? own->user : own->account;
        if (!name || !clauses_select_branch(&listing->clauses, listing->site, *branch))
            continue;
        struct tree *group = map_get(&listing->memberships, (int64_t)text_hash(0, name));
        if (!group)
            map_set(&listing->memberships, (int64_t)text_hash(0, name), group = pool_new(struct tree));
        list_add(group, *branch);
    }
}

/* A line for each association of the user or account, or else one without any. */
static void print_record(const struct listing *listing, struct listing_row row)
{
    const char *name = row.user ? row.user->name : row.account->account;
    const struct tree *group = map_get(&listing->memberships, (int64_t)text_hash(0, name));

    if (group)
        row.memberships = *group;
    if (listing->json || !row.memberships.count) {
        print_row(listing, row);
        return;
    }
    list_each(branch, &row.memberships) {
        row.branch = *branch;
        print_row(listing, row);
    }
}

static struct strings coordinators_of(const struct branch *branch)
{
    struct strings all = {0};

    do {
        struct strings own = site_coordinators(&branch->own);
        list_each(user, &own)
            strings_add_once(&all, *user);
        branch = branch->parent;
    } while (branch);
    strings_sort(&all);
    return all;
}

static int compare_accounts(const void *one, const void *other)
{
    return strcmp((*(const struct branch *const *)one)->own.account,
                  (*(const struct branch *const *)other)->own.account);
}

static struct tree accounts_by_name(const struct tree *tree)
{
    struct tree accounts = {0};

    list_each(branch, tree)
        if (!(*branch)->own.user)
            list_add(&accounts, *branch);
    list_sort(&accounts, compare_accounts);
    return accounts;
}

static void list_accounts(const struct listing *listing)
{
    struct tree accounts = accounts_by_name(&listing->tree);

    list_each(branch, &accounts) {
        struct listing_row row = {.account = &(*branch)->own};
        struct strings coordinators = coordinators_of(*branch);
        if (listing->clauses.with_coordinators)
            settings_set(&row.texts, "Coord Accounts", strings_join(&coordinators, ","));
        if (clauses_select_account(&listing->clauses, row.account))
            print_record(listing, row);
    }
}

static void list_users(const struct listing *listing)
{
    struct strings names = manager_users(listing->site, &listing->tree);
    struct tree accounts = accounts_by_name(&listing->tree);
    struct settings coordinated = {0}; /* pairs of a user and an account */

    list_each(branch, &accounts) {
        struct strings coordinators = coordinators_of(*branch);
        list_each(user, &coordinators)
            list_add(&coordinated, (struct setting){*user, (*branch)->own.account});
    }
    list_each(name, &names) {
        struct user user = manager_user(listing->site, *name);
        struct listing_row row = {.user = &user};
        struct strings own = {0};
        for (size_t i = 0; listing->clauses.with_coordinators && i < coordinated.count; i++)
            if (text_equal(coordinated.items[i].name, *name))
                list_add(&own, coordinated.items[i].value);
        settings_set(&row.texts, "Coord Accounts", strings_join(&own, ","));
        if (clauses_select_user(&listing->clauses, &user))
            print_record(listing, row);
    }
}

static void list_clusters(const struct listing *listing)
{
    const struct site *site = listing->site;
    struct listing_row row = {.branch = listing->tree.count ? listing->tree.items[0] : NULL};
    struct tres tres = cluster_resources(site);
    struct strings nodes = {0};

    list_each(node, &site->nodes)
        list_add(&nodes, node->name);
    settings_set(&row.texts, "NodeNames", hostlist_fold(&nodes));
    settings_set(&row.texts, "Cluster", site->cluster_name);
    settings_set(&row.texts, "ControlHost", "127.0.0.1");
    settings_set(&row.texts, "ControlPort", text_or(settings_get(&site->settings, "SlurmctldPort"), "6817"));
    settings_set(&row.texts, "RPC", "10752");
    settings_set(&row.texts, "NodeCount", text_format("%zu", nodes.count));
    settings_set(&row.texts, "TRES", slurm_tres_sorted_text(site, &tres, NULL));
    if (condition_allows(&listing->clauses.clusters, site->cluster_name))
        print_row(listing, row);
}

static void list_tres(const struct listing *listing)
{
    struct tres_entries entries = slurm_accounted_tres(listing->site, &(struct tres){0});

    list_each(entry, &entries) {
        struct listing_row row = {0};
        const char *type = text_slice(entry->name, strcspn(entry->name, "/"));
        const char *name = text_or(text_after(entry->name + strlen(type), "/"), "");
        const char *id = text_of_number(entry->id);
        settings_set(&row.texts, "Type", type);
        settings_set(&row.texts, "Name", name);
        settings_set(&row.texts, "ID", id);
        if (condition_allows(&listing->clauses.types, type) &&
            condition_allows(&listing->clauses.names, name) && condition_allows(&listing->clauses.ids, id))
            print_row(listing, row);
    }
}

static struct listing_row period_row(const struct listing *listing, int64_t start, int64_t end)
{
    int64_t now = listing->manager->session->engine->now;
    struct listing_row row = {0};

    settings_set(&row.texts, "Cluster", listing->site->cluster_name);
    settings_set(&row.texts, "TimeStart", slurm_time_text(start, now));
    settings_set(&row.texts, "TimeEnd", slurm_time_text(end, now));
    return row;
}

static void list_reservations(const struct listing *listing)
{
    list_each(reservation, &listing->site->reservations) {
        struct listing_row row = period_row(listing, reservation->start, reservation->end);
        settings_set(&row.texts, "Name", reservation->name);
        settings_set(&row.texts, "NodeNames", text_or(reservation->node_names, ""));
        settings_set(
            &row.texts, "TRES",
            text_format("cpu=%" PRId64, slurm_nodes_tres(listing->site, &reservation->nodes, NULL).cpus));
        if (condition_allows(&listing->clauses.names, reservation->name))
            print_row(listing, row);
    }
}

/* Only those that still last: no history of nodes is kept. */
static void list_events(const struct listing *listing)
{
    list_each(node, &listing->site->nodes) {
        if (!node->down && !node->drained)
            continue;
        struct listing_row row = period_row(listing, node->reason_time, 0);
        settings_set(&row.texts, "NodeName", node->name);
        settings_set(&row.texts, "State", node->down ? "DOWN" : "DRAIN");
        settings_set(&row.texts, "Reason", text_or(node->reason, ""));
        settings_set(&row.texts, "User", text_or(node->reason_user, ""));
        print_row(listing, row);
    }
}

struct subject {
    const char *name;
    unsigned shortest;
    enum entity entity;
    void (*list)(const struct listing *listing); /* NULL: there never are any */
    const char *format, *association_format;
    bool for_operators;
};

static const struct subject subjects[] = {
    {"Accounts", 2, ENTITY_ACCOUNT, list_accounts, "Account,Descr,Org",
     "Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins,"
     "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS"},
    {"Acct", 4, ENTITY_ACCOUNT, list_accounts, "Account,Descr,Org"},
    {"Associations", 2, ENTITY_ASSOCIATION, list_associations,
     "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,"
     "MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins"},
    {"Clusters", 2, ENTITY_CLUSTER, list_clusters,
     "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,"
     "QOS,DefaultQOS"},
    {"Events", 1, ENTITY_OTHER, list_events, "Cluster,NodeName,TimeStart,TimeEnd,State,Reason,User"},
    {"Federation", 1, ENTITY_OTHER, NULL, "Federation,Cluster,ID%2,Features,FedState"},
    {"Problems", 1, ENTITY_OTHER, NULL, "Cluster,Account,User,Problem", NULL, true},
    {"QOS", 1, ENTITY_QOS, list_qos,
     "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,UsageThres,UsageFactor,GrpTRES,"
     "GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,"
     "MaxTRESPU,"
     "MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxTRESRunMinsPA%22,MaxTRESRunMinsPU%22,MaxJobsPA,MaxSubmitPA,MinTRES"},
    {"Reservations", 5, ENTITY_OTHER, list_reservations,
     "Cluster,Name%15,TRES%30,TimeStart,TimeEnd,UnusedWall"},
    {"Resource", 4, ENTITY_OTHER, NULL, "Name,Server,Type,Count,LastConsumed,Allocated,ServerType,Flags"},
    {"TRES", 3, ENTITY_OTHER, list_tres, "Type,Name%15,ID"},
    {"Users", 1, ENTITY_USER, list_users, "User,DefaultAccount,Admin",
     "Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,"
     "DefaultQOS"},
    {"WCKeys", 1, ENTITY_OTHER, NULL, "WCKey,Cluster,User", NULL, true},
};

static const char *format_of(const struct subject *subject, const struct clauses *clauses)
{
    bool adds_associations = clauses->with_associations && subject->association_format;

    if (clauses->format.count)
        return strings_join(&clauses->format, ",");
    if (clauses->entity == ENTITY_ASSOCIATION && clauses->without_inherited)
        return "Cluster,Account,User,Partition";
    return text_format("%s,%s,%s", subject->format, adds_associations ? subject->association_format : "",
                       clauses->with_coordinators ? "Coord" : "");
}

static bool print_json(struct listing *listing, const struct subject *subject)
{
    bool is_tres = subject->list == list_tres;
    const struct manager *manager = listing->manager;
    struct document document = {manager->out, manager->session, manager->arguments};

    if (subject->entity == ENTITY_OTHER && !is_tres)
        return console_fail(" mocksched does not support --json for 'show %s'", subject->name);
    listing->clauses.as_tree = false;
    listing->json = document_open(&document, is_tres                             ? "TRES"
                                             : subject->entity == ENTITY_ACCOUNT ? "accounts"
                                                                                 : text_lower(subject->name));
    subject->list(listing);
    document_finish(&document, "");
    listing->json = NULL;
    return true;
}

static bool show_subject(struct manager *manager, const struct subject *subject, const struct strings *words)
{
    enum { ACCOUNT_WIDTH = 10, TREE_WIDTH = -20 };
    struct listing listing = {
        .manager = manager,
        .site = manager->session->engine->site,
        .clauses = {.entity = subject->entity, .with_associations = manager->with_associations},
        .columns = {.style = manager->style, .look_up = listing_cell},
    };
    const char *unknown = NULL;

    if (!clauses_read(manager->out, &listing.clauses, CLAUSES_SELECT, listing.site, words))
        return false;
    if (subject->for_operators && !manager_is_operator(manager))
        return manager_deny();
    if (!columns_choose(&listing.columns, listing_columns, format_of(subject, &listing.clauses), &unknown))
        return unknown && console_fail("Unknown field '%s'", unknown);
    list_each(cell, &listing.columns)
        if (listing.clauses.as_tree && text_equal(cell->column->name, "Account") &&
            cell->width == ACCOUNT_WIDTH)
            cell->width = TREE_WIDTH;
    listing.tree = manager_tree(manager, listing.site, &listing.clauses);
    if (listing.clauses.with_associations)
        group_memberships(&listing);
    if (manager->json)
        return print_json(&listing, subject);
    if (!manager->no_header)
        columns_print_header(manager->out, &listing.columns);
    if (subject->list)
        subject->list(&listing);
    return true;
}

static bool show_configuration(FILE *out, const struct engine *engine)
{
    const struct setting settings[] = {
        {"AccountingStorageHost", "localhost"},
        {"AccountingStoragePort", "6819"},
        {"AccountingStorageType", "accounting_storage/slurmdbd"},
        {"AuthType", "auth/munge"},
        {"PrivateData", "none"},
        {"SLURM_VERSION", slurm_release(engine->site)->version},
        {"TrackWCKey", "No"},
    };

    fprintf(out, "Configuration data as of %s\n", slurm_time_text(engine->now, engine->now));
    for (const struct setting *row = settings; row < settings + COUNT_OF(settings); row++)
        fprintf(out, "%-22s = %s\n", row->name,
                text_or(settings_get(&engine->site->settings, row->name), row->value));
    return true;
}

bool manager_show(struct manager *manager, const char *entity, const struct strings *words)
{
    const struct subject *subject =
        table_find(row, subjects, keyword_matches(entity, row->name, row->shortest));

    if (subject)
        return show_subject(manager, subject, words);
    if (keyword_matches(entity, "Configuration", 2))
        return show_configuration(manager->out, manager->session->engine);
    if (keyword_matches(entity, "RunAwayJobs", 2) || keyword_matches(entity, "Stats", 2) ||
        keyword_matches(entity, "Transactions", 2))
        return console_fail(" mocksched does not support 'show %s'", entity);
    return console_fail(
        "No valid entity in list command\n"
        "Input line must include \"Account\", \"Association\", \"Cluster\", \"Configuration\",\n"
        "\"Event\", \"Federation\", \"Problem\", \"QOS\", \"Resource\", \"Reservation\",\n"
        "\"RunAwayJobs\", \"Stats\", \"Transaction\", \"TRES\", \"User\", or \"WCKey\"");
}
