/* The shares of its time limit at which a job has asked for mail. The two make a row of events.c. */
#ifndef ENGINE_JOB_TIME_MARKS_H
#define ENGINE_JOB_TIME_MARKS_H

#include "engine/engine.h"

/* The run time at which it reaches the next, or UNLIMITED. */
int64_t time_marks_next(struct engine *engine, const struct job *job);
/* Announces those that it has reached. Each leaves its request, so none comes again after a requeue. */
void time_marks_pass(struct engine *engine, struct job *job);

#endif
