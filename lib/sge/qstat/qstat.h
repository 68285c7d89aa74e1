/* qstat, and the forms that it prints. */
#ifndef SGE_QSTAT_QSTAT_H
#define SGE_QSTAT_QSTAT_H

#include "cluster/session.h"
#include "sge/qstat/job_view.h"
#include "sge/qstat/listing.h"

struct qstat {
    struct listing_options listing; /* first, for the options that select queues */
    bool shows_jobs;
    const char *jobs;
};

/* In an open snapshot. Returns the exit status. */
int qstat_print(FILE *out, struct session *session, struct qstat *qstat);

/* qstat's tables of jobs and queues. */
void listing_print_text(FILE *out, const struct listing *listing);
void sge_print_rule(FILE *out, char letter, int length);

/* qstat's jobs and queues as XML. */
void listing_print_xml(FILE *out, const struct listing *listing);

/* qstat -g c: one line for each queue. */
void summary_print(FILE *out, const struct listing *listing);

/* qstat -j -xml. */
void sge_print_jobs_xml(FILE *out, struct engine *engine, const struct job_views *views);
void sge_print_unknown_jobs_xml(FILE *out, const struct strings *names);

/* ---- job_text.c ---- */

void sge_print_job(FILE *out, const struct job_view *view, const struct sge_messages *cluster_messages,
                   bool with_binding);
/* For qsub -verify. It reads only the site's resources, and a zeroed site will do. */
void sge_print_unsubmitted(FILE *out, const struct site *site, const struct request *request,
                           const struct payload *payload);
/* The "scheduling info" lines of both lists. */
void sge_print_scheduling_info(FILE *out, const struct sge_messages *first,
                               const struct sge_messages *second);

#endif
