/* What qsub says once the cluster has taken a job. */
#ifndef SGE_SUBMIT_RECEIPT_H
#define SGE_SUBMIT_RECEIPT_H

#include "cluster/session.h"

/* "Your job ... has been submitted", or only the id. */
const char *sge_receipt(int64_t id, const struct request *request, bool terse);

/* Makes SIGINT and SIGTERM interrupt sge_await_job(), even if they come before it. */
void sge_catch_interrupts(struct session *session);
/* For -sync y: reports each task's end and returns qsub's exit status. An interrupt deletes the job. */
int sge_await_job(FILE *out, struct session *session, int64_t id, bool terse);

#endif
