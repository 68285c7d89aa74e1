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

/* UNLIMITED if no job has an event ahead. */
int64_t store_next_due(struct store *store);
/* The job whose event is first, if it falls by `time`. */
struct job *store_first_due(struct store *store, int64_t time);

/* The lowest subqueue above `subqueue` that has jobs, or SUBQUEUE_NONE. */
int64_t store_next_subqueue(struct store *store, int64_t subqueue);
/* A subqueue's jobs go by rank, highest first, then by id, then by key. */
struct subqueue_position {
    int64_t rank, id, key;
};
typedef void subqueue_visitor(void *context, struct job *job, struct pool *pool);
/* Hands over up to `most` jobs behind `after` (NULL: from the start), each with the pool that holds it, and
 * returns how many there were. */
int64_t store_read_subqueue(struct store *store, int64_t subqueue, const struct subqueue_position *after,
                            int64_t most, subqueue_visitor *visit, void *context);

struct numbers store_active_keys(struct store *store);
bool store_array_is_active(struct store *store, int64_t array_id);
/* NO_TASK stands for unsplit tasks that were cancelled together. */
struct numbers store_ended_tasks(struct store *store, int64_t array_id);
/* Whether the user has another job of that name that runs, or that is pending and older. */
bool store_has_namesake_ahead(struct store *store, const struct job *job);

#endif
