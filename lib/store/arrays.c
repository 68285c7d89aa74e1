#include "store/arrays.h"

#include "store/tables.h"

#define OF_ARRAY " FROM job INDEXED BY job_array WHERE array_id=:id AND "

static int64_t ask_array(struct store *store, const char *sql, int64_t array_id)
{
    return db_number(store, db_query(store, sql, DB_INT(":id", array_id)), 0);
}

bool store_array_is_active(struct store *store, int64_t array_id)
{
    return ask_array(store, "SELECT 1" OF_ARRAY ACTIVE, array_id);
}

bool store_array_is_split(struct store *store, int64_t array_id)
{
    return ask_array(store, "SELECT 1" OF_ARRAY "NOT superseded LIMIT 1 OFFSET 1", array_id);
}

bool store_array_is_pending(struct store *store, int64_t array_id)
{
    return ask_array(store, "SELECT 1" OF_ARRAY ACTIVE " AND start_time ISNULL", array_id);
}

bool store_array_succeeded(struct store *store, int64_t array_id)
{
    return !db_number(
        store,
        db_query(store, "SELECT 1" OF_ARRAY "NOT superseded AND(state!=:completed OR has_dropped_tasks)",
                 DB_INT(":id", array_id), DB_INT(":completed", JOB_COMPLETED)),
        0);
}

int64_t store_array_last_start(struct store *store, int64_t array_id)
{
    return ask_array(store, "SELECT max(coalesce(start_time,end_time))" OF_ARRAY "NOT superseded", array_id);
}

int64_t store_array_last_end(struct store *store, int64_t array_id)
{
    return ask_array(store, "SELECT ended" OF_ARRAY "NOT superseded ORDER BY ended DESC", array_id);
}

struct numbers store_ended_tasks(struct store *store, int64_t array_id)
{
    struct numbers tasks = db_numbers(
        store, db_query(store, "SELECT task" OF_ARRAY "NOT " ACTIVE " AND NOT superseded AND task>=0",
                        DB_INT(":id", array_id)));
    struct jobs cancelled = jobs_from_rows(
        store,
        db_query(store, SELECT_JOB "WHERE array_id=:id AND task<0 AND NOT " ACTIVE " AND NOT superseded",
                 DB_INT(":id", array_id)));
    list_each(row, &cancelled) {
        struct numbers unsplit = ranges_expand(&(*row)->tasks);
        list_each(task, &unsplit)
            list_add(&tasks, *task);
    }
    return tasks;
}
