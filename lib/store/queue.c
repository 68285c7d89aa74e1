#include "store/queue.h"

#include "store/tables.h"

struct due_job store_first_due(struct store *store)
{
    sqlite3_stmt *row = db_query(store, "SELECT due,key FROM job WHERE due NOTNULL ORDER BY due,key");
    struct due_job first = {UNLIMITED};
    if (db_next(store, row))
        first = (struct due_job){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
    sqlite3_reset(row);
    return first;
}

struct subqueue_sizes store_subqueue_sizes(struct store *store)
{
    sqlite3_stmt *rows =
        db_query(store, "SELECT subqueue,count(*) FROM job WHERE subqueue>:allocated GROUP BY 1",
                 DB_INT(":allocated", SUBQUEUE_ALLOCATED));
    struct subqueue_sizes sizes = {0};
    while (db_next(store, rows))
        list_add(&sizes,
                 (struct subqueue_size){sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1)});
    return sizes;
}

struct numbers store_unexplained_keys(struct store *store)
{
    struct numbers keys =
        db_numbers(store, db_query(store, "SELECT key FROM job WHERE subqueue>:allocated AND reason=:none",
                                   DB_INT(":allocated", SUBQUEUE_ALLOCATED), DB_INT(":none", REASON_NONE)));
    numbers_sort(&keys);
    return keys;
}

static int64_t visit_rows(struct store *store, sqlite3_stmt *rows, int64_t most, subqueue_visitor *visit,
                          void *context)
{
    int64_t count = 0;
    for (; count < most && db_next(store, rows); count++) {
        struct pool *pool = pool_create();
        struct pool *earlier = pool_use(pool);
        struct job *job = job_from_row(store, rows);
        pool_use(earlier);
        visit(context, job, pool);
    }
    sqlite3_reset(rows);
    return count;
}

void store_read_subqueue(struct store *store, int64_t subqueue, const struct subqueue_position *after,
                         int64_t most, subqueue_visitor *visit, void *context)
{
    int64_t count = 0;
    /* Two queries, because one could not seek in an index whose columns sort in opposite directions. */
    if (after) {
        sqlite3_stmt *same_rank = db_query(
            store,
            SELECT_JOB
            "WHERE subqueue=:subqueue AND rank=:rank AND id>=:id AND(id>:id OR key>:key)ORDER BY id,key",
            DB_INT(":subqueue", subqueue), DB_INT(":rank", after->rank), DB_INT(":id", after->id),
            DB_INT(":key", after->key));
        count = visit_rows(store, same_rank, most, visit, context);
    }
    sqlite3_stmt *lower_ranks =
        db_query(store, SELECT_JOB "WHERE subqueue=:subqueue AND rank<:rank ORDER BY rank DESC,id,key",
                 DB_INT(":subqueue", subqueue), DB_INT(":rank", after ? after->rank : UNLIMITED));
    visit_rows(store, lower_ranks, most - count, visit, context);
}

struct numbers store_active_keys(struct store *store)
{
    return db_numbers(store, db_query(store, "SELECT key FROM job WHERE " ACTIVE));
}
