/* Memory. Everything is allocated from the current pool and lives until that pool is freed, so no caller
 * frees single objects. A short command never needs more than the first pool; a loop that runs long wraps
 * each turn in pool_enter() and pool_leave(). Allocation never fails: it ends the program instead. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include <stddef.h>

struct pool;

/* Zeroed memory in the current pool. */
void *pool_alloc(size_t size);
void *pool_array(size_t count, size_t size);
/* Not zeroed, for a large array of which little is used. */
void *pool_reserve(size_t size);
#define pool_new(type) ((type *)pool_alloc(sizeof(type)))

/* A larger copy of `block`, in the pool that holds it (the current one for NULL). `block` stays valid. */
void *pool_grow(void *block, size_t used, size_t size);

/* Makes a new pool current. pool_leave() frees it and makes the earlier one current again. */
struct pool *pool_enter(void);
void pool_leave(struct pool *pool);

/* For data that outlives the scope that makes it. pool_use() returns the pool that was current. */
struct pool *pool_create(void);
struct pool *pool_use(struct pool *pool);
struct pool *pool_current(void);
void pool_free(struct pool *pool);

#endif
