/* Admission: turns a request into a job that the site accepts, or says why not. */
#ifndef ENGINE_ADMISSION_ADMISSION_H
#define ENGINE_ADMISSION_ADMISSION_H

#include "engine/engine.h"

/* The two schedulers' operation `admit`. */
bool admission_for_nodes(struct engine *engine, struct job *job, bool is_update, struct refusal *why);
bool admission_for_slots(struct engine *engine, struct job *job, bool is_update, struct refusal *why);

/* What keeps a job out of this partition until the job or the site is changed: its state, its bounds, access,
 * per-job limits (REASON_LIMIT, with `hit`). REASON_NONE if it only has to wait its turn. */
enum reason admission_obstacle(const struct site *site, const struct job *job,
                               const struct partition *partition, struct limit_hit *hit);

/* Whether the reservation is open to this user under this account, which may be NULL. */
bool admission_to_reservation(const struct site *site, const struct reservation *reservation,
                              const char *user, const char *account);

/* Whenever a waiting job is changed, held or released, Slurm makes its tasks, and its least CPUs, the product
 * of its nodes and its count of tasks for each node or GPU. A job for a range of nodes is spared. */
void admission_recount_tasks(const struct site *site, struct job *job);

/* The time limit that the job gets in this partition, or UNLIMITED. */
int64_t admission_time_limit(const struct site *site, const struct job *job,
                             const struct partition *partition);

#endif
