/* The one process of a cluster that makes real processes match the job table. */
#ifndef RUNNER_DAEMON_H
#define RUNNER_DAEMON_H

#include "cluster/command.h"

/* Returns when there is nothing left to do. See runner_call(). */
void runner_serve(const struct command *command, const char *home);

#endif
