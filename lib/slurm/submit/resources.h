/* GPUs and other generic resources: from their many options to the request. */
#ifndef SLURM_SUBMIT_RESOURCES_H
#define SLURM_SUBMIT_RESOURCES_H

#include "slurm/submit/submission.h"

/* Fills the details' tres_* texts, and the request's CPUs per task from --tres-per-task. */
bool resources_describe(struct submission *submission);
/* Fills the request's gres, and checks them against the site's kinds, each other, and the counts of nodes and
 * tasks. */
bool resources_check(struct submission *submission, const struct site *site);

#endif
