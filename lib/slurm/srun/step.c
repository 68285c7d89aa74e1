#include "slurm/srun/step.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "cluster/folder.h"
#include "machine/spool.h"
#include "slurm/job/view.h"
#include "slurm/srun/holder.h"
#include "slurm/srun/tasks.h"

/* Seconds after which a waiting srun says that it is still trying. */
enum { RETRY_INTERVAL = 120 };

/* Why the step cannot start now. */
struct obstacle {
    enum layout_verdict verdict;
    const struct step_part *part;
    struct strings errors; /* srun's own, in place of the controller's verdict */
    const char *rule;      /* the controller's words, where a rule and not the layout refuses it */
};

static const char *obstacle_text(const struct obstacle *obstacle)
{
    return text_or(obstacle->rule, layout_verdict_text(obstacle->verdict));
}

bool step_is_interactive(const struct step_run *run)
{
    return submission_given(&run->invocation->first->submission, "interactive");
}

/* Takes a job's interactive step out of its steps. Gives NULL if it has had none. */
static const struct step *take_interactive(struct steps *steps)
{
    bool has_one = steps->count && steps->items[steps->count - 1].number == INTERACTIVE_STEP_NUMBER;
    return has_one ? &steps->items[--steps->count] : NULL;
}

/* The interactive step counts among those started, but takes no number. */
static int64_t next_number(struct store *store, const struct job *leader)
{
    return leader->steps_started -
           (leader->steps_started && store_has_step(store, leader, INTERACTIVE_STEP_NUMBER));
}

const char *step_label(const struct step_part *part)
{
    return text_format("%" PRId64 ".%s", part->job->id, slurm_step_id(&part->record));
}

static bool is_over(const struct job *job)
{
    return job->completing || !job_holds_resources(job);
}

/* Parts that share a job may not share a node. */
static bool has_nodes_left(const struct site *site, const struct step_part *part, const struct numbers *taken,
                           struct strings *errors)
{
    size_t job_nodes = part->job->allocation.shares.count;
    struct strings names = {0};
    bool overlaps = false;
    list_each(node, taken) {
        list_add(&names, site->nodes.items[*node].name);
        overlaps |= strings_contain(&part->request.required, site->nodes.items[*node].name);
    }
    if (part->request.min_nodes > (int64_t)(job_nodes - taken->count)) {
        list_add(errors, text_format("Allocation failure of %" PRId64 " nodes: job size of %zu, already "
                                     "allocated %zu nodes to previous components.",
                                     part->request.min_nodes, job_nodes, taken->count));
    } else if (overlaps) {
        list_add(errors, text_format("Requested nodelist %s overlaps with excluded %s.",
                                     hostlist_fold(&part->request.required), hostlist_fold(&names)));
        list_add(errors, "Job not submitted.");
    }
    return errors->count == 0;
}

enum company { BESIDE_OTHER_STEPS, ALONE };

/* Slurm judges the tasks by the average over the step's nodes. */
static bool has_too_many_tasks(const struct site *site, const struct layout *layout)
{
    if (site->grows && !settings_get(&site->settings, "MaxTasksPerNode"))
        return false;
    return (int64_t)layout->task_nodes.count >
           product_of(site->max_tasks_per_node, (int64_t)layout->allocation.shares.count);
}

