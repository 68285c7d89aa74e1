/* The cluster's faults, and what they do to jobs. */
#ifndef ENGINE_JOB_FAULTS_H
#define ENGINE_JOB_FAULTS_H

#include "engine/engine.h"
#include "fault/matching.h"

const struct faults *engine_faults(struct engine *engine);
/* Gives it an id, and applies it to the jobs that are already there. */
void engine_add_fault(struct engine *engine, struct fault *fault);
/* Jobs that it delayed go on, and those that it would have ended are spared. False if there is none. */
bool engine_remove_fault(struct engine *engine, int64_t id);

/* Whether some job is waiting for the queue to be queried a number of times. */
bool faults_want_poll(struct engine *engine);
void faults_count_poll(struct engine *engine);

/* ---- For the rest of the engine ---- */

/* For a job that is otherwise ready, in the middle of a change. */
bool faults_delay_start(struct engine *engine, struct job *job);
void faults_await(struct engine *engine, const struct job *job);
/* For a job that starts, in the middle of a change. */
void faults_choose_ending(struct engine *engine, struct job *job);
/* As a run time, or UNLIMITED. */
int64_t faults_ending_time(struct engine *engine, const struct job *job);
void faults_meet_ending(struct engine *engine, struct job *job);

#endif
