#include "cluster/load.h"

#include <math.h>

#include "base/progress.h"
#include "base/random.h"
#include "site/queues.h"

enum { TRIES_PER_JOB = 200, LONGEST_LIMIT = 20 * HOUR, FAILURES_PER_100 = 4, TIMEOUTS_PER_100 = 4 };

static const char *const job_names[] = {"align", "assemble", "climate", "dock",  "fit",
                                        "flow",  "lattice",  "render",  "sweep", "train"};

struct generator {
    struct engine *engine;
    const struct dialect *dialect;
    uint64_t random;
    int64_t taken, wanted; /* jobs */
    struct strings users, qos;
    struct associations associations;
};

static size_t pick(struct generator *generator, size_t count)
{
    return (size_t)random_between(&generator->random, 0, (int64_t)count - 1);
}

/* Small values are as common as on real clusters, and large ones as rare. */
static int64_t pick_size(struct generator *generator, int64_t most)
{
    return smaller_of(most, INT64_C(1)
                                << pick(generator, (size_t)ceil(log2((double)larger_of(most, 1))) + 1));
}

static void find_names(struct generator *generator, const struct session *session, int64_t wanted)
{
    const struct site *site = generator->engine->site;
    bool takes_any = !site->enforce.associations || site->accepts_any_name;

    site_each_qos(qos, site)
        list_add(&generator->qos, qos->name);
    site_each_association(association, site)
        list_add(&generator->associations, association);
    site_each_user(user, site) {
        takes_any |= site_is_pattern(user->name);
        if (!site_is_pattern(user->name) && !text_equal(user->name, session->user) &&
            !text_equal(user->name, "root") && (int64_t)generator->users.count < wanted)
            list_add(&generator->users, user->name);
    }
    for (int number = 1; takes_any && (int64_t)generator->users.count < wanted; number++)
        if (!text_equal(text_format("user%02d", number), session->user))
            list_add(&generator->users, text_format("user%02d", number));
}

/* One of the site's, with a number for a wildcard, so that a few users share each. */
static const char *pick_account(struct generator *generator, size_t user)
{
    const struct association *association =
        generator->associations.items[pick(generator, generator->associations.count)];
    if (!association->parent || text_equal(association->account, "*"))
        return NULL;
    const char *number = text_format("%zu", user / 2 + 1);
    return text_replace(text_replace(text_replace(association->account, "[0-9]*", number), "?*", number), "*",
                        number);
}

static void shape_slots(struct generator *generator, const struct partition *queue, struct request *request)
{
    struct instance first = {queue, &generator->engine->site->nodes.items[queue->nodes.items[0]]};
    request->min_slots = queue->parallel_envs.count ? pick_size(generator, instance_slots(first)) : 1;
    request->max_slots = request->min_slots;
    if (request->min_slots > 1)
        request->parallel_env = queue->parallel_envs.items[pick(generator, queue->parallel_envs.count)];
    settings_set(&request->resources, "h_rt", text_of_number(request->time_limit));
}

static void shape_tasks(struct generator *generator, const struct partition *partition,
                        struct request *request)
{
    const struct site *site = generator->engine->site;
    const struct hardware *node =
        site->nodes.items[partition->nodes.items[pick(generator, partition->nodes.count)]].hardware;
    int64_t cores = node->cpus / larger_of(1, node->threads_per_core);
    int64_t most_nodes =
        smaller_of(smaller_of(partition->max_nodes, 8), divide_up((int64_t)partition->nodes.count * 3, 4));
    bool is_wide = most_nodes > 1 && pick(generator, 6) == 0;
    int64_t gpus = node->gpus && pick(generator, 4) ? pick_size(generator, node->gpus) : 0;

