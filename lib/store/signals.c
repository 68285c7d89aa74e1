#include "store/signals.h"

#include "store/tables.h"

static const struct member order_members[] = {
    TEXT_MEMBER(struct signal_order, attempt),
    NUMBER_MEMBER(struct signal_order, signal),
    ENUM_MEMBER(struct signal_order, target, TARGET_ALL),
    NUMBER_MEMBER(struct signal_order, step),
    {0},
};

const struct db_table signal_table = {"signal", order_members};

void store_add_signal(struct store *store, const struct signal_order *order)
{
    db_save(store, &signal_table, order);
}

bool store_has_signals(struct store *store)
{
    return db_number(store, db_query(store, "SELECT 1 FROM signal"), 0);
}

struct signal_orders store_take_signals(struct store *store)
{
    struct signal_orders orders = {0};
    sqlite3_stmt *rows = db_query(store, "SELECT * FROM signal ORDER BY rowid");
    while (db_next(store, rows)) {
        struct signal_order order = {0};
        db_read(rows, &signal_table, &order);
        list_add(&orders, order);
    }
    if (orders.count)
        db_run(store, db_query(store, "DELETE FROM signal"));
    return orders;
}
