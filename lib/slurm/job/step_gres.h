/* Which of a job's generic resources on one node go to a step. How many GPUs it takes is the layout's matter.
 */
#ifndef SLURM_JOB_STEP_GRES_H
#define SLURM_JOB_STEP_GRES_H

#include "store/job.h"

struct step_gres {
    const struct request *asked; /* for its gres */
    const struct job *job;
    const struct hardware *hardware;
};

/* Whether the job has any of that kind here. */
bool step_gres_is_held(const struct hardware *hardware, const struct share *held,
                       const struct gres_request *wanted);
/* Whether the job's GPUs are no_consume ones, of which its steps get none. */
bool step_gres_gpus_are_unconsumed(const struct job *job);
/* Those of the mask that are of a type that the step asks for. */
int64_t step_gres_gpus(const struct step_gres *step, int64_t mask);
/* How many tasks `left` has gres for: 0 if it lacks what the step needs of each node, and often UNLIMITED. */
int64_t step_gres_most_tasks(const struct step_gres *step, const struct share *left);
/* Up to `count` of the `idle` GPUs, for that many tasks. */
int64_t step_gres_pick_gpus(const struct step_gres *step, int64_t idle, int64_t count, int64_t tasks);
/* All but GPUs, for a share that has its tasks. False if too little is left. */
bool step_gres_take(const struct step_gres *step, const struct share *left, struct share *share);
/* `left` may be a shallow copy of another share. */
void step_gres_subtract(struct share *left, const struct share *taken);
/* Adds all of a share's gres, GPUs included. */
void step_gres_count(const struct hardware *hardware, const struct share *share, struct tres *tres);

#endif
