#include "engine/job/dependencies.h"

#include "engine/memory.h"
#include "store/queue.h"
#include "store/waits.h"

static bool pairs_tasks(const struct dependency *dependency)
{
    return dependency->on_array &&
           (dependency->kind == AFTER_SAME_TASK_SUCCESS || dependency->kind == AFTER_SAME_TASK_END);
}

static int64_t namesake_topic(const struct job *job)
{
    return topic_of(TOPIC_NAMESAKE, (int64_t)text_hash(text_hash(0, job->request.user), job->request.name));
}

static bool leads_to(struct engine *engine, const struct job *from, int64_t family, struct numbers *seen)
{
    list_each(dependency, &from->request.dependencies) {
        bool is_new = dependency->state == DEPENDENCY_OPEN && !dependency->is_unknown &&
                      dependency->kind != AFTER_NAMESAKES;
        list_each(id, seen)
            is_new &= *id != dependency->id;
        if (!is_new)
            continue;
        if (dependency->id == family)
            return true;
        list_add(seen, dependency->id);
        const struct job *next = store_find_job(engine->store, dependency->id, NO_TASK);
        if (next && next->state == JOB_PENDING && leads_to(engine, next, family, seen))
            return true;
    }
    return false;
}

static bool is_remembered(struct engine *engine, const struct job *target, bool as_array)
{
    if (engine_remembers(engine, target) ||
        (as_array && store_array_is_active(engine->store, target->array_id)))
        return true;
    struct jobs rows = as_array ? store_find_family(engine->store, target->array_id) : (struct jobs){0};
    list_each(row, &rows)
        if (engine_remembers(engine, *row))
            return true;
    return false;
}

/* False if it needs the outcome of a job that the controller does not know. */
static bool resolve_one(struct engine *engine, struct dependency *dependency)
{
    const struct job *target = store_find_job(engine->store, dependency->id, dependency->task);
    dependency->is_resolved = true;
    if (dependency->on_array && target && !target->array_id)
        target = NULL;
    dependency->on_array = target && dependency->task == NO_TASK && target->array_id == dependency->id;
    if (target && is_remembered(engine, target, dependency->on_array))
        return true;
    dependency->is_unknown = true;
    return dependency->kind != AFTER_SUCCESS && dependency->kind != AFTER_FAILURE;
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
    if (job->key && job->task == NO_TASK && leads_to(engine, job, job->id, &(struct numbers){0})) {
        why->kind = REFUSAL_CIRCULAR_DEPENDENCY;
        return false;
    }
    return true;
}

static enum dependency_state judge_start(const struct engine *engine, const struct dependency *dependency,
                                         const struct jobs *rows, int64_t *retry_time)
{
    int64_t latest = 0;
    list_each(row, rows) {
        if ((*row)->state == JOB_PENDING)
            return DEPENDENCY_OPEN;
        latest = larger_of(latest, (*row)->start_time ? (*row)->start_time : (*row)->end_time);
    }
    int64_t ready = sum_of(latest, dependency->delay);
    if (ready <= engine->now)
        return DEPENDENCY_MET;
    *retry_time = *retry_time ? smaller_of(*retry_time, ready) : ready;
    return DEPENDENCY_OPEN;
}

static enum dependency_state judge_end(const struct dependency *dependency, const struct jobs *rows,
                                       bool is_whole_array)
{
    bool all_succeeded = true;
    list_each(row, rows) {
        if (job_is_active(*row))
            return DEPENDENCY_OPEN;
        all_succeeded &= (*row)->state == JOB_COMPLETED && !(is_whole_array && (*row)->has_dropped_tasks);
    }
    if (dependency->kind == AFTER_END || dependency->kind == AFTER_SAME_TASK_END)
        return DEPENDENCY_MET;
    return all_succeeded == (dependency->kind != AFTER_FAILURE) ? DEPENDENCY_MET : DEPENDENCY_FAILED;
}

