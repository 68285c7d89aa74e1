/* srun: a step in the job that it is called in, or in a job of its own. */
#include <inttypes.h>

#include "base/os.h"
#include "slurm/srun/holder.h"
#include "slurm/srun/step.h"

static int test_only(struct session *session, struct invocation *invocation)
{
    session_write(session);
    bool passes = invocation_check_site(invocation, session->engine->site);
    list_each(component, &invocation->components)
        passes = passes && submission_test(&(*component)->submission, session->engine);
    if (passes)
        session_commit(session);
    session_end(session);
    invocation_report(invocation);
    return invocation->status;
}

static int run_in_job(struct step_run *run)
{
    struct outcome outcome = {0};
    if (!parts_find_job(run) || !step_create(run))
        return run->invocation->status;
    if (!job_is_simulated(run->jobs.items[0]))
        return step_supervise(run, &outcome);
    invocation_inform(run->invocation, "mocksched simulates job %" PRId64 ", so nothing is run",
                      run->jobs.items[0]->id);
    step_set_outcome(run, JOB_COMPLETED, &outcome);
    step_finish(run, NULL);
    return 0;
}

static int run_in_new_job(struct step_run *run)
{
    struct holder holder;
    struct outcome outcome = {.exit_code = STATUS_FAILURE};
    if (!holder_acquire(&holder, run->session, run->invocation))
        return run->invocation->status;
    if (job_is_simulated(holder.jobs.items[0]))
        return holder_simulate(&holder, run->invocation);
    if (!holder_run_prologs(&holder, run->invocation))
        return run->invocation->status;
    run->job_orders = holder.orders;
    int status = parts_adopt_jobs(run, &holder.jobs) && step_create(run) ? step_supervise(run, &outcome)
                                                                         : run->invocation->status;
    holder_release(&holder, outcome, run->parts.items[0].record.state == JOB_OUT_OF_MEMORY);
    return status;
}

int srun_carry_out(struct session *session, struct invocation *invocation)
{
    struct step_run run = {.session = session, .invocation = invocation, .job_orders = -1};
    if (invocation->first->submission.test_only)
        return test_only(session, invocation);
    session->interrupt = os_catch_signals(srun_signals);
    return invocation->first->job_id ? run_in_job(&run) : run_in_new_job(&run);
}
