#include "cluster/removal.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/list_search.h"
#include "cluster/call_log.h"
#include "cluster/installation.h"
#include "cluster/links.h"
#include "cluster/origin.h"
#include "cluster/search_path.h"
#include "cluster/storage.h"
#include "cluster/waiters.h"
#include "machine/host.h"
#include "machine/processes.h"
#include "machine/spool.h"
#include "site/dialects.h"

enum { PATIENCE = 5000 }; /* milliseconds, for processes that have been told to go */

static bool is_file(const char *path)
{
    return path_type(path) == S_IFREG;
}

static bool is_pipe(const char *path)
{
    return path_type(path) == S_IFIFO;
}

/* Whether the file is empty or starts as ours do. */
static bool starts_with(const char *path, const char *start, size_t length)
{
    struct buf head = file_head(path, length);
    return is_file(path) && head.bytes && memcmp(head.bytes, start, head.length) == 0;
}

static bool is_call_log(const char *path)
{
    return starts_with(path, "", 1);
}

static bool is_runner_log(const char *path)
{
    return starts_with(path, "mocksched: ", strlen("mocksched: "));
}

static bool is_mailbox(const char *path)
{
    for (const struct dialect *const *dialect = dialects; *dialect; dialect++) {
        const char *start = text_format("From %s ", site_dialect((*dialect)->name)->administrator);
        if (starts_with(path, start, strlen(start)))
            return true;
    }
    return false;
}

static bool is_host_note(const char *path)
{
    return starts_with(path, "host=", strlen("host=")) || starts_with(path, "ceilings=", strlen("ceilings="));
}

static bool is_host_list(const char *path)
{
    return starts_with(path, HOST_NAMES_HEADING, strlen(HOST_NAMES_HEADING));
}

static bool is_origin(const char *path)
{
    return starts_with(path, ORIGIN_HEADING, strlen(ORIGIN_HEADING));
}

static bool is_used_call_log(const char *path)
{
    return is_call_log(path) && file_head(path, 1).length > 0;
}

static bool is_log_of_sqlite(const char *path)
{
    return starts_with(path, "\x37\x7f\x06", 3);
}

/* Most are made when first needed, so by then the name may be somebody's. In order of removal. */
static const struct own_entry {
    const char *name;
    bool (*is_ours)(const char *path);
    bool (*is_remnant)(const char *path); /* NULL if it never is */
    bool holds_them;                      /* it is a folder, and the question is put to each of its entries */
} own_entries[] = {
    {STORE_FILE, is_file},
    {STORE_FILE "-wal", is_file, is_log_of_sqlite},
    {STORE_FILE "-shm", is_file, is_file},
    {STORE_FILE "-journal", is_file},
    {FOLDER_SPOOL, spool_is_attempts, .holds_them = true},
    {FOLDER_WAITERS, is_pipe, .holds_them = true},
    {FOLDER_GUARDS, links_is_guard, .holds_them = true},
    {FOLDER_MAILBOX, is_mailbox},
    {FOLDER_HOST_NAMES, is_host_list},
    {FOLDER_ORIGIN, is_origin, is_origin},
    {FOLDER_RUNNER_LOCK, is_lock_file, is_lock_file},
    {FOLDER_RUNNER_HOST, is_file, is_host_note},
    {FOLDER_RUNNER_LOG, is_runner_log, is_runner_log},
    {FOLDER_RUNNER_PIPE, is_pipe, is_pipe},
    {CALL_LOG, is_call_log, is_used_call_log},
    {OLD_CALL_LOG, is_call_log},
    {STORE_LOCK_FILE, is_lock_file, is_lock_file},
};

bool removal_is_remnant(const char *home, const char *name)
{
    const struct own_entry *entry = table_find(each, own_entries, text_equal(each->name, name));
    if (entry)
        return entry->is_remnant && entry->is_remnant(path_join(home, name));
    return text_equal(name, FOLDER_SETUP_LOCK) && is_lock_file(path_join(home, name));
}

bool removal_is_reserved(const char *name)
{
    return table_find(each, own_entries, text_equal(each->name, name)) ||
           text_equal(name, FOLDER_SETUP_LOCK) || text_after(name, FOLDER_TAG);
}

const char *removal_find_clash(const char *home)
{
    struct strings names = strings_split(FOLDER_SETUP_LOCK " " FOLDER_TAG, " ");
    for (size_t index = 0; index < COUNT_OF(own_entries); index++)
        list_insert(&names, index, own_entries[index].name);
    list_each(name, &names)
        if (path_exists(path_join(home, *name)) && !removal_is_remnant(home, *name))
            return path_join(home, *name);
    return NULL;
}

