/* The submitter's soft limits and nice value travel to the node in variables, as on Slurm. */
#ifndef SLURM_SUBMIT_PROPAGATION_H
#define SLURM_SUBMIT_PROPAGATION_H

#include "base/os.h"
#include "site/site.h"

/* The first name in the value of --propagate that is no limit's, or NULL. */
const char *propagation_bad_name(const char *list);
/* Adds this process's. `list` is the value of --propagate, or NULL for the site's choice. */
void propagation_pack(struct strings *environment, const char *list, const struct site *site);
/* Takes the limits' variables out. `memory` is what the job or step has on the node, in megabytes. */
struct process_limits propagation_take_limits(struct strings *environment, int64_t memory);
int propagation_nice(const struct strings *environment, const struct site *site);

#endif