    request->min_nodes = request->max_nodes = is_wide ? random_between(&generator->random, 2, most_nodes) : 1;
    request->tasks_per_node = is_wide ? cores
                              : gpus  ? larger_of(1, cores / node->gpus * gpus)
                                      : pick_size(generator, cores);
    if (gpus)
        list_add(&request->gres, (struct gres_request){.name = "gpu", .count = is_wide ? node->gpus : gpus});
    if (generator->qos.count > 1 && pick(generator, 4) == 0)
        request->qos = generator->qos.items[pick(generator, generator->qos.count)];
}

/* Partitions get work in proportion to their size. */
static const struct partition *pick_partition(struct generator *generator)
{
    const struct site *site = generator->engine->site;
    const struct partition *chosen = NULL;
    size_t nodes = 0;
    list_each(partition, &site->partitions)
        if (partition->nodes.count &&
            pick(generator, nodes += partition->nodes.count) < partition->nodes.count)
            chosen = partition;
    return chosen;
}

static struct simulation pick_run(struct generator *generator, int64_t time_limit)
{
    size_t luck = pick(generator, 100);
    int64_t percent = luck < TIMEOUTS_PER_100 ? 200 : random_between(&generator->random, 20, 95);
    return (struct simulation){true, larger_of(1, time_limit * percent / 100),
                               luck >= 100 - FAILURES_PER_100};
}

static struct request pick_request(struct generator *generator, const struct partition *partition)
{
    /* The first users submit most, which gives fair share something to correct. */
    size_t user = (size_t)smaller_of((int64_t)pick(generator, generator->users.count),
                                     (int64_t)pick(generator, generator->users.count));
    struct request request = {.user = generator->users.items[user], .work_dir = "/", .submit_dir = "/"};
    int64_t steps = smaller_of(partition->max_time, LONGEST_LIMIT) / (5 * (int64_t)MINUTE);

    request.name = job_names[pick(generator, COUNT_OF(job_names))];
    request.command = text_format("%s.sh", request.name);
    request.account = pick_account(generator, user);
    request.time_limit =
        smaller_of(partition->max_time, (int64_t)5 * MINUTE * pick_size(generator, larger_of(steps, 1)) *
                                            random_between(&generator->random, 1, 3));
    request.simulation = pick_run(generator, request.time_limit);
    list_add(&request.partitions, partition->name);
    (partition->slots ? shape_slots : shape_tasks)(generator, partition, &request);
    return request;
}

static bool submit_one(struct generator *generator, int64_t begin)
{
    for (int tries = 0; tries < TRIES_PER_JOB; tries++) {
        const struct partition *partition = pick_partition(generator);
        if (!partition)
            return false;
        struct refusal why;
        struct request request = pick_request(generator, partition);
        request.begin = begin;
        if (generator->dialect->screen_request &&
            !generator->dialect->screen_request(generator->engine, &request))
            continue;
        const struct job *trial = engine_dry_run(generator->engine, &request, &why);
        if (trial && trial->reason == REASON_NONE && engine_submit(generator->engine, &request, NULL, &why))
            return true;
    }
    return false;
}

static const char *describe_progress(void *context)
{
    const struct generator *generator = context;
    return text_format("made %lld of %lld jobs", (long long)generator->taken, (long long)generator->wanted);
}

int64_t load_submit(struct session *session, const struct load_plan *plan, int64_t *users)
{
    struct generator generator = {.engine = session->engine,
                                  .dialect = session->dialect,
                                  .random = (uint64_t)plan->seed,
                                  .wanted = plan->jobs};

    find_names(&generator, session, plan->users);
    *users = (int64_t)generator.users.count;
    progress_begin(describe_progress, &generator);
    for (bool goes_on = generator.users.count; goes_on && generator.taken < plan->jobs;
         generator.taken += goes_on) {
        struct pool *pool = pool_enter();
        int64_t delay = (int64_t)((double)plan->period * (double)generator.taken / (double)plan->jobs);
        goes_on = submit_one(&generator, delay ? generator.engine->now + delay : 0);
        pool_leave(pool);
        progress_update();
    }
    progress_end();
    return generator.taken;
}
