#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/obstacles.h"
#include "sge/submit/options.h"
#include "sge/submit/submission.h"

extern const struct command cmd_qrsh;

#define NOT_SCHEDULED "Your \"qrsh\" request could not be scheduled, try again later."

static int start_and_run(struct sge_interactive *interactive, const struct sge_draft *draft)
{
    long long id = interactive->job->id;
    bool started = sge_interactive_start(interactive, !draft->details.immediate);
    if (draft->verbose) {
        puts(sge_receipt(id, &draft->request, false));
        fflush(stdout);
        fputs("waiting for interactive job to be scheduled ...", stderr);
    }
    if (!started)
        return sge_fail(NOT_SCHEDULED);
    if (draft->verbose)
        fprintf(stderr,
                "\nYour interactive job %lld has been successfully scheduled.\n"
                "Establishing builtin session to host %s ...\n",
                id, sge_master_host(interactive->session->engine->site, interactive->job));
    return sge_interactive_run(interactive);
}

static int run(const struct strings *words)
{
    struct sge_submission submission;
    struct session *session = sge_begin_submission(&cmd_qrsh, words, &submission);
    submission.stamp.kind = JOB_ALLOCATION;
    submission.stamp.requeue = CHOICE_NO;

    if (!sge_read_submission(&submission, words)) {
        const struct sge_option *foreign =
            list_find(option, &submission.options, option->row && option->row->tag == ROLE_FOREIGN);
        return foreign ? sge_fail("error: Unknown option -%s", foreign->row->name)
                       : sge_fail("error: %s", submission.error.text);
    }
    if (submission.draft.help)
        return sge_print_usage(stdout, &cmd_qrsh, SGE_OK);
    struct sge_verdict verdict;
    struct job *job = sge_submit(session, &submission, &verdict);
    if (job)
        return start_and_run(&(struct sge_interactive){session, job}, &submission.draft);
    if (!verdict.only_verified)
        return sge_fail("%s",
                        text_equal(verdict.error.text, SGE_NO_ANSWER) ? NOT_SCHEDULED : verdict.error.text);
    puts(SGE_VERIFIED);
    return SGE_OK;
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
