/* Merges subqueues into one queue, by priority. */
#ifndef ENGINE_SCHEDULER_QUEUE_H
#define ENGINE_SCHEDULER_QUEUE_H

#include "engine/scheduler/subqueues.h"

struct queue;

/* `pass` differs from that of any earlier queue over the same subqueues. */
struct queue *queue_create(struct engine *engine, int64_t pass);
void queue_add(struct queue *queue, struct subqueue *subqueue);
/* The next job and its subqueue, whose cursor is on it, or NULL. The subqueues may change between calls. */
struct job *queue_next(struct queue *queue, struct subqueue **subqueue);
/* Leaves out the rest of the last job's subqueue. */
void queue_drop(struct queue *queue);
/* Leaves out every subqueue that has only this partition. `are_owed` says that a later pass must make up for
 * it.
 */
void queue_drop_partition(struct queue *queue, const struct partition *partition, bool are_owed);

#endif
