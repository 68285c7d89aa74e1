/* Which partitions have nodes in common. */
#ifndef ENGINE_SCHEDULER_NODES_OVERLAPS_H
#define ENGINE_SCHEDULER_NODES_OVERLAPS_H

#include "engine/engine.h"

struct overlap {
    uint64_t own;     /* its bit; a site of very many partitions uses each for several */
    uint64_t regions; /* the bits of all that share a node with it */
    size_t twin;      /* the index of the first with just the same nodes */
};

/* As site.partitions. */
const struct overlap *overlaps_of(struct engine *engine);

#endif
