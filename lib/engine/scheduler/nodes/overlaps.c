#include "engine/scheduler/nodes/overlaps.h"

#include "engine/memory.h"

const struct overlap *overlaps_of(struct engine *engine)
{
    if (engine->memory->overlaps)
        return engine->memory->overlaps;

    const struct partition *partitions = engine->site->partitions.items;
    size_t count = engine->site->partitions.count;
    uint64_t *on_node = pool_array(engine->site->nodes.count, sizeof *on_node);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct overlap *overlaps = engine->memory->overlaps = pool_array(count, sizeof *overlaps);
    pool_use(earlier);

    for (size_t i = 0; i < count; i++) {
        overlaps[i].own = UINT64_C(1) << i % 64;
        while (!text_equal(partitions[overlaps[i].twin].node_names, partitions[i].node_names))
            overlaps[i].twin++;
        list_each(node, &partitions[i].nodes)
            on_node[*node] |= overlaps[i].own;
    }
    for (size_t i = 0; i < count; i++)
        list_each(node, &partitions[i].nodes)
            overlaps[i].regions |= on_node[*node];
    return overlaps;
}
