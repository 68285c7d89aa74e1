/* What Slurm calls each limit, as a pending reason and in a refusal. */
#ifndef SLURM_LIMIT_NAMES_H
#define SLURM_LIMIT_NAMES_H

#include "store/job.h"

/* Such as "QOSMaxGRESPerUser". Never NULL. */
const char *slurm_limit_name(const struct limit_hit *hit);

#endif
