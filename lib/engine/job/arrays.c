/* An array is one row until its tasks need rows of their own. */
#include "engine/job/arrays.h"

#include "engine/job/change.h"
#include "engine/job/dependencies.h"
#include "engine/job/lifecycle.h"
#include "store/queue.h"

static void assign_tasks(struct job *job, const struct ranges *tasks)
{
    bool is_one = ranges_size(tasks) == 1;
    job->task = is_one ? ranges_first(tasks) : NO_TASK;
    job->tasks = is_one ? (struct ranges){0} : *tasks;
}

struct job *arrays_detach(struct engine *engine, struct job *job, const struct ranges *tasks)
{
    struct ranges rest = ranges_without(&job->tasks, tasks);

    change_begin(engine, job);
    if (!rest.count) {
        assign_tasks(job, tasks);
        store_save_task(engine->store, job);
        return job;
    }
    struct job *part = job_copy(job);
    assign_tasks(part, tasks);
    part->key = 0;
    if (engine->site->habits.tasks_take_ids)
        part->id = engine_take_id(engine);
    job->tasks = rest;
    if (engine->site->habits.tasks_take_ids && ranges_size(&rest) == 1) {
        assign_tasks(job, &rest);
        store_save_task(engine->store, job);
    }
    change_end_progress(engine, job);
    return part;
}

struct job *engine_split(struct engine *engine, struct job *job, const struct ranges *tasks)
{
    struct ranges wanted = *tasks;
    change_reload(engine, job);
    if (!job->tasks.count)
        return job;
    struct job *part = arrays_detach(engine, job, &wanted);
    if (part->state == JOB_PENDING)
        lifecycle_queue(engine, part);
    else
        change_end(engine, part);
    return part;
}

void engine_drop_tasks(struct engine *engine, struct job *job, const struct ranges *tasks)
{
    struct ranges dropped = *tasks;
    change_reload(engine, job);
    struct ranges rest = ranges_without(&job->tasks, &dropped);
    if (!rest.count)
        return;
    change_begin(engine, job);
    job->tasks = rest;
    job->has_dropped_tasks = true;
    change_end(engine, job);
    dependencies_note_drop(engine, job, &dropped);
}
