#include "slurm/dialect.h"
#include "slurm/srun/invocation.h"

extern const struct command cmd_srun;

static int srun_run(const struct strings *words)
{
    struct invocation invocation;
    if (!invocation_read(stdout, &invocation, &cmd_srun, SUBMITTER_SRUN, words) ||
        !srun_check_options(&invocation))
        return invocation.status;
    bool is_step = invocation.first->job_id && !invocation.first->submission.test_only;
    if (!is_step && !invocation_check(&invocation))
        return invocation.status;
    return srun_carry_out(session_open(&cmd_srun), &invocation);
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
