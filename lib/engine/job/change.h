/* Every change of a job lies between these two calls, which keep all that is derived from it in step. */
#ifndef ENGINE_JOB_CHANGE_H
#define ENGINE_JOB_CHANGE_H

#include "engine/engine.h"

/* `job` is as the table has it. */
void change_begin(struct engine *engine, const struct job *job);
/* Saves it. Alone, it adds a new row. */
void change_end(struct engine *engine, struct job *job);
/* The same, at less cost, for a job that was active and whose request has not changed. */
void change_end_progress(struct engine *engine, struct job *job);
/* Sets the reason of a job that stays in its subqueue. `hit` counts only for REASON_LIMIT. False if it
 * had that one already. */
bool change_reason(struct engine *engine, struct job *job, enum reason reason, const struct limit_hit *hit);
/* Sets it in the struct alone, between the first two. */
void set_reason(struct job *job, enum reason reason, const struct limit_hit *hit);
/* Brings a caller's copy up to date: one operation may have changed other jobs. */
void change_reload(struct engine *engine, struct job *job);
void change_announce(struct engine *engine, const struct job *job, enum job_event event);

#endif
