/* What a job needs for each slot, and how many slots a place can give it. */
#ifndef ENGINE_SCHEDULER_SLOTS_DEMANDS_H
#define ENGINE_SCHEDULER_SLOTS_DEMANDS_H

#include "engine/scheduler/slots/offers.h"

struct slot_demand {
    const struct resource *resource;
    const char *text;
    double number;
    bool is_default;    /* not asked for: it only counts where the resource is consumed */
    bool is_always_met; /* but for quotas: see RESOURCE_ANY_VALUE */
};

struct demands {
    LIST_OF(struct slot_demand);
};

/* Names that the site does not know are left out. */
struct demands demands_read(const struct site *site, const struct settings *resources);
/* Those of the request, and the defaults of slots and other consumables. */
struct demands demands_of(const struct site *site, const struct request *request);
/* Puts what was asked for in the order of the alphabet. Takes what demands_of() gave. */
void demands_sort(struct demands *demands);
const struct slot_demand *demands_find(const struct demands *demands, const char *name);
/* What so many slots consume, slots aside. Only a job's first share holds what is consumed once a job. */
struct amounts demands_consumed(const struct demands *demands, int64_t slots, bool is_first_share);

/* How many slots the offer is enough for; UNLIMITED if it does not depend on their number. */
int64_t demand_slots(const struct slot_demand *demand, const struct offer *offer);
/* The least of that over one level. When the result is 0, `lacking` is the cause. */
int64_t demands_slots_at(const struct demands *demands, const struct slot_load *load, enum offer_level level,
                         struct instance place, struct offer *lacking);
/* One that was asked for and that no level down to `deepest` has a value for, or NULL. */
const struct slot_demand *demands_unknown(const struct demands *demands, const struct slot_load *load,
                                          enum offer_level deepest, struct instance place);
/* Whether the place has them all, for one slot. */
bool demands_met(const struct demands *demands, const struct slot_load *load, enum offer_level deepest,
                 struct instance place);

#endif
