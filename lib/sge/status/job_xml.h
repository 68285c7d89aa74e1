/* qstat -j -xml. */
#ifndef SGE_STATUS_JOB_XML_H
#define SGE_STATUS_JOB_XML_H

#include "sge/status/job_view.h"

void sge_print_jobs_xml(struct engine *engine, const struct job_views *views);
void sge_print_unknown_jobs_xml(const struct strings *names);

#endif
