/* Turns the chosen nodes into an allocation, with the tasks laid out as the job's environment tells them. */
#ifndef ENGINE_SCHEDULER_NODES_NODE_GRANT_H
#define ENGINE_SCHEDULER_NODES_NODE_GRANT_H

#include "engine/scheduler/nodes/node_choice.h"

/* Fills all of the allocation but charge_per_hour, and uses up `offers`. */
void node_grant(const struct fitting *fitting, const struct occupancy *occupancy, struct node_offers *offers,
                struct allocation *allocation);

#endif
