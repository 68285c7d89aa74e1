#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/submit/checks.h"
#include "sge/submit/options.h"
#include "sge/submit/receipt.h"

extern const struct command cmd_qrsh;

#define NOT_SCHEDULED "Your \"qrsh\" request could not be scheduled, try again later."

static int misunderstand(const struct sge_submission *submission)
{
    list_each(option, &submission->options) {
        if (option->row && option->row->tag == ROLE_FOREIGN)
            return status_fail("error: Unknown option -%s", option->row->name);
    }
    return status_fail("error: %s", submission->error.text);
}

static int attend(struct sge_interactive *interactive, const struct sge_draft *draft)
{
    long long id = interactive->job->id;
    bool started = sge_interactive_start(interactive, !draft->details.immediate);
    if (draft->verbose) {
        puts(sge_receipt(id, &draft->request, false));
        fflush(stdout);
        fputs("waiting for interactive job to be scheduled ...", stderr);
    }
    if (!started)
        return status_fail(NOT_SCHEDULED);
    if (draft->verbose)
        fprintf(
            stderr,
            "\nYour interactive job %lld has been successfully scheduled.\n"
            "Establishing builtin session to host %s ...\n",
            id,
            interactive->session->engine->site->nodes.items[interactive->job->allocation.shares.items[0].node]
                .name);
    return sge_interactive_run(interactive);
}

static int submit(struct session *session, struct sge_submission *submission)
{
    struct sge_verdict verdict;
    struct job *job = sge_submit(session, submission, &verdict);
    if (job)
        return attend(&(struct sge_interactive){session, job}, &submission->draft);
    if (!verdict.only_verified)
        return status_fail("%s", text_equal(verdict.error.text, SGE_NO_ANSWER) ? NOT_SCHEDULED
                                                                               : verdict.error.text);
    puts(SGE_VERIFIED);
    return SGE_OK;
}

static int run(const struct strings *words)
{
    struct session *session = session_open(&cmd_qrsh);
    session_read(session);
    struct sge_submission submission = {.site = session->engine->site, .now = session->engine->now};
    session_end(session);
    session_stamp_request(&submission.stamp, cmd_qrsh.name, words);
    submission.stamp.kind = JOB_ALLOCATION;
    submission.stamp.requeue = CHOICE_NO;

    if (!sge_read_submission(&submission, words))
        return misunderstand(&submission);
    if (submission.draft.help) {
        sge_print_usage(stdout, &cmd_qrsh);
        return SGE_OK;
    }
    return submit(session, &submission);
}

const struct command cmd_qrsh = {
    .name = "qrsh",
    .synopsis = "[options] COMMAND [ARGUMENT...]",
    .summary = "Run a command as a job, on this terminal's streams.",
    .notes = "It exits as COMMAND did. Unless -now n is given, it fails if the job cannot start at once.\n"
             "There is no login session: COMMAND is required.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .list_options = sge_qrsh_options,
    .run = run,
};
