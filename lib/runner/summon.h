/* Reaching the runner, from any other process. */
#ifndef RUNNER_SUMMON_H
#define RUNNER_SUMMON_H

#include <stdbool.h>

enum {
    RUNNER_PIPE_DESCRIPTOR = 3, /* where a new runner finds its pipe open */
    RUNNER_RESTART_PAUSE =
        200, /* milliseconds, so that a runner that cannot work is not started without end */
};

bool runner_is_alive(const char *home);
/* Has it look at the cluster again. False if there is none. */
bool runner_wake(const char *home);
/* A descriptor on which poll() reports the runner's end, or -1 if there is none. */
int runner_connect(const char *home);
/* Starts one. It counts as alive from now on, and leaves at once if another got there first. */
void runner_summon(const char *home);

#endif
