/* Why no node of a partition can give a job its generic resources. */
#ifndef SLURM_CHECK_GRES_CAUSES_H
#define SLURM_CHECK_GRES_CAUSES_H

#include "slurm/check/causes.h"

/* Its text is NULL if they are not the cause. */
struct cause check_gres_cause(const struct site *site, const struct request *request,
                              const struct partition *partition);

#endif
