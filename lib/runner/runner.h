/* The one process of a cluster that makes real processes match the job table. */
#ifndef RUNNER_RUNNER_H
#define RUNNER_RUNNER_H

#include "runner/command.h"

/* Returns when there is nothing left to do. See runner_summon(). */
void runner_serve(const struct command *command, const char *home);

#endif
