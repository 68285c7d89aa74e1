#include "store/store.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uuid/uuid.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "base/units.h"
#include "store/format1.h"
#include "store/sites.h"
#include "store/tables.h"

/* In the file's header, from format 2 on. */
#define APPLICATION_ID "mock"
enum { APPLICATION_NUMBER = 0x6d6f636b, APPLICATION_OFFSET = 68 };

enum { PRIVATE_FILE = 0600, FIRST_PAGE = 4096 };

/* Bytes. The first command to open the file reads the whole log, so a long one slows every query. */
enum { LONGEST_LOG = 256 << 10 };
/* Milliseconds without a write, after which more queries are likelier than more writes. */
enum { LOG_REST = 100 };

static const struct member clock_members[] = {
    NUMBER_MEMBER(struct cluster_clock, origin),
    NUMBER_MEMBER(struct cluster_clock, real_origin),
    REAL_MEMBER(struct cluster_clock, speed),
    NUMBER_MEMBER(struct cluster_clock, anchor),
    NUMBER_MEMBER(struct cluster_clock, steady_anchor),
    NUMBER_MEMBER(struct cluster_clock, boot),
    {0},
};

static const struct member first_in_line_members[] = {
    NUMBER_MEMBER(struct first_in_line, key),
    NUMBER_MEMBER(struct first_in_line, regions),
    {0},
};

static const struct member cluster_members[] = {
    TEXT_MEMBER(struct cluster, uuid),
    NUMBER_MEMBER(struct cluster, created),
    RECORD_MEMBER(struct cluster, clock, clock_members),
    NUMBER_MEMBER(struct cluster, simulate),
    NUMBER_MEMBER(struct cluster, site_version),
    NUMBER_MEMBER(struct cluster, time),
    NUMBER_MEMBER(struct cluster, next_id),
    NUMBER_MEMBER(struct cluster, next_event),
    NUMBER_MEMBER(struct cluster, next_pass),
    NUMBER_MEMBER(struct cluster, next_purge),
    NUMBER_MEMBER(struct cluster, real_active),
    NUMBER_MEMBER(struct cluster, real_running),
    RECORDS_MEMBER(struct cluster, first_in_line, first_in_line_members),
    RECORDS_MEMBER(struct cluster, shown_first, first_in_line_members),
    NUMBER_MEMBER(struct cluster, has_stale_reasons),
    NUMBER_MEMBER(struct cluster, recalculated),
    NUMBER_MEMBER(struct cluster, fault_count),
    NUMBER_MEMBER(struct cluster, last_fault_id),
    ENUM_MEMBER(struct cluster, shortage, SHORT_OF_SPACE),
    NUMBER_MEMBER(struct cluster, real_cap),
    {0},
};

static const struct member cluster_columns[] = {
    DB_COLUMN("time", struct cluster, time, MEMBER_NUMBER, DB_PART),
    DB_REST_COLUMN("rest", 0, cluster_members, DB_PART),
    {0},
};

const struct db_table cluster_table = {"cluster", cluster_columns, sizeof(struct cluster)};

/* Every command parses the schema, so each table, column and index has its price. */
static const struct db_table *const tables[] = {
    &cluster_table,     &job_table,   &step_table, &signal_table, &fault_table,   &qos_table,  &user_table,
    &association_table, &tally_table, &use_table,  &wait_table,   &payload_table, &site_table,
};

const char *new_uuid(void)
{
    uuid_t uuid;
    char text[UUID_STR_LEN];
    uuid_generate_random(uuid);
    uuid_unparse_lower(uuid, text);
    return text_copy(text);
}

bool is_uuid(const char *text)
{
    uuid_t uuid;
    return uuid_parse(text, uuid) == 0;
}

static struct store *new_store(const char *folder)
{
    struct pool *pool = pool_create();
    struct pool *earlier = pool_use(pool);
    struct store *store = pool_new(struct store);
    *store = (struct store){
        .pool = pool, .folder = text_copy(folder), .lock = -1, .file_probe = -1, .index_probe = -1};
    store->lock_path = folder ? path_join(folder, STORE_LOCK_FILE) : NULL;
    pool_use(earlier);
    return store;
}

