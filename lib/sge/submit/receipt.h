/* Handing a job to the cluster, and what qsub says afterwards. */
#ifndef SGE_SUBMIT_RECEIPT_H
#define SGE_SUBMIT_RECEIPT_H

#include "cluster/session.h"
#include "sge/submit/checks.h"

#define SGE_VERIFIED "verification: found suitable queue(s)"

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

/* ---- interactive.c ---- */

struct sge_interactive {
    struct session *session;
    struct job *job;
    const char *spool;
    int orders; /* -1 for a simulated job */
};

/* For a job just submitted: commits, and waits for its start if `patient`. False if it did not start, and has
 * been deleted. */
bool sge_interactive_start(struct sge_interactive *interactive, bool patient);
/* Runs it to its end, and gives its exit status. */
int sge_interactive_run(struct sge_interactive *interactive);

#endif
