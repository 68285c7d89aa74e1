/* Throws random submissions, cancellations and clock jumps at random sites. After each, from the table alone:
 * no node is over-allocated, no limit is exceeded, and no job is left pending that could run. */
#include <string.h>

#include "base/random.h"
#include "random_sites.h"

enum { SITES = 40, STEPS = 120, USERS = 3, NONE = 0 };

/* The site, as plain numbers, so that the checks share no code with the engine. 0 is no bound. */
struct model {
    int64_t nodes, cpus, memory, gpus, licenses;
    int64_t max_time;
    int64_t user_jobs, user_cpus, group_gpus, job_cpus; /* of the QoS "tight" */
    int64_t account_cpus;                               /* of the account "small" */
    bool claims;                                        /* the first in line keeps its nodes */
};

struct world {
    uint64_t random;
    struct model model;
    struct engine *engine;
    int64_t started, waited;
};

static int64_t pick(struct world *world, int64_t low, int64_t high)
{
    return random_between(&world->random, low, high);
}

static int64_t sometimes(struct world *world, int64_t high)
{
    return pick(world, 0, 2) ? pick(world, 1, high) : NONE;
}

static const char *bound(const char *key, int64_t value)
{
    return value ? text_format(" %s%lld", key, (long long)value) : "";
}

static const char *site_text(struct world *world)
{
    struct model *model = &world->model;
    model->nodes = pick(world, 1, 6);
    model->cpus = pick(world, 2, 8);
    model->memory = 1000 * pick(world, 2, 8);
    model->gpus = pick(world, 0, 4);
    model->licenses = pick(world, 1, 3);
    model->max_time = pick(world, 60, 200);
    model->user_jobs = sometimes(world, 3);
    model->user_cpus = sometimes(world, 12);
    model->group_gpus = sometimes(world, 4);
    model->job_cpus = sometimes(world, 8);
    model->account_cpus = sometimes(world, 12);
    model->claims = pick(world, 0, 1);
    return text_format(
        "AccountingStorageType=accounting_storage/"
        "slurmdbd\nAccountingStorageEnforce=associations,limits,qos\n"
        "AccountingStorageTRES=gres/gpu\nGresTypes=gpu\nSelectType=select/"
        "cons_tres\nSelectTypeParameters=CR_Core_Memory\n"
        "PriorityWeightQOS=%d\nPriorityWeightAge=500\nPriorityWeightFairshare=1000\nLicenses=tool:%"
        "lld\nMockRequeueDelay=30\n"
        "NodeName=n[1-%lld] CPUs=%lld RealMemory=%lld%s\nPartitionName=all Nodes=ALL Default=YES "
        "MaxTime=%lld\n"
        "PartitionName=one Nodes=n1 MaxTime=%lld\nQOS=tight Priority=5%s%s%s%s\n"
        "Account=large QOS=normal,tight\nAccount=small QOS=normal,tight%s\nUser=* Account=large,small "
        "DefaultAccount=large\nSchedulerParameters=bf_window=%d\n",
        (int)pick(world, 0, 1000), (long long)model->licenses, (long long)model->nodes,
        (long long)model->cpus, (long long)model->memory, bound("Gres=gpu:", model->gpus),
        (long long)model->max_time, (long long)model->max_time, bound("MaxJobsPerUser=", model->user_jobs),
        bound("MaxTRESPerUser=cpu=", model->user_cpus), bound("GrpTRES=gres/gpu=", model->group_gpus),
        bound("MaxTRESPerJob=cpu=", model->job_cpus), bound("GrpTRES=cpu=", model->account_cpus),
        model->claims ? 1440 : 0);
}

