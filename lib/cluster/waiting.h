/* Waiting for jobs to end, or to reach a state. */
#ifndef CLUSTER_WAITING_H
#define CLUSTER_WAITING_H

#include "cluster/session.h"

/* These are exit statuses. */
enum await_result {
    AWAIT_SUCCESS = 0,
    AWAIT_FAILURE = 1, /* a job failed, or ended without reaching the state */
    AWAIT_STUCK = 3,
    AWAIT_INTERRUPTED = 4, /* see session.interrupt */
    AWAIT_TIMED_OUT = 124,
};

struct await {
    struct strings labels; /* none: all jobs */
    const char *state;     /* NULL: their end */
    bool advance;
    int64_t timeout; /* real seconds, or UNLIMITED */
};

/* Says on stderr why it did not succeed. Dies of an unknown job or state. */
enum await_result await_jobs(struct session *session, const struct await *await);

/* Whether the clock is frozen, and the job can go on only when that is moved. */
bool await_needs_advance(const struct engine *engine, const struct job *job);

/* "12 (name)", for messages. */
const char *await_describe(const struct session *session, const struct job *job);
/* Whether it has left the queue, and accounting will soon hear of that without anybody's help. */
bool await_needs_accounting(const struct engine *engine, const struct job *job);

#endif
