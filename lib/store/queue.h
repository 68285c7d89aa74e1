/* What only the engine does with the job table: writing it, and reading it in the order of work. */
#ifndef STORE_QUEUE_H
#define STORE_QUEUE_H

#include "store/jobs.h"

/* Inserts a job that has no key yet, and gives it one. Its ids do not change afterwards. */
void store_save_job(struct store *store, struct job *job);
/* All but the request, of a row that was active when it was last saved. */
void store_save_progress(struct store *store, const struct job *job);
void store_save_task(struct store *store, const struct job *job);
/* Only reason, last_obstacle and limit. */
void store_save_reason(struct store *store, const struct job *job);

struct due_job {
    int64_t time, key;
};
/* The job whose event is first. The time is UNLIMITED if none has an event ahead. */
struct due_job store_first_due(struct store *store);

struct subqueue_size {
    int64_t subqueue, jobs;
};
struct subqueue_sizes {
    LIST_OF(struct subqueue_size);
};
/* Of those that hold pending jobs. */
struct subqueue_sizes store_subqueue_sizes(struct store *store);
/* The jobs in them that have no reason yet, by key. */
struct numbers store_unexplained_keys(struct store *store);
/* A subqueue's jobs go by rank, highest first, then by id, then by key. */
struct subqueue_position {
    int64_t rank, id, key;
};
typedef void subqueue_visitor(void *context, struct job *job, struct pool *pool);
/* Hands over up to `most` jobs behind `after` (NULL: from the start), each with the pool that holds it. */
void store_read_subqueue(struct store *store, int64_t subqueue, const struct subqueue_position *after,
                         int64_t most, subqueue_visitor *visit, void *context);

struct numbers store_active_keys(struct store *store);

#endif
