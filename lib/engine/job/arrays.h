/* Job arrays. */
#ifndef ENGINE_JOB_ARRAYS_H
#define ENGINE_JOB_ARRAYS_H

#include "engine/engine.h"

/* As engine_split(), but the result is in the middle of a change, which the caller ends. */
struct job *arrays_detach(struct engine *engine, struct job *job, const struct ranges *tasks);

#endif
