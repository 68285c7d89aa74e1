/* Limits that depend on other jobs: QoS and association counts, resources and minutes, and licences. */
#ifndef ENGINE_ACCOUNTING_LIMITS_H
#define ENGINE_ACCOUNTING_LIMITS_H

#include "engine/engine.h"

/* Sums over the jobs that hold resources. It lasts one transaction, in the pool that was current when it
 * was made, and must copy any name that it keeps. */
struct ledger;

/* It starts empty. */
struct ledger *ledger_create(struct engine *engine);
void ledger_add(struct ledger *ledger, const struct job *job);
void ledger_remove(struct ledger *ledger, const struct job *job);

/* REASON_LIMIT (with `hit`), REASON_LICENSES or REASON_NONE for starting the job now: first with a NULL
 * `allocation`, which tests job->wanted, then with what placement granted. The scheduler calls this very
 * often. */
enum reason limits_obstacle(struct ledger *ledger, const struct job *job, const struct partition *partition,
                            const struct allocation *allocation, struct limit_hit *hit);

/* A job that has met a limit meets it again for as long as *held is over `most`. Valid as long as the ledger.
 */
struct limit_watch {
    const int64_t *held; /* NULL if the limit cannot be read off so simply */
    int64_t most, full;
};

struct limit_watch limits_watch(struct ledger *ledger, const struct job *job,
                                const struct partition *partition);
/* When time alone may lift the limit that stops the job, or UNLIMITED. */
int64_t limits_next_look(struct ledger *ledger, const struct job *job, const struct partition *partition);

/* Whether the job breaks one of the limits that Slurm tests before it looks for nodes. */
bool limits_precede_placement(struct ledger *ledger, const struct job *job,
                              const struct partition *partition);

/* Whether a limit on single jobs keeps this one out of the partition, whatever else runs. Fills `hit` if so.
 */
bool limits_rule_out(const struct site *site, const struct job *job, const struct partition *partition,
                     struct limit_hit *hit);

#endif
