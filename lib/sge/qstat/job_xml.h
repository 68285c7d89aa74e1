/* qstat -j -xml. */
#ifndef SGE_QSTAT_JOB_XML_H
#define SGE_QSTAT_JOB_XML_H

#include "sge/qstat/job_view.h"

void sge_print_jobs_xml(FILE *out, struct engine *engine, const struct job_views *views);
void sge_print_unknown_jobs_xml(FILE *out, const struct strings *names);

#endif
