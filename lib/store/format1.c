#include "store/format1.h"

#include <string.h>

#include "site/file.h"
#include "store/faults.h"
#include "store/sites.h"
#include "store/tables.h"

static const char *const old_tables[] = {"cluster", "job",   "payload", "wait",
                                         "step",    "tally", "signal",  "fault"};

/* Fills a zeroed struct from a packed record. */
static void format1_unpack(const struct member *members, void *record, const char *packed)
{
    record_unpack(members, record, packed);
}

bool format1_is_on_page(const char *page, size_t length)
{
    static const char first_table[] = "CREATE TABLE cluster(key INTEGER PRIMARY KEY,value)";
    return memmem(page, length, first_table, strlen(first_table)) != NULL;
}

void format1_set_aside(struct store *store)
{
    db_script(store, "DROP INDEX job_id;DROP INDEX job_array;DROP INDEX job_ended;DROP INDEX job_due;"
                     "DROP INDEX job_lane;DROP INDEX payload_expiry");
    for (size_t index = 0; index < COUNT_OF(old_tables); index++)
        db_script(store,
                  text_format("ALTER TABLE %s RENAME TO old_%s", old_tables[index], old_tables[index]));
}

static void migrate_jobs(struct store *store)
{
    db_script(store, "INSERT INTO cluster SELECT * FROM old_cluster;INSERT INTO job SELECT * FROM old_job;"
                     "INSERT INTO payload SELECT * FROM old_payload;INSERT INTO step SELECT * FROM old_step;"
                     "INSERT INTO signal SELECT * FROM old_signal");
    sqlite3_stmt *rows = db_query(store, "SELECT value FROM old_fault");
    while (db_next(store, rows)) {
        struct fault fault = {0};
        format1_unpack(fault_table.columns, &fault, db_text(rows, 0));
        store_save_fault(store, &fault);
    }
}

/* Its text held the accounts too. */
static void migrate_site(struct store *store)
{
    sqlite3_stmt *rows = db_query(store, "SELECT value FROM old_cluster WHERE key=2");
    while (db_next(store, rows))
        store_save_site(store, site_restore(db_text(rows, 0), (struct account_source){0}));
}

/* old_wait(topic, job) */
static void migrate_waits(struct store *store)
{
    db_script(store, "INSERT INTO wait SELECT topic,job FROM old_wait");
}

/* old_tally(key, value) */
static void migrate_use(struct store *store)
{
    db_script(store, "INSERT INTO tally SELECT key,value FROM old_tally");
}

void format1_migrate(struct store *store)
{
    migrate_jobs(store);
    migrate_site(store);
    migrate_waits(store);
    migrate_use(store);
    for (size_t index = 0; index < COUNT_OF(old_tables); index++)
        db_script(store, text_format("DROP TABLE old_%s", old_tables[index]));
}
