/* The one process of a cluster that makes real processes match the job table. */
#ifndef RUNNER_DAEMON_H
#define RUNNER_DAEMON_H

/* Returns when there is nothing left to do. See runner_call(). */
void runner_serve(const char *home);

#endif
