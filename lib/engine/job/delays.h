/* The short delays of a real cluster, which MockTiming=real adds. All run on the cluster's clock. Each is
 * long enough for a tool to meet it every time, and not now and then: docs/timing.md has the measurements.
 */
#ifndef ENGINE_JOB_DELAYS_H
#define ENGINE_JOB_DELAYS_H

#include "engine/engine.h"

/* The first second at which a job that joins the queue now may start, or 0 for at once. */
int64_t delays_first_start(const struct engine *engine, const struct job *job);
/* The run time at which its node reports that the job has begun, or UNLIMITED. */
int64_t delays_start_report(struct engine *engine, const struct job *job);
/* The millisecond at which a job whose processes are gone now leaves the queue, or 0 for at once. */
int64_t delays_leave_time(const struct engine *engine, const struct job *job);
/* By how many seconds accounting is behind. */
int64_t delays_accounting_lag(const struct engine *engine);
/* The second at which accounting hears of an ended job's end, or 0 if it has. */
int64_t delays_accounted_time(const struct engine *engine, const struct job *job);

#endif