static void submit(struct world *world)
{
    const struct model *model = &world->model;
    struct engine *engine = world->engine;
    struct request request = {.name = "job", .memory_basis = MEMORY_PER_NODE};

    request.user = text_format("user%d", (int)pick(world, 1, USERS));
    request.account = pick(world, 0, 1) ? "large" : "small";
    request.qos = pick(world, 0, 1) ? "normal" : "tight";
    list_add(&request.partitions, pick(world, 0, 3) ? "all" : "one");
    request.min_nodes = request.max_nodes = pick(world, 0, 2) ? 1 : pick(world, 1, model->nodes);
    request.tasks_per_node = pick(world, 1, model->cpus);
    request.memory = pick(world, 1, model->memory);
    request.time_limit = MINUTE * pick(world, 1, model->max_time + 5);
    request.simulation =
        (struct simulation){true, pick(world, 0, 2 * request.time_limit), (int)pick(world, 0, 5) == 0};
    request.begin = pick(world, 0, 7) ? 0 : engine->now + pick(world, 1, HOUR);
    request.nice = pick(world, 0, 5) ? 0 : pick(world, 1, 500);
    if (model->gpus && pick(world, 0, 1))
        list_add(&request.gres, (struct gres_request){.name = "gpu", .count = pick(world, 1, model->gpus)});
    if (pick(world, 0, 5) == 0)
        list_add(&request.licenses, (struct amount){"tool", pick(world, 1, model->licenses)});
    if (pick(world, 0, 5) == 0) {
        request.array = ranges_span(1, pick(world, 1, 6), 1);
        request.throttle = pick(world, 0, 3);
    }
    if (engine->cluster.next_id > 1 && pick(world, 0, 4) == 0)
        list_add(&request.dependencies,
                 (struct dependency){AFTER_END, pick(world, 1, engine->cluster.next_id - 1), NO_TASK});
    engine_submit(engine, &request, NULL, &(struct refusal){0});
}

static void meddle(struct world *world)
{
    struct engine *engine = world->engine;
    struct jobs active = store_find_jobs(engine->store, &(struct job_filter){.active_only = true});
    struct job *job = active.count ? active.items[pick(world, 0, (int64_t)active.count - 1)] : NULL;
    int64_t action = pick(world, 0, 3);

    if (job && action == 0 && job->state == JOB_RUNNING)
        engine_requeue(engine, job, REQUEUE_PENDING);
    else if (job && action == 1 && job->state == JOB_PENDING)
        engine_set_holds(engine, job, job->holds ? 0 : HOLD_USER);
    else if (job)
        engine_cancel(engine, job, job->request.user);
}

/* What the running jobs hold. */
struct sums {
    int64_t *cpus, *memory, *gpus; /* on each node */
    int64_t licenses, group_gpus, account_cpus;
    int64_t user_jobs[USERS + 1], user_cpus[USERS + 1];
};

static int64_t gpus_per_node(const struct job *job)
{
    return job->request.gres.count ? job->request.gres.items[0].count : 0;
}

static void add_job(struct sums *sums, const struct job *job)
{
    const struct request *request = &job->request;
    int64_t cpus = request->min_nodes * request->tasks_per_node;
    int user = request->user[strlen("user")] - '0';

    sums->licenses += amounts_get(&request->licenses, "tool");
    sums->account_cpus += text_equal(request->account, "small") ? cpus : 0;
    if (text_equal(request->qos, "tight")) {
        sums->user_jobs[user]++;
        sums->user_cpus[user] += cpus;
        sums->group_gpus += request->min_nodes * gpus_per_node(job);
    }
}

static bool within(int64_t value, int64_t limit)
{
    return limit == NONE || value <= limit;
}

static bool keeps_limits(const struct model *model, const struct sums *sums)
{
    bool keeps = sums->licenses <= model->licenses && within(sums->group_gpus, model->group_gpus) &&
                 within(sums->account_cpus, model->account_cpus);
    for (int user = 1; user <= USERS; user++)
        keeps &= within(sums->user_jobs[user], model->user_jobs) &&
                 within(sums->user_cpus[user], model->user_cpus);
    return keeps;
}

static bool keeps_own_limits(const struct model *model, const struct request *request)
{
    return request->time_limit <= model->max_time * MINUTE &&
           (!text_equal(request->qos, "tight") ||
            within(request->min_nodes * request->tasks_per_node, model->job_cpus));
}

static int64_t running_tasks(const struct jobs *active, int64_t array_id)
{
    int64_t count = 0;
    list_each(job, active)
        count += (*job)->array_id == array_id && (*job)->state == JOB_RUNNING;
    return count;
}

static bool awaits_another(const struct jobs *active, const struct job *job)
{
    list_each(dependency, &job->request.dependencies)
        list_each(other, active)
            if (dependency->state != DEPENDENCY_MET &&
                ((*other)->id == dependency->id || (*other)->array_id == dependency->id))
                return true;
    return false;
}

static void check_running(const struct world *world, const struct jobs *active, const struct job *job,
                          struct sums *sums)
{
    const struct model *model = &world->model;
    int64_t id = job->id;

