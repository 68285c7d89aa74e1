/* What happens to jobs because time passes. Times here are in milliseconds. */
#ifndef ENGINE_JOB_EVENTS_H
#define ENGINE_JOB_EVENTS_H

#include "engine/engine.h"

/* When the job's next event falls, or 0. */
int64_t events_due(struct engine *engine, const struct job *job);
/* Of the whole cluster, or UNLIMITED. */
int64_t events_next(struct engine *engine);

#endif
