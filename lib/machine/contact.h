/* Reaching the runner, from any other process. */
#ifndef MACHINE_CONTACT_H
#define MACHINE_CONTACT_H

#include <stdbool.h>
#include <sys/types.h>

#include "preload/protocol.h"

/* In the cluster's folder. */
#define FOLDER_RUNNER_LOCK "runner.lock"
#define FOLDER_RUNNER_PIPE "runner.pipe"
#define FOLDER_RUNNER_LOG "runner.log"
#define FOLDER_RUNNER_HOST "runner.host"

enum {
    RUNNER_PIPE_DESCRIPTOR = 3, /* where a new runner finds its pipe open */
    RUNNER_RESTART_PAUSE =
        200, /* milliseconds, so that a runner that cannot work is not started without end */
};

/* Whether a cluster that this process has used is still there. For proof that one is, see cluster/folder.h.
 */
bool folder_has_cluster(const char *home);

bool runner_is_alive(const char *home);
/* Has it look at the cluster again. False if there is none. */
bool runner_wake(const char *home);
/* A descriptor on which poll() reports the runner's end, or -1 if there is none. */
int runner_connect(const char *home);
/* Starts one, which counts as alive from now on, and waits for any other to leave. False sets errno. */
bool runner_call(const char *home);
/* Inside a write transaction: it leaves without starting another job, as if it were killed. */
void runner_dismiss(const char *home);
/* As lock_holder() gives it. Neither this nor the next is for the runner, which would lose its lock. */
pid_t runner_process(const char *home);
/* In case someone has stopped it. */
void runner_continue(const char *home);

#endif
