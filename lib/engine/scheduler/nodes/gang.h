/* Gang scheduling: which of the jobs that were given the same CPUs run, and which stand suspended. */
#ifndef ENGINE_SCHEDULER_NODES_GANG_H
#define ENGINE_SCHEDULER_NODES_GANG_H

#include "engine/engine.h"

/* Suspends and resumes jobs. Gives the time at which the next turn begins, or UNLIMITED. */
int64_t gang_schedule(struct engine *engine);

#endif
