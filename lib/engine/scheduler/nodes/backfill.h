/* Whether a job can start on a partition's nodes now, given the jobs that the pass has turned down before it.
 */
#ifndef ENGINE_SCHEDULER_NODES_BACKFILL_H
#define ENGINE_SCHEDULER_NODES_BACKFILL_H

#include "engine/scheduler/pass.h"

/* The scheduler's operations of those names */
bool backfill_is_closed(struct pass *pass, const struct subqueue *subqueue);
int64_t backfill_screen(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                        struct shape *shape);
void backfill_try_to_start(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                           struct decision *decision);

/* The same in one partition. A job that lacks room gets REASON_RESOURCES if it is now first in line there,
 * REASON_PRIORITY behind one that is, and otherwise what no ending job would cure. */
void backfill_try(struct pass *pass, const struct job *job, const struct partition *partition,
                  struct decision *decision);

#endif
