/* `mocksched status`: which cluster this is, and how full. */
#ifndef REPORT_STATUS_H
#define REPORT_STATUS_H

#include "cluster/session.h"

/* Each needs a snapshot. */
void status_print(struct session *session);
void status_print_json(struct session *session);
/* "2030-01-07T09:00:00, frozen" */
const char *status_of_clock(const struct engine *engine);

#endif
