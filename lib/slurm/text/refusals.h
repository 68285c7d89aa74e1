/* Slurm's words for a refusal. A command prints "NAME: error: DETAIL" if there is a detail, then its own
 * prefix (such as "Batch job submission failed: ") and the text. */
#ifndef SLURM_TEXT_REFUSALS_H
#define SLURM_TEXT_REFUSALS_H

#include "engine/refusal.h"

/* The line that comes first, such as "CPU count per node can not be satisfied", a limit's name or a site's
 * own message. NULL if there is none. */
const char *slurm_refusal_detail(const struct refusal *why);
/* The same under --test-only, which leaves some out. */
const char *slurm_refusal_test_detail(const struct refusal *why);
/* Such as "Requested node configuration is not available". */
const char *slurm_refusal_text(const struct refusal *why);

#endif
