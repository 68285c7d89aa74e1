/* The queue: pending jobs that wait only for their turn. It is kept as subqueues, one for each user, account,
 * QoS and set of partitions. The order within one never changes and its jobs meet the same limits, so a pass
 * reads only the front of each, and one user's backlog cannot hide another's job. */
#ifndef ENGINE_SCHEDULER_QUEUE_H
#define ENGINE_SCHEDULER_QUEUE_H

#include "base/map.h"
#include "engine/accounting/priority.h"
#include "engine/scheduler/scheduler.h"

/* What the jobs with the same scheduler->shape_of() share. */
struct shape {
    int64_t longest;     /* longer ones cannot start in pass number `pass` */
    int64_t pass, epoch; /* when it was last screened */
    /* What its scheduler has worked out */
    struct node_need *nodes;
    struct slot_shape *slots;
};

/* A pass goes through hundreds of these and looks at few of their jobs, so what it needs is copied. */
struct candidate {
    struct shape *shape;
    int64_t length;           /* the least time that it can be given */
    struct limit_watch watch; /* the limit that it last met */
    struct priority_basis basis;
    int64_t family, key;
    struct job *job;
    struct pool *pool;
};

/* When a subqueue's next job is due: by tier, priority, and submission. */
struct turn {
    int64_t tier, priority, family, key;
    struct subqueue *subqueue;
};

struct subqueue {
    int64_t id;
    uint64_t regions;
    size_t count; /* of its jobs; only those at the front have been read */
    struct {
        LIST_OF(struct candidate);
    } front;
    struct {
        LIST_OF(const struct partition *); /* highest tier first */
    } partitions;
    int64_t tier;              /* the highest, or UNLIMITED within a reservation */
    bool has_other_partitions; /* that the site does not know by name, such as patterns */
    bool has_reservation;
    const char *qos;
    double fair_share;
    int64_t fair_share_edition;

    /* During a walk */
    size_t cursor;
    size_t skipped;   /* just before the cursor, without a turn */
    struct turn turn; /* the latest so far, or zeroed */
    int64_t due_key;  /* of the job that the turn is for */
    int64_t misses;
};

struct subqueues {
    LIST_OF(struct subqueue *);
};

int64_t subqueue_id_of(const struct job *job);
/* Of the partitions that it asks for; all if it names none. */
uint64_t queue_regions_of(struct engine *engine, const struct job *job);
/* One of just this job, apart from the queue. */
struct subqueue *subqueue_alone(struct engine *engine, struct job *job);
void subqueue_read_more(struct engine *engine, struct subqueue *subqueue);

/* The job at the cursor, or NULL. Valid until the subqueue changes. */
static inline struct candidate *subqueue_peek(struct engine *engine, struct subqueue *subqueue)
{
    if (subqueue->cursor == subqueue->front.count && subqueue->front.count < subqueue->count)
        subqueue_read_more(engine, subqueue);
    return subqueue->cursor < subqueue->front.count ? &subqueue->front.items[subqueue->cursor] : NULL;
}

struct shape *queue_shape_of(struct engine *engine, const struct job *job);

/* Those with jobs in these regions, ready for a walk. A subqueue that reaches into further regions adds them.
 */
struct subqueues queue_select(struct engine *engine, uint64_t *regions);
/* How many subqueues have jobs. */
size_t queue_breadth(struct engine *engine);
/* These three do nothing until the queue has been read. */
void queue_add(struct engine *engine, const struct job *job);
void queue_remove(struct engine *engine, const struct job *job);
void queue_forget(struct engine *engine);

/* A heap that gives subqueues in the order of the jobs at their cursors. */
struct turns {
    struct turn *items;
    size_t count;
};

/* An empty one, with room for these. */
struct turns turns_for(const struct subqueues *subqueues);
/* Unless it has no further job. */
void turns_add(struct engine *engine, struct turns *turns, struct subqueue *subqueue);
void turns_put(struct turns *turns, const struct turn *turn);
struct turn turns_take(const struct site *site, struct turns *turns);

/* Shows the jobs of the whole queue in their order, for as long as the visitor wants. */
enum visit { VISIT_NEXT, VISIT_OTHER_SUBQUEUES, VISIT_NO_MORE };
typedef enum visit queue_visitor(void *context, struct subqueue *subqueue, const struct job *job);
void queue_visit(struct engine *engine, queue_visitor *visit, void *context);

#endif
