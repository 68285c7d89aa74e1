/* --distribution: which of a step's nodes each task runs on. */
#include <string.h>

#include "base/pool.h"
#include "slurm/srun/layout.h"

bool ranks_are_arbitrary(const char *distribution)
{
    return distribution &&
           (text_after_nocase(distribution, "arbitrary") || text_after_nocase(distribution, "hostfile"));
}

const char *ranks_spell_distribution(const char *distribution, const char *usual)
{
    struct strings parts = strings_split(text_lower(text_or(distribution, "")), ",");
    if (ranks_are_arbitrary(distribution))
        return "arbitrary";
    if (parts.count && text_after(parts.items[0], "plane"))
        return "plane";
    if (parts.count == 0 || text_ends_with(parts.items[0], "pack"))
        return usual && parts.count ? text_format("%s,%s", usual, parts.items[0]) : usual;
    /* A star is block for nodes, cyclic for sockets, and for cores what sockets have. */
    struct strings levels = strings_split(parts.items[0], ":");
    for (size_t level = 0; level < levels.count; level++)
        if (text_equal(levels.items[level], "*"))
            levels.items[level] = level == 0 ? "block" : level == 1 ? "cyclic" : levels.items[1];
    parts.items[0] = strings_join(&levels, ":");
    return strings_join(&parts, ",");
}

const char *ranks_name_distribution(const char *distribution, bool packs)
{
    static const struct setting names[] = {
        {"block", "Block"}, {"cyclic", "Cyclic"},  {"fcyclic", "FCyclic"},     {"plane", "Plane"},
        {"pack", ",Pack"},  {"nopack", ",NoPack"}, {"arbitrary", "arbitrary"},
    };
    const char *spelling = text_or(distribution, packs ? "block,pack" : "block");
    struct strings words = strings_split(spelling, ":,");
    struct buf name = {0};
    list_each(word, &words)
        for (size_t index = 0; index < COUNT_OF(names); index++)
            if (text_equal(*word, names[index].name))
                buf_add(&name, word == words.items && strchr(spelling, ':')
                                   ? text_slice(names[index].value, 1)
                                   : names[index].value);
    return buf_text(&name);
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

struct numbers ranks_place(const struct step_request *step, int64_t tasks, const struct numbers *rooms)
{
    if (step->plane_size)
        return deal(tasks, rooms, step->plane_size, false);
    if (text_after(text_or(step->distribution, ""), "cyclic"))
        return deal(tasks, rooms, 1, false);
    struct numbers nodes = deal(tasks, rooms, step->packs ? tasks : 1, true);
    numbers_sort(&nodes);
    return nodes;
}
