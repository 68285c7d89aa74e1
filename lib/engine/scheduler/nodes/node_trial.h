/* Slurm refuses a job that no nodes could ever run, but only if nothing stops it before it looks at them. */
#ifndef ENGINE_SCHEDULER_NODES_NODE_TRIAL_H
#define ENGINE_SCHEDULER_NODES_NODE_TRIAL_H

#include "engine/engine.h"

/* Sets job->trial_nodes if the job fits the empty partition. REFUSAL_NONE then, or if Slurm would not look.
 */
enum refusal_kind node_trial(struct engine *engine, struct job *job, const struct partition *partition);

#endif
