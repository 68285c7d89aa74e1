#include "cluster/collect.h"

#include <unistd.h>

#include "base/fifo.h"
#include "machine/processes.h"
#include "machine/spool.h"
#include "store/steps.h"

bool job_has_shepherd(const struct job *job)
{
    return job_holds_resources(job) && !job->leave_time && !job_is_simulated(job) &&
           job->request.het_offset == 0;
}

bool job_has_runners_shepherd(const struct job *job)
{
    return job->request.kind == JOB_BATCH || job->has_reached_epilog;
}

struct jobs collect_components(struct session *session, struct job *job)
{
    struct jobs components = {0};
    list_add(&components, job);
    for (int64_t offset = 1; offset < job->request.het_size; offset++) {
        struct job *component = store_find_job(session->store, job->request.het_leader + offset, NO_TASK);
        if (component)
            list_add(&components, component);
    }
    return components;
}

static void end_lost_step(struct session *session, const struct job *job, struct step *step)
{
    if (step->end_time)
        return;
    /* A shepherd outside the job's own processes is told, so that it can say why. */
    order_send(spool_of(session->home, job), step->number, &(struct order){.kind = ORDER_STOP});
    processes_kill_marked(session->home, processes_mark(job->attempt, step->number));
    step->state = JOB_CANCELLED;
    step->outcome.signal = SIGKILL;
    step->end_time = session->engine->now;
    store_save_step(session->store, step);
}

void collect_step(struct session *session, struct job *job, int64_t number)
{
    struct jobs components = collect_components(session, job);
    list_each(component, &components) {
        struct steps steps = store_find_steps(session->store, *component);
        list_each(step, &steps) {
            if (step->number == number)
                end_lost_step(session, job, step);
        }
    }
    unlink(spool_pipe(spool_of(session->home, job), number));
}

/* The script's figures include those of the steps that it waited for. */
static void discount(struct usage *script, const struct usage *step)
{
    script->user_microseconds = larger_of(script->user_microseconds - step->user_microseconds, 0);
    script->system_microseconds = larger_of(script->system_microseconds - step->system_microseconds, 0);
}

static void end_steps(struct session *session, const struct job *job, struct usage *script)
{
    if (job->steps_started == 0)
        return;
    struct steps steps = store_find_steps(session->store, job);
    list_each(step, &steps) {
        end_lost_step(session, job, step);
        discount(script, &step->outcome.usage);
    }
}

enum afterwards { NOTHING_MORE, ANY_EPILOGS };

static bool has_epilogs(const struct session *session)
{
    const struct hooks *hooks = &session->engine->site->hooks;
    return session->dialect->hooks &&
           (hooks_have(hooks, HOOK_EPILOG) || hooks_have(hooks, HOOK_CONTROLLER_EPILOG));
}

/* Ending one component may change the others, so each is read when its turn comes. With no outcome they are
 * lost. */
static void end_components(struct session *session, struct job *job, struct outcome *outcome,
                           enum afterwards afterwards)
{
    struct engine *engine = session->engine;
    struct jobs components = collect_components(session, job);
    enum requeue_mode requeue_mode =
        outcome ? session->dialect->judge(engine->site, job, outcome) : REQUEUE_NONE;
    list_each(listed, &components) {
        struct job *component = *listed == job ? job : store_load_job(session->store, (*listed)->key);
        if (!job_holds_resources(component) || (!component->claimed && !engine_claim(engine, component)))
            continue;
        const struct outcome *own = component == job ? outcome : &(struct outcome){0};
        if (!outcome)
            engine_lose(engine, component);
        else if (afterwards == ANY_EPILOGS && has_epilogs(session))
            engine_begin_epilog(engine, component, own, requeue_mode);
        else
            engine_finish(engine, component, own, requeue_mode);
    }
}

static void end_attempt(struct session *session, struct job *job, struct outcome *outcome,
                        enum afterwards afterwards)
{
    struct jobs components = collect_components(session, job);
    list_each(component, &components)
        end_steps(session, *component, &outcome->usage);
    end_components(session, job, outcome, afterwards);
}

void collect_outcome(struct session *session, struct job *job, struct outcome *outcome)
{
    end_attempt(session, job, outcome, job->has_reached_epilog ? NOTHING_MORE : ANY_EPILOGS);
}

/* Those of a shepherd that was killed are not run again, and count as having succeeded. */
static bool collect_epilogs(struct session *session, struct job *job)
{
    struct report report;
    if (!report_read(spool_of(session->home, job), &report))
        return false;
    if (report.complete)
        session->dialect->hooks->settle(session->engine, job, &report);
    else
        processes_kill_marked(session->home, job->attempt);
    end_components(session, job, &report.outcome, NOTHING_MORE);
    return true;
}

void collect_put_back(struct session *session, struct job *job, enum shortage shortage)
{
    struct jobs components = collect_components(session, job);
    list_each(component, &components)
        engine_put_back(session->engine, *component);
    engine_cap_real_jobs(session->engine, session->engine->cluster.real_running, shortage);
}

bool collect_attempt(struct session *session, struct job *job)
{
    struct report report = {0};
    if (job->has_reached_epilog)
        return collect_epilogs(session, job);
    if (job->request.kind == JOB_ALLOCATION) {
        /* Its holder records the end itself, unless it is killed. */
        if (job->claimed)
            processes_kill_marked(session->home, job->attempt);
        if (!job->completing)
            engine_cancel(session->engine, job, job->request.user);
        if (job_holds_resources(job))
            collect_outcome(session, job, &report.outcome);
        return true;
    }
    if (!job->claimed || !report_read(spool_of(session->home, job), &report))
        return false;
    if (!job->completing && (report.is_untouched || (report.complete && report.shortage))) {
        collect_put_back(session, job, report.shortage);
        return true;
    }
    if (!report.complete) {
        processes_kill_marked(session->home, job->attempt);
        end_steps(session, job, &report.outcome.usage);
        end_components(session, job, NULL, NOTHING_MORE);
        return true;
    }
    if (session->dialect->hooks)
        session->dialect->hooks->settle(session->engine, job, &report);
    if (report.out_of_memory && !job->completing)
        engine_stop(session->engine, job, JOB_OUT_OF_MEMORY, REQUEUE_NONE);
    collect_outcome(session, job, &report.outcome);
    return true;
}

void collect_unattended(struct session *session)
{
    struct jobs jobs = store_allocated_jobs(session->store);
    list_each(job, &jobs) {
        if (job_has_shepherd(*job) &&
            !fifo_has_listener(spool_pipe(spool_of(session->home, *job), SCRIPT_STEP)))
            collect_attempt(session, *job);
    }
}

void collect_disown(struct session *session)
{
    struct jobs jobs = store_find_jobs(session->store, &(struct job_filter){.active_only = true});
    list_each(job, &jobs) {
        if (!job_is_simulated(*job) && (*job)->state == JOB_PENDING)
            engine_set_holds(session->engine, *job, (*job)->holds | HOLD_USER);
    }
    list_each(listed, &jobs) {
        struct job *job = store_load_job(session->store, (*listed)->key);
        if (!job_has_shepherd(job))
            continue;
        struct report report;
        if (job->claimed && report_read(spool_of(session->home, job), &report) && report.complete &&
            !report.shortage && !job->completing) {
            collect_attempt(session, job);
        } else {
            engine_stop(session->engine, job, JOB_NODE_FAIL, REQUEUE_NONE);
        }
        /* A copy of a cluster runs nothing for the original's jobs, epilogs included. */
        if (job_holds_resources(job))
            end_attempt(session, job, &(struct outcome){0}, NOTHING_MORE);
    }
}
