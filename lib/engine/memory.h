/* What the engine keeps during one transaction. Each part is loaded when first needed, and then kept in step
 * with the table, so that a command pays only for what it touches and a long simulation stays in memory. */
#ifndef ENGINE_MEMORY_H
#define ENGINE_MEMORY_H

#include "engine/engine.h"

struct engine_memory {
    struct pool *engine_pool, *site_pool;
    struct pool *pool; /* the transaction's */

    struct running *running;
    struct subqueues *subqueues;
    struct books *books;
    struct standings *standings;
    struct forecasts *forecasts;
    struct faults *faults;

    /* Pools of job copies that a caller further up may still be using. */
    struct {
        LIST_OF(struct pool *);
    } retired;

    struct numbers fresh; /* keys of jobs that have joined a subqueue and have no reason yet */
    struct numbers woken; /* keys of pending jobs to review */
    bool is_freed;        /* something has given way since the last pass */
    bool needs_reasons;   /* a pass has left the reasons as they were */
    bool is_disturbed;    /* real processes must start, end or get a signal */
    int64_t changes;      /* counts saved jobs */
};

/* Pool memory for the length of the transaction. */
#define memory_add(engine, list, value)                               \
    do {                                                              \
        struct pool *earlier_pool = pool_use((engine)->memory->pool); \
        list_add(list, value);                                        \
        pool_use(earlier_pool);                                       \
    } while (0)

void memory_retire(struct engine *engine, struct pool *pool);
void memory_free_retired(struct engine *engine);
/* Drops all that was loaded under the present site. */
void memory_forget_jobs(struct engine *engine);

#endif
