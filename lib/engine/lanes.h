/* Pending jobs that wait only for their turn stand in lanes: one for each user, account, QoS and set of
 * partitions. The order within a lane never changes and its jobs meet the same limits, so a pass reads only
 * the front of each, and one user's backlog cannot hide another's job. */
#ifndef ENGINE_LANES_H
#define ENGINE_LANES_H

#include "engine/limits.h"
#include "engine/priority.h"

struct candidate {
    struct job *job;
    struct pool *pool;
    int64_t pass; /* the last that looked at it */

    /* Copied, because a pass sorts hundreds of lanes and looks at few of their jobs. */
    struct priority_basis basis;
    int64_t family, key;

    /* The limit that it last met, which spares later passes a look at the job. */
    struct limit_gauge gauge;
    unsigned wake;     /* enum lane_wake */
    bool is_lane_wide; /* once that limit is used up, it stops the rest of the lane too */
};

/* Whose ending jobs may lift the limits that were met in a lane. */
enum lane_wake {
    WAKE_NEVER = 0,
    WAKE_USER = 1 << 0,
    WAKE_ACCOUNT = 1 << 1,
    WAKE_ANY = 1 << 2,
};
/* Those flags, shifted by this, mean only jobs of the same QoS. */
enum { WITHIN_QOS = 3 };

struct lane {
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

    unsigned wake;     /* enum lane_wake */
    unsigned enrolled; /* the flags for which it is among the sleepers */
    bool is_stalled;   /* only limits were in the way, and none has eased since */

    bool is_owed; /* a quick pass left some of it unread */

    /* During a pass */
    size_t cursor;
    int64_t limit_misses;
};

struct lane_list {
    LIST_OF(struct lane *);
};

/* The lanes that have the same regions. */
struct district {
    uint64_t regions;
    struct lane_list lanes;
};

/* A lane that has waited for the end of a job with certain names. */
struct sleeper {
    uint64_t topic;
    struct lane *lane;
};

/* A large site has a thousand lanes or more, so an event finds those that it concerns without a visit to
 * each. */
struct lanes {
    LIST_OF(struct lane *);
    struct numbers ids; /* of the same lanes */
    struct {
        LIST_OF(struct district);
    } districts;
    struct {
        LIST_OF(struct sleeper); /* by topic */
    } sleepers;
    uint64_t *partition_regions; /* as site.partitions */
    uint64_t open_regions;       /* where something has changed since the last pass */
    int64_t passes;

    /* See examine_lanes() */
    int64_t rest_until;
    uint64_t owed_regions;
};

int64_t lane_id_of(const struct job *job);
struct lanes *lanes_of(struct engine *engine);
/* A lane of one job, apart from the engine's. */
struct lane *lane_alone(struct engine *engine, struct job *job);
/* The first from the cursor that this pass has not looked at, or NULL. Valid until the lane changes. */
struct candidate *lane_next(struct engine *engine, struct lane *lane, int64_t pass);
/* One of its jobs has met a limit. `wake` is a single flag, or WAKE_NEVER. */
void lane_await(struct engine *engine, struct lane *lane, const struct job *job, unsigned wake);

/* These four do nothing until the lanes have been loaded. */
void lanes_add(struct engine *engine, const struct job *job);
void lanes_remove(struct engine *engine, const struct job *job);
/* The job has given up what it held. */
void lanes_note_release(struct engine *engine, const struct job *job);
void lanes_forget(struct engine *engine);

#endif
