/* Properties of task distributions, of their map for MPI, and of --multi-prog files. */
#include "base/pool.h"
#include "base/random.h"
#include "slurm/srun/layout.h"
#include "slurm/srun/mpi/pmi.h"
#include "slurm/srun/tasks.h"
#include "unit.h"

enum { ROUNDS = 3000, MOST_NODES = 6, MOST_CPUS = 9, MOST_TASKS = 4, MOST_PIECES = 12 };

/* Read as an MPI library would, the map gives each rank its node. */
static void check_mapping(const struct numbers *nodes, size_t deepest)
{
    const char *mapping = pmi_mapping(nodes, deepest);
    struct strings words = strings_split(text_after(mapping, "(vector"), "(,)");
    size_t rank = 0;
    for (size_t block = 0; block < words.count; block += 3) {
        int64_t first = 0, width = 0, depth = 0;
        CHECK(text_to_number(words.items[block], &first) && text_to_number(words.items[block + 1], &width) &&
                  text_to_number(words.items[block + 2], &depth),
              "%s", mapping);
        for (int64_t place = 0; place < width * depth; place++, rank++)
            CHECK(rank < nodes->count && nodes->items[rank] == first + place / depth, "%s", mapping);
    }
    CHECK(rank == nodes->count, "%s", mapping);
}

static void check_distribution(uint64_t *random)
{
    static const char *const distributions[] = {NULL, "block", "cyclic", "block,pack", "plane"};
    const char *distribution = distributions[random_between(random, 0, COUNT_OF(distributions) - 1)];
    struct step_request step = {.distribution = distribution,
                                .packs = text_equal(distribution, "block,pack")};
    struct numbers rooms = {0};
    int64_t counts[MOST_NODES] = {0}, room = 0;
    const char *name = ranks_name_distribution(distribution, step.packs);
    if (text_equal(distribution, "plane"))
        step.plane_size = random_between(random, 1, MOST_CPUS);
    for (int64_t nodes = random_between(random, 1, MOST_NODES); nodes > 0; nodes--) {
        list_add(&rooms, random_between(random, 1, MOST_CPUS));
        room += rooms.items[rooms.count - 1];
    }
    int64_t tasks = random_between(random, (int64_t)rooms.count, 2 * room);
    struct numbers nodes = ranks_place(&step, tasks, &rooms);
    CHECK((int64_t)nodes.count == tasks, "%s placed %zu tasks", name, nodes.count);
    check_mapping(&nodes, 1);
    check_mapping(&nodes, SIZE_MAX);
    list_each(node, &nodes)
        counts[*node]++;
    for (size_t node = 0; node < rooms.count; node++) {
        CHECK(counts[node] > 0, "%s left node %zu empty", name, node);
        CHECK(tasks > room ? counts[node] >= rooms.items[node] : counts[node] <= rooms.items[node],
              "%s crowded a node while another had room", name);
    }
}

static void check_multi_prog(uint64_t *random)
{
    static const char *const pieces[] = {"0",  "1-2",  "3", "*",  ",",  "-", " ", " x",
                                         "\n", "\r\n", "'", "\\", "%t", "%", "#", "99999999999999999999"};
    struct strings commands[MOST_TASKS] = {0}, errors = {0};
    struct buf text = {0};
    int64_t tasks = random_between(random, 1, MOST_TASKS);
    for (int64_t count = random_between(random, 0, MOST_PIECES); count > 0; count--)
        buf_add(&text, pieces[random_between(random, 0, COUNT_OF(pieces) - 1)]);
    bool parsed = multi_prog_parse(buf_text(&text), "file", tasks, commands, &errors);
    CHECK(parsed == (errors.count == 0), "'%s'", buf_text(&text));
    for (int64_t task = 0; parsed && task < tasks; task++)
        CHECK(commands[task].count > 0, "'%s' leaves a task without a program", buf_text(&text));
}

int main(void)
{
    uint64_t random = test_seed();
    for (int round = 0; round < ROUNDS; round++) {
        struct pool *pool = pool_enter();
        check_distribution(&random);
        check_multi_prog(&random);
        pool_leave(pool);
    }
    return 0;
}
