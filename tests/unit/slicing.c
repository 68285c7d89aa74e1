/* The same timed inputs give the same schedule, whether the clock jumps from one to the next in a single
 * transaction or creeps there in many, each of which starts with empty caches and looks at the queue. */
#include "base/random.h"
#include "engine/accounting/priority.h"
#include "engine/scheduler/blockers.h"
#include "random_sites.h"

enum { SITES = 10, STEPS = 20, USERS = 9 };

struct world {
    uint64_t random;
    uint64_t slicing; /* 0: in one jump */
    bool has_slots;
    struct strings schedules;
    int64_t waited, backfilled;
};

static int pick(struct world *world, int low, int high)
{
    return (int)random_between(&world->random, low, high);
}

static bool one_in(struct world *world, int count)
{
    return pick(world, 1, count) == 1;
}

static void add_preemption(struct world *world, struct buf *text)
{
    static const char *const modes[] = {"REQUEUE", "CANCEL", "SUSPEND,GANG", "REQUEUE,GANG,WITHIN"};

    buf_format(text, "PreemptType=preempt/%s\n", one_in(world, 2) ? "qos" : "partition_prio");
    buf_format(text, "PreemptMode=%s\n", modes[pick(world, 0, 3)]);
    buf_format(text, "PreemptExemptTime=%d\n", one_in(world, 2) ? 0 : pick(world, 1, 20));
    buf_format(text, "MockRequeueDelay=%d\n", one_in(world, 2) ? 0 : 120);
    buf_format(text, "PreemptParameters=reclaim_licenses%s\n", one_in(world, 2) ? ",youngest_first" : "");
    int grace = one_in(world, 2) ? 0 : pick(world, 1, 600);
    buf_format(text, "PartitionName=DEFAULT GraceTime=%d\nQOS=normal GraceTime=%d\n", grace, grace);
}

static void add_nodes(struct world *world, struct buf *text)
{
    buf_format(text,
               "AccountingStorageType=accounting_storage/slurmdbd\nGresTypes=gpu\nLicenses=tool:2\n"
               "AccountingStorageEnforce=associations,limits,qos%s\nAccountingStorageTRES=gres/gpu\n",
               one_in(world, 2) ? ",safe" : "");
    if (!one_in(world, 3))
        add_preemption(world, text);
    buf_format(text, "SchedulerType=sched/%s\n", one_in(world, 6) ? "builtin" : "backfill");
    buf_add(text,
            "NodeName=n[1-4] CPUs=8 RealMemory=8000\nNodeName=g[1-2] CPUs=8 RealMemory=8000 Gres=gpu:2\n"
            "NodeName=t[1-2] Sockets=1 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=8000\n"
            "PartitionName=a Nodes=n[1-4] Default=YES\nPartitionName=b Nodes=n[1-4] QOS=tight\n"
            "PartitionName=c Nodes=n[3-4] PriorityTier=2\nPartitionName=d Nodes=g[1-2]\n"
            "PartitionName=e Nodes=t[1-2]\n");
    buf_format(text, "QOS=tight Preempt=normal UsageFactor=1.5 MaxJobsPerUser=%d", pick(world, 1, 3));
    buf_format(text, " MaxJobsAccruePerUser=%d", pick(world, 1, 3));
    buf_format(text, " MaxTRESPerUser=cpu=%d", pick(world, 8, 20));
    buf_format(text, " GrpTRESRunMins=cpu=%d\n", pick(world, 1000, 4000));
    buf_format(text, "Account=top GrpTRES=cpu=%d", pick(world, 16, 60));
    buf_format(text, " GrpJobsAccrue=%d\n", pick(world, 2, 20));
    buf_format(text, "Account=x Parent=top QOS=normal,tight GrpTRESMins=cpu=%d\n", pick(world, 3000, 20000));
    buf_add(text, "Account=y Parent=top Fairshare=3 QOS=normal,tight\nAccount=z QOS=normal,tight\n"
                  "User=* Account=x,y,z DefaultAccount=z\n");
}

