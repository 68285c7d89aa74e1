#include "cluster/waiters.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/progress.h"
#include "cluster/clock.h"
#include "cluster/folder.h"
#include "cluster/session.h"

/* Process ids will not do: containers that share the folder repeat them. */
static char own_name[ATTEMPT_ID_SIZE];

int waiters_join(const char *home)
{
    snprintf(own_name, sizeof own_name, "%s", new_uuid());
    /* Hidden until it has its reader, or it would be swept up as a dead waiter's. */
    const char *hidden = text_format("%s/%s/.%s", home, FOLDER_WAITERS, own_name);
    if (folder_has_cluster(home))
        mkdir(path_folder(hidden), 0700); /* in case it has been cleaned away */
    int descriptor = fifo_listen(hidden);
    if (descriptor < 0 || rename(hidden, text_format("%s/%s/%s", home, FOLDER_WAITERS, own_name)) < 0)
        die_errno("cannot make the pipe %s", hidden);
    return descriptor;
}

void waiters_leave(const char *home, int descriptor)
{
    unlink(text_format("%s/%s/%s", home, FOLDER_WAITERS, own_name));
    close(descriptor);
}

void waiters_wake(const char *home)
{
    const char *folder = path_join(home, FOLDER_WAITERS);
    struct strings names = folder_entries(folder);
    list_each(name, &names) {
        const char *path = path_join(folder, *name);
        if (!fifo_post(path, "", 1) && errno == ENXIO)
            unlink(path);
    }
}

enum { WAIT_CHANGE, WAIT_INTERRUPT, WAIT_RUNNER, WAIT_REMOVAL, WAIT_COUNT };

/* Sleeps until something may have changed. The runner's end counts: it leaves when the folder is removed, and
 * one that was killed must be replaced. False if it was interrupted. */
static bool sleep_until_change(struct session *session, struct pollfd *events, int64_t deadline)
{
    const struct cluster *cluster = &session->engine->cluster;
    bool needs_runner = engine_needs_runner(session->engine);
    if (deadline == UNLIMITED && cluster->real_running == 0 && clock_has_run_out(cluster) &&
        clock_now(cluster) >= LAST_TIME)
        die("the clock cannot go past the year 9999");
    deadline = smaller_of(deadline, clock_deadline(cluster, cluster->next_event));
    deadline = smaller_of(deadline, progress_deadline());
    if (clock_has_run_out(cluster) && clock_now(cluster) < LAST_TIME)
        deadline = smaller_of(deadline, clock_deadline(cluster, LAST_TIME));
    events[WAIT_RUNNER].fd = needs_runner ? runner_connect(session->home) : -1;
    if (needs_runner && events[WAIT_RUNNER].fd < 0)
        deadline = smaller_of(deadline, os_steady_time() + RUNNER_RESTART_PAUSE);
    if (events[WAIT_RUNNER].fd >= 0)
        runner_continue(session->home);
    if (!needs_runner && events[WAIT_REMOVAL].fd < 0)
        events[WAIT_REMOVAL].fd = os_watch_removals(session->home);
    if (!store_is_removed(session->store))
        poll(events, WAIT_COUNT, os_time_until(deadline));
    if (events[WAIT_RUNNER].fd >= 0)
        close(events[WAIT_RUNNER].fd);
    session_check_removal(session);
    fifo_drain(events[WAIT_CHANGE].fd);
    if (events[WAIT_REMOVAL].revents)
        fifo_drain(events[WAIT_REMOVAL].fd);
    return !events[WAIT_INTERRUPT].revents;
}

bool session_wait(struct session *session, bool (*done)(struct session *session, void *context),
                  void *context, int64_t timeout)
{
    int64_t deadline = sum_of(os_steady_time(), timeout);
    struct pollfd events[WAIT_COUNT] = {
        [WAIT_CHANGE] = {.fd = waiters_join(session->home), .events = POLLIN},
        [WAIT_INTERRUPT] = {.fd = session->interrupt, .events = POLLIN},
        [WAIT_RUNNER] = {.fd = -1},
        [WAIT_REMOVAL] = {.fd = -1, .events = POLLIN},
    };
    bool finished = false;
    for (bool goes_on = true; goes_on;) {
        struct pool *turn = pool_enter();
        session_read(session);
        finished = done(session, context);
        if (!finished)
            progress_update();
        session_end(session);
        goes_on = !finished && os_steady_time() < deadline && sleep_until_change(session, events, deadline);
        pool_leave(turn);
    }
    waiters_leave(session->home, events[WAIT_CHANGE].fd);
    if (events[WAIT_REMOVAL].fd >= 0)
        close(events[WAIT_REMOVAL].fd);
    return finished;
}
