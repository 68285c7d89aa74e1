/* A thin, checked layer over SQLite, for this folder alone. */
#ifndef STORE_DB_H
#define STORE_DB_H

#include <sqlite3.h>

#include "base/locks.h"
#include "base/record.h"
#include "store/view.h"

struct statement {
    const void *source; /* its text, or what that was made from */
    unsigned variant;
    sqlite3_stmt *prepared;
};

struct store {
    sqlite3 *connection;
    struct pool *pool;
    const char *folder, *lock_path; /* NULL for a scratch store */
    const char *snapshot;           /* the file that a scratch store came from, for messages; or NULL */
    int lock;                       /* the lock file's descriptor, once it has been needed */
    bool is_locked;
    int64_t format;              /* as it was opened */
    int file_probe, index_probe; /* for asking who has SQLite's locks; see contention.c */
    struct lock_wait wait;
    const char *lock_failure;
    int64_t saved_jobs; /* in this transaction */
    job_describer *describe;
    void *describe_context;
    bool has_erased; /* a secret, in this transaction */
    struct {
        LIST_OF(struct statement);
    } statements;
};

_Noreturn void db_fail(struct store *store);

enum db_type { DB_TYPE_NULL, DB_TYPE_INTEGER, DB_TYPE_REAL, DB_TYPE_TEXT };

/* The value of a named parameter. A text must last until the statement is done. */
struct db_value {
    const char *name;
    enum db_type type;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};
#define DB_INT(name, value) ((struct db_value){name, DB_TYPE_INTEGER, .integer = (value)})
#define DB_INT_OR_NULL(name, value) \
    ((struct db_value){name, (value) ? DB_TYPE_INTEGER : DB_TYPE_NULL, .integer = (value)})
#define DB_REAL(name, value) ((struct db_value){name, DB_TYPE_REAL, .real = (value)})
#define DB_TEXT(name, value) ((struct db_value){name, DB_TYPE_TEXT, .text = (value)})

/* db_query(store, "SELECT * FROM job WHERE id=:id", DB_INT(":id", id)), with a value for every parameter.
 * It is prepared once for each `sql`, which must be a literal. */
#define db_query(...) DB_QUERY_LIST(__VA_ARGS__, {0})
#define DB_QUERY_LIST(store, sql, ...) db_bind(store, sql, (const struct db_value[]){__VA_ARGS__})
sqlite3_stmt *db_bind(struct store *store, const char *sql, const struct db_value *values);
/* For a statement that is put together: the one made earlier from this source, or NULL. */
sqlite3_stmt *db_find_prepared(const struct store *store, const void *source, unsigned variant);
sqlite3_stmt *db_prepare(struct store *store, const void *source, unsigned variant, const char *sql);
void db_bind_value(struct store *store, sqlite3_stmt *statement, const struct db_value *value);
/* False after the last row. A caller that stops sooner calls sqlite3_reset(). */
bool db_next(struct store *store, sqlite3_stmt *statement);
void db_run(struct store *store, sqlite3_stmt *statement);
/* The first column of the first row, or `absent` if there is no row or it is NULL. */
int64_t db_number(struct store *store, sqlite3_stmt *statement, int64_t absent);
struct numbers db_numbers(struct store *store, sqlite3_stmt *statement);
/* Valid until the next row. */
const char *db_text(sqlite3_stmt *statement, int column);
void db_script(struct store *store, const char *sql);

/* The flags of a column. */
enum {
    DB_NULL_IF_ZERO = 1 << 0,
    DB_DERIVED = 1 << 1, /* for queries alone: it is never read into the struct */
    DB_REST = 1 << 2,    /* JSON that leaves out whatever has a column of its own */
    DB_PART = 1 << 3,    /* this and the higher bits are the table's own; see db_update() */
};

#define DB_COLUMN(name, type, field, kind, flags)                                         \
    {                                                                                     \
        name, kind, false, offsetof(type, field), sizeof(((type *)0)->field), NULL, flags \
    }
#define DB_ENUM_COLUMN(name, type, field, last, flags)                                              \
    {                                                                                               \
        name, MEMBER_NUMBER, false, offsetof(type, field), sizeof(((type *)0)->field), NULL, flags, \
            (last) + 1                                                                              \
    }
#define DB_TEXTS_COLUMN(name, type, field, flags)                                   \
    {                                                                               \
        name, MEMBER_TEXT, true, offsetof(type, field), sizeof(char *), NULL, flags \
    }
#define DB_REST_COLUMN(name, offset, members, flags)                      \
    {                                                                     \
        name, MEMBER_RECORD, false, offset, 0, members, DB_REST | (flags) \
    }

/* A table whose rows are structs. A column for a list or a nested struct holds JSON. */
struct db_table {
    const char *name;
    const struct member *columns;
    size_t size;         /* of the struct, if there is a DB_REST column */
    const char *key;     /* the primary key's columns, or NULL */
    const char *indexes; /* statements, or NULL */
};

void db_create(struct store *store, const struct db_table *table);
/* Every row, with the columns taken by name. A snapshot's JSON and enums are checked on the way. */
void db_copy(struct store *store, struct store *original, const struct db_table *table);
/* Inserts or replaces. */
void db_save(struct store *store, const struct db_table *table, const void *record);
/* Sets the columns that have one of these flags, in the row with that rowid. */
void db_update(struct store *store, const struct db_table *table, const void *record, unsigned parts,
               int64_t rowid);
/* Fills a zeroed struct from a row that has every column but the derived ones, as `SELECT *` may. */
void db_read(sqlite3_stmt *row, const struct db_table *table, void *record);
/* The same, from the row with that rowid. False if there is none. */
bool db_load(struct store *store, const struct db_table *table, void *record, int64_t rowid);

/* A transaction that saves many jobs gets a page cache and a log to match, until it ends. */
void db_count_saved_job(struct store *store);
void db_restore_cache(struct store *store);

/* ---- Waiting for other processes' locks: the writers' own, and SQLite's (contention.c) ---- */

/* Writers queue on a lock of their own, which keeps checkpoints apart from writes and needs no polling. */
void contention_set_lock(struct store *store, bool locked);
/* False if that would mean waiting, or the lock cannot be had. */
bool contention_try_lock(struct store *store);
/* Whether no other process has the database open. */
bool contention_is_alone(struct store *store);
/* Whether SQLite is to wait for its locks, or to fail at once. */
void contention_set_patient(struct store *store, bool patient);
/* After the connection is closed. */
void contention_end(struct store *store);

#endif
