/* Which commands and jobs a fault selects, and which of those it strikes. Times are the cluster's seconds. */
#ifndef FAULT_MATCHING_H
#define FAULT_MATCHING_H

#include "fault/kinds.h"

bool fault_reaches(const struct fault *fault, enum service service);
/* Whether it has neither expired nor been used up. */
bool fault_is_live(const struct fault *fault, int64_t now);
/* One with --name selects a call when it submits a job, and any other on connecting, with a NULL `job_name`.
 */
bool fault_selects_call(const struct fault *fault, const char *command, enum service service,
                        const char *job_name);
bool fault_selects_job(const struct fault *fault, const struct job *job);
/* Counts and stores one more command or job that it selects, and says whether it strikes that one. */
bool fault_strikes(struct store *store, struct fault *fault, int64_t now);

#endif
