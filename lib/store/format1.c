#include "store/format1.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "site/file.h"
#include "store/faults.h"
#include "store/jobs.h"
#include "store/records.h"
#include "store/signals.h"
#include "store/sites.h"
#include "store/steps.h"
#include "store/tables.h"
#include "store/tallies.h"
#include "store/waits.h"

static const char *const old_tables[] = {"cluster", "job",   "payload", "wait",
                                         "step",    "tally", "signal",  "fault"};

/* ---- Packed records ----
 * One is a run of `name=value;`. A value is a number, `length:bytes`, `{record}` or `[value,value,]`. A real
 * is the number that its bits make. */

static const struct setting renamed_members[] = {{"sequel", "requeue_mode"}, {"fate_fault", "ending_fault"}};

static void expect(const char **at, char letter)
{
    if (*(*at)++ != letter)
        record_fail();
}

static void convert_value(struct buf *json, const char **at, const struct member *member);

static void convert_members(struct buf *json, const char **at, const struct member *members)
{
    buf_add_char(json, '{');
    for (const char *comma = ""; **at && **at != '}'; comma = ",") {
        const char *name = text_slice(*at, strcspn(*at, "="));
        *at += strlen(name);
        for (size_t index = 0; index < COUNT_OF(renamed_members); index++)
            if (text_equal(name, renamed_members[index].name))
                name = renamed_members[index].value;
        buf_format(json, "%s\"%s\":", comma, name);
        expect(at, '=');
        convert_value(json, at, member_named(members, name));
        expect(at, ';');
    }
    buf_add_char(json, '}');
}

static void convert_scalar(struct buf *json, const char **at, bool is_real)
{
    char *end;
    union {
        int64_t number;
        double real;
    } value = {strtoll(*at, &end, 10)};
    *at = end;
    if (*end == ':') {
        size_t length = (size_t)value.number;
        if (strnlen(end + 1, length) < length)
            record_fail();
        json_quote(json, text_slice(end + 1, length));
        *at += length + 1;
    } else if (is_real) {
        buf_format(json, "\"%.17g\"", value.real);
    } else {
        buf_add_number(json, value.number);
    }
}

static void convert_value(struct buf *json, const char **at, const struct member *member)
{
    if (**at == '{') {
        expect(at, '{');
        convert_members(json, at, member ? member->members : NULL);
        expect(at, '}');
    } else if (**at == '[') {
        expect(at, '[');
        buf_add_char(json, '[');
        for (const char *comma = ""; **at != ']'; comma = ",") {
            buf_add(json, comma);
            convert_value(json, at, member);
            expect(at, ',');
        }
        buf_add_char(json, *(*at)++);
    } else {
        convert_scalar(json, at, member && member->kind == MEMBER_REAL);
    }
}

/* `members` says which numbers are reals, and may be NULL if none is. */
static const char *to_json(const struct member *members, const char *packed)
{
    struct buf json = {0};
    if (!packed)
        return NULL;
    convert_members(&json, &packed, members);
    expect(&packed, '\0');
    return json.bytes;
}

void format1_unpack(const struct member *members, void *record, const char *packed)
{
    record_unpack(members, record, packed && *packed == '{' ? packed : to_json(members, packed));
}

/* ---- Tables ---- */

bool format1_is_on_page(const char *page, size_t length)
{
    static const char first_table[] = "CREATE TABLE cluster(key INTEGER PRIMARY KEY,value)";
    return memmem(page, length, first_table, strlen(first_table)) != NULL;
}

bool format1_has_real_jobs(struct store *store)
{
    return db_number(store, db_query(store, "SELECT instr(value,';real_running=')FROM cluster WHERE key=1"),
                     0);
}

void format1_set_aside(struct store *store)
{
    db_script(store, "DROP INDEX job_id;DROP INDEX job_array;DROP INDEX job_ended;DROP INDEX job_due;"
                     "DROP INDEX job_lane;DROP INDEX payload_expiry");
    for (size_t index = 0; index < COUNT_OF(old_tables); index++)
        db_script(store,
                  text_format("ALTER TABLE %s RENAME TO old_%s", old_tables[index], old_tables[index]));
}

static void migrate_job(struct store *store, sqlite3_stmt *row)
{
    static const struct member numbers[] = {
        NUMBER_MEMBER(struct job, key),        NUMBER_MEMBER(struct job, id),
        NUMBER_MEMBER(struct job, array_id),   NUMBER_MEMBER(struct job, task),
        NUMBER_MEMBER(struct job, superseded), NUMBER_MEMBER(struct job, due),
        NUMBER_MEMBER(struct job, subqueue),   NUMBER_MEMBER(struct job, rank),
        NUMBER_MEMBER(struct job, reason),     {0},
    };
    enum { BLOCKER = COUNT_OF(numbers) - 1, REQUEST, PROGRESS };
    struct job job = {0};
    db_read(row, &(struct db_table){.columns = numbers}, &job);
    format1_unpack(blocker_members, &job, db_text(row, BLOCKER));
    format1_unpack(request_members, &job.request, db_text(row, REQUEST));
    format1_unpack(progress_members, &job, db_text(row, PROGRESS));
    job.request.details = to_json(NULL, job.request.details);
    store_restore_job(store, &job);
}

/* The members of a table whose last column is the rest. */
static const struct member *members_of(const struct db_table *table)
{
    return member_named(table->columns, "rest")->members;
}