/* Lays out the parts, up to the first that does not fit. */
static struct obstacle fit_parts(const struct step_run *run, enum company company)
{
    struct session *session = run->session;
    struct layout_neighbours neighbours = {0};
    struct obstacle obstacle = {LAYOUT_FITS};
    for (size_t index = 0; index < run->parts.count && obstacle.verdict == LAYOUT_FITS; index++) {
        struct step_part *part = &run->parts.items[index];
        obstacle.part = part;
        part->layout = (struct layout){0};
        const struct job *job = company == ALONE ? part->job : store_load_job(session->store, part->job->key);
        neighbours.steps = job->steps_started ? store_find_steps(session->store, job) : (struct steps){0};
        const struct step *interactive = take_interactive(&neighbours.steps);
        if (step_is_interactive(run) && interactive && !interactive->end_time)
            return (struct obstacle){LAYOUT_UNSPECIFIED, part, .rule = "Duplicate job step id"};
        if (company != ALONE && !step_is_interactive(run) &&
            job->steps_started - (interactive != NULL) >= session->engine->site->max_step_count)
            return (struct obstacle){LAYOUT_UNSPECIFIED, part, .rule = "Step limit reached for this job"};
        if (!has_nodes_left(session->engine->site, part, &neighbours.taken, &obstacle.errors))
            obstacle.verdict = LAYOUT_NO_NODES;
        else if (job->state == JOB_SUSPENDED)
            obstacle.verdict = LAYOUT_BUSY;
        else
            obstacle.verdict =
                layout_find(session->engine->site, part->job, &neighbours, &part->request, &part->layout);
        if (obstacle.verdict == LAYOUT_FITS && has_too_many_tasks(session->engine->site, &part->layout))
            return (struct obstacle){LAYOUT_UNSPECIFIED, part, .rule = TOO_MANY_TASKS};
        if (run->scope == SCOPE_SHARED)
            list_each(share, &part->layout.allocation.shares)
                list_add(&neighbours.taken, share->node);
    }
    return obstacle;
}

enum layout_verdict step_try_alone(const struct step_run *run, const char **cause)
{
    struct obstacle obstacle = fit_parts(run, ALONE);
    *cause = obstacle.errors.count ? obstacle.errors.items[0] : obstacle_text(&obstacle);
    return obstacle.verdict;
}

static bool is_worth_a_try(struct session *session, void *context)
{
    const struct step_run *run = context;
    return is_over(store_load_job(session->store, run->jobs.items[0]->key)) ||
           fit_parts(run, BESIDE_OTHER_STEPS).verdict != LAYOUT_BUSY;
}

/* Of its first `count` parts. A heterogeneous job's steps are numbered through, and their pipes are the
 * leader's. */
static void record(struct step_run *run, size_t count, enum job_state state)
{
    struct session *session = run->session;
    const struct job *leader = store_load_job(session->store, run->jobs.items[0]->key);
    bool is_interactive = step_is_interactive(run);
    int64_t next = next_number(session->store, leader);
    run->number = is_interactive ? INTERACTIVE_STEP_NUMBER : next;
    list_each(job, &run->jobs) {
        **job = *store_load_job(session->store, (*job)->key);
        (*job)->steps_started = is_interactive ? next + 1 : leader->steps_started + 1;
        engine_annotate(session->engine, *job);
    }
    if (state == JOB_RUNNING && !job_is_simulated(leader))
        tasks_name_files(run);
    for (struct step_part *part = run->parts.items; part < run->parts.items + count; part++) {
        const struct request *options = &part->component->submission.request;
        part->record = (struct step){
            .job_id = part->job->id,
            .restarts = part->job->restarts,
            .number = run->number,
            .component = run->scope == SCOPE_SHARED ? part - run->parts.items + 1 : 0,
            .name = is_interactive ? "interactive" : part->component->step_name,
            .state = state,
            .start_time = session->engine->now,
            .end_time = state == JOB_RUNNING ? 0 : session->engine->now,
            .time_limit =
                options->time_limit && run->scope != SCOPE_OWN_JOB ? options->time_limit : UNLIMITED,
            .tasks = (int64_t)part->layout.task_nodes.count,
            .overlaps = part->component->overlap,
            .allocation = is_interactive ? slurm_first_share(session->engine->site, part->job)
                                         : part->layout.allocation,
            .submit_argv = options->submit_argv,
        };
        step_details_store(&part->record, &part->request.details);
        store_save_step(session->store, &part->record);
    }
}

