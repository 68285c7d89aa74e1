/* Passes through the queue: those that start jobs, and the one that gives the rest their reasons. */
#ifndef ENGINE_SCHEDULER_PASS_H
#define ENGINE_SCHEDULER_PASS_H

#include "engine/scheduler/scheduler.h"

struct pass {
    struct engine *engine;
    struct pool *pool;
    bool is_explaining;
    int64_t number;
    int64_t epoch; /* counts the starts and the claims, each of which leaves less room */
    int64_t depth; /* how many jobs of each subqueue it turns down before it gives that up */
    struct first_in_line_list first_in_line;
    struct jobs claimants; /* those same jobs */
    uint64_t started_in;   /* regions */
    bool has_preempted;    /* which makes room, so it stops there, and another pass follows */

    /* Made at need by the scheduler for nodes */
    struct backfill *backfill;
    int64_t *claim_times; /* as site.nodes: of the first claim on each, or 0 */
    struct node_reasons *reasons;
};

/* What makes a pass due: a job has joined the queue, or left it, */
void pass_note_arrival(struct engine *engine, const struct job *job);
void pass_note_departure(struct engine *engine, const struct job *job);
/* a job has given up what it held, or will do so at another time, */
void pass_note_release(struct engine *engine, const struct job *job);
/* or anything may have changed. */
void pass_note_upheaval(struct engine *engine);

/* Starts what can start after the events of an instant, or after a command's changes. */
enum pass_cause { AFTER_EVENTS, AFTER_COMMAND };
void pass_start_jobs(struct engine *engine, enum pass_cause cause);
/* Brings the reasons up to date with the passes before it. */
void pass_give_reasons(struct engine *engine);

#endif
