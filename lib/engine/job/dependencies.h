/* Dependencies between jobs. */
#ifndef ENGINE_JOB_DEPENDENCIES_H
#define ENGINE_JOB_DEPENDENCIES_H

#include "engine/engine.h"

/* Checks that a new or changed job's dependencies can be had, and marks those on arrays. */
bool dependencies_resolve(struct engine *engine, struct job *job, struct refusal *why);

/* Brings their states up to date. Gives REASON_NONE, REASON_DEPENDENCY or REASON_DEPENDENCY_NEVER, and in
 * `retry_time` when a delay runs out, or 0. */
enum reason dependencies_check(struct engine *engine, struct job *job, int64_t *retry_time);
/* Asks to be woken for those that are open. The job has a key. */
void dependencies_await(struct engine *engine, const struct job *job);
/* Those of a row's unsplit tasks whose counterpart in another array has ended. Ask before awaiting. */
struct numbers dependencies_decided_tasks(struct engine *engine, const struct job *job);

/* Queue the jobs that wait for this one to be reviewed. */
void dependencies_note_start(struct engine *engine, const struct job *job);
void dependencies_note_end(struct engine *engine, const struct job *job, bool is_family_over);
/* These of its tasks are gone without a record. */
void dependencies_note_drop(struct engine *engine, const struct job *job, const struct ranges *tasks);
/* It gets another name, or stops running, and so may no longer hold back a singleton. */
void dependencies_note_departure(struct engine *engine, const struct job *job);

#endif
