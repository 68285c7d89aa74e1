/* Slurm, as the runner and the reports see it. */
#ifndef SLURM_DIALECT_H
#define SLURM_DIALECT_H

#include "cluster/dialect.h"
#include "fault/kinds.h"
#include "slurm/release.h"

extern const struct dialect dialect_slurm;
extern const struct report_hooks slurm_reports;

/* " DUE TO TIME LIMIT" and the like, or "": how the stop message of a completing job, or of its step, ends.
 */
const char *slurm_stop_cause(const struct job *job);

/* What Slurm's commands print when the controller or the database does not answer. */
extern const struct outage_words slurm_outages;

/* False if this event sends none. As in Slurm, the subject says it all. */
bool slurm_compose_mail(const struct engine *engine, const struct job *job, enum job_event event,
                        struct mail *mail);
/* One summary for the whole array, unless ARRAY_TASKS was asked for. */
bool slurm_compose_array_mail(const struct engine *engine, const struct job *job, enum job_event event,
                              struct mail *mail);

#endif
