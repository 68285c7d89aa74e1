#include "store/view.h"

#include <string.h>

#include "base/fail.h"
#include "store/queue.h"
#include "store/tables.h"

#define ELAPSED(now) "run_seconds+ifnull(max(" now "-running_since,0),0)"

/* Columns are only ever added, and docs/reports.md describes them. */
#define VIEW_COLUMNS(now)                                                                                  \
    "label id,name,user,account,state_name state,reason_name reason,nullif(exit_code,-1)exit_code,signal," \
    "partition,qos,iif(start_time,nodes,wanted_nodes)nodes,iif(start_time,cpus,wanted_cpus)cpus,"          \
    "iif(start_time,gpus,wanted_gpus)gpus,iif(start_time,memory,wanted_memory)memory_mb,node_list,"        \
    "time_limit_minutes,submit_time,start_time,end_time," ELAPSED(                                         \
        now) "elapsed_seconds,restarts,tasks,"                                                             \
             "simulated,work_dir,argv,charge_per_hour*(" ELAPSED(                                          \
                 now) ")/3600 charge,output_path,error_path,dependencies"

void view_create(struct store *store)
{
    db_script(store, "CREATE VIEW jobs AS SELECT " VIEW_COLUMNS(
                         "time/1000") " FROM job,cluster WHERE NOT superseded");
}

void view_set_describer(struct store *store, job_describer *describe, void *context)
{
    store->describe = describe;
    store->describe_context = context;
}

void view_describe_all(struct store *store)
{
    struct numbers keys = db_numbers(store, db_query(store, "SELECT key FROM job"));
    list_each(key, &keys) {
        struct pool *pool = pool_enter();
        store_save_job(store, store_load_job(store, *key));
        pool_leave(pool);
    }
}

static struct cell cell_at(sqlite3_stmt *row, int column)
{
    static const struct member list = TEXTS_MEMBER(struct cell, list);
    const char *declared = sqlite3_column_decltype(row, column);
    int type = sqlite3_column_type(row, column);
    struct cell cell = {.kind = type == SQLITE_NULL ? CELL_NULL : CELL_TEXT};
    if (type == SQLITE_BLOB) {
        const unsigned char *bytes = sqlite3_column_blob(row, column);
        struct buf digits = {0};
        for (int at = 0; at < sqlite3_column_bytes(row, column); at++)
            buf_format(&digits, "%02X", bytes[at]);
        cell.text = buf_text(&digits);
        return cell;
    }
    if (type == SQLITE_INTEGER) {
        cell.integer = sqlite3_column_int64(row, column);
        cell.kind = text_equal(declared, "BOOLEAN") ? CELL_BOOLEAN : CELL_INTEGER;
    } else if (type == SQLITE_FLOAT) {
        cell.real = sqlite3_column_double(row, column);
        cell.kind = CELL_REAL;
    }
    cell.text = text_copy(db_text(row, column));
    if (type == SQLITE_TEXT && text_equal(declared, "JSON") && member_try_unpack(&list, &cell, cell.text))
        cell.kind = CELL_LIST;
    return cell;
}

/* Returns SQLite's last status. */
static int collect(sqlite3_stmt *rows, struct result *result)
{
    int status;
    for (int column = 0; column < sqlite3_column_count(rows); column++)
        list_add(&result->columns, text_copy(sqlite3_column_name(rows, column)));
    while ((status = sqlite3_step(rows)) == SQLITE_ROW)
        for (int column = 0; column < sqlite3_column_count(rows); column++)
            list_add(&result->cells, cell_at(rows, column));
    return status;
}

struct result view_row(struct store *store, int64_t key, int64_t now)
{
    struct result result = {0};
    sqlite3_stmt *row = db_query(store, "SELECT " VIEW_COLUMNS(":now") " FROM job WHERE key=:key",
                                 DB_INT(":key", key), DB_INT(":now", now));
    if (collect(row, &result) != SQLITE_DONE)
        db_fail(store);
    sqlite3_reset(row);
    return result;
}