static void add_queues(struct world *world, struct buf *text)
{
    buf_add(text, "MockDialect=sge\nMockAcceptAny=yes\nResource=h_vmem Consumable=YES Default=1G\n"
                  "ParallelEnv=one Slots=99 allocation_rule=$pe_slots\n"
                  "ParallelEnv=fill Slots=20 allocation_rule=$fill_up\n"
                  "NodeName=n[1-4] CPUs=8 Resources=h_vmem=16G\n"
                  "Queue=a Hosts=n[1-4] Slots=6 ParallelEnvs=one,fill\n"
                  "Queue=b Hosts=n[3-4] Slots=4 h_rt=1:00:00 ParallelEnvs=one\n");
    buf_format(text, "Quota=users Users={*} Queues=a Limit=slots=%d,h_vmem=14G\n", pick(world, 6, 12));
    buf_add(text, one_in(world, 2) ? "Quota=hosts Hosts={*} Limit=h_vmem=12G\n" : "");
}

static const char *site_text(struct world *world)
{
    struct buf text = {0};
    ((world->has_slots = one_in(world, 4)) ? add_queues : add_nodes)(world, &text);
    buf_format(&text, "PriorityWeightAge=%d\nPriorityMaxAge=3:00:00\n", pick(world, 0, 2000));
    buf_format(&text, "PriorityWeightFairshare=%d\nPriorityDecayHalfLife=6:00:00\n", pick(world, 0, 2000));
    buf_format(&text, "SchedulerParameters=bf_max_job_test=%d\n",
               one_in(world, 2) ? 500 : pick(world, 1, 40));
    buf_format(&text, "MockTiming=%s\n", one_in(world, 3) ? "real" : "instant");
    return buf_text(&text);
}

static void ask_for_nodes(struct world *world, const struct engine *engine, struct request *request)
{
    static const char *const partitions[] = {"a", "b", "c", "d", "e"}, *const accounts[] = {"x", "y", "z"};

    request->account = accounts[pick(world, 0, 2)];
    request->qos = one_in(world, 3) ? "tight" : "normal";
    for (int count = one_in(world, 8) ? 2 : 1; count > 0; count--)
        strings_add_once(&request->partitions, partitions[pick(world, 0, 4)]);
    request->min_nodes = one_in(world, 4) ? 2 : 1;
    request->max_nodes = request->min_nodes + one_in(world, 8);
    request->tasks_per_node = 1 << pick(world, 0, 2);
    request->memory_basis = MEMORY_PER_NODE;
    request->memory = one_in(world, 4) ? 5000 : 1000;
    request->sharing = one_in(world, 8) ? (enum sharing)pick(world, SHARING_EXCLUSIVE, SHARING_BY_USER) : 0;
    request->time_min = one_in(world, 10) ? 5 * MINUTE : 0;
    request->deadline = one_in(world, 15) ? engine->now + 5 * (int64_t)HOUR : 0;
    if (text_equal(request->partitions.items[0], "d") && one_in(world, 2))
        list_add(&request->gres, (struct gres_request){.name = "gpu", .count = 1});
    if (one_in(world, 12))
        list_add(&request->licenses, (struct amount){"tool", 1});
}

static void ask_for_slots(struct world *world, struct request *request)
{
    request->parallel_env = one_in(world, 2) ? NULL : one_in(world, 2) ? "one" : "*";
    request->min_slots = request->parallel_env ? pick(world, 1, 6) : 1;
    request->max_slots = request->min_slots + (request->parallel_env && one_in(world, 4));
    settings_set(&request->resources, "h_rt", text_of_number(request->time_limit));
    if (one_in(world, 3))
        settings_set(&request->resources, "h_vmem", "3G");
    if (one_in(world, 2))
        list_add(&request->partitions, "a");
}

static void submit(struct world *world, struct engine *engine)
{
    struct request request = {.name = "job", .user = text_format("user%d", pick(world, 1, USERS))};
    int components = !world->has_slots && one_in(world, 25) ? 2 : 0;

    request.time_limit = (int64_t)MINUTE * pick(world, 10, 120);
    request.simulation = (struct simulation){true, pick(world, 1, (int)request.time_limit + 600)};
    request.begin = one_in(world, 8) ? engine->now + pick(world, 1, HOUR) : 0;
    world->has_slots ? ask_for_slots(world, &request) : ask_for_nodes(world, engine, &request);
    if (!components && one_in(world, 10)) {
        request.array = ranges_span(1, pick(world, 2, 6), 1);
        request.throttle = pick(world, 0, 2);
    }
    if (engine->cluster.next_id > 1 && one_in(world, 8))
        list_add(&request.dependencies,
                 (struct dependency){AFTER_END, pick(world, 1, (int)engine->cluster.next_id - 1), NO_TASK});
    request.het_size = components;
    while (engine_submit(engine, &request, NULL, &(struct refusal){0}) && ++request.het_offset < components)
        continue;
}

