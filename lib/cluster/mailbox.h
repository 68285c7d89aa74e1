/* Mail is never sent: it is added to a file in the cluster's folder, in the mbox format. */
#ifndef CLUSTER_MAILBOX_H
#define CLUSTER_MAILBOX_H

#include "cluster/dialect.h"

void mailbox_format(struct buf *letters, const struct mail *mail, const char *sender, int64_t now);
void mailbox_deliver(const char *home, const struct buf *letters);

#endif
