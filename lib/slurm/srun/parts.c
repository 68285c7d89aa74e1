/* Pairing srun's components with the job, or the components of it, that they run in. */
#include <inttypes.h>

#include "cluster/collect.h"
#include "slurm/cli/privacy.h"
#include "slurm/srun/mpi/mpi.h"
#include "slurm/srun/step.h"
#include "slurm/srun/tasks.h"
#include "slurm/text/ids.h"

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

static bool find_jobs(struct step_run *run)
{
    struct session *session = run->session;
    struct invocation *invocation = run->invocation;
    struct job_ref ref = {0};
    session_read(session);
    int64_t id = job_ref_parse(invocation->first->job_id, &ref) ? ref.id : 0;
    struct job *job =
        store_find_job(session->store, id, ref.tasks.count ? ranges_first(&ref.tasks) : NO_TASK);
    job = job && engine_remembers(session->engine, job) ? job : NULL;
    bool is_follower = job && job->request.het_offset > 0;
    /* A component's own variable names the component, but stands for the whole. */
    if (is_follower && !component_typed(invocation->first, "jobid"))
        job = store_find_job(session->store, job->request.het_leader, NO_TASK);
    if (job && job_holds_resources(job) && !job->request.het_offset)
        run->jobs = collect_components(session, job);
    bool is_hidden = job && !privacy_shows_job(session, job);
    session_end(session);
    if (!job || is_hidden)
        return lacks_job(invocation, id, job ? ACCESS_DENIED : "Invalid job id specified");
    if (job->request.het_offset)
        return lacks_job(invocation, id, "Job not heterogeneous job leader");
    if (job->state == JOB_PENDING)
        return lacks_job(invocation, id, "Job is pending execution");
    if (job->completing || !job_holds_resources(job))
        return lacks_job(invocation, id, NULL);
    return text_equal(job->request.user, session->user) ||
           invocation_fail(invocation, "Unable to create step for job %" PRId64 ": " ACCESS_DENIED, id);
}

static bool check_groups(const struct step_run *run)
{
    struct invocation *invocation = run->invocation;
    const struct component *last = invocation->components.items[invocation->components.count - 1];
    size_t highest = run->jobs.count - 1;
    if (run->scope == SCOPE_SHARED)
        return true;
    if (last->group > (int64_t)highest && last->het_groups)
        return invocation_fail(invocation,
                               "Requested het-group offset exceeds highest hetjob index (%" PRId64 " > %zu)",
                               last->group, highest);
    if (last->group > (int64_t)highest)
        return invocation_fail(invocation,
                               "Attempt to run a job step with het group value of %" PRId64
                               ", but the job allocation has maximum value of %zu",
                               last->group, highest);
    return highest > 0 || !last->het_groups ||
           invocation_fail(invocation,
                           "No directives to start application on any available hetjob components");
}

/* The variable may be another job's. Slurm goes by the last component in judging where the counts came from.
 */
static void correct_node_count(const struct step_part *part, const struct component *last)
{
    struct submission *submission = &part->component->submission;
    int64_t nodes = (int64_t)part->job->allocation.shares.count;
    if (submission->request.min_nodes <= nodes || !submission_given(&last->submission, "nodes") ||
        component_chose_nodes(last))
        return;
    submission_note(submission, NOTICE_ERROR,
                    "SLURM_JOB_NUM_NODES environment variable conflicts with allocated node count (%" PRId64
                    " != %" PRId64 ").",
                    submission->request.min_nodes, nodes);
    submission->request.min_nodes = submission->request.max_nodes = nodes;
    if (submission->request.tasks_per_node && !submission_typed(submission, "ntasks") &&
        submission_typed(submission, "nodes"))
        submission->request.tasks = 0;
}

static bool make_parts(struct step_run *run)
{
    struct invocation *invocation = run->invocation;
    for (size_t index = 0; index < invocation->components.count; index++) {
        struct component *component = invocation->components.items[index];
        size_t offset = run->scope == SCOPE_SHARED    ? 0
                        : run->scope == SCOPE_OWN_JOB ? index
                                                      : (size_t)component->group;
        list_add(&run->parts, (struct step_part){.component = component, .job = run->jobs.items[offset]});
    }
    if (!job_is_simulated(run->jobs.items[0]) &&
        !mpi_check_default(invocation->first, run->session->engine->site))
        return invocation_report(invocation);
    progress_report_jobs(run);
    list_each(part, &run->parts) {
        correct_node_count(part, invocation->last_typed);
        if (!step_request_make(&part->request, part->component, run->session->engine->site, part->job,
                               run->scope))
            return invocation_report(invocation);
    }
    invocation_report(invocation);
    return true;
}

bool parts_check_options(struct step_run *run)
{
    struct invocation *invocation = run->invocation;
    run->scope = run->jobs.count == 1 && invocation->components.count > 1 ? SCOPE_SHARED : SCOPE_IN_JOB;
    list_each(component, &invocation->components) {
        (*component)->submission.is_step = true;
        step_request_sift_variables(&(*component)->submission, run->scope);
    }
    if (!invocation_check(invocation))
        return false;
    list_each(component, &invocation->components)
        step_request_check_counts(&(*component)->submission);
    return true;
}

bool parts_divide(struct step_run *run)
{
    return check_groups(run) && invocation_check_site(run->invocation, run->session->engine->site) &&
           make_parts(run);
}

bool parts_find_job(struct step_run *run)
{
    return find_jobs(run) && parts_check_options(run) && parts_divide(run);
}

bool parts_adopt_jobs(struct step_run *run, const struct jobs *jobs)
{
    run->jobs = *jobs;
    run->scope = SCOPE_OWN_JOB;
    return make_parts(run);
}
