#include "store/db.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"

void db_fail(struct store *store)
{
    /* SQLite does not note the cause when it is a commit that fails. */
    int cause = sqlite3_system_errno(store->connection) ? sqlite3_system_errno(store->connection) : errno;
    int code = sqlite3_errcode(store->connection);
    const char *detail = "";

    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        detail = text_format("; `%s` removes the cluster", damage_remedy());
    else if (code == SQLITE_BUSY && store->lock_failure)
        detail = text_format(" (%s)", store->lock_failure);
    else if ((code == SQLITE_CANTOPEN || code == SQLITE_READONLY) && store->folder &&
             access(store->folder, W_OK) < 0)
        detail = text_format(" (its folder: %s)", strerror(errno));
    else if (cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
        detail = text_format(" (%s)", strerror(cause));
    die("cannot use %s/%s: %s%s", text_or(store->folder, "."), STORE_FILE, sqlite3_errmsg(store->connection),
        detail);
}

static sqlite3_stmt *find_prepared(const struct store *store, const void *source)
{
    list_each(statement, &store->statements)
        if (statement->source == source)
            return statement->prepared;
    return NULL;
}

static sqlite3_stmt *prepare(struct store *store, const void *source, const char *sql)
{
    struct statement statement = {.source = source};
    if (sqlite3_prepare_v2(store->connection, sql, -1, &statement.prepared, NULL) != SQLITE_OK)
        db_fail(store);
    struct pool *earlier = pool_use(store->pool);
    list_add(&store->statements, statement);
    pool_use(earlier);
    return statement.prepared;
}

static void bind(struct store *store, sqlite3_stmt *statement, int at, const struct db_value *value)
{
    int result = value->type == DB_TYPE_INTEGER ? sqlite3_bind_int64(statement, at, value->integer)
                 : value->type == DB_TYPE_REAL  ? sqlite3_bind_double(statement, at, value->real)
                 : value->type == DB_TYPE_TEXT
                     ? sqlite3_bind_text(statement, at, value->text, -1, SQLITE_STATIC)
                     : sqlite3_bind_null(statement, at);
    if (result != SQLITE_OK)
        db_fail(store);
}

sqlite3_stmt *db_bind(struct store *store, const char *sql, const struct db_value *values)
{
    sqlite3_stmt *statement = find_prepared(store, sql);
    int count = 0;
    if (!statement)
        statement = prepare(store, sql, sql);
    for (; values[count].name; count++)
        bind(store, statement, sqlite3_bind_parameter_index(statement, values[count].name), &values[count]);
    assert(count == sqlite3_bind_parameter_count(statement));
    return statement;
}

bool db_next(struct store *store, sqlite3_stmt *statement)
{
    int result = sqlite3_step(statement);
    if (result == SQLITE_ROW)
        return true;
    if (result != SQLITE_DONE)
        db_fail(store);
    sqlite3_reset(statement);
    return false;
}

void db_run(struct store *store, sqlite3_stmt *statement)
{
    while (db_next(store, statement))
        continue;
}

int64_t db_number(struct store *store, sqlite3_stmt *statement, int64_t absent)
{
    if (!db_next(store, statement))
        return absent;
    int64_t number =
        sqlite3_column_type(statement, 0) == SQLITE_NULL ? absent : sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return number;
}

struct numbers db_numbers(struct store *store, sqlite3_stmt *statement)
{
    struct numbers numbers = {0};
    while (db_next(store, statement))
        list_add(&numbers, sqlite3_column_int64(statement, 0));
    return numbers;
}

const char *db_text(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

void db_script(struct store *store, const char *sql)
{
    if (sqlite3_exec(store->connection, sql, NULL, NULL, NULL) != SQLITE_OK)
        db_fail(store);
}

static enum db_type type_of(const struct member *column)
{
    if (column->is_list)
        return DB_TYPE_TEXT;
    return column->kind == MEMBER_NUMBER ? DB_TYPE_INTEGER
           : column->kind == MEMBER_REAL ? DB_TYPE_REAL
                                         : DB_TYPE_TEXT;
}

static bool is_json(const struct member *column)
{
    return column->is_list || column->kind == MEMBER_RECORD;
}

void db_create(struct store *store, const struct db_table *table)
{
    static const char *const type_names[] = {
        [DB_TYPE_INTEGER] = "INTEGER", [DB_TYPE_REAL] = "REAL", [DB_TYPE_TEXT] = "TEXT"};
    struct buf columns = {0};
    bool has_rowid = !table->key;
    for (const struct member *column = table->columns; column->name; column++) {
        buf_separate(&columns, ",");
        buf_format(&columns,
                   sqlite3_keyword_check(column->name, (int)strlen(column->name)) ? "[%s] %s" : "%s %s",
                   column->name, type_names[type_of(column)]);
        has_rowid |= text_equal(column->name, table->key) && type_of(column) == DB_TYPE_INTEGER;
    }
    if (table->key)
        buf_format(&columns, ",PRIMARY KEY(%s)", table->key);
    db_script(store, text_format("CREATE TABLE %s(%s)%s;%s", table->name, columns.bytes,
                                 has_rowid ? "" : "WITHOUT ROWID", text_or(table->indexes, "")));
}

static struct db_value value_of(const struct member *column, const void *record)
{
    const void *value = (const char *)record + column->offset;
    if (is_json(column))
        return DB_TEXT(NULL, member_pack(column, record));
    if (column->kind == MEMBER_NUMBER)
        return DB_INT(NULL, member_number(column, record));
    return column->kind == MEMBER_REAL ? DB_REAL(NULL, *(const double *)value)
                                       : DB_TEXT(NULL, *(const char *const *)value);
}

void db_save(struct store *store, const struct db_table *table, const void *record)
{
    struct pool *pool = pool_enter();
    sqlite3_stmt *statement = find_prepared(store, table);
    if (!statement) {
        struct buf marks = {0};
        for (const struct member *column = table->columns; column->name; column++)
            buf_add(&marks, marks.length ? ",?" : "?");
        statement =
            prepare(store, table, text_format("REPLACE INTO %s VALUES(%s)", table->name, marks.bytes));
    }
    for (int at = 0; table->columns[at].name; at++) {
        struct db_value value = value_of(&table->columns[at], record);
        bind(store, statement, at + 1, &value);
    }
    db_run(store, statement);
    pool_leave(pool);
}

void db_read(sqlite3_stmt *row, const struct db_table *table, void *record)
{
    for (int at = 0; table->columns[at].name; at++) {
        const struct member *column = &table->columns[at];
        void *value = (char *)record + column->offset;
        if (is_json(column))
            member_unpack(column, record, db_text(row, at));
        else if (column->kind == MEMBER_NUMBER)
            member_set_number(column, record, sqlite3_column_int64(row, at));
        else if (column->kind == MEMBER_REAL)
            *(double *)value = sqlite3_column_double(row, at);
        else
            *(const char **)value = text_copy(db_text(row, at));
    }
}

enum { MANY_SAVED_JOBS = 2000 };

void db_count_saved_job(struct store *store)
{
    if (++store->saved_jobs == MANY_SAVED_JOBS)
        db_script(store, "PRAGMA cache_size=-262144;PRAGMA wal_autocheckpoint=32768");
}

void db_restore_cache(struct store *store)
{
    if (store->saved_jobs >= MANY_SAVED_JOBS)
        db_script(store, "PRAGMA cache_size=-2000;PRAGMA wal_autocheckpoint=1000;PRAGMA shrink_memory");
    store->saved_jobs = 0;
}
