/* What stands between a pending job and its start, as of now. It changes nothing in the table. */
#ifndef ENGINE_SCHEDULER_BLOCKERS_H
#define ENGINE_SCHEDULER_BLOCKERS_H

#include "engine/engine.h"

struct inspection {
    struct limit_hit limit; /* for REASON_LIMIT, with today's numbers */
    struct jobs holding;    /* running jobs that have what it needs, soonest to end first */
    struct jobs ahead;      /* pending jobs that go first, or that it depends on */
    int64_t start_time;     /* if every job runs to its time limit; 0 if there is no telling */
};

struct inspection engine_inspect(struct engine *engine, const struct job *job);

#endif
