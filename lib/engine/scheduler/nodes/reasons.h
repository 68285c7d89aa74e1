/* The reason that Slurm shows for a job in the queue. */
#ifndef ENGINE_SCHEDULER_NODES_REASONS_H
#define ENGINE_SCHEDULER_NODES_REASONS_H

#include "engine/scheduler/pass.h"

/* The scheduler's operation `explain`. */
void reasons_explain(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                     struct decision *decision);

#endif
