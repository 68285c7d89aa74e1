/* Chooses nodes for a job's tasks. The scheduler calls this very often: it must fail fast. */
#ifndef ENGINE_SCHEDULER_NODES_PLACEMENT_H
#define ENGINE_SCHEDULER_NODES_PLACEMENT_H

#include "engine/refusal.h"
#include "engine/scheduler/nodes/occupancy.h"

/* `barred` has a flag for each node of the site that must not be used, or is NULL; node states are the
 * caller's business. A NULL `occupancy` is an empty cluster. With a NULL `allocation` it only says whether
 * the job fits. Otherwise it fills all of it but charge_per_hour. */
bool placement_find(const struct site *site, const struct occupancy *occupancy, const struct job *job,
                    const struct partition *partition, const bool *barred, struct allocation *allocation);

/* Whether the job may be given CPUs that other such jobs have. */
bool placement_oversubscribes(const struct site *site, const struct request *request,
                              const struct partition *partition);
/* Whether a job that is alike but for its user may fit where this one does not. */
bool placement_depends_on_user(const struct occupancy *occupancy, const struct job *job,
                               const struct partition *partition);

/* How many nodes the job would take if no other ran and all were up, or 0 if it can never fit. */
int64_t placement_trial(const struct site *site, const struct request *request,
                        const struct partition *partition, const bool *barred);

/* Why placement_trial() failed, as Slurm tells it. */
enum refusal_kind placement_shortfall(const struct site *site, const struct request *request,
                                      const struct partition *partition);

#endif
