/* A job that runs in the command that submitted it, on that command's own streams. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/collect.h"
#include "cluster/folder.h"
#include "cluster/hints.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "machine/spool.h"
#include "runner/shepherd.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/obstacles.h"
#include "sge/submit/draft.h"
#include "sge/submit/submission.h"

struct interactive {
    struct session *session;
    struct job *job;
    const char *spool; /* NULL for a simulated job */
    int orders;        /* the pipe in it on which the cluster asks for signals */
};

static struct job *reload(struct interactive *interactive)
{
    return interactive->job = store_load_job(interactive->session->store, interactive->job->key);
}

static bool has_left_queue(struct session *session, void *context)
{
    const struct job *job = store_load_job(session->store, ((const struct job *)context)->key);
    if (job->state == JOB_PENDING)
        hint_if_stalled(session, job->id);
    return job->state != JOB_PENDING;
}

/* For a job just submitted: commits, and waits for its start if `patient`. False if it did not start, and has
 * been deleted. */
static bool start(struct interactive *interactive, bool patient)
{
    struct session *session = interactive->session;
    if (!job_is_simulated(interactive->job)) {
        interactive->spool = spool_of(session->home, interactive->job);
        interactive->orders = spool_listen(interactive->spool, SCRIPT_STEP);
        if (interactive->orders < 0)
            die("cannot make a pipe in %s: %s", interactive->spool, strerror(errno));
    }
    engine_settle(session->engine);
    if (reload(interactive)->state == JOB_PENDING && patient) {
        sge_catch_interrupts(session);
        session_commit(session);
        session_wait(session, has_left_queue, interactive->job, UNLIMITED);
        session_write(session);
    }
    struct job *job = reload(interactive);
    bool started = job_is_simulated(job) ? job->allocation.shares.count > 0
                                         : job->state == JOB_RUNNING && engine_claim(session->engine, job);
    if (!started && job_is_active(job) && !job->completing)
        engine_cancel(session->engine, job, session->user);
    session_commit(session);
    if (!started && interactive->spool)
        folder_remove(interactive->spool);
    return started;
}

/* A shell that is killed leaves the terminal in its own modes, and with no process in the foreground. */
static struct report attend(const struct launch_context *context, int orders)
{
    struct termios modes;
    bool has_terminal = tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &modes) == 0;
    struct report report = shepherd_attend(&dialect_sge, context, orders);
    if (has_terminal && report.outcome.signal) {
        signal(SIGTTOU, SIG_IGN);
        tcsetpgrp(STDIN_FILENO, getpgrp());
        tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    }
    return report;
}

int sge_conclude_interactive(const struct outcome *outcome)
{
    if (outcome->launch_failure != LAUNCH_OK)
        return sge_fail("%s", outcome->message);
    return outcome->signal ? EXIT_SIGNAL_BASE + outcome->signal : outcome->exit_code;
}

static int run_to_end(struct interactive *interactive)
{
    struct session *session = interactive->session;
    const struct job *job = interactive->job;
    if (job_is_simulated(job)) {
        fprintf(diagnostics(), "mocksched simulates job %lld, so nothing is run\n", (long long)job->id);
        return job->request.simulation.exit_code;
    }
    session_read(session);
    struct payload payload = store_load_payload(session->store, job->id);
    struct launch_context context = {
        .site = session->engine->site,
        .home = session->home,
        .spool = interactive->spool,
        .job = job,
        .payload = &payload,
        .now = session->engine->now,
    };
    session_end(session);

    struct report report = attend(&context, interactive->orders);
    if (folder_has_cluster(session->home)) {
        session_write(session);
        if (report.out_of_memory && !reload(interactive)->completing)
            engine_stop(session->engine, interactive->job, JOB_OUT_OF_MEMORY, REQUEUE_NONE);
        if (job_holds_resources(reload(interactive)))
            collect_outcome(session, interactive->job, &report.outcome);
        session_commit(session);
        folder_remove(interactive->spool);
    }
    return report.was_interrupted ? SGE_OK : sge_conclude_interactive(&report.outcome);
}

static int refuse_unscheduled(const struct session *session)
{
    return sge_fail("Your \"%s\" request could not be scheduled, try again later.", session->command->name);
}

static int start_and_run(FILE *out, struct interactive *interactive, const struct sge_draft *draft)
{
    long long id = interactive->job->id;
    if (draft->verbose) {
        fprintf(out, "%s\n", sge_receipt(id, &draft->request, false));
        fputs("waiting for interactive job to be scheduled ...", diagnostics());
    }
    if (!start(interactive, !draft->details.immediate))
        return session_is_interrupted(interactive->session)
                   ? sge_fail("error: error while waiting for builtin IJS connection: \"got select timeout\"")
                   : refuse_unscheduled(interactive->session);
    if (draft->verbose)
        fprintf(diagnostics(),
                "\nYour interactive job %lld has been successfully scheduled.\n"
                "Establishing builtin session to host %s ...\n",
                id, sge_master_host(interactive->session->engine->site, interactive->job));
    /* A terminal has one way out. */
    if (draft->details.login && draft->terminal != CHOICE_NO && !job_is_simulated(interactive->job))
        dup2(STDOUT_FILENO, STDERR_FILENO);
    return run_to_end(interactive);
}

static int refuse_words(const struct sge_submission *submission)
{
    const struct sge_option *foreign =
        list_find(option, &submission->options, option->row && option->row->tag == ROLE_FOREIGN);
    if (!foreign)
        return sge_fail("error: %s", submission->error.text);
    return sge_fail("error: Unknown option -%s", sge_option_is(foreign, "cwd") ? "wd" : foreign->row->name);
}

int sge_run_interactive(FILE *out, const struct command *command, enum sge_form form,
                        const struct strings *words)
{
    struct sge_submission submission;
    struct session *session = sge_begin_submission(command, words, &submission);
    submission.stamp.kind = JOB_ALLOCATION;
    submission.stamp.requeue = CHOICE_NO;
    submission.form = form;
    if (form == FORM_COMMAND)
        submission.form = sge_qrsh_form(&submission, words);

    if (submission.form == FORM_TASK && !getenv("JOB_ID") && !strings_contain(words, "-help"))
        return sge_fail(
            "error: \"qrsh\" called with option \"-inherit\", but \"JOB_ID\" not set in environment");
    if (!sge_read_submission(&submission, words))
        return refuse_words(&submission);
    if (submission.draft.help)
        return sge_print_usage(out, command, SGE_OK);
    if (submission.form == FORM_TASK)
        return sge_run_task(session, &submission);
    struct sge_verdict verdict;
    struct job *job = sge_submit(session, &submission, &verdict);
    if (job)
        return start_and_run(out, &(struct interactive){session, job}, &submission.draft);
    if (!verdict.only_verified)
        return text_equal(verdict.error.text, SGE_NO_ANSWER) ? refuse_unscheduled(session)
                                                             : sge_fail("%s", verdict.error.text);
    fprintf(out, "%s\n", SGE_VERIFIED);
    return SGE_OK;
}
