#include "sge/dialect.h"
#include "sge/qstat/qstat.h"
#include "sge/submit/checks.h"
#include "sge/submit/options.h"
#include "sge/submit/receipt.h"

extern const struct command cmd_qsub;

static int print_help(void)
{
    sge_print_usage(stdout, &cmd_qsub);
    return SGE_OK;
}

static int show_draft(const struct sge_submission *submission)
{
    struct payload payload = sge_submission_payload(submission);
    sge_print_unsubmitted(stdout, submission->site, &submission->draft.request, &payload);
    return SGE_OK;
}

static void report_immediate_start(int64_t id, bool started)
{
    fflush(stdout);
    fputs("Waiting for immediate job to be scheduled.\n\n", stderr);
    if (started)
        fprintf(stderr, "Your immediate job %lld has been successfully scheduled.\n", (long long)id);
    else
        fputs("Your qsub request could not be scheduled; try again later.\n", stderr);
}

static int submit(struct session *session, struct sge_submission *submission)
{
    const struct sge_draft *draft = &submission->draft;
    struct sge_verdict verdict;
    const struct job *job = sge_submit(session, submission, &verdict);
    if (verdict.only_verified) {
        puts(SGE_VERIFIED);
        return SGE_OK;
    }
    if (!job) {
        struct sge_error error = sge_unable_to_run(verdict.error);
        return sge_error_report(&error);
    }
    int64_t id = job->id;
    bool started = !draft->details.immediate || sge_start_at_once(session, id);
    session_commit(session);

    if (draft->sync)
        sge_catch_interrupts(session);
    if (verdict.warning && !draft->terse)
        puts(verdict.warning);
    puts(sge_receipt(id, &draft->request, draft->terse));
    if (draft->details.immediate)
        report_immediate_start(id, started);
    if (!started)
        return SGE_FAILED;
    return draft->sync ? sge_await_job(stdout, session, id, draft->terse) : SGE_OK;
}

static int run(const struct strings *words)
{
    if (words->count == 1 && text_equal(words->items[0], "-help"))
        return print_help();
    /* The site says how strict to be, but no transaction may stay open while the script is read. */
    struct session *session = session_open(&cmd_qsub);
    session_read(session);
    struct sge_submission submission = {.site = session->engine->site, .now = session->engine->now};
    session_end(session);
    session_stamp_request(&submission.stamp, cmd_qsub.name, words);

    bool understood = sge_read_submission(&submission, words);
    list_each(warning, &submission.warnings)
        puts(*warning);
    if (!understood)
        return sge_error_report(&submission.error);
    if (submission.draft.help)
        return print_help();
    return submission.draft.verify ? show_draft(&submission) : submit(session, &submission);
}

const struct command cmd_qsub = {
    .name = "qsub",
    .synopsis = "[options] [SCRIPT [ARGUMENT...]]",
    .summary = "Submit a batch job.",
    .notes =
        "Without SCRIPT, the script is read from standard input. Options also come from ~/.sge_request, "
        "then\n"
        "./.sge_request, then the script's lines that start with #$; the command line has the last word.\n"
        "Paths may use $HOME, $USER, $JOB_ID, $JOB_NAME, $HOSTNAME and $TASK_ID. A script that exits with "
        "99\n"
        "runs again, and one that exits with 100 waits in the error state until `qmod -cj`.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = sge_qsub_options,
    .run = run,
};
