#include "store/signals.h"

#include "base/record.h"
#include "store/db.h"

static const struct member order_members[] = {
    TEXT_MEMBER(struct signal_order, attempt),
    NUMBER_MEMBER(struct signal_order, signal),
    NUMBER_MEMBER(struct signal_order, target),
    NUMBER_MEMBER(struct signal_order, step),
    {0},
};

void store_add_signal(struct store *store, const struct signal_order *order)
{
    db_run(store, db_query(store, "INSERT INTO signal(value)VALUES(:value)",
                           DB_TEXT(":value", record_pack(order_members, order))));
}

bool store_has_signals(struct store *store)
{
    return db_number(store, db_query(store, "SELECT 1 FROM signal"), 0);
}

struct signal_orders store_take_signals(struct store *store)
{
    struct signal_orders orders = {0};
    sqlite3_stmt *rows = db_query(store, "SELECT value FROM signal ORDER BY key");
    while (db_next(store, rows)) {
        struct signal_order order = {0};
        record_unpack(order_members, &order, db_text(rows, 0));
        list_add(&orders, order);
    }
    if (orders.count)
        db_run(store, db_query(store, "DELETE FROM signal"));
    return orders;
}
