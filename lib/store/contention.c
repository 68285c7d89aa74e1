#include "store/db.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/units.h"

enum { LONGEST_PAUSE = 20 }; /* milliseconds */

/* SQLite sleeps through its VFS, with no word of the connection; and a process has only one that can meet
 * others. */
static struct store *patient_store;
static int (*plain_sleep)(sqlite3_vfs *vfs, int microseconds);

/* Ctrl-Z takes effect once the lock is let go. */
static void defer_stops(int how)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTSTP);
    sigaddset(&stops, SIGTTIN);
    sigaddset(&stops, SIGTTOU);
    sigprocmask(how, &stops, NULL);
}

void contention_set_lock(struct store *store, bool locked)
{
    if (!store->folder || store->is_locked == locked)
        return;
    if (store->lock < 0)
        store->lock = lock_open(store->lock_path);
    const char *failure = store->lock < 0 ? strerror(errno) : locked ? lock_take(store->lock) : NULL;
    if (failure)
        die("cannot lock %s: %s", store->lock_path, failure);
    if (!locked)
        lock_release(store->lock);
    store->is_locked = locked;
    defer_stops(locked ? SIG_BLOCK : SIG_UNBLOCK);
}

bool contention_try_lock(struct store *store)
{
    if (store->lock < 0)
        store->lock = open(store->lock_path, O_RDWR | O_CLOEXEC);
    if (!store->is_locked && lock_try(store->lock))
        contention_set_lock(store, true);
    return store->is_locked;
}

/* Closing one would drop SQLite's own locks on the file, so it stays open for as long as the file exists. */
static int probe(const struct store *store, const char *name, int *descriptor)
{
    struct stat status;
    if (*descriptor >= 0 && fstat(*descriptor, &status) == 0 && status.st_nlink == 0) {
        close(*descriptor);
        *descriptor = -1;
    }
    if (*descriptor < 0)
        *descriptor = open(path_join(store->folder, name), O_RDONLY | O_CLOEXEC);
    return *descriptor;
}

bool contention_is_alone(struct store *store)
{
    return !lock_holder(probe(store, STORE_FILE, &store->file_probe), true);
}

/* Readers are in a writer's way only where there is no write-ahead log. */
static pid_t find_holder(struct store *store)
{
    int index = probe(store, STORE_FILE "-shm", &store->index_probe);
    pid_t holder = lock_holder(probe(store, STORE_FILE, &store->file_probe), index < 0 && store->is_locked);
    return holder ? holder : lock_holder(index, false);
}

static int sleep_and_attend(sqlite3_vfs *vfs, int microseconds)
{
    struct store *store = patient_store;
    int slept = plain_sleep(vfs, microseconds);
    if (store && microseconds >= LONGEST_PAUSE * MILLISECONDS)
        store->lock_failure = lock_attend(&store->wait, find_holder(store));
    return slept;
}

static int wait_again(void *context, int tries)
{
    struct store *store = context;
    if (tries == 0) {
        store->wait = (struct lock_wait){0};
        store->lock_failure = NULL;
    }
    sqlite3_sleep((int)smaller_of(tries + 1, LONGEST_PAUSE));
    return !store->lock_failure;
}

void contention_set_patient(struct store *store, bool patient)
{
    if (!store->folder)
        return;
    if (!plain_sleep) {
        sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
        plain_sleep = vfs->xSleep;
        vfs->xSleep = sleep_and_attend;
    }
    patient_store = store;
    sqlite3_busy_handler(store->connection, patient ? wait_again : NULL, store);
}

void contention_end(struct store *store)
{
    const int descriptors[] = {store->lock, store->file_probe, store->index_probe};
    contention_set_lock(store, false);
    for (size_t index = 0; index < COUNT_OF(descriptors); index++) {
        if (descriptors[index] >= 0)
            close(descriptors[index]);
    }
    if (patient_store == store)
        patient_store = NULL;
}
