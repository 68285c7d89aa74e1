#include "store/jobs.h"

#include "store/tables.h"

struct payload_row {
    int64_t family, expires;
    struct payload payload;
};

static const struct member columns[] = {
    NUMBER_MEMBER(struct payload_row, family),
    DB_COLUMN("expires", struct payload_row, expires, MEMBER_NUMBER, DB_NULL_IF_ZERO),
    DB_COLUMN("script", struct payload_row, payload.script, MEMBER_TEXT, 0),
    DB_TEXTS_COLUMN("environment", struct payload_row, payload.environment, 0),
    {0},
};

const struct db_table payload_table = {
    "payload", columns, .key = "family",
    .indexes = "CREATE INDEX payload_expiry ON payload(expires)WHERE expires NOTNULL"};

void store_save_payload(struct store *store, int64_t family, const struct payload *payload)
{
    db_save(store, &payload_table, &(struct payload_row){family, .payload = *payload});
}

void store_replace_environment(struct store *store, int64_t family, const struct strings *environment)
{
    struct payload_row row = {family};
    db_load(store, &payload_table, &row, family);
    row.payload.environment = *environment;
    db_save(store, &payload_table, &row);
    store->has_erased = true;
}

struct payload store_load_payload(struct store *store, int64_t family)
{
    struct payload_row row = {0};
    db_load(store, &payload_table, &row, family);
    return row.payload;
}

void store_rewrite_payloads(struct store *store, void (*rewrite)(struct payload *payload, void *context),
                            void *context)
{
    struct numbers families = db_numbers(store, db_query(store, "SELECT family FROM payload"));
    list_each(family, &families) {
        struct pool *pool = pool_enter();
        struct payload payload = store_load_payload(store, *family);
        rewrite(&payload, context);
        store_save_payload(store, *family, &payload);
        pool_leave(pool);
    }
}

void store_set_expiry(struct store *store, int64_t family, int64_t time)
{
    db_run(store, db_query(store, "UPDATE payload SET expires=:expires WHERE family=:family",
                           DB_INT_OR_NULL(":expires", time), DB_INT(":family", family)));
}

int64_t store_erase_expired(struct store *store, int64_t now)
{
    db_run(store, db_query(store, "UPDATE payload SET expires=NULL,environment=NULL WHERE expires<=:now",
                           DB_INT(":now", now)));
    store->has_erased |= sqlite3_changes(store->connection) > 0;
    return db_number(store,
                     db_query(store, "SELECT expires FROM payload WHERE expires NOTNULL ORDER BY expires"),
                     UNLIMITED);
}
