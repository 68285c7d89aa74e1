#include "sge/dialect.h"
#include "sge/qstat/job_text.h"
#include "sge/submit/checks.h"
#include "sge/submit/options.h"
#include "sge/submit/receipt.h"

extern const struct command cmd_qsub;

static bool asks_only_for_help(const struct strings *words)
{
    return words->count == 1 && text_equal(words->items[0], "-help");
}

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

/* For a job that is not taken, because it was refused or only to be verified. */
static int turn_away(struct session *session, const struct sge_verdict *verdict)
{
    if (verdict->spends_id)
        engine_take_id(session->engine);
    session_commit(session);
    if (verdict->only_verified) {
        puts("verification: found suitable queue(s)");
        return SGE_OK;
    }
    struct sge_error error = sge_unable_to_run(verdict->error);
    return sge_error_report(&error);
}

/* For -now y: removes the job unless all of it starts. */
static bool start_at_once(struct session *session, int64_t id)
{
    engine_settle(session->engine);
    struct jobs rows = store_find_family(session->store, id);
    bool started = true;
    list_each(row, &rows)
        started = started && (*row)->state != JOB_PENDING;
    list_each(row, &rows) {
        if (!started && job_is_active(*row))
            engine_cancel(session->engine, *row, session->user);
    }
    return started;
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
    session_write(session);
    struct sge_verdict verdict = sge_inspect_submission(session->engine, submission);
    if (verdict.error.text || verdict.only_verified)
        return turn_away(session, &verdict);

    struct payload payload = sge_submission_payload(submission);
    struct refusal why = {0};
    const struct job *job = engine_submit(session->engine, &draft->request, &payload, &why);
    if (!job) {
        verdict.error = sge_refusal_error(&why);
        return turn_away(session, &verdict);
    }
    int64_t id = job->id;
    bool started = !draft->details.immediate || start_at_once(session, id);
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
    if (asks_only_for_help(words))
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
