/* All that a cluster holds against a job, each on the line of the option that is to blame. */
#ifndef SGE_CHECK_REFUSALS_H
#define SGE_CHECK_REFUSALS_H

#include "report/check/check.h"
#include "sge/submit/submission.h"

/* Of the option's last use, else 1. */
int sge_option_line(const struct sge_submission *submission, const char *name);
/* The queue, resource or other object that it names. */
const char *sge_option_subject(const struct sge_option *option);

void sge_say_refusal(struct script_check *check, const struct sge_error *error, const char *code,
                     const char *fix);

typedef void sge_job_taker(struct script_check *check, const struct sge_submission *submission,
                           const struct job *job);
/* After each objection, the job is tried again without the option that is to blame. `take_job` gets it if it
 * is admitted as it stands. */
void sge_check_refusals(struct script_check *check, struct sge_submission *whole, sge_job_taker *take_job);

#endif
