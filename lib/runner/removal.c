#include "runner/removal.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "runner/call_log.h"
#include "runner/fifo.h"
#include "runner/folder.h"
#include "runner/links.h"
#include "runner/processes.h"
#include "runner/spool.h"
#include "runner/summon.h"
#include "runner/waiters.h"
#include "site/environment.h"

enum { PATIENCE = 5000 }; /* milliseconds, for processes that have been told to go */

static const char *const own_entries[] = {
    (STORE_FILE "-wal"),
    (STORE_FILE "-shm"),
    (STORE_FILE "-journal"),
    STORE_LOCK_FILE,
    FOLDER_SPOOL,
    SITE_STORAGE_FOLDER,
    FOLDER_WAITERS,
    FOLDER_MAILBOX,
    FOLDER_RUNNER_LOCK,
    FOLDER_RUNNER_LOG,
    FOLDER_RUNNER_PIPE,
    FOLDER_GUARDS,
    CALL_LOG,
    OLD_CALL_LOG,
    FOLDER_SETUP_LOCK,
};

void removal_stop_shepherd(int connection)
{
    struct order order = {.kind = ORDER_STOP};
    fifo_send(connection, &order, sizeof order);
}

static void stop_runner(const char *home, int64_t deadline)
{
    int connection = runner_connect(home);
    if (connection < 0)
        return;
    runner_wake(home);
    fifo_await_hangup(connection, deadline);
    close(connection);
}

static struct strings pipes_in(const char *spool)
{
    struct strings pipes = {0};
    struct numbers steps = spool_steps(spool);
    list_each(step, &steps)
        list_add(&pipes, spool_pipe(spool, *step));
    list_add(&pipes, spool_pipe(spool, SCRIPT_STEP));
    return pipes;
}

static void stop_attempt(const char *spool, int64_t deadline)
{
    struct strings pipes = pipes_in(spool);
    list_each(pipe, &pipes) {
        int connection = fifo_connect(*pipe);
        if (connection < 0)
            continue;
        removal_stop_shepherd(connection);
        fifo_await_hangup(connection, deadline);
        close(connection);
    }
    struct report report;
    if (report_read(spool, &report) && !report.complete)
        processes_kill_marked(path_base(spool));
    spool_remove(spool);
}

static void remove_links(const char *bin)
{
    char executable[PATH_MAX], target[PATH_MAX];
    ssize_t length = readlink(path_join(bin, "mocksched"), executable, sizeof executable);
    struct strings names = folder_entries(bin);
    list_each(name, &names) {
        const char *link = path_join(bin, *name);
        if (length > 0 && readlink(link, target, sizeof target) == length &&
            memcmp(target, executable, (size_t)length) == 0)
            unlink(link);
    }
    rmdir(bin);
}

bool removal_remove_cluster(const char *home)
{
    int64_t deadline = os_steady_time() + PATIENCE;
    const char *database = path_join(home, STORE_FILE), *spools = path_join(home, FOLDER_SPOOL);
    if (unlink(database) < 0 && errno != ENOENT)
        die("cannot remove %s: %s", database, strerror(errno));
    waiters_wake(home);
    stop_runner(home, deadline);
    struct strings attempts = folder_entries(spools);
    list_each(attempt, &attempts)
        stop_attempt(path_join(spools, *attempt), deadline);
    remove_links(path_join(home, FOLDER_BIN));
    for (size_t index = 0; index < COUNT_OF(own_entries); index++) {
        const char *path = path_join(home, own_entries[index]);
        if (!folder_remove(path) && errno != ENOENT)
            die("cannot remove %s: %s", path, strerror(errno));
    }
    return rmdir(home) == 0 || errno == ENOENT;
}
