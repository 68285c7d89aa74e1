/* Fills random cells with random jobs for slots. The quick looks at sums and quotas must never turn down a
 * job that a whole search would place, so no such job may be left pending. */
#include "engine/scheduler/slots/slots.h"

#include "base/random.h"
#include "random_sites.h"

enum { SITES = 40, STEPS = 60 };

struct world {
    uint64_t random;
    struct engine *engine;
    int64_t limited, crowded;
};

static int pick(struct world *world, int low, int high)
{
    return (int)random_between(&world->random, low, high);
}

static const char *site_text(struct world *world)
{
    struct buf text = {0};
    buf_add(&text, "MockDialect=sge\nMockAcceptAny=yes\nResource=h_vmem Consumable=YES Default=1G\n"
                   "Resource=gpu Type=INT Consumable=JOB\n"
                   "ParallelEnv=one Slots=99 allocation_rule=$pe_slots\n"
                   "ParallelEnv=fill Slots=99 allocation_rule=$fill_up\n"
                   "ParallelEnv=round Slots=12 allocation_rule=$round_robin\n"
                   "ParallelEnv=pairs Slots=99 allocation_rule=2\n");
    buf_format(&text, "NodeName=n[1-2] CPUs=8 Resources=h_vmem=%dG,gpu=1\n", pick(world, 4, 24));
    buf_format(&text, "NodeName=n[3-4] CPUs=8 Resources=slots=%d\n", pick(world, 2, 10));
    buf_format(&text, "Queue=a.q Hosts=n[1-4] Slots=%d ParallelEnvs=one,fill,pairs DisabledHosts=n4\n",
               pick(world, 1, 6));
    buf_format(&text, "Queue=b.q Hosts=n[2-4] Slots=%d ParallelEnvs=one,round\n", pick(world, 1, 6));
    buf_format(&text, "Quota=users Users={*} Queues=a.q Limit=slots=%d\n", pick(world, 2, 16));
    buf_format(&text, "Quota=hosts Hosts={*} Limit=h_vmem=%dG\n", pick(world, 4, 24));
    return buf_text(&text);
}

static struct request pick_request(struct world *world)
{
    static const char *const environments[] = {NULL, "one", "fill", "round", "pairs", "*"};
    static const char *const queues[] = {"a.q", "b.q", "*@n2"};
    struct request request = {.name = "job", .user = text_format("user%d", pick(world, 1, 3))};

    request.parallel_env = environments[pick(world, 0, COUNT_OF(environments) - 1)];
    request.min_slots = request.parallel_env ? pick(world, 1, 8) : 1;
    request.max_slots = request.min_slots + (request.parallel_env ? pick(world, 0, 2) : 0);
    request.simulation = (struct simulation){true, pick(world, 1, HOUR)};
    if (pick(world, 0, 2) == 0)
        list_add(&request.partitions, queues[pick(world, 0, COUNT_OF(queues) - 1)]);
    if (pick(world, 0, 2) == 0)
        settings_set(&request.resources, "h_vmem", text_format("%dG", pick(world, 1, 4)));
    if (pick(world, 0, 7) == 0)
        settings_set(&request.resources, "gpu", "1");
    return request;
}

static enum reason search(struct world *world, const struct job *job)
{
    return slots_find(world->engine, job, &(struct grant){0}, &(struct limit_hit){0});
}

static void check_pending(struct world *world)
{
    for (int64_t id = 1; id < world->engine->cluster.next_id; id++) {
        const struct job *job = store_find_job(world->engine->store, id, NO_TASK);
        if (job->state != JOB_PENDING)
            continue;
        CHECK(!slots_explain(world->engine, job, VIEW_SCHEDULER, NULL), "job %lld could run", (long long)id);
        enum reason reason = search(world, job);
        world->limited += reason == REASON_LIMIT;
        world->crowded += reason == REASON_RESOURCES;
        /* Between room and quota, a reason may lag: the start of a newcomer brings no look at the others. */
        CHECK((job->reason == REASON_BAD_CONSTRAINTS) == (reason == REASON_BAD_CONSTRAINTS),
              "job %lld is wrong about whether it can ever run", (long long)id);
    }
}

static void take_step(struct world *world, struct engine *engine, bool is_last)
{
    (void)is_last;
    struct request request = pick_request(world);

    world->engine = engine;
    int64_t pause = pick(world, 0, 5) ? 0 : (int64_t)MILLISECONDS * pick(world, 1, HOUR);
    engine_catch_up(engine, engine->cluster.time + pause);
    CHECK(engine_submit(engine, &request, NULL, &(struct refusal){0}), "a job was refused");
    engine_settle(engine);
    check_pending(world);
}

int main(void)
{
    struct world world = {.random = test_seed()};
    try_sites(&(struct site_trials){SITES, STEPS, site_text, take_step}, &world);
    CHECK(world.limited > SITES && world.crowded > SITES, "the sites showed only one outcome");
    return 0;
}
