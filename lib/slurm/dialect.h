/* Slurm, as the runner and the reports see it. */
#ifndef SLURM_DIALECT_H
#define SLURM_DIALECT_H

#include "cluster/dialect.h"

#define SLURM_RELEASE "24.11.5"
/* What --version prints, without the line end. */
#define SLURM_VERSION_TEXT "slurm " SLURM_RELEASE

extern const struct dialect dialect_slurm;

/* " DUE TO TIME LIMIT" and the like, or "": how the stop message of a completing job, or of its step, ends.
 */
const char *slurm_stop_cause(const struct job *job);

#endif
