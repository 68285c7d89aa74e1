/* What a node has free of each gres, and which of it a job gets. */
#ifndef ENGINE_SCHEDULER_NODES_GRES_SUPPLY_H
#define ENGINE_SCHEDULER_NODES_GRES_SUPPLY_H

#include "engine/scheduler/nodes/node_fit.h"

int64_t gres_supply_free(const struct fitting *fitting, const struct gres_need *need,
                         const struct hardware *hardware, const struct node_load *load);
/* All the node's CPUs, unless the job's must be on the sockets of its gres. */
int64_t gres_supply_near_cpus(const struct fitting *fitting, const struct hardware *hardware);
/* Fills the share's gpu_mask, other and devices. */
void gres_supply_take(const struct fitting *fitting, const struct node_load *load,
                      const struct node_offer *offer, struct share *share);

#endif
