/* Commands that wait for the cluster to change each listen on a pipe, and whoever commits pokes them all. */
#ifndef CLUSTER_WAITERS_H
#define CLUSTER_WAITERS_H

/* Returns a descriptor that becomes readable after each commit. */
int waiters_join(const char *home);
void waiters_leave(const char *home, int descriptor);
void waiters_wake(const char *home);

#endif