static void meddle(struct world *world, struct engine *engine)
{
    struct jobs active = store_find_jobs(engine->store, &(struct job_filter){.active_only = true});
    struct job *job = active.count ? active.items[pick(world, 0, (int)active.count - 1)] : NULL;

    if (job && job->state == JOB_SUSPENDED)
        engine_resume(engine, job);
    else if (job && job->state == JOB_RUNNING && one_in(world, 2))
        engine_suspend(engine, job);
    else if (job && job->state == JOB_PENDING && one_in(world, 2))
        engine_set_holds(engine, job, job->holds ? 0 : HOLD_USER);
    else if (job)
        engine_cancel(engine, job, job->request.user);
}

static void creep_to(struct world *world, struct engine *engine, int64_t time)
{
    for (int64_t now = engine->cluster.time;
         (now += random_between(&world->slicing, 1, (int64_t)20 * MINUTE * MILLISECONDS)) < time;) {
        engine_catch_up(engine, now);
        engine_settle(engine);
        const struct job *job = store_find_job(
            engine->store, random_between(&world->slicing, 1, engine->cluster.next_id), NO_TASK);
        if (job && job->state == JOB_PENDING) {
            engine_priority(engine, job);
            engine_inspect(engine, job);
        }
        engine_begin(engine);
    }
}

static const char *schedule_of(struct world *world, struct engine *engine)
{
    struct jobs jobs = store_find_jobs(engine->store, &(struct job_filter){.with_superseded = true});
    struct buf text = {0};
    list_each(row, &jobs) {
        const struct job *job = *row;
        buf_format(&text, "%lld.%lld %s %lld-%lld on %s at %lld\n", (long long)job->id, (long long)job->task,
                   job_state_name(job->state), (long long)job->start_time, (long long)job->end_time,
                   text_or(job->allocation.node_names, "nothing"), (long long)job->priority);
        world->waited += job->start_time > job->eligible_time;
        world->backfilled += job->backfilled;
    }
    return buf_text(&text);
}

static void take_step(struct world *world, struct engine *engine, bool is_last)
{
    int64_t time = engine->cluster.time + (int64_t)MILLISECONDS * (is_last ? DAY : pick(world, 0, 2 * HOUR));

    if (world->slicing)
        creep_to(world, engine, time);
    engine_catch_up(engine, time);
    if (one_in(world, 3))
        meddle(world, engine);
    else
        for (int count = one_in(world, 3) ? 40 : 1; count > 0; count--)
            submit(world, engine);
    engine_settle(engine);
    if (is_last) {
        const char *schedule = schedule_of(world, engine);
        struct pool *earlier = pool_use(pool_create());
        list_add(&world->schedules, text_copy(schedule));
        pool_use(earlier);
    }
}

int main(void)
{
    const struct site_trials trials = {SITES, STEPS, site_text, take_step};
    struct world whole = {test_seed()}, sliced = {test_seed(), .slicing = ~test_seed()};

    try_sites(&trials, &whole);
    try_sites(&trials, &sliced);
    for (int site = 0; site < SITES; site++) {
        struct strings one = strings_split(whole.schedules.items[site], "\n");
        struct strings other = strings_split(sliced.schedules.items[site], "\n");
        program_set_name(text_format("seed %llu, site %d", (unsigned long long)test_seed(), site));
        for (size_t i = 0; i < one.count; i++)
            CHECK_TEXT(i < other.count ? other.items[i] : NULL, one.items[i]);
    }
    CHECK(whole.waited > SITES * STEPS && whole.backfilled > SITES,
          "the sites were too idle to show anything");
    return 0;
}
