/* Mail is never sent: it is added to a file in the cluster's folder, in the mbox format. */
#ifndef CLUSTER_MAILBOX_H
#define CLUSTER_MAILBOX_H

#include "cluster/session.h"

/* An observer of the engine, whose context is the session. Letters wait there for the transaction's end. */
void mailbox_compose(void *context, const struct job *job, enum job_event event);
void mailbox_deliver(struct session *session);
void mailbox_discard(struct session *session);

#endif