static enum dependency_state judge(struct engine *engine, const struct job *job,
                                   const struct dependency *dependency, int64_t *retry_time)
{
    if (dependency->is_unknown)
        return DEPENDENCY_MET;
    if (dependency->kind == AFTER_NAMESAKES)
        return store_has_namesake_ahead(engine->store, job) ? DEPENDENCY_OPEN : DEPENDENCY_MET;
    /* Those tasks are split off and judged one by one. */
    if (pairs_tasks(dependency) && dependencies_decided_tasks(engine, job).count)
        return DEPENDENCY_OPEN;

    int64_t task = pairs_tasks(dependency) ? job->task : dependency->task;
    struct job *target =
        dependency->on_array && task == NO_TASK ? NULL : store_find_job(engine->store, dependency->id, task);
    struct jobs rows = {.items = &target, .count = target != NULL};
    if (!target && dependency->on_array) {
        /* A task with no counterpart waits for the whole array. */
        if (dependency->kind != AFTER_START && store_array_is_active(engine->store, dependency->id))
            return DEPENDENCY_OPEN;
        const struct job *last = store_find_job(engine->store, dependency->id, NO_TASK);
        if (last && last->state == JOB_PENDING)
            return DEPENDENCY_OPEN;
        rows = store_find_family(engine->store, dependency->id);
    }
    return dependency->kind == AFTER_START ? judge_start(engine, dependency, &rows, retry_time)
                                           : judge_end(dependency, &rows, !target);
}

static bool is_left_alone(const struct engine *engine, const struct job *job)
{
    if (!engine->site->habits.defers_dependencies)
        return false;
    list_each(dependency, &job->request.dependencies)
        if (dependency->state == DEPENDENCY_FAILED && !job->request.any_dependency)
            return true;
    return job->holds != 0;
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

static int64_t topic_for(const struct job *job, const struct dependency *dependency)
{
    if (dependency->kind == AFTER_NAMESAKES)
        return namesake_topic(job);
    if (dependency->kind == AFTER_START)
        return topic_of(TOPIC_START, dependency->id);
    bool by_task = dependency->task != NO_TASK || (pairs_tasks(dependency) && job->array_id);
    return topic_of(by_task ? TOPIC_TASK_END : TOPIC_END, dependency->id);
}

void dependencies_await(struct engine *engine, const struct job *job)
{
    list_each(dependency, &job->request.dependencies)
        if (dependency->state == DEPENDENCY_OPEN)
            store_add_wait(engine->store, topic_for(job, dependency), job->key);
}

struct numbers dependencies_decided_tasks(struct engine *engine, const struct job *job)
{
    struct numbers tasks = {0};
    list_each(dependency, &job->request.dependencies) {
        if (!job->tasks.count || is_left_alone(engine, job) || dependency->state != DEPENDENCY_OPEN ||
            !pairs_tasks(dependency))
            continue;
        struct numbers ended = store_ended_tasks(engine->store, dependency->id);
        list_each(task, &ended) {
            if (*task != NO_TASK) {
                list_add(&tasks, *task);
                continue;
            }
            struct jobs rows = store_find_family(engine->store, dependency->id);
            list_each(row, &rows) {
                struct numbers cancelled =
                    job_is_active(*row) ? (struct numbers){0} : ranges_expand(&(*row)->tasks);
                list_each(one, &cancelled)
                    list_add(&tasks, *one);
            }
        }
    }
    struct ranges decided = ranges_from(&tasks);
    decided = ranges_common(&decided, &job->tasks);
    return ranges_expand(&decided);
}

static void wake(struct engine *engine, int64_t topic)
{
    struct numbers keys = store_take_waits(engine->store, topic);
    list_each(key, &keys)
        memory_add(engine, &engine->memory->woken, *key);
}

void dependencies_note_start(struct engine *engine, const struct job *job)
{
    wake(engine, topic_of(TOPIC_START, job_family(job)));
    if (job->id != job_family(job))
        wake(engine, topic_of(TOPIC_START, job->id));
}

void dependencies_note_renaming(struct engine *engine, const struct job *job)
{
    wake(engine, namesake_topic(job));
}

void dependencies_note_end(struct engine *engine, const struct job *job, bool is_family_over)
{
    if (!job->start_time)
        dependencies_note_start(engine, job);
    if (job->array_id)
        wake(engine, topic_of(TOPIC_TASK_END, job->array_id));
    if (job->id != job_family(job))
        wake(engine, topic_of(TOPIC_END, job->id));
    if (is_family_over)
        wake(engine, topic_of(TOPIC_END, job_family(job)));
    wake(engine, namesake_topic(job));
}
