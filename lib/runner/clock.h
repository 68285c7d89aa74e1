/* The cluster's clock against the real one. Times are in milliseconds. */
#ifndef RUNNER_CLOCK_H
#define RUNNER_CLOCK_H

#include "store/store.h"

/* The last second of the year 9999: no scheduler's output has room for a later one. */
#define LAST_TIME ((int64_t)253402300799 * 1000)

/* Never before the time that the engine has reached. */
int64_t clock_now(const struct cluster *cluster);
/* Moves it on to `time`, from where it goes on at its speed. */
void clock_jump(struct cluster *cluster, int64_t time);
/* The steady time (see base/os.h) at which it will show `time`, or UNLIMITED. */
int64_t clock_deadline(const struct cluster *cluster, int64_t time);

#endif
