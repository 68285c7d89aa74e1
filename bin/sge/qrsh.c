#include "sge/dialect.h"
#include "sge/submit/checks.h"
#include "sge/submit/interactive.h"
#include "sge/submit/options.h"
#include "sge/submit/receipt.h"

extern const struct command cmd_qrsh;

#define NOT_SCHEDULED "Your \"qrsh\" request could not be scheduled, try again later."

static int refuse(const char *prefix, const char *message)
{
    fflush(stdout);
    fprintf(stderr, "%s%s\n", prefix, message);
    return SGE_FAILED;
}

static int misunderstand(const struct sge_submission *submission)
{
    list_each(option, &submission->options) {
        if (option->row && option->row->tag == ROLE_FOREIGN)
            return refuse("error: Unknown option -", option->row->name);
    }
    return refuse("error: ", submission->error.text);
}

static int turn_away(struct session *session, const struct sge_verdict *verdict)
{
    if (verdict->spends_id)
        engine_take_id(session->engine);
    session_commit(session);
    if (!verdict->only_verified)
        return refuse("",
                      text_equal(verdict->error.text, SGE_NO_ANSWER) ? NOT_SCHEDULED : verdict->error.text);
    puts("verification: found suitable queue(s)");
    return SGE_OK;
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
        return refuse("", NOT_SCHEDULED);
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
    const struct sge_draft *draft = &submission->draft;
    session_write(session);
    struct sge_verdict verdict = sge_inspect_submission(session->engine, submission);
    if (verdict.error.text || verdict.only_verified)
        return turn_away(session, &verdict);
    struct refusal why = {0};
    struct payload payload = sge_submission_payload(submission);
    struct job *job = engine_submit(session->engine, &draft->request, &payload, &why);
    if (job)
        return attend(&(struct sge_interactive){session, job}, draft);
    verdict.error = sge_refusal_error(&why);
    return turn_away(session, &verdict);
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
