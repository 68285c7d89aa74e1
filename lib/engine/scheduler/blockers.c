#include "engine/scheduler/blockers.h"

#include "engine/memory.h"
#include "engine/scheduler/queue.h"
#include "engine/scheduler/running.h"

enum { MOST_AHEAD = 1000 };

static bool counts_under(struct engine *engine, const struct limit_hit *hit, const struct job *job,
                         const struct job *other)
{
    if (hit->owner != OWNER_QUOTA)
        return limits_count_against(running_of(engine)->ledger, job, hit, other);
    return hit->limit.scope == SCOPE_USER      ? text_equal(job->request.user, other->request.user)
           : hit->limit.scope == SCOPE_ACCOUNT ? text_equal(job->request.account, other->request.account)
                                               : hit->limit.scope == SCOPE_GROUP;
}

static bool shares_license(const struct job *job, const struct job *other)
{
    list_each(license, &job->request.licenses)
        if (amounts_get(&other->request.licenses, license->name))
            return true;
    return false;
}

static bool is_on_nodes_of(const struct allocation *wanted, const struct job *other)
{
    list_each(share, &other->allocation.shares)
        list_each(own, &wanted->shares)
            if (own->node == share->node)
                return true;
    return false;
}

static bool may_use(const struct job *job, const char *partition)
{
    list_each(pattern, &job->request.partitions)
        if (text_matches(partition, strings_fields(*pattern, '@').items[0]))
            return true;
    return job->request.partitions.count == 0;
}

static bool is_in_the_way(struct engine *engine, const struct job *job, const struct inspection *found,
                          const struct forecast *forecast, const struct job *other)
{
    switch (job->reason) {
    case REASON_LIMIT:
        return counts_under(engine, &found->limit, job, other);
    case REASON_LICENSES:
        return shares_license(job, other);
    case REASON_ARRAY_THROTTLE:
        return other->array_id == job->array_id;
    case REASON_REAL_JOB_CAP:
        return !job_is_simulated(other);
    case REASON_RESOURCES:
    case REASON_PRIORITY:
        return forecast ? is_on_nodes_of(&forecast->allocation, other)
                        : may_use(job, other->allocation.partition);
    default:
        return false;
    }
}

static bool competes(const struct job *job, const struct job *other)
{
    list_each(partition, &other->request.partitions)
        if (may_use(job, *partition))
            return true;
    return other->request.partitions.count == 0;
}

struct lookout {
    const struct job *job;
    struct jobs *ahead;
};

static enum visit add_if_ahead(void *context, struct subqueue *subqueue, const struct job *other)
{
    const struct lookout *lookout = context;
    (void)subqueue;
    if (other->key == lookout->job->key || lookout->ahead->count == MOST_AHEAD)
        return VISIT_NO_MORE;
    if (!competes(lookout->job, other))
        return VISIT_OTHER_SUBQUEUES;
    if (other->reason == REASON_RESOURCES || other->reason == REASON_PRIORITY)
        list_add(lookout->ahead, job_copy(other));
    return VISIT_NEXT;
}

static void find_awaited(struct engine *engine, const struct job *job, struct jobs *ahead)
{
    list_each(dependency, &job->request.dependencies) {
        struct job_filter namesakes = {
            .active_only = true, .user = job->request.user, .name = job->request.name};
        if (dependency->state == DEPENDENCY_MET)
            continue;
        struct job *task = dependency->task == NO_TASK
                               ? NULL
                               : store_find_job(engine->store, dependency->id, dependency->task);
        struct jobs rows = {&task, task != NULL};
        if (dependency->kind == AFTER_NAMESAKES)
            rows = store_find_jobs(engine->store, &namesakes);
        else if (dependency->task == NO_TASK)
            rows = store_find_family(engine->store, dependency->id);
        list_each(row, &rows) {
            bool is_meant =
                dependency->kind != AFTER_NAMESAKES || (*row)->id < job->id || job_holds_resources(*row);
            if (is_meant && (job_is_active(*row) || dependency->state == DEPENDENCY_FAILED))
                list_add(ahead, *row);
        }
    }
}

/* Lets the running jobs go, in memory, until nothing holds this one back. */
static int64_t time_of_release(struct engine *engine, const struct job *job)
{
    const struct running *running = running_of(engine);
    int64_t time = 0;

    while (running->entries.count && engine->scheduler->is_held_back(engine, job, &(struct limit_hit){0})) {
        time = running->entries.items[0].release_time;
        running_remove(engine, running->entries.items[0].key);
    }
    if (time == UNLIMITED || engine->scheduler->is_held_back(engine, job, &(struct limit_hit){0}))
        time = 0;
    memory_forget_jobs(engine);
    return time;
}

/* A limit that is tested earlier may have filled since the job got its reason, which is the one to explain.
 */
static bool is_same_limit(const struct limit_hit *one, const struct limit_hit *other)
{
    return one->owner_name && one->owner == other->owner && one->limit.scope == other->limit.scope &&
           one->limit.measure == other->limit.measure && one->limit.resource == other->limit.resource;
}

struct inspection engine_inspect(struct engine *engine, const struct job *job)
{
    struct inspection found = {.limit = job->limit};
    const struct forecast *forecast = forecast_of(engine, job);
    bool is_in_subqueue = job->subqueue != SUBQUEUE_NONE;
    struct limit_hit hit = {0};

    if (job->reason == REASON_LIMIT && is_in_subqueue && engine->scheduler->is_held_back(engine, job, &hit) &&
        is_same_limit(&hit, &job->limit))
        found.limit = hit;
    const struct jobs *running = engine_allocated(engine);
    list_each(other, running)
        if (is_in_subqueue && is_in_the_way(engine, job, &found, forecast, *other))
            list_add(&found.holding, job_copy(*other));
    if (job->reason == REASON_PRIORITY || job->reason == REASON_RESOURCES)
        queue_visit(engine, add_if_ahead, &(struct lookout){job, &found.ahead});
    find_awaited(engine, job, &found.ahead);

    enum limit_measure measure = found.limit.limit.measure;
    bool is_spent =
        job->reason == REASON_LIMIT && (measure == MEASURE_TRES_MINUTES || measure == MEASURE_WALL);
    if (forecast)
        found.start_time = forecast->start_time;
    else if (job->reason == REASON_BEGIN_TIME)
        found.start_time = job->request.begin;
    else if (job->reason == REASON_JUST_QUEUED)
        found.start_time = job->first_start;
    else if (job->reason == REASON_START_DELAYED && job->delayed_until != UNLIMITED)
        found.start_time = job->delayed_until;
    else if (job->reason == REASON_ARRAY_THROTTLE && found.holding.count)
        found.start_time = job_limit_time(found.holding.items[0], engine->now) % UNLIMITED;
    else if (is_in_subqueue && is_spent && found.holding.count == 0)
        found.start_time =
            limits_next_look(running_of(engine)->ledger, job,
                             site_partition(engine->site, job->request.partitions.items[0]), &found.limit) %
            UNLIMITED;
    else if (is_in_subqueue && !is_spent &&
             (!engine->scheduler->forecast || job->reason == REASON_LIMIT || job->reason == REASON_LICENSES))
        found.start_time = time_of_release(engine, job);
    return found;
}
