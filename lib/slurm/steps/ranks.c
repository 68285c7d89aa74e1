#include "slurm/steps/ranks.h"

#include "base/pool.h"

bool ranks_are_arbitrary(const struct slurm_details *details)
{
    const char *distribution = text_or(details->distribution, "");
    return text_after_nocase(distribution, "arbitrary") || text_after_nocase(distribution, "hostfile");
}

/* Each node in turn takes `hand` tasks, or one in the first round if `first_singly`. */
static struct numbers deal(int64_t tasks, const struct numbers *rooms, int64_t hand, bool first_singly)
{
    struct numbers nodes = {0};
    int64_t *counts = pool_array(rooms->count, sizeof *counts);
    bool overflows = false;
    for (int64_t round = 0; (int64_t)nodes.count < tasks; round++) {
        size_t before = nodes.count;
        for (size_t node = 0; node < rooms->count; node++) {
            int64_t taken = overflows ? 1
                                      : smaller_of(round == 0 && first_singly ? 1 : hand,
                                                   rooms->items[node] - counts[node]);
            /* The nodes still to come need a task each. */
            int64_t spare =
                tasks - (int64_t)nodes.count - (round == 0 ? (int64_t)(rooms->count - node - 1) : 0);
            for (taken = smaller_of(taken, larger_of(spare, 1)); taken > 0 && (int64_t)nodes.count < tasks;
                 taken--) {
                list_add(&nodes, (int64_t)node);
                counts[node]++;
            }
        }
        overflows |= nodes.count == before;
    }
    return nodes;
}

struct numbers ranks_place(const struct slurm_details *details, int64_t tasks, const struct numbers *rooms,
                           const struct numbers *arbitrary, const char **name)
{
    struct strings parts = strings_split(details->distribution, ",");
    struct numbers nodes = {0};
    if (arbitrary->count > 0) {
        *name = "arbitrary";
        for (int64_t task = 0; task < tasks; task++)
            list_add(&nodes, arbitrary->items[(size_t)task % arbitrary->count]);
        return nodes;
    }
    if (details->plane_size) {
        *name = "Plane";
        return deal(tasks, rooms, details->plane_size, false);
    }
    if (parts.count ? text_after_nocase(parts.items[0], "cyclic") != NULL : tasks <= (int64_t)rooms->count) {
        *name = "Cyclic";
        return deal(tasks, rooms, 1, false);
    }
    bool packs = strings_contain_nocase(&parts, "pack");
    *name = packs ? "Block,Pack" : "Block";
    nodes = deal(tasks, rooms, packs ? tasks : 1, true);
    numbers_sort(&nodes);
    return nodes;
}
