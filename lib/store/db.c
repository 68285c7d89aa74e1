#include "store/db.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "store/image.h"

void db_fail(struct store *store)
{
    /* SQLite does not note the cause when it is a commit that fails. */
    int cause = sqlite3_system_errno(store->connection) ? sqlite3_system_errno(store->connection) : errno;
    int code = sqlite3_errcode(store->connection);
    const char *detail = "";

    if (store->snapshot && code != SQLITE_NOMEM)
        image_fail(store->snapshot, sqlite3_errmsg(store->connection));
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

sqlite3_stmt *db_find_prepared(const struct store *store, const void *source, unsigned variant)
{
    list_each(statement, &store->statements)
        if (statement->source == source && statement->variant == variant)
            return statement->prepared;
    return NULL;
}

sqlite3_stmt *db_prepare(struct store *store, const void *source, unsigned variant, const char *sql)
{
    struct statement statement = {source, variant};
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

void db_bind_value(struct store *store, sqlite3_stmt *statement, const struct db_value *value)
{
    bind(store, statement, sqlite3_bind_parameter_index(statement, value->name), value);
}

sqlite3_stmt *db_bind(struct store *store, const char *sql, const struct db_value *values)
{
    sqlite3_stmt *statement = db_find_prepared(store, sql, 0);
    int count = 0;
    if (!statement)
        statement = db_prepare(store, sql, 0, sql);
    for (; values[count].name; count++)
        db_bind_value(store, statement, &values[count]);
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

static bool is_json(const struct member *column)
{
    return column->is_list || column->kind == MEMBER_RECORD;
}

static const char *type_of(const struct member *column)
{
    if (is_json(column))
        return "JSON";
    if (column->kind == MEMBER_NUMBER)
        return column->size == sizeof(bool) ? "BOOLEAN" : "INTEGER";
    return column->kind == MEMBER_REAL ? "REAL" : "TEXT";
}

static const char *name_of(const struct member *column)
{
    return sqlite3_keyword_check(column->name, (int)strlen(column->name)) ? text_format("[%s]", column->name)
                                                                          : column->name;
}

void db_create(struct store *store, const struct db_table *table)
{
    struct buf columns = {0};
    bool has_rowid = !table->key;
    for (const struct member *column = table->columns; column->name; column++) {
        bool is_rowid = text_equal(column->name, table->key) && column->kind == MEMBER_NUMBER;
        buf_separate(&columns, ",");
        buf_format(&columns, "%s %s%s", name_of(column), type_of(column), is_rowid ? " PRIMARY KEY" : "");
        has_rowid |= is_rowid;
    }
    const char *end = has_rowid ? ")" : text_format(",PRIMARY KEY(%s))WITHOUT ROWID", table->key);
    db_script(store, text_format("CREATE TABLE %s(%s%s;%s", table->name, columns.bytes, end,
                                 text_or(table->indexes, "")));
}

static bool can_unpack(const struct db_table *table, const struct member *column, const char *packed)
{
    struct pool *pool = pool_enter();
    void *record = pool_alloc(table->size + column->offset + sizeof(struct numbers));
    bool is_sound = member_try_unpack(column, record, packed);
    pool_leave(pool);
    return is_sound;
}

void db_copy(struct store *store, struct store *original, const struct db_table *table)
{
    struct buf names = {0}, marks = {0};
    for (const struct member *column = table->columns; column->name; column++) {
        buf_format(&names, ",%s", name_of(column));
        buf_add(&marks, ",?");
    }
    /* The key's address is a source that no other statement has. */
    sqlite3_stmt *rows = db_find_prepared(original, &table->key, 0);
    if (!rows)
        rows = db_prepare(original, &table->key, 0,
                          text_format("SELECT %s FROM %s NOT INDEXED", names.bytes + 1, table->name));
    sqlite3_stmt *insert = db_prepare(store, &table->key, 1,
                                      text_format("INSERT INTO %s VALUES(%s)", table->name, marks.bytes + 1));
    while (db_next(original, rows)) {
        for (int at = 0; table->columns[at].name; at++) {
            const struct member *column = &table->columns[at];
            if (sqlite3_bind_value(insert, at + 1, sqlite3_column_value(rows, at)) != SQLITE_OK)
                db_fail(store);
            if (store->snapshot && !(is_json(column) ? can_unpack(table, column, db_text(rows, at))
                                                     : member_allows(column, sqlite3_column_int64(rows, at))))
                image_fail(store->snapshot, text_format("a row of its table %s makes no sense", table->name));
        }
        db_run(store, insert);
    }
}

/* A copy of the struct, in which what has a column of its own is zero. */
static const void *rest_of(const struct db_table *table, const void *record)
{
    if (!table->size)
        return NULL;
    char *rest = memcpy(pool_alloc(table->size), record, table->size);
    for (const struct member *column = table->columns; column->name; column++)
        if (!(column->flags & (DB_REST | DB_DERIVED)))
            memset(rest + column->offset, 0, column->is_list ? sizeof(struct numbers) : column->size);
    return rest;
}

static struct db_value value_of(const struct member *column, const void *record)
{
    const void *value = (const char *)record + column->offset;
    if (is_json(column))
        return DB_TEXT(NULL, member_pack(column, record));
    if (column->kind == MEMBER_REAL)
        return DB_REAL(NULL, *(const double *)value);
    if (column->kind == MEMBER_TEXT)
        return DB_TEXT(NULL, *(const char *const *)value);
    int64_t number = member_number(column, record);
    return column->flags & DB_NULL_IF_ZERO ? DB_INT_OR_NULL(NULL, number) : DB_INT(NULL, number);
}

static const char *writing_sql(const struct db_table *table, unsigned parts)
{
    struct buf list = {0};
    for (const struct member *column = table->columns; column->name; column++) {
        if (!parts)
            buf_add(&list, ",?");
        else if (column->flags & parts)
            buf_format(&list, ",%s=?", name_of(column));
    }
    return parts ? text_format("UPDATE %s SET %s WHERE rowid=?", table->name, list.bytes + 1)
                 : text_format("REPLACE INTO %s VALUES(%s)", table->name, list.bytes + 1);
}

void db_update(struct store *store, const struct db_table *table, const void *record, unsigned parts,
               int64_t rowid)
{
    struct pool *pool = pool_enter();
    sqlite3_stmt *statement = db_find_prepared(store, table, parts);
    const void *rest = rest_of(table, record);
    int at = 1;
    if (!statement)
        statement = db_prepare(store, table, parts, writing_sql(table, parts));
    for (const struct member *column = table->columns; column->name; column++) {
        if (parts && !(column->flags & parts))
            continue;
        struct db_value value = value_of(column, column->flags & DB_REST ? rest : record);
        bind(store, statement, at++, &value);
    }
    if (parts)
        bind(store, statement, at, &DB_INT(NULL, rowid));
    db_run(store, statement);
    pool_leave(pool);
}

void db_save(struct store *store, const struct db_table *table, const void *record)
{
    db_update(store, table, record, 0, 0);
}

void db_read(sqlite3_stmt *row, const struct db_table *table, void *record)
{
    int at = -1;
    for (const struct member *column = table->columns; column->name; column++) {
        void *value = (char *)record + column->offset;
        if (column->flags & DB_DERIVED)
            continue;
        at++;
        if (is_json(column))
            member_unpack(column, record, db_text(row, at));
        else if (column->choices && !member_allows(column, sqlite3_column_int64(row, at)))
            record_fail();
        else if (column->kind == MEMBER_NUMBER)
            member_set_number(column, record, sqlite3_column_int64(row, at));
        else if (column->kind == MEMBER_REAL)
            *(double *)value = sqlite3_column_double(row, at);
        else
            *(const char **)value = text_copy(db_text(row, at));
    }
}

bool db_load(struct store *store, const struct db_table *table, void *record, int64_t rowid)
{
    sqlite3_stmt *row = db_find_prepared(store, table->columns, 0);
    if (!row) {
        struct buf list = {0};
        for (const struct member *column = table->columns; column->name; column++)
            if (!(column->flags & DB_DERIVED))
                buf_format(&list, ",%s", name_of(column));
        row = db_prepare(store, table->columns, 0,
                         text_format("SELECT %s FROM %s WHERE rowid=?", list.bytes + 1, table->name));
    }
    bind(store, row, 1, &DB_INT(NULL, rowid));
    if (!db_next(store, row))
        return false;
    db_read(row, table, record);
    sqlite3_reset(row);
    return true;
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
