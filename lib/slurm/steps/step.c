#include "slurm/steps/step.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/pool.h"
#include "runner/collect.h"
#include "runner/folder.h"
#include "runner/spool.h"
#include "slurm/ids.h"
#include "slurm/steps/holder.h"
#include "slurm/submit/values.h"

const char *step_label(const struct step_run *run)
{
    return text_format("%" PRId64 ".%" PRId64, run->jobs.items[0]->id, run->number);
}

/* ---- The job ---- */

static bool lacks_job(struct invocation *invocation, int64_t id, const char *cause)
{
    if (cause)
        invocation_fail(invocation, "Unable to confirm allocation for job %" PRId64 ": %s", id, cause);
    else
        invocation_fail(invocation, "Slurm job %" PRId64 " has expired", id);
    invocation_inform(invocation, "Check SLURM_JOB_ID environment variable. Expired or invalid job %" PRId64,
                      id);
    return false;
}

static struct job *named_job(struct session *session, const char *text, int64_t *id)
{
    struct job_ref ref = {0};
    if (!job_ref_parse(text, &ref))
        return NULL;
    *id = ref.id + larger_of(ref.het_offset, 0);
    struct job *job =
        store_find_job(session->store, *id, ref.tasks.count ? ranges_first(&ref.tasks) : NO_TASK);
    return job && engine_remembers(session->engine, job) ? job : NULL;
}

/* In a heterogeneous job the plain variables describe only the leader, or the whole. */
static void inherit_geometry(struct component *component, const struct job *job)
{
    struct request *request = &component->submission.request;
    if (!component_typed(component, "nodes"))
        request->min_nodes = request->max_nodes = (int64_t)job->allocation.shares.count;
    if (!component_typed(component, "ntasks"))
        request->tasks = job->request.tasks;
    if (!component_typed(component, "ntasks-per-node"))
        request->tasks_per_node = job->request.tasks_per_node;
    if (!component_typed(component, "cpus-per-task")) {
        request->cpus_per_task = job->request.cpus_per_task;
        component->submission.tres_per_task =
            component_typed(component, "tres-per-task") ? component->submission.tres_per_task : NULL;
    }
    component->submission.memory_per_node =
        component_typed(component, "mem") ? component->submission.memory_per_node : 0;
}

static bool add_part(struct step_run *run, const struct component *component, int64_t group)
{
    if (group >= (int64_t)run->jobs.count)
        return invocation_fail(run->invocation,
                               "Requested het-group offset exceeds highest hetjob index (%" PRId64 " > %zu)",
                               group, run->jobs.count - 1);
    list_each(part, &run->parts) {
        if (part->job == run->jobs.items[group])
            return invocation_fail(run->invocation, "Duplicate het groups in single srun not supported");
    }
    struct step_part part = {.component = pool_new(struct component), .job = run->jobs.items[group]};
    *part.component = *component;
    if (run->jobs.count > 1)
        inherit_geometry(part.component, part.job);
    list_add(&run->parts, part);
    return true;
}

/* Afterwards the invocation has one component for each part. */
static bool pair_components(struct step_run *run, int64_t named_group)
{
    struct invocation *invocation = run->invocation;
    if (invocation->components.count > 1 && run->jobs.count == 1)
        return invocation_fail(invocation,
                               "a heterogeneous step in an ordinary job is not supported by mocksched");
    for (size_t index = 0; index < invocation->components.count; index++) {
        const struct component *component = invocation->components.items[index];
        struct ranges groups = ranges_span(named_group + (int64_t)index, named_group + (int64_t)index, 1);
        if (component->het_groups)
            task_ranges_parse(component->het_groups, &groups);
        for (; groups.count > 0; groups = ranges_without_one(&groups, ranges_first(&groups))) {
            if (!add_part(run, component, ranges_first(&groups)))
                return false;
        }
    }
    invocation->components.count = 0;
    list_each(part, &run->parts)
        list_add(&invocation->components, part->component);
    invocation->first = invocation->components.items[0];
    return true;
}

/* The job's SLURM_NTASKS was worked out for all its nodes. */
static void recount_tasks(struct component *component)
{
    struct request *request = &component->submission.request;
    if (request->tasks_per_node && component_typed(component, "nodes") &&
        !component_typed(component, "ntasks"))
        request->tasks = 0;
}

