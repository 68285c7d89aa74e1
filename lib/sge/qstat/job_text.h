/* qstat -j and qsub -verify: one job in full. */
#ifndef SGE_QSTAT_JOB_TEXT_H
#define SGE_QSTAT_JOB_TEXT_H

#include "sge/qstat/job_view.h"

void sge_print_job(FILE *out, const struct job_view *view, const struct sge_messages *cluster_messages,
                   bool with_binding);
/* For qsub -verify. It reads only the site's resources, and a zeroed site will do. */
void sge_print_unsubmitted(FILE *out, const struct site *site, const struct request *request,
                           const struct payload *payload);
/* The "scheduling info" lines of both lists. */
void sge_print_scheduling_info(FILE *out, const struct sge_messages *first,
                               const struct sge_messages *second);

#endif
