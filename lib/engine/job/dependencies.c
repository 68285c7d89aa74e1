/* A job is judged in full when it joins the queue or is changed, and then leaves a wait for each dependency
 * that is open. A start or an end decides the dependencies that wait for it by a note, and has the job judged
 * again only if that settles the matter. So an event costs the same however long the list or the array is. */
#include "engine/job/dependencies.h"

#include "base/list_search.h"
#include "engine/memory.h"
#include "store/arrays.h"
#include "store/waits.h"

static bool pairs_tasks(const struct dependency *dependency)
{
    return dependency->on_array &&
           (dependency->kind == AFTER_SAME_TASK_SUCCESS || dependency->kind == AFTER_SAME_TASK_END);
}

/* Whether the job waits for itself, through any number of others. */
static bool is_circular(struct engine *engine, const struct job *job)
{
    struct map seen = {0};
    struct numbers ids = {0};
    bool is_found = false;

    list_add(&ids, job->id);
    for (size_t i = 0; i < ids.count && !is_found; i++) {
        const struct job *next = i ? store_find_job(engine->store, ids.items[i], NO_TASK) : job;
        if (!next || next->state != JOB_PENDING)
            continue;
        list_each(dependency, &next->request.dependencies) {
            if (dependency->state != DEPENDENCY_OPEN || dependency->is_unknown ||
                dependency->kind == AFTER_NAMESAKES || map_get(&seen, dependency->id))
                continue;
            is_found |= dependency->id == job->id;
            map_set(&seen, dependency->id, &seen);
            list_add(&ids, dependency->id);
        }
    }
    return is_found;
}

static bool is_remembered(struct engine *engine, const struct job *target, bool as_array)
{
    return engine_remembers(engine, target) ||
           (as_array && engine->now < sum_of(store_array_last_end(engine->store, target->array_id),
                                             engine->site->min_job_age));
}

/* False if it needs the outcome of a job that the controller does not know. */
static bool resolve_one(struct engine *engine, struct dependency *dependency)
{
    struct pool *pool = pool_enter();
    const struct job *target = store_find_job(engine->store, dependency->id, dependency->task);
    dependency->is_resolved = true;
    if (dependency->on_array && target && !target->array_id)
        target = NULL;
    dependency->on_array = target && dependency->task == NO_TASK && target->array_id == dependency->id;
    dependency->is_unknown = !target || !is_remembered(engine, target, dependency->on_array);
    pool_leave(pool);
    return !dependency->is_unknown ||
           (dependency->kind != AFTER_SUCCESS && dependency->kind != AFTER_FAILURE);
}

bool dependencies_resolve(struct engine *engine, struct job *job, struct refusal *why)
{
    list_each(dependency, &job->request.dependencies) {
        if (dependency->state != DEPENDENCY_OPEN || dependency->is_resolved ||
            dependency->kind == AFTER_NAMESAKES)
            continue;
        if (!resolve_one(engine, dependency) || (job->key && engine->site->habits.refuses_self_dependency &&
                                                 !job->array_id && dependency->id == job->id)) {
            why->kind = REFUSAL_DEPENDENCY;
            return false;
        }
    }
    /* Nothing can wait for a job that is new. */
    if (job->key && job->task == NO_TASK && is_circular(engine, job)) {
        why->kind = REFUSAL_CIRCULAR_DEPENDENCY;
        return false;
    }
    return true;
}

static enum dependency_state judge_start(const struct engine *engine, const struct dependency *dependency,
                                         int64_t start_time, int64_t *retry_time)
{
    int64_t ready = sum_of(start_time, dependency->delay);
    if (ready <= engine->now)
        return DEPENDENCY_MET;
    *retry_time = *retry_time ? smaller_of(*retry_time, ready) : ready;
    return DEPENDENCY_OPEN;
}

static enum dependency_state verdict(enum dependency_kind kind, bool has_succeeded)
{
    if (kind == AFTER_START || kind == AFTER_END || kind == AFTER_SAME_TASK_END)
        return DEPENDENCY_MET;
    return has_succeeded == (kind != AFTER_FAILURE) ? DEPENDENCY_MET : DEPENDENCY_FAILED;
}

static enum dependency_state judge_array(struct engine *engine, const struct dependency *dependency,
                                         int64_t *retry_time)
{
    struct store *store = engine->store;
    if (dependency->kind != AFTER_START)
        return store_array_is_active(store, dependency->id)
                   ? DEPENDENCY_OPEN
                   : verdict(dependency->kind, store_array_succeeded(store, dependency->id));
    if (store_array_is_pending(store, dependency->id))
        return DEPENDENCY_OPEN;
    return judge_start(engine, dependency,
                       dependency->delay ? store_array_last_start(store, dependency->id) : 0, retry_time);
}

