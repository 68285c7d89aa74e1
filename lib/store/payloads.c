#include "store/payloads.h"

#include "base/record.h"
#include "store/db.h"

static const struct member environment_members[] = {
    TEXTS_MEMBER(struct payload, environment),
    {0},
};

void store_save_payload(struct store *store, int64_t family, const struct payload *payload)
{
    db_run(store, db_query(store, "INSERT INTO payload VALUES(:family,NULL,:script,:environment)",
                           DB_INT(":family", family), DB_TEXT(":script", payload->script),
                           DB_TEXT(":environment", record_pack(environment_members, payload))));
}

void store_replace_environment(struct store *store, int64_t family, const struct strings *environment)
{
    db_run(store,
           db_query(store,
                    "INSERT INTO payload(family,environment)VALUES(:family,:environment)"
                    "ON CONFLICT(family)DO UPDATE SET environment=:environment",
                    DB_INT(":family", family),
                    DB_TEXT(":environment", record_pack(environment_members,
                                                        &(struct payload){.environment = *environment}))));
    store->has_erased = true;
}

struct payload store_load_payload(struct store *store, int64_t family)
{
    struct payload payload = {0};
    sqlite3_stmt *row = db_query(store, "SELECT script,environment FROM payload WHERE family=:family",
                                 DB_INT(":family", family));
    while (db_next(store, row)) {
        payload.script = text_copy(db_text(row, 0));
        record_unpack(environment_members, &payload, db_text(row, 1));
    }
    return payload;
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
