/* The messages that --mail-type asks for. */
#ifndef SLURM_SUBMIT_MAIL_H
#define SLURM_SUBMIT_MAIL_H

#include "cluster/dialect.h"

/* False if this event sends none. As in Slurm, the subject says it all. */
bool slurm_compose_mail(const struct site *site, const struct job *job, enum job_event event,
                        struct mail *mail);
/* One summary for the whole array, unless ARRAY_TASKS was asked for. */
bool slurm_compose_array_mail(struct store *store, const struct job *job, enum job_event event,
                              struct mail *mail);

#endif
