/* What a scheduler's command tells a person, where the real one would say nothing. A hint goes to stderr, and
 * only if that is a terminal. None holds a digit, which a tool on a pseudo-terminal could take for an id. */
#ifndef CLUSTER_HINTS_H
#define CLUSTER_HINTS_H

#include "cluster/session.h"

/* For a batch job that has been taken. Give it before the receipt, which tools expect to come last, and not
 * at all where the receipt is asked for in a form for programs. */
void hint_if_simulated(const struct session *session, const struct request *request);
/* In a transaction, for a command that goes on waiting for that job: says once if the wait will not end by
 * itself. */
void hint_if_stalled(const struct session *session, int64_t id);

#endif
