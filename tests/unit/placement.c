/* Random jobs on random, partly filled nodes: a placement gives what was asked and no more than is free, and
 * one is found whenever plain arithmetic says that there is room. */
#include <inttypes.h>

#include "base/pool.h"
#include "base/random.h"
#include "engine/scheduler/nodes/features.h"
#include "engine/scheduler/nodes/placement.h"
#include "site/file.h"
#include "unit.h"

enum { SITES = 150, JOBS_PER_SITE = 40 };

static uint64_t state;

static int64_t between(int64_t low, int64_t high)
{
    return random_between(&state, low, high);
}

static int64_t sometimes(int64_t high)
{
    return between(0, 2) == 0 ? between(1, high) : 0;
}

static const struct site *random_site(void)
{
    struct buf text = {0};
    const char *error = NULL;

    buf_add(&text, "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nGresTypes=gpu\n");
    for (int64_t kind = between(1, 3); kind > 0; kind--)
        buf_format(&text,
                   "NodeName=k%" PRId64 "n[1-%" PRId64 "] Sockets=2 CoresPerSocket=%" PRId64
                   " ThreadsPerCore=%" PRId64 " RealMemory=%" PRId64 " Weight=%" PRId64 " Gres=gpu:%" PRId64
                   "\n",
                   kind, between(2, 5), between(1, 6), between(1, 2), between(4, 16) * 1000, between(1, 2),
                   between(1, 4));
    buf_format(&text, "PartitionName=all Nodes=ALL Default=YES LLN=%s\n", between(0, 3) ? "NO" : "YES");
    const struct site *site = site_parse(buf_text(&text), "random", &error);
    CHECK(site, "%s", error);
    return site;
}

static struct job random_job(void)
{
    struct request request = {.user = "alice", .cpus_per_task = between(1, 3), .min_nodes = sometimes(3)};

    request.max_nodes = request.min_nodes;
    request.tasks = between(larger_of(request.min_nodes, 1), 9);
    request.memory_basis = between(0, 1) ? MEMORY_PER_NODE : MEMORY_PER_CPU;
    request.memory = between(1, 12) * 100;
    request.sharing = between(0, 9) ? SHARING_DEFAULT : SHARING_EXCLUSIVE;
    if (between(0, 3) == 0)
        list_add(&request.gres, (struct gres_request){"gpu", NULL, between(1, 2), GRES_PER_NODE});
    return (struct job){.request = request};
}

static int64_t tasks_that_fit(const struct request *request, const struct hardware *hardware,
                              const struct node_load *load)
{
    bool is_whole = request->sharing == SHARING_EXCLUSIVE;
    int64_t memory = hardware->memory - load->memory, cpus = hardware->cpus - load->cpus;
    int64_t free_gpus = hardware->gpus - __builtin_popcountll((uint64_t)load->gpu_mask);

    if (load->whole_jobs || (is_whole && load->jobs) ||
        (request->gres.count && request->gres.items[0].count > free_gpus))
        return 0;
    if (request->memory_basis == MEMORY_PER_NODE)
        return request->memory <= memory ? cpus / request->cpus_per_task : 0;
    while (cpus * request->memory > memory)
        cpus -= is_whole ? cpus : hardware->threads_per_core;
    return cpus / request->cpus_per_task;
}

static int compare_descending(const void *one, const void *other)
{
    return (int)(*(const int64_t *)other - *(const int64_t *)one);
}

static bool has_room(const struct site *site, const struct occupancy *occupancy,
                     const struct request *request)
{
    struct numbers room = {0};
    int64_t tasks = 0;

    for (size_t i = 0; i < site->nodes.count; i++) {
        int64_t fit = tasks_that_fit(request, site->nodes.items[i].hardware, &occupancy->nodes[i]);
        if (fit > 0)
            list_add(&room, fit);
    }
    list_sort(&room, compare_descending);
    for (int64_t i = 0; i < (int64_t)room.count && (!request->max_nodes || i < request->max_nodes); i++)
        tasks += room.items[i];
    return (int64_t)room.count >= request->min_nodes && tasks >= request->tasks;
}

static void take(const struct site *site, struct occupancy *occupancy, const struct request *request,
                 const struct allocation *allocation)
{
    int64_t tasks = 0;

    list_each(share, &allocation->shares) {
        const struct hardware *hardware = site->nodes.items[share->node].hardware;
        struct node_load *load = &occupancy->nodes[share->node];
        CHECK(share->tasks > 0 && share->cpus >= share->tasks * request->cpus_per_task, "too few CPUs");
        CHECK(!(load->gpu_mask & share->gpu_mask) && share->gpu_mask >> hardware->gpus == 0,
              "a GPU is not free");
        CHECK(!request->gres.count ||
                  __builtin_popcountll((uint64_t)share->gpu_mask) >= request->gres.items[0].count,
              "too few GPUs");
        load->jobs++;
        load->whole_jobs += allocation->whole_nodes;
        load->cpus += share->cpus;
        load->closed_cpus = load->whole_jobs ? hardware->cpus : load->cpus;
        load->memory += share->memory;
        load->gpu_mask |= share->gpu_mask;
        CHECK(load->cpus <= hardware->cpus && load->memory <= hardware->memory, "a node is over-allocated");
        tasks += share->tasks;
    }
    CHECK(tasks == request->tasks, "%" PRId64 " tasks of %" PRId64, tasks, request->tasks);
    CHECK(!request->min_nodes || allocation->tres.nodes == request->min_nodes, "the wrong number of nodes");
}

static void fill_a_site(void)
{
    const struct site *site = random_site();
    struct occupancy occupancy = *occupancy_create(site);

    for (int i = 0; i < JOBS_PER_SITE; i++) {
        struct job job = random_job();
        struct allocation allocation;
        bool fits = placement_find(site, &occupancy, &job, site->partitions.items, NULL, NULL);
        CHECK(fits == has_room(site, &occupancy, &job.request), "job %d: placement says %d", i, fits);
        CHECK(fits == placement_find(site, &occupancy, &job, site->partitions.items, NULL, &allocation),
              "the quick answer differs");
        if (fits)
            take(site, &occupancy, &job.request, &allocation);
    }
}

/* Any text that parses has only terms that lie inside it, and can be evaluated. */
static void parse_random_features(void)
{
    static const char letters[] = "aab&|,()[]*12";
    struct hardware hardware = {0};
    struct features features;
    char text[12] = {0};

    list_add(&hardware.features, "a");
    for (int64_t i = between(0, sizeof text - 2); i >= 0; i--)
        text[i] = letters[between(0, sizeof letters - 2)];
    if (!features_parse(text, &features))
        return;
    for (const struct feature_term *term = features.terms; term < features.terms + features.count; term++)
        CHECK(text <= term->start && term->start < term->end && term->end < text + sizeof text, "%s", text);
    bool lacks_a_and_counts = features.counted_nodes == 0 && !text_matches(text, "*a*");
    CHECK(!lacks_a_and_counts || !features_match(&features, 0, &hardware), "%s", text);
}

int main(void)
{
    state = test_seed();
    for (int i = 0; i < SITES; i++) {
        struct pool *pool = pool_enter();
        fill_a_site();
        for (int j = 0; j < 200; j++)
            parse_random_features();
        pool_leave(pool);
    }
    return 0;
}
