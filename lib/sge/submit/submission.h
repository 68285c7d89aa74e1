/* A submission: reading it, checking it, and handing it to the cluster. */
#ifndef SGE_SUBMIT_SUBMISSION_H
#define SGE_SUBMIT_SUBMISSION_H

#include "cluster/session.h"
#include "engine/engine.h"
#include "sge/submit/options.h"

/* ---- submission.c: one draft from the arguments, the directives and the request files ---- */

struct sge_submission {
    /* Given by the caller */
    const struct site *site;
    int64_t now;
    struct request stamp; /* see session_stamp_request() */
    enum sge_form form;
    /* For `mocksched check`: if not NULL, it takes the errors of directives, which are then left out. */
    struct sge_errors *errors;

    struct sge_draft draft; /* its request has origins */
    struct buf script;
    struct sge_options options; /* those that count, weakest first */
    struct strings warnings;    /* lines for stdout */
    struct sge_remarks remarks;
    struct sge_error error;
};

/* Which of qrsh's forms its words are. */
enum sge_form sge_qrsh_form(const struct sge_submission *submission, const struct strings *words);
/* `words` follow "qsub". Reads the script that they name, or stdin. False if qsub would give up by itself,
 * before asking the cluster. With -help, only draft.help is set. */
bool sge_read_submission(struct sge_submission *submission, const struct strings *words);
/* Makes the draft anew, from `options` as they are now. */
void sge_redraft(struct sge_submission *submission);
struct payload sge_submission_payload(const struct sge_submission *submission);

/* ---- The cluster's checks on a job, or on a change to one. A check may complete the draft ---- */

/* What the command says when the cluster refuses a job and gives no reason. */
#define SGE_NO_ANSWER "Error reading answer list from qmaster"

struct sge_inspection {
    struct engine *engine;
    struct sge_draft *draft;
    const char *user; /* who asks */
    int64_t id;       /* of the job that is altered; 0 for a new one */
    struct sge_error error;
};

/* Sets the inspection's error, and gives false. */
#define REFUSE(inspection, ...) sge_reject(&(inspection)->error, SGE_FAILED, __VA_ARGS__)

typedef bool sge_check(struct sge_inspection *inspection);

sge_check sge_check_account, sge_check_binding, sge_check_checkpointing, sge_check_deadline, sge_check_name;
sge_check sge_check_parallel_env, sge_check_paths, sge_check_project, sge_check_queues, sge_check_slots;
bool sge_check_host(struct sge_inspection *inspection, const char *host);
/* Also gives each its full name. */
sge_check sge_check_resources;
/* Also resolves -hold_jid and -hold_jid_ad into the request's dependencies. */
sge_check sge_check_predecessors;

struct sge_verdict {
    struct sge_error error; /* its text is NULL if the job may be submitted */
    bool spends_id;         /* the refusal came late enough to use up a job id */
    const char *warning;    /* from -w w */
    bool only_verified;     /* -w v or -w p found a queue: nothing is to be submitted */
};

/* All checks in Grid Engine's order. Leaves the draft's request ready for the engine. Stores nothing. */
struct sge_verdict sge_inspect_submission(struct engine *engine, struct sge_submission *submission);

struct sge_error sge_refusal_error(const struct refusal *why);

/* ---- receipt.c: handing a job to the cluster, and what qsub says afterwards ---- */

/* Opens the cluster for its site and clock, and stamps the submission. Leaves no transaction open, since the
 * script is read next. */
struct session *sge_begin_submission(const struct command *command, const struct strings *words,
                                     struct sge_submission *submission);
/* Leaves its write transaction for the caller to commit. NULL, after a commit, for a job that was refused or
 * only to be verified. */
struct job *sge_submit(struct session *session, struct sge_submission *submission,
                       struct sge_verdict *verdict);
/* For -now y: removes the job unless all of it starts. */
bool sge_start_at_once(struct session *session, int64_t id);
/* "Your job ... has been submitted", or only the id. */
const char *sge_receipt(int64_t id, const struct request *request, bool terse);

/* Makes SIGINT and SIGTERM interrupt sge_await_job(), even if they come before it. */
void sge_catch_interrupts(struct session *session);
/* For -sync y: reports each task's end and returns qsub's exit status. An interrupt deletes the job. */
int sge_await_job(FILE *out, struct session *session, int64_t id, bool terse);

/* ---- interactive.c, task.c: each gives the exit status ---- */

/* All that qlogin does; or qrsh, for FORM_COMMAND. */
int sge_run_interactive(FILE *out, const struct command *command, enum sge_form form,
                        const struct strings *words);
/* What qrsh exits with after that end, of which it tells if nothing could be started. */
int sge_conclude_interactive(const struct outcome *outcome);
/* For FORM_TASK, once its options are read: the host is where a job has its command. */
int sge_run_task(struct session *session, const struct sge_submission *submission);

#endif
