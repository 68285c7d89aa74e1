/* A seeded mix of other users' simulated jobs, shaped to fit whatever site the cluster has. */
#ifndef CLUSTER_LOAD_H
#define CLUSTER_LOAD_H

#include "cluster/session.h"

struct load_plan {
    int64_t jobs, users, seed;
    int64_t period; /* over which they become eligible; 0 for all at once */
};

/* Inside a write transaction. Returns how many the site took, and from how many users in `users`. */
int64_t load_submit(struct session *session, const struct load_plan *plan, int64_t *users);

#endif
