/* What the author of a failed test needs: the jobs, the calls and the ends of the jobs' files. However much
 * the cluster did, it fits a few screens. */
#ifndef REPORT_POSTMORTEM_H
#define REPORT_POSTMORTEM_H

#include "cluster/session.h"

void postmortem_print(struct session *session);

#endif
