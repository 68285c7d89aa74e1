#include "store/schema.h"

#include <string.h>

#include "base/fail.h"
#include "store/format1.h"
#include "store/tables.h"

/* Any change to a table, or to a struct that is kept as JSON, makes a new format, so that an older program
 * refuses the file. */
enum { FORMAT = 2 };

/* In the file's header, from format 2 on. */
#define APPLICATION_ID "mock"
enum { APPLICATION_NUMBER = 0x6d6f636b, APPLICATION_OFFSET = 68 };

/* Every command parses the schema, so each table, column and index has its price. */
static const struct db_table *const tables[] = {
    &cluster_table, &job_table,         &step_table,  &signal_table, &fault_table, &qos_table,
    &user_table,    &association_table, &tally_table, &use_table,    &wait_table,
};

/* Tables whose rows are no struct. */
static const char *const plain_tables[] = {
    "CREATE TABLE site(text TEXT)",
    "CREATE TABLE payload(family INTEGER PRIMARY KEY,expires INTEGER,script TEXT,environment TEXT);"
    "CREATE INDEX payload_expiry ON payload(expires)WHERE expires NOTNULL",
};

int64_t schema_version(struct store *store)
{
    int64_t version = db_number(store, db_query(store, "PRAGMA user_version"), 0);
    if (version < 0 || version > FORMAT)
        die("the cluster in %s has format %lld, but this mocksched reads only up to format %d; use a newer "
            "mocksched",
            store->folder, (long long)version, FORMAT);
    return version;
}

bool schema_is_current(int64_t version)
{
    return version == FORMAT;
}

bool schema_is_on_page(const char *page, size_t length)
{
    return (length > APPLICATION_OFFSET && text_after(page + APPLICATION_OFFSET, APPLICATION_ID)) ||
           format1_is_on_page(page, length);
}

void schema_upgrade(struct store *store)
{
    bool is_format1 = schema_version(store) == 1;
    if (is_format1)
        format1_set_aside(store);
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        db_create(store, tables[index]);
    for (size_t index = 0; index < COUNT_OF(plain_tables); index++)
        db_script(store, plain_tables[index]);
    view_create(store);
    if (is_format1)
        format1_migrate(store);
    db_script(store,
              text_format("PRAGMA user_version=%d;PRAGMA application_id=%d", FORMAT, APPLICATION_NUMBER));
}