static void open_connection(struct store *store, enum durability durability)
{
    /* These fail, harmlessly, once SQLite is in use. */
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    /* By default it reserves twenty pages at once, which a short command pays for in page faults. */
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);

    const char *path = store->folder ? path_join(store->folder, STORE_FILE) : ":memory:";
    if (sqlite3_open_v2(path, &store->connection, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        db_fail(store);
    contention_set_patient(store, true);
    /* Only emptying the log syncs, so that is left to every eighth command or so. */
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    db_script(store, durability == SURVIVES_POWER_CUTS ? "PRAGMA synchronous=NORMAL;PRAGMA secure_delete=ON"
                                                       : "PRAGMA synchronous=OFF;PRAGMA secure_delete=ON");
}

static int64_t read_format(struct store *store)
{
    int64_t version = db_number(store, db_query(store, "PRAGMA user_version"), 0);
    if (version < 0 || version > STORE_FORMAT)
        die("the cluster in %s has format %lld, but this mocksched reads only up to format %d; use a newer "
            "mocksched",
            store->folder, (long long)version, STORE_FORMAT);
    return version;
}

void store_upgrade(struct store *store)
{
    int64_t format = read_format(store);
    if (format == 1)
        format1_set_aside(store);
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        db_create(store, tables[index]);
    view_create(store);
    if (format == 1)
        format1_migrate(store);
    db_script(store, text_format("PRAGMA user_version=%d;PRAGMA application_id=%d", STORE_FORMAT,
                                 APPLICATION_NUMBER));
}

static void fill(struct store *store, const struct cluster *start, const struct site *site)
{
    struct cluster cluster = *start;
    cluster.uuid = new_uuid();
    cluster.time = cluster.clock.origin;
    cluster.created = cluster.time / MILLISECONDS;
    cluster.next_event = cluster.next_pass = cluster.next_purge = UNLIMITED;

    store_begin_write(store);
    store_upgrade(store);
    cluster.site_version = store_save_site(store, site);
    db_save(store, &cluster_table, &cluster);
    store_commit(store);
}

/* Into the file itself, with no other writer about. False if a reader is in the way. */
static bool empty_log(struct store *store)
{
    contention_set_patient(store, false);
    int result = sqlite3_wal_checkpoint_v2(store->connection, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    contention_set_patient(store, true);
    return result == SQLITE_OK;
}

static void fill_from(struct store *store, struct store *original)
{
    store_begin_write(store);
    store_upgrade(store);
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        db_copy(store, original, tables[index]);
    store_commit(store);
}

static struct store *create_file(const char *folder, enum durability durability)
{
    struct store *store = new_store(folder);
    const char *path = path_join(folder, STORE_FILE);

    /* Made here so that it, and the files that SQLite gives its mode, are the owner's alone. */
    if (!file_append(path, "", PRIVATE_FILE))
        die("cannot create %s: %s", path, strerror(errno));
    open_connection(store, durability);
    /* A write-ahead log needs shared memory, which a network file system does not give. */
    if (!os_is_network_folder(folder))
        db_script(store, "PRAGMA journal_mode=WAL");
    return store;
}

static void finish_file(struct store *store)
{
    if (!empty_log(store))
        db_fail(store);
    store_close(store);
}

void store_create(const char *folder, enum durability durability, const struct cluster *cluster,
                  const struct site *site)
{
    struct store *store = create_file(folder, durability);
    fill(store, cluster, site);
    finish_file(store);
}

void store_create_from(const char *folder, enum durability durability, struct store *original)
{
    struct store *store = create_file(folder, durability);
    fill_from(store, original);
    finish_file(store);
}

static _Noreturn void report_loss(const char *path, const char *loss)
{
    die("cannot use %s: %s; `%s` removes the cluster", path, loss, damage_remedy());
}

struct store *store_open(const char *folder, enum durability durability)
{
    const char *path = path_join(folder, STORE_FILE);
    struct stat status;
    /* SQLite would take an empty file for a new database, and delete its log. */
    if (stat(path, &status) < 0 ? errno == ENOENT : status.st_size == 0)
        report_loss(path, path_exists(path) ? "the file is empty" : "the file is gone");
    struct store *store = new_store(folder);
    open_connection(store, durability);
    store->format = read_format(store);
    if (store->format == 0)
        report_loss(path, "it holds no cluster");
    return store;
}

bool store_is_outdated(struct store *store)
{
    return store->format != STORE_FORMAT && read_format(store) != STORE_FORMAT;
}

bool store_is_recognised(const char *folder)
{
    struct buf page = file_head(path_join(folder, STORE_FILE), FIRST_PAGE);
    return text_after(buf_text(&page), "SQLite format 3") && page.length > APPLICATION_OFFSET &&
           (text_after(page.bytes + APPLICATION_OFFSET, APPLICATION_ID) ||
            format1_is_on_page(page.bytes, page.length));
}

struct store *store_open_blank(void)
{
    struct store *store = new_store(NULL);
    open_connection(store, SURVIVES_KILLS);
    return store;
}

struct store *store_open_scratch(const struct cluster *cluster, const struct site *site)
{
    struct store *store = store_open_blank();
    fill(store, cluster, site);
    return store;
}

struct store *store_copy(struct store *original)
{
    struct store *store = store_open_blank();
    store->snapshot = original->snapshot;
    fill_from(store, original);
    return store;
}

static bool has_log_to_empty(struct store *store)
{
    struct stat status;
    if (!store->folder || stat(path_join(store->folder, STORE_FILE "-wal"), &status) < 0 ||
        status.st_size == 0)
        return false;
    return status.st_size >= LONGEST_LOG ||
           (os_real_time() - milliseconds_in(status.st_mtim) >= LOG_REST && contention_is_alone(store));
}

void store_leave(struct store *store)
{
    if (has_log_to_empty(store) && contention_try_lock(store))
        empty_log(store);
    contention_set_lock(store, false);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    store_leave(store);
    list_each(statement, &store->statements)
        sqlite3_finalize(statement->prepared);
    sqlite3_close(store->connection);
    contention_end(store);
    pool_free(store->pool);
}

void store_begin_read(struct store *store)
{
    db_run(store, db_query(store, "BEGIN"));
}

void store_begin_write(struct store *store)
{
    contention_set_lock(store, true);
    db_run(store, db_query(store, "BEGIN IMMEDIATE"));
}

/* What was erased stays in the files until the write-ahead log is emptied, which a reader or a kill can
 * prevent. The lock file is one byte long for as long as that is owed. */
static void mark_log(struct store *store, bool holds_secret)
{
    if (ftruncate(store->lock, holds_secret) < 0)
        die("cannot write %s/%s: %s", store->folder, STORE_LOCK_FILE, strerror(errno));
}

static bool is_log_marked(const struct store *store)
{
    struct stat status;
    return store->lock_path && stat(store->lock_path, &status) == 0 && status.st_size > 0;
}

/* Every transaction ends here, so the last reader that was in the way empties the log. */
static void end_transaction(struct store *store)
{
    store->has_erased = false;
    if (is_log_marked(store) && contention_try_lock(store) && empty_log(store))
        mark_log(store, false);
    contention_set_lock(store, false);
}

void store_commit_progress(struct store *store)
{
    if (store->has_erased && store->folder)
        mark_log(store, true);
    db_run(store, db_query(store, "COMMIT"));
    end_transaction(store);
}

void store_commit(struct store *store)
{
    store_commit_progress(store);
    db_restore_cache(store);
}

void store_rollback(struct store *store)
{
    if (!sqlite3_get_autocommit(store->connection))
        db_run(store, db_query(store, "ROLLBACK"));
    db_restore_cache(store);
    end_transaction(store);
}

bool store_is_removed(const struct store *store)
{
    int has_moved = 0;
    sqlite3_file_control(store->connection, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return has_moved;
}

int64_t store_edition(struct store *store)
{
    return db_number(store, db_query(store, "PRAGMA data_version"), 0);
}

void store_load_cluster(struct store *store, struct cluster *cluster)
{
    *cluster = (struct cluster){0};
    if (!db_load(store, &cluster_table, cluster, 1))
        die("the cluster in %s has lost its description; `%s` removes it", store->folder, damage_remedy());
}

void store_save_cluster(struct store *store, const struct cluster *cluster)
{
    db_update(store, &cluster_table, cluster, DB_PART, 1);
}
