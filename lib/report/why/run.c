/* How a job is running, or how it ended. */
#include <string.h>

#include "engine/job/faults.h"
#include "fault/kinds.h"
#include "report/table.h"
#include "report/why/why.h"

enum { EXIT_NOT_FOUND = 127, EXIT_NOT_EXECUTABLE = 126 };

static void explain_failure(struct explanation *why)
{
    static const char *const launch_failures[] = {
        [LAUNCH_NO_FILE] = "its input, output or error file could not be opened",
        [LAUNCH_NO_WORK_DIR] = "its working folder could not be entered",
        [LAUNCH_NO_PROGRAM] = "its program, or the interpreter on its #! line, could not be run",
        [LAUNCH_NO_PROCESS] = "no process could be made for it",
        [LAUNCH_PROLOG_FAILED] = "the site's Prolog failed on a node, which is now drained",
        [LAUNCH_CONTROLLER_PROLOG_FAILED] = "the site's PrologSlurmctld failed",
    };
    const struct outcome *outcome = &why->job->outcome;

    if (why->error.last_lines.count)
        why->advice = "read its error file";
    if (outcome->launch_failure) {
        say(why, "The script never ran: %s.", launch_failures[outcome->launch_failure]);
        why->advice = outcome->launch_failure >= LAUNCH_PROLOG_FAILED
                          ? "mend the prolog, and submit it again"
                          : "check those paths and their permissions";
    } else if (outcome->signal) {
        say(why, "It was killed by signal %d (%s).", outcome->signal, strsignal(outcome->signal));
        if (why->job->warned && outcome->signal == why->job->warning.signal)
            why->advice = "that is the warning of its time limit; catch it in the script";
    } else {
        say(why, "It failed with exit status %d%s.", outcome->exit_code,
            outcome->exit_code == EXIT_NOT_FOUND ? ", which a shell gives when a command is not found"
            : outcome->exit_code == EXIT_NOT_EXECUTABLE
                ? ", which a shell gives when a file is not executable"
                : "");
    }
}

static void explain_cancellation(struct explanation *why)
{
    const struct job *job = why->job;
    if (job->outcome.launch_failure >= LAUNCH_PROLOG_FAILED)
        explain_failure(why);
    else if (job->reason == REASON_DEPENDENCY_NEVER && !job->cancelled_by)
        say(why, "It was cancelled because a dependency could no longer be met.");
    else
        say(why, "It was cancelled by %s%s.", text_or(job->cancelled_by, "the scheduler"),
            job->start_time ? "" : " before it started");
}

static const struct {
    const char *cause, *advice;
} endings[JOB_REQUEUED + 1] = {
    [JOB_SUSPENDED] = {"It is suspended: its processes are stopped, and its time does not count."},
    [JOB_COMPLETED] = {"It succeeded, with exit status 0."},
    [JOB_NODE_FAIL] = {"A node failed under it.", "submit it again, or let it be requeued"},
    [JOB_PREEMPTED] = {"It was preempted.", "submit it again, or let it be requeued"},
    [JOB_OUT_OF_MEMORY] = {"It was killed for using more memory than it asked for.", "ask for more memory"},
    [JOB_DEADLINE] = {"It could no longer end before its deadline.",
                      "give a later deadline, or a shorter time limit"},
    [JOB_REQUEUED] = {"It is being requeued."},
};

static void explain_state(struct explanation *why)
{
    const struct job *job = why->job;
    const char *limit_time = report_time(job_limit_time(job, why->engine->now));

    if (job->state == JOB_RUNNING) {
        say(why, "It is running%s, %s.", job_is_simulated(job) ? " in simulation" : "",
            limit_time ? text_format("until %s at the latest", limit_time) : "with no time limit");
    } else if (job->state == JOB_FAILED) {
        explain_failure(why);
    } else if (job->state == JOB_CANCELLED) {
        explain_cancellation(why);
    } else if (job->state == JOB_TIMEOUT) {
        say(why, "It was ended at its time limit, which is %s.", duration_brief(job_time_limit(job)));
        why->advice = "ask for more time, or save the work when a warning signal comes";
    } else {
        list_add(&why->causes, endings[job->state].cause);
        why->advice = endings[job->state].advice;
    }
}

static void explain_fault(struct explanation *why)
{
    const struct job *job = why->job;
    const struct faults *faults = engine_faults(why->engine);
    const char *kind = "since cleared";

    list_each(fault, faults)
        if (fault->id == job->ending_fault)
            kind = fault_kinds[fault->kind].name;
    if (job->ending_fault && (job->state != JOB_COMPLETED || job->has_fixed_outcome))
        say(why, "Fault %lld (%s) %s.", (long long)job->ending_fault, kind,
            job->end_time ? "was set on it" : "is set to end it");
}

void why_explain_run(struct explanation *why)
{
    const struct job *job = why->job;

    explain_state(why);
    explain_fault(why);
    if (job->completing)
        say(why,
            job->leave_time
                ? "Its processes are gone, but with --timing real it takes half a second to leave the queue."
            : job->has_reached_epilog ? "The site's epilogs are still running."
                                      : "Its processes are still being ended.");
    if (job->start_time)
        say(why, "It waited %s%s, and %s %s on %s.",
            duration_brief(job->start_time - larger_of(job->submit_time, job->requeue_time)),
            job->backfilled ? ", was backfilled ahead of its turn" : "", job->end_time ? "ran" : "has run",
            duration_brief(job_run_time(job, why->engine->now)), job->allocation.node_names);
    if (job->restarts)
        say(why, "It was requeued %s before that.", counted(job->restarts, "time"));
}
