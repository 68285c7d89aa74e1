/* Taking a cluster down. Nothing here opens the database, which may be damaged. */
#ifndef RUNNER_REMOVAL_H
#define RUNNER_REMOVAL_H

#include <stdbool.h>

/* Orders the shepherd at the other end to kill its job at once. */
void removal_stop_shepherd(int connection);
/* Ends the cluster's processes and removes what mocksched made. False if the folder stays, because it holds
 * something else. */
bool removal_remove_cluster(const char *home);

#endif