static void stop_runner(const char *home, int64_t deadline)
{
    int connection = runner_connect(home);
    if (connection < 0)
        return;
    runner_continue(home);
    runner_wake(home);
    fifo_await_hangup(connection, deadline);
    close(connection);
}

static void stop_attempt(const char *home, const char *spool, int64_t deadline)
{
    struct numbers steps = spool_steps(spool);
    list_add(&steps, SCRIPT_STEP);
    list_each(step, &steps) {
        int connection = fifo_connect(spool_pipe(spool, *step));
        if (connection < 0)
            continue;
        order_write(connection, &(struct order){.kind = ORDER_STOP});
        fifo_await_hangup(connection, deadline);
        close(connection);
    }
    struct report report;
    if (report_read(spool, &report) && !report.complete)
        processes_kill_marked(home, path_base(spool));
    spool_remove(spool);
}

static void remove_if(const char *path, bool (*is_ours)(const char *path))
{
    if (is_ours(path) && !folder_remove(path))
        die_errno("cannot remove %s", path);
}

void removal_clear_remains(const struct folder *folder)
{
    for (const struct own_entry *entry = own_entries; entry < own_entries + COUNT_OF(own_entries); entry++) {
        const char *path = path_join(folder->home, entry->name);
        if (!entry->holds_them) {
            remove_if(path, entry->is_ours);
        } else if (path_type(path) == S_IFDIR) {
            struct strings names = folder_all_entries(path);
            list_each(name, &names)
                remove_if(path_join(path, *name), entry->is_ours);
            rmdir(path);
        }
    }
    for (const struct dialect *const *dialect = dialects; *dialect; dialect++)
        installation_remove(folder->home, *dialect);
    links_remove(folder);
}

static void stop_processes(const char *home)
{
    int64_t deadline = os_steady_time() + PATIENCE;
    /* The runner and the waiting commands take the loss of the database as the sign to go. */
    remove_if(path_join(home, STORE_FILE), is_file);
    waiters_wake(home);
    if (host_is_copy(home)) /* one made of hard links shares even the original's pipes */
        return;
    stop_runner(home, deadline);
    struct strings spools = spools_in(home);
    list_each(spool, &spools)
        stop_attempt(home, *spool, deadline);
}

/* Whether some attempt has begun, and left no report of its end. */
static bool has_unfinished_attempt(const char *home)
{
    struct strings spools = spools_in(home);
    struct report report;
    return list_any(spool, &spools, !report_read(*spool, &report) || !report.complete);
}

static bool take_down(const char *home, bool with_storage, bool keeps_folders)
{
    folder_check_owner(home);
    struct folder folder = folder_at(home);
    bool owns_storage = storage_is_ours(home) || (!folder.has_tag && folder.owns_folder);
    if (folder.state == FOLDER_NOT_OURS) {
        if (!owns_storage || !with_storage)
            return false;
        storage_remove(home, true);
        if (!keeps_folders)
            rmdir(home);
        return true;
    }
    host_check(home, has_unfinished_attempt(home));
    int lock = folder_lock_setup(home);
    rename(path_join(home, FOLDER_TAG),
           path_join(home, FOLDER_UNFINISHED_TAG)); /* works on a full disk too */
    stop_processes(home);
    if (owns_storage && keeps_folders && !with_storage)
        storage_keep(home);
    else if (owns_storage)
        storage_remove(home, with_storage);
    removal_clear_remains(&folder);
    search_path_remove_views(path_join(home, FOLDER_PATH_VIEWS));
    struct strings names = folder_entries(home);
    list_each(name, &names) {
        if (is_uuid(text_or(text_after(*name, FOLDER_TAG "."), "")))
            unlink(path_join(home, *name)); /* the draft of a command that was killed */
    }
    unlink(path_join(home, FOLDER_UNFINISHED_TAG));
    remove_if(path_join(home, FOLDER_SETUP_LOCK), is_file);
    if (folder.owns_folder && !keeps_folders)
        rmdir(home);
    close(lock);
    return true;
}

bool removal_remove_cluster(const char *home, bool with_storage)
{
    return take_down(home, with_storage, false);
}

void removal_make_way(const char *home, bool with_storage)
{
    take_down(home, with_storage, true);
}

void removal_report_rest(const char *home)
{
    if (folder_all_entries(home).count > (storage_is_ours(home) ? 1 : 0))
        fprintf(stderr, "mocksched: kept %s, which holds files that mocksched did not make\n", home);
}
