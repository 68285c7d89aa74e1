/* Limits that depend on other jobs: QoS and association counts, resources and minutes, and licences. */
#ifndef ENGINE_ACCOUNTING_LIMITS_H
#define ENGINE_ACCOUNTING_LIMITS_H

#include "engine/engine.h"

/* Sums over the jobs that hold resources. It lasts one transaction, in the pool that was current when it
 * was made, and must copy any name that it keeps. */
struct ledger;

/* It starts empty. */
struct ledger *ledger_create(struct engine *engine);
/* Counts a job in (1) or out (-1). */
void ledger_count(struct ledger *ledger, const struct job *job, int sign);

/* REASON_LIMIT (with `hit`), REASON_LICENSES or REASON_NONE for starting the job now: first with a NULL
 * `allocation`, which tests job->wanted, then with what placement granted. The scheduler calls this very
 * often. */
enum reason limits_obstacle(struct ledger *ledger, const struct job *job, const struct partition *partition,
                            const struct allocation *allocation, struct limit_hit *hit);

/* Whether too few are free, even with those in `freed`, which may be NULL. */
bool limits_lack_licenses(const struct ledger *ledger, const struct request *request,
                          const struct amounts *freed);

/* A limit on what running jobs hold, which can be read off without asking again. It lasts as the ledger does.
 */
struct limit_watch {
    const int64_t *held; /* NULL if the job breaks no such limit */
    int64_t most;        /* the job is stopped while *held is over this */
    int64_t full;        /* from this on, so is every job of its subqueue; UNLIMITED if that is not sure */
};
struct limit_watch limits_watch(struct ledger *ledger, const struct job *job,
                                const struct partition *partition);

/* The first calculation at which time alone lifts the limit that the job has just hit, or UNLIMITED. */
int64_t limits_next_look(struct ledger *ledger, const struct job *job, const struct partition *partition,
                         const struct limit_hit *hit);
/* Whether `other`, which holds resources, counts towards the limit that the job has hit. */
bool limits_count_against(struct ledger *ledger, const struct job *job, const struct limit_hit *hit,
                          const struct job *other);
/* A time limit as limits on minutes count it: having none counts as a year. */
int64_t limits_span(int64_t time_limit);

/* Whether the job breaks one of the limits that Slurm tests before it looks for nodes. */
bool limits_precede_placement(struct ledger *ledger, const struct job *job,
                              const struct partition *partition);

/* Whether a limit on single jobs keeps this one out of the partition, whatever else runs. Fills `hit` if so.
 */
bool limits_rule_out(const struct site *site, const struct job *job, const struct partition *partition,
                     struct limit_hit *hit);
/* The same for any limit that it would break even if no other job had ever run. */
bool limits_stop_alone(const struct site *site, const struct job *job, const struct partition *partition,
                       struct limit_hit *hit);

#endif
