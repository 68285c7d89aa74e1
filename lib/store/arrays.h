/* Questions about a whole array, answered without loading its rows. */
#ifndef STORE_ARRAYS_H
#define STORE_ARRAYS_H

#include "store/store.h"

bool store_array_is_active(struct store *store, int64_t array_id);
/* Whether it has more than one row. */
bool store_array_is_split(struct store *store, int64_t array_id);
bool store_array_is_pending(struct store *store, int64_t array_id);
/* Whether all its tasks have completed. */
bool store_array_succeeded(struct store *store, int64_t array_id);
/* Of a task that never started, its end counts. */
int64_t store_array_last_start(struct store *store, int64_t array_id);
/* UNLIMITED while it is active. */
int64_t store_array_last_end(struct store *store, int64_t array_id);
struct numbers store_ended_tasks(struct store *store, int64_t array_id);

#endif
