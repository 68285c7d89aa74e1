/* What the engine asks of a way of placing jobs. There are two: tasks on the nodes of partitions (nodes/),
 * and slots in queues (slots/). A site has one of them, and no code outside those folders asks which. */
#ifndef ENGINE_SCHEDULER_SCHEDULER_H
#define ENGINE_SCHEDULER_SCHEDULER_H

#include "engine/accounting/limits.h"

/* A region is a set of partitions that compete for nodes. A mask has a bit for each. */
#define EVERY_REGION UINT64_MAX

struct pass;
struct subqueue;
struct shape;

/* What a job gets when it starts. */
struct grant {
    struct allocation allocation; /* all but charge_per_hour */
    int64_t time_limit;
    struct warning warning; /* in place of the job's own, if it has a signal */
    bool is_backfilled;
};

struct decision {
    enum reason reason; /* REASON_NONE: it can start, with `grant` */
    struct grant grant;
    struct limit_hit hit; /* for REASON_LIMIT */
    struct limit_watch watch;
    int64_t retry_time;    /* when time alone may lift a limit, or 0 */
    bool is_first_in_line; /* what becomes of later arrivals depends on it */
    bool stops_subqueue;   /* every job behind it would fare the same */
    int64_t longest_alike; /* jobs of its shape that are longer than this would too */
    struct jobs victims;   /* to preempt, after which it is judged again */
};

static inline void decision_retry_at(struct decision *decision, int64_t time)
{
    decision->retry_time = decision->retry_time ? smaller_of(decision->retry_time, time) : time;
}

/* When a pending job is expected to start, if every job runs to its time limit. */
struct forecast {
    int64_t start_time;
    struct allocation allocation;
    struct numbers
        preempts; /* for a job from engine_dry_run(): the ids of those that it may cancel or requeue */
};

struct scheduler {
    /* Applies the site's rules and defaults to job->request, checks it, and fills job->wanted. `is_update`
     * says that the job is already counted, and that rules have run. */
    bool (*admit)(struct engine *engine, struct job *job, bool is_update, struct refusal *why);
    const struct growth_rules *growth;
    /* What keeps the job out of the queue until it or the site is changed. May be NULL. */
    enum reason (*obstacle)(const struct site *site, const struct job *job, struct limit_hit *hit);
    /* What would keep it waiting on an idle cluster. */
    enum reason (*obstacle_when_alone)(struct engine *engine, const struct job *job, struct limit_hit *hit);

    /* The job takes (1) or gives up (-1) its allocation. */
    void (*count)(struct engine *engine, const struct job *job, int sign);
    uint64_t (*regions_of)(struct engine *engine, const char *partition);
    /* A hash of all that decides whether the job finds room, but for its length and its owner's limits. */
    uint64_t (*shape_of)(struct engine *engine, const struct job *job);

    /* Whether `screen` would rule out all of its jobs, so that they need not be read. */
    bool (*is_closed)(struct pass *pass, const struct subqueue *subqueue);
    /* From sums alone: jobs of that shape that are longer than the result cannot either. -1 rules out all. */
    int64_t (*screen)(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                      struct shape *shape);
    /* Both change nothing but the pass. The first gives any reason that is quick to find, and the second the
     * one that users are shown. */
    void (*try_to_start)(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                         struct decision *decision);
    void (*explain)(struct pass *pass, const struct subqueue *subqueue, const struct job *job,
                    struct decision *decision);

    /* After the passes of an instant: suspends and resumes the jobs that have the same CPUs, and gives the
     * time at which to do so again. May be NULL. */
    int64_t (*share_cpus)(struct engine *engine);

    /* Whether running jobs hold it back by what they use, whatever else is pending. */
    bool (*is_held_back)(struct engine *engine, const struct job *job, struct limit_hit *hit);
    /* For a job near the head of the queue, or one from engine_dry_run() that would join its end. It may be
     * NULL or give NULL, and is not cheap. */
    const struct forecast *(*forecast)(struct engine *engine, const struct job *job);
};

extern const struct scheduler node_scheduler, slot_scheduler;

static inline const struct forecast *forecast_of(struct engine *engine, const struct job *job)
{
    return engine->scheduler->forecast ? engine->scheduler->forecast(engine, job) : NULL;
}

#endif