static int64_t task_of(const struct job *job, const struct dependency *dependency)
{
    return pairs_tasks(dependency) ? job->task : dependency->task;
}

static enum dependency_state judge(struct engine *engine, const struct job *job,
                                   const struct dependency *dependency, int64_t *retry_time)
{
    if (dependency->is_unknown)
        return DEPENDENCY_MET;
    if (dependency->kind == AFTER_NAMESAKES)
        return store_namesake_ahead(engine->store, job) ? DEPENDENCY_OPEN : DEPENDENCY_MET;
    /* Those tasks are split off and judged one by one. */
    if (pairs_tasks(dependency) && dependencies_decided_tasks(engine, job).count)
        return DEPENDENCY_OPEN;

    int64_t task = task_of(job, dependency);
    const struct job *target =
        dependency->on_array && task == NO_TASK ? NULL : store_find_job(engine->store, dependency->id, task);
    /* A task with no counterpart waits for the whole array. One that was dropped has left no failure. */
    if (!target)
        return dependency->on_array ? judge_array(engine, dependency, retry_time)
                                    : verdict(dependency->kind, true);
    if (dependency->kind != AFTER_START)
        return job_is_active(target) ? DEPENDENCY_OPEN
                                     : verdict(dependency->kind, target->state == JOB_COMPLETED);
    return target->state == JOB_PENDING
               ? DEPENDENCY_OPEN
               : judge_start(engine, dependency, target->start_time ? target->start_time : target->end_time,
                             retry_time);
}

static bool is_left_alone(const struct engine *engine, const struct job *job)
{
    if (!engine->site->habits.defers_dependencies)
        return false;
    return list_any(dependency, &job->request.dependencies,
                    dependency->state == DEPENDENCY_FAILED && !job->request.any_dependency) ||
           job->holds != 0;
}

enum reason dependencies_check(struct engine *engine, struct job *job, int64_t *retry_time)
{
    struct dependencies *all = &job->request.dependencies;
    size_t counts[DEPENDENCY_FAILED + 1] = {0};

    bool is_judged = !is_left_alone(engine, job);

    *retry_time = 0;
    list_each(dependency, all) {
        if (is_judged && dependency->state == DEPENDENCY_OPEN) {
            struct pool *pool = pool_enter();
            dependency->state = judge(engine, job, dependency, retry_time);
            pool_leave(pool);
        }
        counts[dependency->state]++;
    }
    if (counts[DEPENDENCY_MET] == all->count || (job->request.any_dependency && counts[DEPENDENCY_MET])) {
        list_each(dependency, all)
            dependency->state = DEPENDENCY_MET;
        *retry_time = 0;
        return REASON_NONE;
    }
    bool is_hopeless = job->request.any_dependency ? !counts[DEPENDENCY_OPEN] : counts[DEPENDENCY_FAILED];
    return is_hopeless ? REASON_DEPENDENCY_NEVER : REASON_DEPENDENCY;
}

static struct wait wait_for(struct engine *engine, const struct job *job, const struct dependency *dependency)
{
    struct wait wait = {job->key, .task = task_of(job, dependency), NO_POSITION, dependency->kind,
                        job->request.any_dependency};

    if (dependency->kind == AFTER_NAMESAKES) {
        wait.topic = topic_of(TOPIC_NAMESAKE, store_namesake_ahead(engine->store, job));
    } else if (pairs_tasks(dependency) && job->tasks.count) {
        wait.topic = topic_of(TOPIC_TASK_END, dependency->id);
        /* No event is to come for the tasks that have no counterpart, once the others are split off. */
        if (!store_array_is_active(engine->store, dependency->id))
            memory_add(engine, &engine->memory->woken, job->key);
    } else {
        wait.topic = topic_of(dependency->kind == AFTER_START ? TOPIC_START : TOPIC_END, dependency->id);
        if (dependency->kind != AFTER_START || !dependency->delay)
            wait.position = dependency - job->request.dependencies.items;
    }
    return wait;
}

void dependencies_await(struct engine *engine, const struct job *job)
{
    if (!job->request.dependencies.count)
        return;
    store_clear_waits(engine->store, job->key);
    if (is_left_alone(engine, job))
        return;
    list_each(dependency, &job->request.dependencies)
        if (dependency->state == DEPENDENCY_OPEN) {
            struct wait wait = wait_for(engine, job, dependency);
            store_add_wait(engine->store, &wait);
        }
}