static void check_copy(sqlite3 *copy, int status)
{
    if (status != SQLITE_OK && status != SQLITE_DONE)
        die("cannot copy the jobs: %s", sqlite3_errmsg(copy));
}

sqlite3 *view_copy(struct store *store, int64_t now)
{
    /* In the order of `mocksched jobs`. */
    sqlite3_stmt *rows = db_query(
        store,
        "SELECT " VIEW_COLUMNS(
            ":now") " FROM job WHERE NOT superseded ORDER BY ifnull(array_id,job.id),task<0,task,key",
        DB_INT(":now", now));
    struct buf columns = {0}, marks = {0};
    for (int column = 0; column < sqlite3_column_count(rows); column++) {
        buf_format(&columns, ",%s %s", sqlite3_column_name(rows, column),
                   text_or(sqlite3_column_decltype(rows, column), ""));
        buf_add(&marks, ",?");
    }
    sqlite3 *copy;
    sqlite3_stmt *insert;
    int opened = sqlite3_open(":memory:", &copy);
    check_copy(copy, opened);
    check_copy(copy, sqlite3_exec(copy, text_format("CREATE TABLE jobs(%s);BEGIN", columns.bytes + 1), NULL,
                                  NULL, NULL));
    check_copy(copy, sqlite3_prepare_v2(copy, text_format("INSERT INTO jobs VALUES(%s)", marks.bytes + 1), -1,
                                        &insert, NULL));
    while (db_next(store, rows)) {
        for (int column = 0; column < sqlite3_column_count(rows); column++)
            check_copy(copy, sqlite3_bind_value(insert, column + 1, sqlite3_column_value(rows, column)));
        check_copy(copy, sqlite3_step(insert));
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    return copy;
}

/* What sqlite3_stmt_readonly() lets through although it is more than reading. */
static int authorize(void *context, int action, const char *first, const char *second, const char *database,
                     const char *trigger)
{
    const char **refused = context;
    (void)database;
    (void)trigger;
    if (action == SQLITE_ATTACH || action == SQLITE_DETACH)
        *refused = "a query cannot attach or detach a database";
    else if (action == SQLITE_PRAGMA && !text_equal_nocase(first, "table_info"))
        *refused = "a query cannot use any pragma but table_info";
    else if (action == SQLITE_FUNCTION && text_is_among(second, "load_extension fts3_tokenizer"))
        *refused = "a query cannot load code";
    return *refused ? SQLITE_DENY : SQLITE_OK;
}

/* What is wrong with a statement that SQLite has taken, and the text after it; or NULL. */
static const char *find_mistake(sqlite3 *copy, sqlite3_stmt *query, const char *rest)
{
    sqlite3_stmt *second = NULL;
    if (!query)
        return "the query is empty";
    if (!sqlite3_stmt_readonly(query) || !sqlite3_column_count(query))
        return "a query can only read; use SELECT";
    bool is_alone = sqlite3_prepare_v2(copy, rest, -1, &second, NULL) == SQLITE_OK && !second;
    sqlite3_finalize(second);
    if (!is_alone)
        return "a query must be one statement";
    return sqlite3_bind_parameter_count(query) ? "a query cannot have parameters" : NULL;
}

const char *view_query(sqlite3 *copy, const char *sql, struct result *result)
{
    sqlite3_stmt *query = NULL;
    const char *refusal = NULL;
    sqlite3_set_authorizer(copy, authorize, (void *)&refusal);
    bool is_prepared = sqlite3_prepare_v2(copy, sql, -1, &query, &sql) == SQLITE_OK;
    const char *mistake = is_prepared ? find_mistake(copy, query, sql) : NULL;
    if (!mistake && (!is_prepared || collect(query, result) != SQLITE_DONE))
        mistake = text_or(refusal, text_copy(sqlite3_errmsg(copy)));
    sqlite3_finalize(query);
    sqlite3_close(copy);
    return mistake;
}