/* NULL once the step is on record. */
static const char *try_to_create(struct step_run *run, struct obstacle *obstacle)
{
    struct session *session = run->session;
    session_write(session);
    const struct job *leader = store_load_job(session->store, run->jobs.items[0]->key);
    bool is_gone = is_over(leader) || leader->restarts != run->jobs.items[0]->restarts;
    *obstacle = is_gone ? (struct obstacle){.part = run->parts.items} : fit_parts(run, BESIDE_OTHER_STEPS);
    size_t fitted = (size_t)(obstacle->part - run->parts.items);
    if (!is_gone && obstacle->verdict == LAYOUT_FITS) {
        record(run, run->parts.count, JOB_RUNNING);
        run->orders = listen_for_orders(session, run->jobs.items[0], run->number, &run->spool);
        session_commit(session);
        return NULL;
    }
    /* Slurm creates the parts one by one, so those before one that is refused stay on record. */
    if (fitted > 0 && obstacle->verdict != LAYOUT_BUSY) {
        record(run, fitted, JOB_COMPLETED);
        session_commit(session);
    }
    session_end(session);
    return is_gone ? "Job/step already completing or completed" : obstacle_text(obstacle);
}

/* As wait_patiently(). */
static int await_room(struct step_run *run, const struct obstacle *obstacle)
{
    int64_t patience = run->invocation->first->immediate;
    if (obstacle->verdict != LAYOUT_BUSY || patience == 1)
        return WAIT_TIMED_OUT;
    for (const char *extent = "temporarily";; extent = "still") {
        int ending = wait_patiently(run->session, is_worth_a_try, run, patience ? patience : RETRY_INTERVAL);
        if (ending != WAIT_TIMED_OUT || patience)
            return ending;
        invocation_inform(run->invocation, "Job %" PRId64 " step creation %s disabled, retrying (%s)",
                          obstacle->part->job->id, extent, layout_verdict_text(LAYOUT_BUSY));
    }
}

static bool refuse(struct invocation *invocation, const struct obstacle *obstacle, const char *cause)
{
    const struct step_request *request = &obstacle->part->request;
    list_each(error, &obstacle->errors)
        invocation_fail(invocation, "%s", *error);
    if (obstacle->errors.count)
        return false;
    if (obstacle->verdict == LAYOUT_NO_GRES && request->cpus_per_gpu &&
        request->gres_source->gres.count == 0 && obstacle->part->job->allocation.tres.gpus)
        invocation_fail(invocation, "cpus_per_gres also requires specifying the same gres");
    return invocation_fail(invocation, "Unable to create step for job %" PRId64 ": %s",
                           obstacle->part->job->id, cause);
}

bool step_create(struct step_run *run)
{
    struct invocation *invocation = run->invocation;
    struct obstacle obstacle;
    bool has_waited = false;
    run->orders = -1;
    progress_report_bindings(run);
    for (const char *failure; (failure = try_to_create(run, &obstacle)); has_waited = true) {
        int ending = await_room(run, &obstacle);
        if (ending > 0) {
            invocation_inform(invocation, "Cancelled pending job step with signal %d", ending);
            failure = "Job/step already completing or completed";
        }
        if (ending != 0)
            return refuse(invocation, &obstacle, failure);
    }
    if (has_waited)
        invocation_inform(invocation, "Step created for StepId=%s", step_label(run->parts.items));
    invocation_announce(invocation, run->jobs.items[0]->id, run->parts.items[0].record.number);
    return true;
}

void step_set_outcome(struct step_run *run, enum job_state state, const struct outcome *outcome)
{
    list_each(part, &run->parts) {
        part->record.state = state;
        part->record.outcome = *outcome;
    }
}

void step_finish(struct step_run *run, const char *cancelled_by)
{
    struct session *session = run->session;
    if (folder_has_cluster(session->home)) {
        session_write(session);
        list_each(part, &run->parts) {
            part->request.details.cancelled_by = cancelled_by;
            step_details_store(&part->record, &part->request.details);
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