static bool check_part(struct step_run *run, struct step_part *part)
{
    struct invocation *invocation = run->invocation;
    struct request *request = &part->component->submission.request;
    int64_t nodes = (int64_t)part->job->allocation.shares.count,
            most = request->max_nodes ? request->max_nodes : nodes;
    if (request->min_nodes > nodes)
        return invocation_fail(invocation, "Only allocated %" PRId64 " nodes asked for %" PRId64, nodes,
                               request->min_nodes);
    if (part->component->relative + request->min_nodes > nodes)
        return invocation_fail(
            invocation,
            "--relative and --nodes option incompatible with count of allocated nodes (%" PRId64 "+%" PRId64
            ">%" PRId64 ")",
            part->component->relative, request->min_nodes, nodes);
    if (request->tasks_per_node && request->tasks > product_of(request->tasks_per_node, most)) {
        invocation_inform(invocation,
                          "warning: can't honor --ntasks-per-node set to %" PRId64
                          " which doesn't match the requested tasks %" PRId64
                          " with the maximum number of requested nodes %" PRId64
                          ". Ignoring --ntasks-per-node.",
                          request->tasks_per_node, request->tasks, most);
        request->tasks_per_node = 0;
    }
    if (part->job->request.cpus_per_task && request->cpus_per_task > part->job->request.cpus_per_task)
        invocation_inform(invocation,
                          "Job step's --cpus-per-task value exceeds that of job (%" PRId64 " > %" PRId64
                          "). Job step may never run.",
                          request->cpus_per_task, part->job->request.cpus_per_task);
    if ((request->excluded_nodes || component_typed(part->component, "constraint")) &&
        !component_typed(part->component, "nodes"))
        request->min_nodes = 1;
    return true;
}

bool step_find_job(struct step_run *run)
{
    struct session *session = run->session;
    struct invocation *invocation = run->invocation;
    int64_t id = 0;
    session_read(session);
    struct job *job = named_job(session, invocation->first->job_id, &id);
    if (job && job_holds_resources(job)) {
        struct job *leader =
            job->request.het_offset ? store_find_job(session->store, job->request.het_leader, NO_TASK) : job;
        run->jobs = collect_components(session, leader);
    }
    session_end(session);
    if (!job)
        return lacks_job(invocation, id, "Invalid job id specified");
    if (job->state == JOB_PENDING)
        return lacks_job(invocation, id, "Job is pending execution");
    if (job->completing || !job_holds_resources(job))
        return lacks_job(invocation, id, NULL);
    if (!text_equal(job->request.user, session->user) && !session_is_administrator(session))
        return invocation_fail(invocation,
                               "Unable to create step for job %" PRId64 ": Access/permission denied", id);
    if (!pair_components(run, job->request.het_offset))
        return false;
    list_each(part, &run->parts)
        recount_tasks(part->component);
    if (!invocation_check(invocation) || !invocation_check_site(invocation, session->engine->site))
        return false;
    list_each(part, &run->parts) {
        slurm_read_gres(&part->component->submission.details, &part->component->submission.request);
        if (!check_part(run, part))
            return false;
    }
    return true;
}

void step_adopt_jobs(struct step_run *run, const struct jobs *jobs)
{
    run->jobs = *jobs;
    run->owns_job = true;
    for (size_t index = 0; index < jobs->count; index++) {
        struct step_part part = {.component = run->invocation->components.items[index],
                                 .job = jobs->items[index]};
        struct request *request = &part.component->submission.request;
        /* The step has all of the job, whose request has said where. */
        request->min_nodes = request->max_nodes = (int64_t)part.job->allocation.shares.count;
        request->time_limit = 0;
        request->constraint = NULL;
        if (request->tasks && request->tasks_per_node &&
            request->tasks > product_of(request->tasks_per_node, request->max_nodes))
            request->tasks_per_node = 0;
        list_add(&run->parts, part);
    }
}

/* ---- The step ---- */

static bool is_over(const struct job *job)
{
    return job->completing || !job_holds_resources(job);
}

static enum layout_verdict fit_part(struct session *session, const struct step_part *part,
                                    struct layout *layout)
{
    const struct job *job = store_load_job(session->store, part->job->key);
    struct steps steps = job->steps_started ? store_find_steps(session->store, job) : (struct steps){0};
    if (job->state == JOB_SUSPENDED)
        return LAYOUT_BUSY;
    return layout_find(session->engine->site, job, &steps, part->component, layout);
}

static bool is_worth_a_try(struct session *session, void *context)
{
    const struct step_run *run = context;
    if (is_over(store_load_job(session->store, run->jobs.items[0]->key)))
        return true;
    list_each(part, &run->parts) {
        if (fit_part(session, part, &(struct layout){0}) == LAYOUT_BUSY)
            return false;
    }
    return true;
}

