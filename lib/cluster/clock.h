/* The cluster's clock against the real one. Times are in milliseconds.
 *
 * It follows the machine's clock, since tools compare the two. An anchor on the steady clock, which is never
 * set and stands still during sleep, shows when that one has jumped: after a jump back the cluster's clock
 * goes on by the steady one, and a jump forward is time in which no process ran. */
#ifndef CLUSTER_CLOCK_H
#define CLUSTER_CLOCK_H

#include "store/store.h"

/* The last second of the year 9999: no scheduler's output has room for a later one. */
#define LAST_TIME ((int64_t)253402300799 * 1000)

struct clock_reading {
    int64_t now;       /* never before the time that the engine has reached */
    int64_t awake;     /* what it would show without a jump forward */
    bool needs_anchor; /* see clock_anchor() */
};

/* One that shows `time`, or for 0 the machine's. */
struct cluster_clock clock_start(int64_t time, double speed);
struct clock_reading clock_read(const struct cluster *cluster);
int64_t clock_now(const struct cluster *cluster);
/* Ties `now` to the steady clock, once what the reading showed has been dealt with. */
void clock_anchor(struct cluster_clock *clock, int64_t now);
/* Moves it on to `time`, from where it goes on at its speed. */
void clock_jump(struct cluster *cluster, int64_t time);
/* Whether the next event lies beyond LAST_TIME. */
bool clock_has_run_out(const struct cluster *cluster);
/* The steady time (see base/os.h) at which it will show `time`, or UNLIMITED. */
int64_t clock_deadline(const struct cluster *cluster, int64_t time);
/* The real seconds that processes get for a grace of that many on this clock: fewer if it is fast, but never
 * none. A slow or frozen clock does not keep them waiting. */
int64_t clock_real_grace(const struct cluster *cluster, int64_t seconds);

#endif
