/* Moving the cluster's clock on by hand. */
#ifndef RUNNER_TRAVEL_H
#define RUNNER_TRAVEL_H

#include "runner/session.h"

/* Returns when all that fell due has happened. Real processes get real time to start, to react to a warning
 * and to end. */
void travel_advance(struct session *session, int64_t seconds);

/* Whether time would pass with no real process running, and something would come of it. */
bool travel_can_skip(const struct engine *engine);
/* Jumps from event to event while that is so, and `arrived` says no. */
void travel_skip(struct session *session, bool (*arrived)(struct session *session, void *context),
                 void *context);

#endif
