/* What the engine keeps during one transaction. */
#ifndef ENGINE_MEMORY_H
#define ENGINE_MEMORY_H

#include "base/map.h"
#include "engine/admission/growth.h"

/* The scheduler's work that is still to do; see scheduler/pass.c. */
struct agenda {
    uint64_t regions; /* where something has given way */
    bool has_eased_limits;
    struct numbers arrivals; /* keys of the first few jobs that have joined the queue */
    uint64_t arrival_regions;

    uint64_t unexplained_regions;
    struct numbers unexplained_jobs;
    bool has_unexplained_arrivals; /* beyond those */
};

struct engine_memory {
    struct pool *engine_pool, *site_pool;
    struct pool *pool; /* the transaction's */

    /* Caches. Each is read when first needed and then kept in step with the store, so that a command pays
     * only for what it touches and a long simulation stays in memory. Dropping one never changes a result. */
    struct running *running;
    struct queue *queue;
    struct map shapes;
    struct overlap *overlaps;
    struct vacancies *vacancies;
    struct slot_state *slots;
    struct plan *plan;
    struct books *books;
    struct share_tree *share_tree;
    struct faults *faults;

    /* Pools of job copies that a caller further up may still be using. */
    struct {
        LIST_OF(struct pool *);
    } retired;

    const struct site *stored_site; /* while engine->site has grown beyond it, else NULL */
    struct assumptions assumptions;

    struct agenda agenda;
    struct numbers woken;          /* keys of pending jobs to review */
    struct owners accrual_changes; /* of jobs that may have left places under limits on accrual */
    bool is_disturbed;             /* real processes must start, end or get a signal */
    int64_t passes;
};

/* Pool memory for the length of the transaction. */
#define memory_add(engine, list, value)                               \
    do {                                                              \
        struct pool *earlier_pool = pool_use((engine)->memory->pool); \
        list_add(list, value);                                        \
        pool_use(earlier_pool);                                       \
    } while (0)

/* Makes engine->site the stored one. */
void memory_load_site(struct engine *engine);
void memory_retire(struct engine *engine, struct pool *pool);
void memory_free_retired(struct engine *engine);
/* Drops all that was loaded under the present site. */
void memory_forget_jobs(struct engine *engine);

#endif
