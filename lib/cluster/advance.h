/* Moving the cluster's clock on by hand. */
#ifndef CLUSTER_ADVANCE_H
#define CLUSTER_ADVANCE_H

#include "cluster/session.h"

enum { USUAL_PAUSE = -1 };

/* Returns when all that fell due has happened. Real processes get real time to start, to react to a warning
 * and to end: for the first two, `pause` seconds. */
void advance_by(struct session *session, int64_t seconds, int64_t pause);

/* "12 jobs unfinished", as of the last commit, for a line of progress. Needs a transaction. */
const char *advance_describe_queue(const struct engine *engine);

/* Whether time would pass with no real process running, and something would come of it. */
bool advance_can_skip(const struct engine *engine);
/* Jumps from event to event while that is so, and `arrived` says no. */
void advance_skip(struct session *session, bool (*arrived)(struct session *session, void *context),
                  void *context);

#endif
