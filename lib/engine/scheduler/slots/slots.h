/* Chooses queues and hosts for a job that asks for slots, under consumables and quotas. */
#ifndef ENGINE_SCHEDULER_SLOTS_SLOTS_H
#define ENGINE_SCHEDULER_SLOTS_SLOTS_H

#include "engine/scheduler/scheduler.h"
#include "engine/scheduler/slots/quotas.h"

/* The hard time resource, or 0; and how a site's rule sets it. */
int64_t slots_asked_time(const struct request *request);
void slots_ask_for_time(struct request *request, int64_t seconds);
/* Fills job->wanted, and request.time_limit from the hard time resource. Refuses an unknown queue
 * (REFUSAL_UNKNOWN_PARTITION) or project (REFUSAL_ACCOUNT); resources and parallel environments are the
 * dialect's to check. */
bool slots_resolve(struct engine *engine, struct job *job, struct refusal *why);

/* Beside engine_allocated(). Gives REASON_NONE and fills `grant`, or REASON_RESOURCES, or REASON_LIMIT with
 * `hit` when only a quota is in the way, or REASON_BAD_CONSTRAINTS when not even an empty cluster would do.
 */
enum reason slots_find(struct engine *engine, const struct job *job, struct grant *grant,
                       struct limit_hit *hit);

/* ---- Why a job does not start ---- */

enum slot_view {
    VIEW_SCHEDULER, /* beside the running jobs; full and closed queues are passed over in silence */
    VIEW_NOW,       /* beside the running jobs */
    VIEW_IDLE,      /* with no job running and every queue open: whether it could ever start */
    VIEW_EMPTY,     /* the same with no load known, as Grid Engine verifies: mem_free cannot be had */
};

static inline bool view_is_of_present(enum slot_view view)
{
    return view == VIEW_SCHEDULER || view == VIEW_NOW;
}

enum obstacle_kind {
    OBSTACLE_QUEUE_NOT_ASKED,  /* queue, and host if only that instance is left out */
    OBSTACLE_QUEUE_BOUND,      /* queue, offer: none of its instances could ever do */
    OBSTACLE_QUEUE_PROJECT,    /* queue: it does not take the job's project, or lack of one */
    OBSTACLE_QUEUE_LACKS_ENV,  /* queue, parallel_env */
    OBSTACLE_QUEUE_TYPE,       /* queue, and host unless the job is immediate */
    OBSTACLE_QUEUE_CLOSED,     /* queue, host: disabled, suspended or down */
    OBSTACLE_FORCED_RESOURCE,  /* host, offer, and queue unless the resource is the host's */
    OBSTACLE_UNKNOWN_RESOURCE, /* queue, host, offer.resource */
    OBSTACLE_SHORTAGE,         /* offer, the host and queue as far as its level has them, maybe a quota */
    OBSTACLE_QUOTA,            /* quota, hit, and the slots that it still allows */
    OBSTACLE_TOO_FEW_SLOTS,    /* parallel_env, slots */
};

struct slot_obstacle {
    enum obstacle_kind kind;
    const struct partition *queue;
    const struct node *host;
    const struct parallel_env *parallel_env;
    struct offer offer;
    const struct quota_counter *quota;
    struct limit_hit hit;
    int64_t slots;
};

struct slot_obstacles {
    LIST_OF(struct slot_obstacle);
};

/* Whether the job would start, holds and dependencies aside. Adds what stood in its way, in the order met,
 * unless `obstacles` is NULL. Only job->request is read. sge/obstacles.h words the result. */
bool slots_explain(struct engine *engine, const struct job *job, enum slot_view view,
                   struct slot_obstacles *obstacles);

/* Whether some queue instance matches a name or pattern: QUEUE, QUEUE@HOST or QUEUE@@GROUP. */
bool slots_queue_exists(const struct site *site, const char *pattern);
bool slots_queue_matches(const struct site *site, const char *pattern, const struct partition *queue,
                         const struct node *host);
/* What the request asks of a resource for each slot, or the resource's default if it is consumable. */
int64_t slots_asked(const struct request *request, const struct resource *resource);

/* By its project and parallel environment. */
bool slots_queue_takes(const struct request *request, const struct partition *queue);
/* Whether the instance has what the job asks for, were it idle and open. Forced resources aside. */
bool slots_instance_suits(const struct slot_load *idle, const struct request *request,
                          struct instance instance);

#endif