static void record_part(struct step_run *run, struct step_part *part)
{
    const struct submission *submission = &part->component->submission;
    struct step_details details = {.distribution = part->layout.distribution,
                                   .cpu_frequency = submission->details.cpu_frequency,
                                   .srun_process = getpid(),
                                   .holds_memory = part->layout.holds_memory};
    if (run->owns_job && !submission->details.distribution)
        details.distribution = "Block";
    part->record = (struct step){
        .job_id = part->job->id,
        .restarts = part->job->restarts,
        .number = run->number,
        .name = submission->request.name,
        .state = JOB_RUNNING,
        .start_time = run->session->engine->now,
        .time_limit = submission->request.time_limit ? submission->request.time_limit : UNLIMITED,
        .tasks = (int64_t)part->layout.task_nodes.count,
        .overlaps = part->component->overlap,
        .allocation = part->layout.allocation,
        .submit_argv = submission->request.submit_argv,
    };
    step_details_store(&part->record, &details);
    store_save_step(run->session->store, &part->record);
}

/* A heterogeneous job's steps are numbered through, and their pipes are the leader's. */
static void record(struct step_run *run)
{
    struct session *session = run->session;
    run->number = store_load_job(session->store, run->jobs.items[0]->key)->steps_started;
    list_each(job, &run->jobs) {
        **job = *store_load_job(session->store, (*job)->key);
        (*job)->steps_started = run->number + 1;
        engine_annotate(session->engine, *job);
    }
    list_each(part, &run->parts)
        record_part(run, part);
    if (job_is_simulated(run->jobs.items[0]))
        return;
    run->spool = spool_of(session->home, run->jobs.items[0]);
    run->orders = spool_listen(run->spool, run->number);
    if (run->orders < 0)
        die("cannot make a pipe in %s: %s", run->spool, strerror(errno));
}

/* NULL once the step is on record. */
static const char *try_to_create(struct step_run *run, enum layout_verdict *verdict)
{
    struct session *session = run->session;
    session_write(session);
    const struct job *leader = store_load_job(session->store, run->jobs.items[0]->key);
    bool is_gone = is_over(leader) || leader->restarts != run->jobs.items[0]->restarts;
    *verdict = LAYOUT_FITS;
    list_each(part, &run->parts) {
        if (!is_gone && *verdict == LAYOUT_FITS)
            *verdict = fit_part(session, part, &part->layout);
    }
    if (is_gone || *verdict != LAYOUT_FITS) {
        session_end(session);
        return is_gone ? "Job/step already completing or completed" : layout_verdict_text(*verdict);
    }
    record(run);
    session_commit(session);
    return NULL;
}

bool step_create(struct step_run *run)
{
    struct invocation *invocation = run->invocation;
    int64_t patience = invocation->first->immediate;
    bool has_waited = false;
    run->orders = -1;
    for (;;) {
        enum layout_verdict verdict;
        const char *failure = try_to_create(run, &verdict);
        if (!failure)
            break;
        int ending = verdict == LAYOUT_BUSY && patience != 1
                         ? wait_patiently(run->session, is_worth_a_try, run, patience)
                         : WAIT_TIMED_OUT;
        if (ending > 0) {
            invocation_inform(invocation, "Cancelled pending job step with signal %d", ending);
            failure = "Job/step already completing or completed";
        }
        if (ending != 0)
            return invocation_fail(invocation, "Unable to create step for job %" PRId64 ": %s",
                                   run->jobs.items[0]->id, failure);
        has_waited = true;
    }
    if (has_waited)
        invocation_inform(invocation, "Step created for StepId=%s", step_label(run));
    return true;
}

void step_finish(struct step_run *run, enum job_state state, const struct outcome *outcome,
                 const char *cancelled_by)
{
    struct session *session = run->session;
    if (folder_has_cluster(session->home)) {
        session_write(session);
        list_each(part, &run->parts) {
            struct step_details details = step_details_of(&part->record);
            details.cancelled_by = cancelled_by;
            step_details_store(&part->record, &details);
            part->record.state = state;
            part->record.outcome = *outcome;
            if (part != run->parts.items)
                part->record.outcome.usage = (struct usage){0};
            part->record.end_time = session->engine->now;
            store_save_step(session->store, &part->record);
        }
        session_commit(session);
    }
    if (run->orders < 0)
        return;
    unlink(spool_pipe(run->spool, run->number));
    close(run->orders);
    run->orders = -1;
}
