/* `mocksched status`: which cluster this is, and how full. */
#ifndef REPORT_STATUS_H
#define REPORT_STATUS_H

#include "cluster/session.h"

/* A default cluster that is not the one described. All NULL if there is none. */
struct other_cluster {
    const struct dialect *dialect;
    const char *home;
};

/* Each needs a transaction. */
void status_print(struct session *session, const struct other_cluster *other);
void status_print_json(struct session *session, const struct other_cluster *other);
/* "2030-01-07T09:00:00, frozen" */
const char *status_of_clock(const struct engine *engine);

#endif
