/* A thin, checked layer over SQLite, for this folder alone. */
#ifndef STORE_DB_H
#define STORE_DB_H

#include <sqlite3.h>

#include "base/locks.h"
#include "store/store.h"

struct statement {
    const char *sql;
    sqlite3_stmt *prepared;
};

struct store {
    sqlite3 *connection;
    struct pool *pool;
    const char *folder, *lock_path; /* NULL for a scratch store */
    int lock;                       /* the lock file's descriptor, once it has been needed */
    bool is_locked;
    int64_t format;              /* as it was opened */
    int file_probe, index_probe; /* for asking who has SQLite's locks; see contention.c */
    struct lock_wait wait;
    const char *lock_failure;
    int64_t saved_jobs; /* in this transaction */
    bool has_erased;    /* a secret, in this transaction */
    struct {
        LIST_OF(struct statement);
    } statements;
};

_Noreturn void db_fail(struct store *store);

/* Prepared once for each `sql`, which must be a literal, and bound from `types`, a letter for each value:
 * i an int64_t, n an int64_t that is NULL when 0, t a text that must last until the statement is done. */
sqlite3_stmt *db_query(struct store *store, const char *sql, const char *types, ...);
/* False after the last row. A caller that stops sooner calls sqlite3_reset(). */
bool db_next(struct store *store, sqlite3_stmt *statement);
void db_run(struct store *store, sqlite3_stmt *statement);
/* The first column of the first row, or `absent` if there is no row or it is NULL. */
int64_t db_number(struct store *store, sqlite3_stmt *statement, int64_t absent);
struct numbers db_numbers(struct store *store, sqlite3_stmt *statement);
/* Valid until the next row. */
const char *db_text(sqlite3_stmt *statement, int column);
void db_script(struct store *store, const char *sql);
/* A transaction that saves many jobs gets a page cache and a log to match, until it ends. */
void db_count_saved_job(struct store *store);
void db_restore_cache(struct store *store);

#endif
