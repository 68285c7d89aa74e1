#include "store/faults.h"

#include "store/tables.h"

static const struct member fault_members[] = {
    NUMBER_MEMBER(struct fault, id),
    NUMBER_MEMBER(struct fault, kind),
    TEXTS_MEMBER(struct fault, words),
    TEXTS_MEMBER(struct fault, commands),
    NUMBER_MEMBER(struct fault, job_id),
    NUMBER_MEMBER(struct fault, job_task),
    TEXT_MEMBER(struct fault, job_name),
    NUMBER_MEMBER(struct fault, skip),
    NUMBER_MEMBER(struct fault, times),
    NUMBER_MEMBER(struct fault, until),
    REAL_MEMBER(struct fault, rate),
    NUMBER_MEMBER(struct fault, seed),
    NUMBER_MEMBER(struct fault, after),
    NUMBER_MEMBER(struct fault, delay),
    NUMBER_MEMBER(struct fault, polls),
    NUMBER_MEMBER(struct fault, exit_code),
    TEXT_MEMBER(struct fault, output),
    TEXT_MEMBER(struct fault, error),
    NUMBER_MEMBER(struct fault, seen),
    NUMBER_MEMBER(struct fault, fired),
    {0},
};

static const struct member columns[] = {
    NUMBER_MEMBER(struct fault, id),
    DB_REST_COLUMN("rest", 0, fault_members, 0),
    {0},
};

const struct db_table fault_table = {"fault", columns, sizeof(struct fault), .key = "id"};

struct faults store_load_faults(struct store *store)
{
    struct faults faults = {0};
    sqlite3_stmt *rows = db_query(store, "SELECT * FROM fault ORDER BY id");
    while (db_next(store, rows)) {
        struct fault fault = {0};
        db_read(rows, &fault_table, &fault);
        list_add(&faults, fault);
    }
    return faults;
}

void store_save_fault(struct store *store, const struct fault *fault)
{
    db_save(store, &fault_table, fault);
}

void store_remove_fault(struct store *store, int64_t id)
{
    db_run(store, db_query(store, "DELETE FROM fault WHERE id=:id", DB_INT(":id", id)));
}
