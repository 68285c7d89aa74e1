#include <inttypes.h>

#include "base/os.h"
#include "slurm/dialect.h"
#include "slurm/srun/holder.h"
#include "slurm/srun/invocation.h"
#include "slurm/srun/step.h"

extern const struct command cmd_srun;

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
    run->job_orders = holder.orders;
    int status = parts_adopt_jobs(run, &holder.jobs) && step_create(run) ? step_supervise(run, &outcome)
                                                                         : run->invocation->status;
    holder_release(&holder, outcome, run->parts.items[0].record.state == JOB_OUT_OF_MEMORY);
    return status;
}

static int srun_run(const struct strings *words)
{
    struct invocation invocation;
    if (!invocation_read(stdout, &invocation, &cmd_srun, SUBMITTER_SRUN, words) ||
        !srun_check_options(&invocation))
        return invocation.status;
    bool is_test = invocation.first->submission.test_only, is_step = invocation.first->job_id && !is_test;
    if (!is_step && !invocation_check(&invocation))
        return invocation.status;

    struct step_run run = {.session = session_open(&cmd_srun), .invocation = &invocation, .job_orders = -1};
    if (is_test)
        return test_only(run.session, &invocation);
    run.session->interrupt = os_catch_signals(srun_signals);
    return is_step ? run_in_job(&run) : run_in_new_job(&run);
}

const struct command cmd_srun = {
    .name = "srun",
    .synopsis = "[OPTIONS] COMMAND [ARGUMENTS] [: [OPTIONS] COMMAND [ARGUMENTS]]...",
    .summary = "run tasks in parallel, as a step of a job",
    .notes =
        "Inside a job, srun starts a step on the job's nodes. Outside one, it first makes a job and waits "
        "for it "
        "to start. Every task is a process of this machine, whichever node its variables name.\n\n"
        "Options also come from SLURM_* variables, such as those that a job sets. A colon begins the next "
        "component of a heterogeneous job.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .list_options = srun_option_table,
    .run = srun_run,
};
