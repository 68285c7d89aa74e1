#include "store/sites.h"

#include "base/fail.h"
#include "base/files.h"
#include "site/file.h"
#include "site/items.h"
#include "site/lines.h"
#include "store/format1.h"
#include "store/tables.h"

/* The keys that have no column, such as limits, are kept in `settings`, in the words of a site file. */
struct stored_row {
    const char *label, *settings;
    struct account_row row;
};

#define COLUMN(name, kind, member)                                       \
    {                                                                    \
        name, MEMBER_##kind, false, offsetof(struct stored_row, member), \
            sizeof(((struct stored_row *)0)->member)                     \
    }
#define ITEM(type, kind, member) COLUMN(#member, kind, row.item.type.member)
#define SHARED_COLUMNS \
    COLUMN("label", TEXT, label), COLUMN("position", NUMBER, row.position), COLUMN("settings", TEXT, settings)

static const struct member qos_columns[] = {
    SHARED_COLUMNS,
    ITEM(qos, TEXT, name),
    ITEM(qos, NUMBER, id),
    ITEM(qos, TEXT, description),
    ITEM(qos, NUMBER, priority),
    ITEM(qos, REAL, usage_factor),
    {0},
};

static const struct member user_columns[] = {
    SHARED_COLUMNS,
    ITEM(user, TEXT, name),
    ITEM(user, TEXT, default_account),
    DB_ENUM_COLUMN("admin_level", struct stored_row, row.item.user.admin_level, ADMIN_FULL, 0),
    {0},
};

static const struct member association_columns[] = {
    SHARED_COLUMNS,
    ITEM(association, TEXT, account),
    ITEM(association, TEXT, user),
    ITEM(association, TEXT, partition),
    ITEM(association, NUMBER, id),
    ITEM(association, TEXT, parent),
    ITEM(association, TEXT, description),
    ITEM(association, TEXT, organization),
    ITEM(association, NUMBER, shares),
    ITEM(association, TEXT, default_qos),
    ITEM(association, NUMBER, user_count),
    ITEM(association, NUMBER, users_below),
    ITEM(association, NUMBER, shares_below),
    ITEM(association, NUMBER, shareless_below),
    {0},
};

static const struct member site_columns[] = {{"text", MEMBER_TEXT}, {0}};

const struct db_table site_table = {"site", site_columns};
const struct db_table qos_table = {"qos", qos_columns, .key = "label,position"};
const struct db_table user_table = {"user", user_columns, .key = "label,position"};
const struct db_table association_table = {"association", association_columns, .key = "label,position"};

#define TABLE(name)                                                                      \
    &name##_table, "SELECT * FROM " #name, "SELECT * FROM " #name " WHERE label=:label", \
        "DELETE FROM " #name " WHERE label=:label AND position=:position"

static const struct {
    const struct db_table *table;
    const char *select_all, *select_label, *remove;
    const char *first_setting; /* the keys before it have columns */
} tables[] = {
    [QOS_ROWS] = {TABLE(qos), "Flags"},
    [USER_ROWS] = {TABLE(user)},
    [ASSOCIATION_ROWS] = {TABLE(association), "QOS"},
};

static int compare_positions(const void *one, const void *other)
{
    return order_of((*(struct account_row *const *)one)->position,
                    (*(struct account_row *const *)other)->position);
}

static struct account_rows read_rows(void *context, enum account_table table, const char *label)
{
    struct store *store = context;
    sqlite3_stmt *found = label ? db_query(store, tables[table].select_label, DB_TEXT(":label", label))
                                : db_query(store, tables[table].select_all);
    struct account_rows rows = {0};
    struct settings words = {0};

    while (db_next(store, found)) {
        struct stored_row *stored = pool_new(struct stored_row);
        db_read(found, tables[table].table, stored);
        stored->row.table = table;
        const char *error = line_split(text_copy(text_or(stored->settings, "")), &words);
        for (size_t i = 0; !error && i < words.count; i++)
            error = item_set(account_lines[table], &stored->row.item, words.items[i].name,
                             text_or(words.items[i].value, ""));
        if (error)
            die("the cluster's site: %s; `%s` removes the cluster", error, damage_remedy());
        list_add(&rows, &stored->row);
    }
    list_sort(&rows, compare_positions); /* preparing SQLite's sorter costs more */
    return rows;
}

const char *store_site_text(struct store *store)
{
    sqlite3_stmt *found = db_query(store, "SELECT text FROM site");
    const char *text = db_next(store, found) ? text_copy(db_text(found, 0)) : NULL;

    sqlite3_reset(found);
    return text_or(text, "");
}

struct site *store_load_site(struct store *store)
{
    return site_restore(store_site_text(store), (struct account_source){read_rows, store});
}

static const char *peek(const char *folder, const char *query, const char *format1_query)
{
    const char *const queries[] = {query, format1_query};
    const char *text = NULL;
    sqlite3 *connection;
    bool is_open =
        sqlite3_open_v2(path_join(folder, STORE_FILE), &connection, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK;
    for (size_t index = 0; is_open && !text && index < COUNT_OF(queries); index++) {
        sqlite3_stmt *found = NULL;
        if (sqlite3_prepare_v2(connection, queries[index], -1, &found, NULL) == SQLITE_OK &&
            sqlite3_step(found) == SQLITE_ROW)
            text = text_copy(db_text(found, 0));
        sqlite3_finalize(found);
    }
    sqlite3_close(connection);
    return text;
}

const struct cluster *store_peek_cluster(const char *folder)
{
    const char *packed = peek(folder, "SELECT rest FROM cluster", "SELECT value FROM cluster WHERE key=1");
    struct cluster *cluster = pool_new(struct cluster);
    format1_unpack(member_named(cluster_table.columns, "rest")->members, cluster, packed);
    return packed ? cluster : NULL;
}

const char *store_peek_site_name(const char *folder)
{
    const char *text = peek(folder, "SELECT text FROM site", "SELECT value FROM cluster WHERE key=2");
    struct scanner scanner = scanner_start(text_or(text, ""));
    struct settings words = {0};
    int number;
    for (char *line; (line = scanner_next(&scanner, &number));)
        if (!line_split(line, &words) && settings_get(&words, "MockName"))
            return settings_get(&words, "MockName");
    return NULL;
}

static void save_row(struct store *store, const struct account_row *row)
{
    const struct line_kind *kind = account_lines[row->table];
    const char *first_setting = tables[row->table].first_setting;
    struct stored_row stored = {account_row_label(row), .row = *row};
    struct buf settings = {0};

    if (row->is_removed) {
        db_run(store, db_query(store, tables[row->table].remove, DB_TEXT(":label", stored.label),
                               DB_INT(":position", row->position)));
        return;
    }
    if (first_setting)
        item_print(&settings, key_find(kind->keys, first_setting), &row->item, kind->blank);
    stored.settings = settings.bytes;
    db_save(store, tables[row->table].table, &stored);
}

int64_t store_save_site(struct store *store, const struct site *site)
{
    db_run(store, db_query(store, "REPLACE INTO site(rowid,text)VALUES(1,:text)",
                           DB_TEXT(":text", site_print_configuration(site))));
    for (enum account_table table = 0; table < ACCOUNT_TABLES; table++)
        for (const struct account_row *row = site->accounts->tables[table].first; row; row = row->next)
            if (row->is_changed)
                save_row(store, row);
    /* Not a count: a rolled-back change must never share a version with a later one. */
    return (int64_t)(text_hash(0, new_uuid()) >> 1);
}
