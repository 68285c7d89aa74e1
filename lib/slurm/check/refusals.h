/* All that a site has against a job, where sbatch tells only the first. */
#ifndef SLURM_CHECK_REFUSALS_H
#define SLURM_CHECK_REFUSALS_H

#include "report/check/check.h"
#include "slurm/submit/submission.h"

/* Says each, and judges. `is_misread` tells that options were left out, which may have been those that choose
 * the partition or the QoS. The submission is left as it is. */
void check_refusals(struct script_check *check, const struct submission *submission, bool is_misread);
/* The last use of one of the options (with blanks between), and if any has `name` in its value, of those. */
const struct given_option *check_option_among(const struct submission *job, const char *options,
                                              const char *name);

#endif