/* Tasks that ended earlier were split off when the job was last judged, so notes spare the search. */
struct numbers dependencies_decided_tasks(struct engine *engine, const struct job *job)
{
    struct numbers tasks = {0};
    if (!job->tasks.count || is_left_alone(engine, job))
        return tasks;
    list_each(dependency, &job->request.dependencies) {
        if (dependency->state != DEPENDENCY_OPEN || !pairs_tasks(dependency))
            continue;
        struct numbers ended = store_noted_tasks(engine->store, job->key);
        if (!ended.count)
            ended = store_ended_tasks(engine->store, dependency->id);
        list_each(task, &ended)
            if (ranges_contain(&job->tasks, *task))
                list_add(&tasks, *task);
    }
    struct ranges decided = ranges_from(&tasks);
    return ranges_expand(&decided);
}

/* ---- Events ---- */

static void review(struct engine *engine, const struct waits *waits)
{
    list_each(wait, waits)
        if (wait == waits->items || wait[-1].job != wait->job)
            memory_add(engine, &engine->memory->woken, wait->job);
}

static void wake(struct engine *engine, int64_t topic, int64_t first_task, int64_t last_task)
{
    struct waits waits = store_take_waits(engine->store, topic, first_task, last_task);
    review(engine, &waits);
}

static void decide(struct engine *engine, const struct waits *waits, bool has_succeeded)
{
    struct waits settled = {0};
    list_each(wait, waits) {
        enum dependency_state state = verdict(wait->kind, has_succeeded);
        if (wait->position != NO_POSITION)
            store_note_dependency(engine->store, wait, state);
        if (wait->position == NO_POSITION || wait->is_alternative == (state == DEPENDENCY_MET) ||
            !store_job_waits(engine->store, wait->job))
            list_add(&settled, *wait);
    }
    review(engine, &settled);
}

/* For those that wait for this very row: by its own id, or as tasks of its array. */
static void note_row(struct engine *engine, enum topic_kind kind, const struct job *job)
{
    struct store *store = engine->store;
    struct waits by_id = {0}, by_task = {0};

    if (job->id != job->array_id)
        by_id = store_take_waits(store, topic_of(kind, job->id), NO_TASK, NO_TASK);
    if (job->task != NO_TASK)
        by_task = store_take_waits(store, topic_of(kind, job->array_id), job->task, job->task);
    decide(engine, &by_id, job->state == JOB_COMPLETED);
    decide(engine, &by_task, job->state == JOB_COMPLETED);
    if (job->tasks.count)
        wake(engine, topic_of(kind, job->array_id), ranges_first(&job->tasks), ranges_last(&job->tasks));
}

void dependencies_note_start(struct engine *engine, const struct job *job)
{
    int64_t topic = topic_of(TOPIC_START, job->array_id);

    note_row(engine, TOPIC_START, job);
    if (job->array_id && store_is_awaited(engine->store, topic) &&
        !store_array_is_pending(engine->store, job->array_id)) {
        struct waits waits = store_take_waits(engine->store, topic, NO_TASK, NO_TASK);
        decide(engine, &waits, true);
    }
}

static void note_task_end(struct engine *engine, const struct job *job)
{
    struct waits waits =
        store_find_waits(engine->store, topic_of(TOPIC_TASK_END, job->array_id), NO_TASK, NO_TASK);
    struct ranges own = job->tasks.count ? job->tasks : ranges_span(job->task, job->task, 1);
    struct numbers tasks = waits.count ? ranges_expand(&own) : (struct numbers){0};

    list_each(wait, &waits)
        list_each(task, &tasks)
            if (store_note_task(engine->store, wait->job, *task))
                memory_add(engine, &engine->memory->woken, wait->job);
}

void dependencies_note_departure(struct engine *engine, const struct job *job)
{
    wake(engine, topic_of(TOPIC_NAMESAKE, job->key), NO_TASK, NO_TASK);
}

void dependencies_note_end(struct engine *engine, const struct job *job, bool is_family_over)
{
    if (!job->start_time && job->request.dependencies.count)
        store_clear_waits(engine->store, job->key);
    if (!job->start_time)
        dependencies_note_start(engine, job);
    if (job->array_id)
        note_task_end(engine, job);
    note_row(engine, TOPIC_END, job);
    if (job->array_id && is_family_over) {
        int64_t topic = topic_of(TOPIC_END, job->array_id);
        struct waits waits = store_take_waits(engine->store, topic, NO_TASK, NO_TASK);
        decide(engine, &waits, waits.count && store_array_succeeded(engine->store, job->array_id));
        wake(engine, topic, 0, UNLIMITED);
    }
    dependencies_note_departure(engine, job);
}

void dependencies_note_drop(struct engine *engine, const struct job *job, const struct ranges *tasks)
{
    wake(engine, topic_of(TOPIC_START, job->array_id), ranges_first(tasks), ranges_last(tasks));
    wake(engine, topic_of(TOPIC_END, job->array_id), ranges_first(tasks), ranges_last(tasks));
}
