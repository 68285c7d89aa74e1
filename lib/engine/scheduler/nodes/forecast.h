/* When and where pending jobs are expected to start. */
#ifndef ENGINE_SCHEDULER_NODES_FORECAST_H
#define ENGINE_SCHEDULER_NODES_FORECAST_H

#include "engine/scheduler/scheduler.h"

/* The scheduler's operation `forecast`. */
const struct forecast *forecast_on_nodes(struct engine *engine, const struct job *job);

#endif