    CHECK((int64_t)job->allocation.shares.count == job->request.min_nodes, "job %lld", (long long)id);
    CHECK(keeps_own_limits(model, &job->request) && !awaits_another(active, job), "job %lld", (long long)id);
    CHECK(job->start_time >= job->request.begin &&
              world->engine->now < job->start_time + job->request.time_limit,
          "job %lld", (long long)id);
    CHECK(!job->array_id || within(running_tasks(active, job->array_id), job->request.throttle), "job %lld",
          (long long)id);
    add_job(sums, job);
    list_each(share, &job->allocation.shares) {
        CHECK(!(sums->gpus[share->node] & share->gpu_mask) && share->gpu_mask < 1 << model->gpus, "job %lld",
              (long long)id);
        CHECK(__builtin_popcountll((uint64_t)share->gpu_mask) == gpus_per_node(job), "job %lld",
              (long long)id);
        sums->gpus[share->node] |= share->gpu_mask;
        sums->cpus[share->node] += job->request.tasks_per_node;
        sums->memory[share->node] += job->request.memory;
        CHECK(sums->cpus[share->node] <= model->cpus && sums->memory[share->node] <= model->memory,
              "job %lld", (long long)id);
    }
}

static bool has_room(const struct model *model, const struct sums *sums, const struct job *job)
{
    int64_t nodes = text_equal(job->request.partitions.items[0], "one") ? 1 : model->nodes;
    int64_t fitting = 0;
    for (int64_t node = 0; node < nodes; node++)
        fitting += sums->cpus[node] + job->request.tasks_per_node <= model->cpus &&
                   sums->memory[node] + job->request.memory <= model->memory &&
                   __builtin_popcountll((uint64_t)sums->gpus[node]) + gpus_per_node(job) <= model->gpus;
    return fitting >= job->request.min_nodes;
}

static bool could_run(const struct world *world, const struct jobs *active, const struct job *job,
                      struct sums sums)
{
    const struct request *request = &job->request;
    add_job(&sums, job);
    return !job->holds && request->begin <= world->engine->now && !awaits_another(active, job) &&
           (!job->array_id || within(running_tasks(active, job->array_id) + 1, request->throttle)) &&
           keeps_own_limits(&world->model, request) && keeps_limits(&world->model, &sums) &&
           has_room(&world->model, &sums, job);
}

static void check(struct world *world)
{
    const struct model *model = &world->model;
    struct jobs active = store_find_jobs(world->engine->store, &(struct job_filter){.active_only = true});
    size_t nodes = (size_t)model->nodes;
    struct sums sums = {pool_array(nodes, sizeof(int64_t)), pool_array(nodes, sizeof(int64_t)),
                        pool_array(nodes, sizeof(int64_t))};
    int64_t counted = 0;
    int64_t first_in_line = 0;

    list_each(job, &active) {
        counted += job_count(*job);
        first_in_line += (*job)->reason == REASON_RESOURCES;
        if ((*job)->state == JOB_RUNNING)
            check_running(world, &active, *job, &sums);
    }
    CHECK(keeps_limits(model, &sums), "at %lld", (long long)world->engine->now);
    list_each(row, &active) {
        const struct job *job = *row;
        world->started += job->state == JOB_RUNNING;
        if (job->state != JOB_PENDING)
            continue;
        world->waited++;
        /* Only a claim on the nodes may keep back a job that fits. */
        bool may_give_way = model->claims && first_in_line > (job->reason == REASON_RESOURCES);
        CHECK(job->reason != REASON_NONE, "job %lld", (long long)job->id);
        CHECK(may_give_way || !could_run(world, &active, job, sums), "job %lld, reason %d",
              (long long)job->id, job->reason);
    }
    const struct tallies *tallies = engine_tallies(world->engine);
    list_each(tally, tallies)
        counted -= (*tally)->active_jobs;
    CHECK(counted == 0, "the tallies are off by %lld", (long long)counted);
}

static void take_step(struct world *world, struct engine *engine, bool is_last)
{
    int64_t action = pick(world, 0, 9), time = engine->cluster.time;

    world->engine = engine;
    if (is_last || action >= 8)
        time += (int64_t)MILLISECONDS * (is_last ? 1000 * DAY : pick(world, 1, HOUR));
    engine_catch_up(engine, time);
    for (int64_t count = pick(world, 0, 9) ? 1 : 20; !is_last && action < 6 && count > 0; count--)
        submit(world);
    if (!is_last && (action == 6 || action == 7))
        meddle(world);
    engine_settle(engine);
    check(world);
    CHECK(!is_last || engine_allocated(engine)->count == 0, "jobs still run at the end");
}

int main(void)
{
    struct world world = {.random = test_seed()};
    try_sites(&(struct site_trials){SITES, STEPS, site_text, take_step}, &world);
    CHECK(world.started > SITES * STEPS && world.waited > SITES * STEPS,
          "the sites were too idle to show anything");
    return 0;
}
