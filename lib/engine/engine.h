/* The scheduler. It decides and records; it never prints, forks or reads a clock.
 * A transaction is engine_begin(), any number of operations, then engine_settle() before the commit.
 * Operations update the job that they are given. Callers check permissions and that the state suits. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "engine/refusal.h"
#include "store/jobs.h"
#include "store/signals.h"
#include "store/tallies.h"

enum job_event {
    EVENT_STARTED,
    EVENT_ENDED,
    EVENT_REQUEUED,
    EVENT_SUSPENDED,
    EVENT_DEPENDENCY_FAILED,
    /* It has used that much of its time limit, and asked to be told. */
    EVENT_HALF_OF_TIME,
    EVENT_80_PERCENT_OF_TIME,
    EVENT_90_PERCENT_OF_TIME,
    EVENT_ALL_OF_TIME,
};

/* Told of each event inside the transaction. For EVENT_REQUEUED, `job` is the finished attempt. */
typedef void job_observer(void *context, const struct job *job, enum job_event event);

struct engine {
    struct store *store;
    const struct site *site;
    const struct scheduler *scheduler; /* the site's */
    struct cluster cluster;
    int64_t now;                /* seconds */
    const char *submitted_name; /* of the first job that this transaction has submitted, or NULL */
    job_observer *observer;
    void *observer_context;
    /* What follows a simulated job's exit code, or NULL for nothing. */
    enum requeue_mode (*judge)(const struct site *site, const struct job *job, const struct outcome *outcome);
    /* The error text of an attempt that ends in REQUEUE_ERROR_STATE, or NULL for its outcome's message. */
    const char *(*describe_error)(const struct job *job, int64_t now);
    struct engine_memory *memory; /* see engine/memory.h */
};

struct engine *engine_create(struct store *store);
void engine_free(struct engine *engine);

/* ---- Transactions and time (in milliseconds) ---- */

/* Reads the cluster's row and site, inside a transaction of the store, and forgets the last transaction. */
void engine_begin(struct engine *engine);
/* Whether a reader must become a writer and catch up first. */
bool engine_is_due(const struct engine *engine, int64_t time);
/* For a reader with nothing due: only sets `now`. */
void engine_look_at(struct engine *engine, int64_t time);
/* Fires every event up to `time`, each at its own instant. */
void engine_catch_up(struct engine *engine, int64_t time);
/* The same, but stops after an instant at which real processes must start, end or get a signal, and then
 * returns false; cluster.time says where. With UNLIMITED it runs until no event is left. */
bool engine_run_until(struct engine *engine, int64_t time);
/* As engine_catch_up(), over time in which no process ran: it does not count against real jobs' limits. */
void engine_sleep_until(struct engine *engine, int64_t time);
/* Saves what events have done, for a commit after which this transaction may go on. Anyone else who reads the
 * cluster then finds the reasons to be stale. */
void engine_save_progress(struct engine *engine);
/* Schedules what the operations made possible and saves the cluster's row. */
void engine_settle(struct engine *engine);
/* Whether a runner is needed: real processes exist, or a timer may start some. */
bool engine_needs_runner(const struct engine *engine);
/* Whether real jobs may be waiting for a shortage to pass. */
bool engine_waits_for_machine(const struct engine *engine);

/* ---- Submission ---- */

/* The job as admission resolves it, with the reason that would keep it pending for good, if any. Stores
 * nothing. On refusal it gives NULL and fills `why`. This and the next may change engine->site: see
 * admission/growth.h. */
struct job *engine_dry_run(struct engine *engine, const struct request *request, struct refusal *why);
/* Admits and stores. Reload the job after engine_settle() to see whether it started. */
struct job *engine_submit(struct engine *engine, const struct request *request, const struct payload *payload,
                          struct refusal *why);
/* Uses up an id, as a test submission does. */
int64_t engine_take_id(struct engine *engine);

/* ---- Control ---- */

/* Gives some of an array's unsplit tasks a row of their own, to act on them alone; one task becomes an
 * ordinary task row. `tasks` is a non-empty subset of job->tasks. The result may be `job` itself. */
struct job *engine_split(struct engine *engine, struct job *job, const struct ranges *tasks);
/* Takes some, not all, of the unsplit tasks away and keeps no record of them. */
void engine_drop_tasks(struct engine *engine, struct job *job, const struct ranges *tasks);
void engine_cancel(struct engine *engine, struct job *job, const char *by_user);
/* Ends a running job with that state. Real processes are ended first, while it is `completing`. */
void engine_stop(struct engine *engine, struct job *job, enum job_state state,
                 enum requeue_mode requeue_mode);
/* A running or an ended job. */
void engine_requeue(struct engine *engine, struct job *job, enum requeue_mode requeue_mode);
void engine_set_holds(struct engine *engine, struct job *job, unsigned holds);
void engine_suspend(struct engine *engine, struct job *job);
void engine_resume(struct engine *engine, struct job *job);
/* A simulated job dies of SIGKILL and ignores the rest. */
void engine_signal(struct engine *engine, struct job *job, int signal, enum signal_target target,
                   int64_t step);
/* Replaces the request; a pending job's is admitted again. A new time limit also applies to a running job. */
bool engine_update(struct engine *engine, struct job *job, const struct request *request,
                   struct refusal *why);
/* Saves members that scheduling does not read, such as a comment or steps_started. */
void engine_annotate(struct engine *engine, struct job *job);
/* Takes a changed site_copy(), with the same nodes. engine->site changes, and the jobs are reviewed. */
void engine_replace_site(struct engine *engine, const struct site *site);
/* Jobs on nodes that are down fail, and every pending job is looked at again. */
void engine_review_jobs(struct engine *engine);

/* ---- For shepherds ---- */

/* Compare-and-set: false if the attempt is claimed or over. An attempt stopped before its claim ends at once.
 */
bool engine_claim(struct engine *engine, struct job *job);
/* The attempt's processes are all gone. `requeue_mode` counts only if the job ended by itself. */
void engine_finish(struct engine *engine, struct job *job, const struct outcome *outcome,
                   enum requeue_mode requeue_mode);
/* In its place at a site with epilogs: the job has its state and outcome, but stays completing until a second
 * engine_finish(). */
void engine_begin_epilog(struct engine *engine, struct job *job, const struct outcome *outcome,
                         enum requeue_mode requeue_mode);
/* In the scheduler's own name. A node keeps an earlier reason. engine->site changes. */
void engine_drain(struct engine *engine, const struct numbers *nodes, const char *reason);
/* The attempt could not be started, and the job waits again as if it never had been. */
void engine_put_back(struct engine *engine, struct job *job);
/* At most `cap` real jobs run while the machine is short of something. SHORT_OF_NOTHING lifts that. */
void engine_cap_real_jobs(struct engine *engine, int64_t cap, enum shortage shortage);
/* Its shepherd died: a node failure. */
void engine_lose(struct engine *engine, struct job *job);

/* ---- Questions ---- */

/* Whether the controller still knows the job: it is active, or ended less than MinJobAge ago. */
bool engine_remembers(const struct engine *engine, const struct job *job);
/* The earliest end of such a job, for a job_filter. */
int64_t engine_remembers_since(const struct engine *engine);
/* All of them, with this transaction's changes. */
const struct tallies *engine_tallies(struct engine *engine);
/* Running, suspended and completing jobs, to read only. */
const struct jobs *engine_allocated(struct engine *engine);
/* What those jobs hold, for each node. */
const struct occupancy *engine_occupancy(struct engine *engine);

#endif
