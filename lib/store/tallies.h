/* Running totals for each user, account, QoS and partition, so that no limit has to count jobs. */
#ifndef STORE_TALLIES_H
#define STORE_TALLIES_H

#include "store/job.h"
#include "store/store.h"

/* Resources multiplied by time. */
struct consumption {
    double seconds, cpu_seconds, gpu_seconds, memory_seconds, node_seconds, billing_seconds;
    double charge; /* in the site's hours */
};

/* Names are "" where a job has none. `partition` is as asked for while a job is pending. */
struct tally {
    const char *user, *account, *qos, *partition;
    int64_t active_jobs; /* array tasks included */
    int64_t ended_jobs;
    struct consumption queued; /* what pending jobs may use, by their time limits */
    struct consumption used;   /* by attempts that are over */
    double recent_usage;       /* billing seconds, as decayed at `decayed_at` */
    int64_t decayed_at;
    bool changed; /* not stored */
};

struct tallies {
    LIST_OF(struct tally *);
};

/* A hash of its names. */
int64_t tally_key(const struct tally *names);
struct tallies store_load_tallies(struct store *store);
/* A zeroed one with those names if there is none. */
struct tally *store_load_tally(struct store *store, const struct tally *names);
void store_save_tally(struct store *store, const struct tally *tally);

void consumption_add(struct consumption *total, const struct tres *tres, double charge_per_hour,
                     double seconds);

#endif