static void migrate_cluster(struct store *store, sqlite3_stmt *row)
{
    struct cluster cluster = {0};
    format1_unpack(members_of(&cluster_table), &cluster, db_text(row, 0));
    db_save(store, &cluster_table, &cluster);
}

static void migrate_payload(struct store *store, sqlite3_stmt *row)
{
    static const struct member members[] = {TEXTS_MEMBER(struct payload, environment), {0}};
    struct payload payload = {db_text(row, 2)};
    format1_unpack(members, &payload, db_text(row, 3));
    store_save_payload(store, sqlite3_column_int64(row, 0), &payload);
    store_set_expiry(store, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1));
    store->has_erased = true; /* the old copy */
}

static void migrate_step(struct store *store, sqlite3_stmt *row)
{
    struct step step = {0};
    format1_unpack(members_of(&step_table), &step, db_text(row, 0));
    step.details = to_json(NULL, step.details);
    store_save_step(store, &step);
}

static void migrate_signal(struct store *store, sqlite3_stmt *row)
{
    struct signal_order order = {0};
    format1_unpack(signal_table.columns, &order, db_text(row, 0));
    store_add_signal(store, &order);
}

static void migrate_fault(struct store *store, sqlite3_stmt *row)
{
    struct fault fault = {0};
    format1_unpack(members_of(&fault_table), &fault, db_text(row, 0));
    store_save_fault(store, &fault);
}

/* Its text held the accounts too, and it kept them whatever AccountingStorageType said. */
static void migrate_site(struct store *store, sqlite3_stmt *row)
{
    const char *text = db_text(row, 0);
    struct site *site = site_salvage(text);

    if (!site->keeps_accounts)
        site = site_salvage(text_format("%s\nAccountingStorageType=accounting_storage/slurmdbd", text));
    store_save_site(store, site);
}

/* old_wait(topic, job). A job that waits for others falls due, so that the engine notes anew for what. */
static void migrate_waits(struct store *store)
{
    enum { LAST_OLD_DEPENDENCY = 3, OLD_FAULT = 5 };
    db_run(store,
           db_query(store,
                    "INSERT INTO wait SELECT job,topic-:old+:new,-1,-1,0,0 FROM old_wait WHERE topic&7=:old",
                    DB_INT(":old", OLD_FAULT), DB_INT(":new", TOPIC_FAULT)));
    db_run(store, db_query(store,
                           "UPDATE job SET due=(SELECT time FROM cluster)WHERE state=:pending AND key IN"
                           "(SELECT job FROM old_wait WHERE topic&7<=:last)",
                           DB_INT(":pending", JOB_PENDING), DB_INT(":last", LAST_OLD_DEPENDENCY)));
}

#define SUM(name, kind)                                                                  \
    {                                                                                    \
        name, MEMBER_REAL, false, offsetof(struct consumption, of[kind]), sizeof(double) \
    }
static const struct member old_sums[] = {
    SUM("seconds", CONSUMED_WALL),  SUM("cpu_seconds", TRES_CPU),
    SUM("gpu_seconds", TRES_GPU),   SUM("memory_seconds", TRES_MEMORY),
    SUM("node_seconds", TRES_NODE), SUM("billing_seconds", TRES_BILLING),
    SUM("charge", CONSUMED_CHARGE), {0},
};
static const struct member old_tally[] = {
    TEXT_MEMBER(struct tally, user),
    TEXT_MEMBER(struct tally, account),
    TEXT_MEMBER(struct tally, qos),
    TEXT_MEMBER(struct tally, partition),
    NUMBER_MEMBER(struct tally, active_jobs),
    NUMBER_MEMBER(struct tally, ended_jobs),
    RECORD_MEMBER(struct tally, queued, old_sums),
    RECORD_MEMBER(struct tally, used, old_sums),
    {0},
};

/* old_tally(key, value). books_rebuild() makes the rest from these and the jobs. */
static void migrate_tally(struct store *store, sqlite3_stmt *row)
{
    struct tally tally = {0};
    format1_unpack(old_tally, &tally, db_text(row, 0));
    store_save_tally(store, &tally);
}

static const struct {
    const char *query;
    void (*migrate)(struct store *store, sqlite3_stmt *row);
} parts[] = {
    {"SELECT value FROM old_cluster WHERE key=1", migrate_cluster},
    {"SELECT value FROM old_cluster WHERE key=2", migrate_site},
    {"SELECT key,id,array_id,task,superseded,due,lane,rank,reason,blocker,request,progress FROM old_job",
     migrate_job},
    {"SELECT family,expires,script,environment FROM old_payload", migrate_payload},
    {"SELECT value FROM old_step", migrate_step},
    {"SELECT value FROM old_signal ORDER BY key", migrate_signal},
    {"SELECT value FROM old_fault", migrate_fault},
    {"SELECT value FROM old_tally", migrate_tally},
};

void format1_migrate(struct store *store)
{
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        sqlite3_stmt *rows = db_query(store, parts[index].query);
        while (db_next(store, rows)) {
            struct pool *pool = pool_enter();
            parts[index].migrate(store, rows);
            pool_leave(pool);
        }
    }
    migrate_waits(store);
    for (size_t index = 0; index < COUNT_OF(old_tables); index++)
        db_script(store, text_format("DROP TABLE old_%s", old_tables[index]));
}
