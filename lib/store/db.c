#include "store/db.h"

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

static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
    list_each(statement, &store->statements)
        if (statement->sql == sql)
            return statement->prepared;

    struct statement statement = {.sql = sql};
    if (sqlite3_prepare_v2(store->connection, sql, -1, &statement.prepared, NULL) != SQLITE_OK)
        db_fail(store);
    struct pool *earlier = pool_use(store->pool);
    list_add(&store->statements, statement);
    pool_use(earlier);
    return statement.prepared;
}

sqlite3_stmt *db_query(struct store *store, const char *sql, const char *types, ...)
{
    sqlite3_stmt *statement = prepare(store, sql);
    int result = SQLITE_OK;
    va_list values;

    va_start(values, types);
    for (int at = 1; *types && result == SQLITE_OK; types++, at++) {
        if (*types == 't') {
            result = sqlite3_bind_text(statement, at, va_arg(values, const char *), -1, SQLITE_STATIC);
            continue;
        }
        int64_t number = va_arg(values, int64_t);
        result = *types == 'n' && !number ? sqlite3_bind_null(statement, at)
                                          : sqlite3_bind_int64(statement, at, number);
    }
    va_end(values);
    if (result != SQLITE_OK)
        db_fail(store);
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
