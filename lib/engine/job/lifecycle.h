/* A job's way from pending to its end. Every change of state is made here. */
#ifndef ENGINE_JOB_LIFECYCLE_H
#define ENGINE_JOB_LIFECYCLE_H

#include "engine/scheduler/scheduler.h"

/* Ends the change of a pending job: finds what it waits for, and puts it in its subqueue if that is only its
 * turn. */
void lifecycle_queue(struct engine *engine, struct job *job);
/* The same, for one that is as the table has it. */
void lifecycle_review(struct engine *engine, struct job *job);
/* Reviews the jobs that others' starts and ends have woken. */
void lifecycle_review_woken(struct engine *engine);

/* Of a row of unsplit tasks it starts the first; `job` then stands for the rest, if any. */
void lifecycle_start(struct engine *engine, struct job *job, const struct grant *grant);
/* Undoes that, for an attempt that never ran. */
void lifecycle_unstart(struct engine *engine, struct job *job);
/* Ends a job in any active state. */
void lifecycle_stop(struct engine *engine, struct job *job, enum job_state state,
                    enum requeue_mode requeue_mode);
/* Its processes are gone, or it never had any. */
void lifecycle_finish(struct engine *engine, struct job *job, const struct outcome *outcome,
                      enum requeue_mode requeue_mode);
/* At its leave_time. */
void lifecycle_leave(struct engine *engine, struct job *job);
/* As lifecycle_finish(), but it stays completing, as a new attempt that is its site's epilogs. */
void lifecycle_begin_epilog(struct engine *engine, struct job *job, const struct outcome *outcome,
                            enum requeue_mode requeue_mode);
/* Returns an ended job to the queue. */
void lifecycle_revive(struct engine *engine, struct job *job, enum requeue_mode requeue_mode);
void lifecycle_set_suspended(struct engine *engine, struct job *job, bool suspended);
/* After a failure that is not the job's own. */
enum requeue_mode lifecycle_requeue_after_failure(const struct engine *engine, const struct job *job);
/* Who is named when the site itself cancels a job. */
const char *lifecycle_canceller(const struct engine *engine);

#endif
