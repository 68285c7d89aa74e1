/* Nodes that a job may not use although they have room. A set of them is a flag for each node of the site. */
#ifndef ENGINE_SCHEDULER_NODES_BARRIERS_H
#define ENGINE_SCHEDULER_NODES_BARRIERS_H

#include "engine/engine.h"

/* Those that are down or drained; NULL if there are none. */
const bool *barriers_out_of_service(const struct site *site);
/* A set to add to. `barred` may be NULL. */
bool *barriers_copy(const struct site *site, const bool *barred);
/* With those added that reservations keep from a job that runs from `start` to `end`. */
const bool *barriers_with_reservations(const struct site *site, const bool *barred, const struct job *job,
                                       int64_t start, int64_t end);

#endif
