/* New jobs, and changes to what a job asks for. */
#include "engine/accounting/priority.h"
#include "engine/admission/admission.h"
#include "engine/admission/site_rules.h"
#include "engine/job/change.h"
#include "engine/job/dependencies.h"
#include "engine/job/lifecycle.h"
#include "engine/memory.h"
#include "engine/scheduler/pass.h"
#include "store/jobs.h"

int64_t engine_take_id(struct engine *engine)
{
    return engine->cluster.next_id++;
}

static bool admit(struct engine *engine, struct job *job, bool is_update, struct refusal *why)
{
    *why = (struct refusal){0};
    if (!engine->scheduler->admit(engine, job, is_update, why))
        return false;
    const struct strings *partitions = &job->request.partitions;
    job->wanted_charge = policy_charge_per_hour(engine->site, job,
                                                partitions->count ? partitions->items[0] : "", &job->wanted);
    return true;
}

static struct job *draft(struct engine *engine, const struct request *request, struct refusal *why)
{
    struct job *job = job_copy(&(struct job){.request = *request});
    job->id = engine->cluster.next_id;
    job->task = NO_TASK;
    job->tasks = job->request.array;
    job->array_id = job->tasks.count ? job->id : 0;
    job->submit_time = engine->now;
    job->holds = request->held ? HOLD_USER : 0;
    if (request->het_size)
        job->request.het_leader = job->id - request->het_offset;
    if (engine->cluster.simulate && !request->simulation.enabled)
        job->request.simulation = (struct simulation){.enabled = true, .duration = UNLIMITED};
    growth_try(engine, &job->request);
    return admit(engine, job, false, why) ? job : NULL;
}

struct job *engine_dry_run(struct engine *engine, const struct request *request, struct refusal *why)
{
    struct limit_hit hit = {0};
    struct job *job = draft(engine, request, why);
    if (!job)
        return NULL;

    set_reason(job, engine->scheduler->obstacle_when_alone(engine, job, &hit), &hit);
    job->rank = priority_rank(engine->site, job);
    return job;
}

struct job *engine_submit(struct engine *engine, const struct request *request, const struct payload *payload,
                          struct refusal *why)
{
    struct job *job = draft(engine, request, why);
    if (!job) {
        growth_undo(engine);
        return NULL;
    }
    growth_keep(engine);
    engine_take_id(engine);
    if (!engine->submitted_name) {
        struct pool *earlier = pool_use(engine->memory->pool);
        engine->submitted_name = text_copy(text_or(job->request.name, ""));
        pool_use(earlier);
    }

    struct payload kept = payload ? *payload : (struct payload){0};
    if (job_is_simulated(job))
        kept.environment = (struct strings){0};
    if (kept.script || kept.environment.count)
        store_save_payload(engine->store, job->id, &kept);
    lifecycle_queue(engine, job);
    return job;
}

static void update_started(struct engine *engine, struct job *job, const struct request *request)
{
    change_begin(engine, job);
    if (request->time_limit != job->request.time_limit && job_holds_resources(job) &&
        engine->site->habits.changes_running_limit) {
        job->time_limit = request->time_limit;
        job->warned = job->warned && job_limit_time(job, engine->now) - job->warning.lead <= engine->now;
        pass_note_release(engine, job);
    }
    job->request = *request;
    change_end(engine, job);
}

bool engine_update(struct engine *engine, struct job *job, const struct request *request, struct refusal *why)
{
    struct request wanted = job_copy(&(struct job){.request = *request})->request;
    const char *admin_comment = job->admin_comment;

    change_reload(engine, job);
    job->admin_comment = admin_comment;
    if (!policy_apply_to_change(engine->site, &job->request, &wanted, why))
        return false;
    if (!text_equal(job->request.name, wanted.name))
        dependencies_note_departure(engine, job);
    growth_try(engine, &wanted);
    if (job->state != JOB_PENDING) {
        growth_keep(engine);
        update_started(engine, job, &wanted);
        return true;
    }
    struct job changed = *job;
    changed.request = wanted;
    changed.has_partition_time = false;
    if (job->has_partition_time && changed.request.time_limit == job->request.time_limit)
        changed.request.time_limit = 0;
    if (!admit(engine, &changed, true, why))
        return false;
    growth_keep(engine);
    if (changed.request.tasks == job->request.tasks)
        admission_recount_tasks(engine->site, &changed);
    change_begin(engine, job);
    *job = changed;
    lifecycle_queue(engine, job);
    return true;
}
