#include "store/census.h"

#include "store/db.h"

struct census store_take_census(struct store *store)
{
    struct census census = {0};
    sqlite3_stmt *rows = db_query(store,
                                  "SELECT state,ended=:never,sum(tasks)FROM job "
                                  "WHERE NOT superseded AND state BETWEEN 0 AND :last GROUP BY 1,2",
                                  DB_INT(":never", UNLIMITED), DB_INT(":last", JOB_REQUEUED));
    while (db_next(store, rows)) {
        int state = sqlite3_column_int(rows, 0);
        bool is_completing = state > JOB_SUSPENDED && sqlite3_column_int(rows, 1);
        int64_t count = sqlite3_column_int64(rows, 2);
        *(is_completing ? &census.completing : &census.in_state[state]) += count;
        census.total += count;
    }
    return census;
}
