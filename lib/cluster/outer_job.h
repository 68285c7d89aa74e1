/* A shell may itself be inside a job, of a real scheduler or of another cluster. Its variables would make
 * this cluster's commands look for that job. */
#ifndef CLUSTER_OUTER_JOB_H
#define CLUSTER_OUTER_JOB_H

#include "cluster/session.h"

/* The names of this process's variables that describe such a job. */
struct strings outer_job_variables(struct session *session);

#endif
