/* One walk over the queue instances in search of a job's slots. */
#ifndef ENGINE_SCHEDULER_SLOTS_SEARCH_H
#define ENGINE_SCHEDULER_SLOTS_SEARCH_H

#include "engine/scheduler/slots/slots.h"

struct slot_terms {
    const struct jobs *running;
    enum slot_view view;
    bool ignores_quotas;
};

struct slot_pick {
    struct instance instance;
    int64_t slots;
};

struct slot_picks {
    LIST_OF(struct slot_pick); /* the script runs on the first */
    const struct parallel_env *parallel_env;
};

/* Empty if the job does not fit. Adds what stood in its way to `obstacles`. */
struct slot_picks slots_search(const struct site *site, const struct request *request,
                               struct slot_terms terms, struct slot_obstacles *obstacles);

#endif
