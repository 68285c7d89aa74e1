#include "cluster/hints.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/qstat/job_view.h"
#include "sge/submit/options.h"
#include "sge/submit/submission.h"

extern const struct command cmd_qsub;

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
        verdict.error.prefix = "Unable to run job: ";
        verdict.error.text = text_format("%s\nExiting.", verdict.error.text);
        return sge_error_report(&verdict.error);
    }
    int64_t id = job->id;
    bool started = !draft->details.immediate || sge_start_at_once(session, id);
    session_commit(session);

    if (draft->sync)
        sge_catch_interrupts(session);
    if (started && !draft->terse)
        hint_if_simulated(session, &draft->request);
    if (verdict.warning && !draft->terse)
        puts(verdict.warning);
    puts(sge_receipt(id, &draft->request, draft->terse));
    if (draft->details.immediate) {
        sge_fail("Waiting for immediate job to be scheduled.\n");
        if (!started)
            return sge_fail("Your qsub request could not be scheduled; try again later.");
        fprintf(stderr, "Your immediate job %lld has been successfully scheduled.\n", (long long)id);
    }
    return draft->sync ? sge_await_job(stdout, session, id, draft->terse) : SGE_OK;
}

static int run(const struct strings *words)
{
    if (words->count == 1 && text_equal(words->items[0], "-help"))
        return sge_print_usage(stdout, &cmd_qsub, SGE_OK);
    struct sge_submission submission;
    struct session *session = sge_begin_submission(&cmd_qsub, words, &submission);
    bool understood = sge_read_submission(&submission, words);
    list_each(warning, &submission.warnings)
        puts(*warning);
    if (!understood)
        return sge_error_report(&submission.error);
    if (submission.draft.help)
        return sge_print_usage(stdout, &cmd_qsub, SGE_OK);
    if (!submission.draft.verify)
        return submit(session, &submission);
    struct payload payload = sge_submission_payload(&submission);
    sge_print_unsubmitted(stdout, submission.site, &submission.draft.request, &payload);
    return SGE_OK;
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
