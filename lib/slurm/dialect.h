/* Slurm, as the runner and the reports see it. */
#ifndef SLURM_DIALECT_H
#define SLURM_DIALECT_H

#include "cluster/dialect.h"
#include "slurm/release.h"

extern const struct dialect dialect_slurm;
extern const struct report_hooks slurm_reports;

/* " DUE TO TIME LIMIT" and the like, or "": how the stop message of a completing job, or of its step, ends.
 */
const char *slurm_stop_cause(const struct job *job);

#endif
