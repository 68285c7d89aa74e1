/* Which running jobs give way to a job that may preempt them. */
#ifndef ENGINE_SCHEDULER_NODES_VICTIMS_H
#define ENGINE_SCHEDULER_NODES_VICTIMS_H

#include "engine/job/preemption.h"
#include "engine/scheduler/nodes/occupancy.h"
#include "engine/scheduler/scheduler.h"

/* Whether anything runs that a job of its shape may preempt there, at some time and with some priority. */
bool victims_exist(struct engine *engine, const struct job *job, const struct partition *partition);
/* Those that it may preempt there at `time`, in the order in which they are taken. */
struct jobs victims_at(struct engine *engine, const struct job *job, const struct partition *partition,
                       int64_t time);
/* Takes out of the occupancy what preempting the job would free. */
void victim_release(const struct site *site, struct occupancy *occupancy, const struct job *victim);

/* Places a job that has no room, or no licences, where preemption makes them. Then decision->victims are to
 * be preempted now, and all is free at `free_time`, which is 0 if nothing is left to do or to wait for.
 * Otherwise it may set decision->retry_time. */
bool victims_choose(struct engine *engine, const struct job *job, const struct partition *partition,
                    const bool *barred, struct decision *decision, int64_t *free_time);

#endif
