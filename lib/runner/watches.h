/* The shepherds that the runner watches, and what it has told each of them. */
#ifndef RUNNER_WATCHES_H
#define RUNNER_WATCHES_H

#include "machine/spool.h"

struct watch {
    char attempt[ATTEMPT_ID_SIZE];
    int64_t step;           /* or SCRIPT_STEP */
    int connection;         /* to its pipe; -1 once it has gone */
    int receipt;            /* closed to let a shepherd of this runner go; or -1 */
    bool launched;          /* by this runner */
    enum shortage shortage; /* for which that failed */
    bool told;
    enum order_kind last_order;
    int64_t heed_by, end_by; /* steady times, once it has been told to stop */
    bool is_given_up;        /* it missed one of them, and counts as gone */
    bool kept;               /* set by watches_get() */
};

struct watches {
    LIST_OF(struct watch);
    struct pool *pool;
};

/* Begins to watch it if need be. The result lasts until the next call. */
struct watch *watches_get(struct watches *watches, const char *home, const struct job *job, int64_t step);
bool watches_have_lost_one(const struct watches *watches);
/* Forgets those that are not `kept`. */
void watches_prune(struct watches *watches);
/* Sleeps until a shepherd goes, one of two descriptors is readable, or that steady time. The first descriptor
 * is answered at once. */
void watches_sleep(struct watches *watches, int one, int other, int64_t deadline);

/* Sends a suspend, resume or stop order, unless it was the last one sent. */
void watch_tell(struct watch *watch, const struct order *order);

#endif
