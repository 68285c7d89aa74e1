/* One scheduling pass over nodes: whether a job can start now, given the jobs that were turned down before
 * it. The first job that a partition cannot take claims the nodes that will free up soonest. Later jobs may
 * still start (backfill) if they keep off those nodes or will be gone in time. */
#ifndef ENGINE_SCHEDULER_NODES_BACKFILL_H
#define ENGINE_SCHEDULER_NODES_BACKFILL_H

#include "engine/scheduler/slots/room.h"
#include "engine/scheduler/slots/slots.h"

/* A partition during the pass. */
struct field {
    const struct job *first_in_line;
    int64_t tried; /* jobs behind that one */
    bool is_set_aside, has_lacked_nodes;

    bool is_claim_known;
    int64_t claim_time; /* UNLIMITED if it claims nothing */
    struct allocation claim;
};

struct pass {
    struct engine *engine;
    bool wants_reasons;
    bool is_quick;        /* it stops at each partition's first in line */
    int64_t examined;     /* jobs that it turned down */
    bool *set_aside;      /* nodes out of service or kept by waiting jobs from later ones; or NULL */
    struct field *fields; /* as site.partitions */
    struct pool *pool;

    struct slot_room *slot_room; /* NULL until a job asks for slots */
    int64_t slot_room_edition;   /* the engine's count of changes when it was made */
};

struct pass *pass_begin(struct engine *engine, bool wants_reasons);
struct field *pass_field(const struct pass *pass, const struct partition *partition);
/* Whether no further job can start in the partition during this pass. */
bool pass_is_closed(struct pass *pass, const struct partition *partition);
/* Whether the pass has kept a pointer to the job. */
bool pass_refers_to(const struct pass *pass, const struct job *job);
/* REASON_NONE, with `grant`, if the job can start there. */
enum reason pass_try(struct pass *pass, struct job *job, const struct partition *partition,
                     struct slot_grant *grant, struct limit_hit *hit);

#endif
