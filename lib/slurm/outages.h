/* What Slurm's commands print when the controller or the database does not answer. */
#ifndef SLURM_OUTAGES_H
#define SLURM_OUTAGES_H

#include "fault/kinds.h"

extern const struct outage_words slurm_outages;

#endif
