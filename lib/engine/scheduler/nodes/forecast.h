/* When pending jobs are expected to start, if every job runs to its time limit. */
#ifndef ENGINE_SCHEDULER_NODES_FORECAST_H
#define ENGINE_SCHEDULER_NODES_FORECAST_H

#include "engine/engine.h"

struct forecast {
    int64_t key; /* of the job */
    int64_t start_time;
    struct allocation allocation;
};

struct forecasts {
    LIST_OF(struct forecast);
};

/* For the jobs near the head of the queue that wait only for their turn. Worked out once a transaction, and
 * not cheap: ask only when a start time is really shown. NULL for any other job. */
const struct forecast *forecast_of(struct engine *engine, const struct job *job);

/* For a job from engine_dry_run(), behind the queue. False if it fits nowhere. */
bool forecast_newcomer(struct engine *engine, const struct job *job, struct forecast *forecast);

#endif
