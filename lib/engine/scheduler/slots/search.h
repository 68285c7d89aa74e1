/* One walk over the queue instances in search of a job's slots. */
#ifndef ENGINE_SCHEDULER_SLOTS_SEARCH_H
#define ENGINE_SCHEDULER_SLOTS_SEARCH_H

#include "engine/scheduler/slots/slots.h"

struct slot_terms {
    struct slot_load *load; /* a search leaves it as it found it, and likewise the quotas */
    const struct slot_load *idle;
    struct quotas *quotas;
    enum slot_view view;
    bool ignores_quotas;
    const struct instances *instances; /* NULL: slots_to_try() */
};

struct slot_pick {
    struct instance instance;
    int64_t slots;
};

struct slot_picks {
    LIST_OF(struct slot_pick); /* the script runs on the first */
    const struct parallel_env *parallel_env;
    bool has_met_quota;
};

/* Empty if the job does not fit. Adds what stood in its way to `obstacles`. */
struct slot_picks slots_search(const struct request *request, struct slot_terms terms,
                               struct slot_obstacles *obstacles);

#endif
