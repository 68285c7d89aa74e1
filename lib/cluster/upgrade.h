/* Taking over a cluster that an earlier release stored. */
#ifndef CLUSTER_UPGRADE_H
#define CLUSTER_UPGRADE_H

#include "store/store.h"

/* Dies while that release still runs jobs, whose processes could not read the new format. */
void upgrade_cluster(const char *home, struct store *store);

#endif
