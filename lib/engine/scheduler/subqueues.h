/* Pending jobs that wait only for their turn stand in subqueues: one for each user, account, QoS and set of
 * partitions. The order within a subqueue never changes and its jobs meet the same limits, so a pass reads
 * only the front of each, and one user's backlog cannot hide another's job. */
#ifndef ENGINE_SCHEDULER_SUBQUEUES_H
#define ENGINE_SCHEDULER_SUBQUEUES_H

#include "engine/accounting/limits.h"
#include "engine/accounting/priority.h"

struct candidate {
    struct job *job;
    struct pool *pool;
    int64_t pass; /* the last that looked at it */

    /* Copied, because a pass sorts hundreds of subqueues and looks at few of their jobs. */
    struct priority_basis basis;
    int64_t family, key;

    /* The limit that it last met, which spares later passes a look at the job. */
    struct limit_gauge gauge;
    unsigned wake;         /* enum subqueue_wake */
    bool is_subqueue_wide; /* once that limit is used up, it stops the rest of the subqueue too */
};

/* Whose ending jobs may lift the limits that were met in a subqueue. */
enum subqueue_wake {
    WAKE_NEVER = 0,
    WAKE_USER = 1 << 0,
    WAKE_ACCOUNT = 1 << 1,
    WAKE_ANY = 1 << 2,
};
/* Those flags, shifted by this, mean only jobs of the same QoS. */
enum { WITHIN_QOS = 3 };

struct subqueue {
    int64_t id;
    struct {
        LIST_OF(struct candidate);
    } front;
    bool is_complete; /* the front is all of it */
    int64_t batch;    /* how many to read next */

    struct {
        LIST_OF(const struct partition *); /* highest tier first; none for slots */
    } partitions;
    int64_t tier;     /* the highest, or UNLIMITED within a reservation */
    uint64_t regions; /* bits for the sets of partitions that share nodes */
    double fair_share;
    int64_t fair_share_edition;

    unsigned wake;     /* enum subqueue_wake */
    unsigned enrolled; /* the flags for which it is among the sleepers */
    bool is_stalled;   /* only limits were in the way, and none has eased since */

    bool is_owed; /* a quick pass left some of it unread */

    /* During a pass */
    size_t cursor;
    int64_t limit_misses;
};

struct subqueue_list {
    LIST_OF(struct subqueue *);
};

/* The subqueues that have the same regions. */
struct district {
    uint64_t regions;
    struct subqueue_list subqueues;
};

/* A subqueue that has waited for the end of a job with certain names. */
struct sleeper {
    uint64_t topic;
    struct subqueue *subqueue;
};

/* A large site has a thousand subqueues or more, so an event finds those that it concerns without a visit to
 * each. */
struct subqueues {
    LIST_OF(struct subqueue *);
    struct numbers ids; /* of the same subqueues */
    struct {
        LIST_OF(struct district);
    } districts;
    struct {
        LIST_OF(struct sleeper); /* by topic */
    } sleepers;
    uint64_t *partition_regions; /* as site.partitions */
    uint64_t open_regions;       /* where something has changed since the last pass */
    int64_t passes;

    /* See examine_subqueues() */
    int64_t rest_until;
    uint64_t owed_regions;
};

int64_t subqueue_id_of(const struct job *job);
struct subqueues *subqueues_of(struct engine *engine);
/* A subqueue of one job, apart from the engine's. */
struct subqueue *subqueue_alone(struct engine *engine, struct job *job);
/* The first from the cursor that this pass has not looked at, or NULL. Valid until the subqueue changes. */
struct candidate *subqueue_next(struct engine *engine, struct subqueue *subqueue, int64_t pass);
/* One of its jobs has met a limit. `wake` is a single flag, or WAKE_NEVER. */
void subqueue_await(struct engine *engine, struct subqueue *subqueue, const struct job *job, unsigned wake);

/* These four do nothing until the subqueues have been loaded. */
void subqueues_add(struct engine *engine, const struct job *job);
void subqueues_remove(struct engine *engine, const struct job *job);
/* The job has given up what it held. */
void subqueues_note_release(struct engine *engine, const struct job *job);
void subqueues_forget(struct engine *engine);

#endif
