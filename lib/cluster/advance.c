#include "cluster/advance.h"

#include "base/fail.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "base/progress.h"
#include "cluster/clock.h"
#include "cluster/collect.h"
#include "machine/processes.h"
#include "machine/spool.h"

/* Real milliseconds for which the clock waits: at least the first, and up to the second while a process is
 * busy. */
struct grace {
    int64_t least, most;
};

struct graces {
    struct grace start, warning;
};

enum { BUSY_CHECK_INTERVAL = 20, MOST_SETTLING = 10000, SKIPS_PER_TRANSACTION = 50000 };

/* The runner has started, signalled and ended all that it should have. */
static bool is_carried_out(struct session *session, void *context)
{
    (void)context;
    return !list_any(job, engine_allocated(session->engine),
                     job_has_shepherd(*job) && ((*job)->completing || !(*job)->claimed)) &&
           !store_has_signals(session->store);
}

/* The runner sees to that in the end, whereas a start may be waiting for an srun that has been stopped.
 * Nothing ends an epilog that hangs. */
static bool has_ended_all(struct session *session, void *context)
{
    (void)context;
    return !list_any(job, engine_allocated(session->engine),
                     job_has_shepherd(*job) && (*job)->completing && !(*job)->has_reached_epilog);
}

static bool is_busy(const struct job *job)
{
    struct processes processes = processes_marked(job->attempt, KIN_ALL);
    return list_any(process, &processes, process->busy);
}

/* How much longer a job may have, of a grace that began `age` milliseconds ago. */
static int64_t grace_left(const struct grace *grace, int64_t age, const struct job *job)
{
    if (age < -MILLISECONDS) /* the machine's clock has been set back since */
        return 0;
    if (age < grace->least)
        return grace->least - larger_of(age, 0);
    return age < grace->most && is_busy(job) ? BUSY_CHECK_INTERVAL : 0;
}

struct settling {
    const struct graces *graces;
    struct numbers warned; /* keys of the jobs that were warned before */
    int64_t warned_at;     /* the steady time of the last jump, or 0 */
    int64_t pause;
};

static int64_t pause_for(const struct session *session, const struct settling *settling,
                         const struct job *job)
{
    if (job->warned && settling->warned_at && !list_any(key, &settling->warned, *key == job->key))
        return grace_left(&settling->graces->warning, os_steady_time() - settling->warned_at, job);
    int64_t begun = spool_changed_at(spool_of(session->home, job));
    return grace_left(&settling->graces->start, begun ? os_real_time() - begun : 0, job);
}

static bool is_calm(struct session *session, void *context)
{
    struct settling *settling = context;
    settling->pause = is_carried_out(session, NULL) ? 0 : BUSY_CHECK_INTERVAL;
    list_each(job, engine_allocated(session->engine)) {
        if (settling->pause == 0 && job_has_shepherd(*job))
            settling->pause = pause_for(session, settling, *job);
    }
    return settling->pause == 0;
}

/* A script that has only just started has not set its traps yet, and a short one should be let finish. */
static void let_jobs_settle(struct session *session, struct settling *settling)
{
    int64_t deadline = os_steady_time() + MOST_SETTLING + settling->graces->start.least;
    for (settling->pause = 0; os_steady_time() < deadline;) {
        if (session_wait(session, is_calm, settling, settling->pause))
            return;
    }
}

static struct numbers warned_jobs(struct engine *engine)
{
    struct numbers keys = {0};
    list_each(job, engine_allocated(engine)) {
        if ((*job)->warned && !job_is_simulated(*job))
            list_add(&keys, (*job)->key);
    }
    return keys;
}

/* As far as the next instant that concerns real processes. True if that was all the way. */
static bool jump(struct session *session, int64_t target, const struct graces *graces)
{
    struct engine *engine = session->engine;
    session_write(session);
    struct settling settling = {graces, warned_jobs(engine)};
    bool is_quiet = true;
    while (is_quiet && engine->cluster.next_event < target)
        is_quiet = engine_run_until(engine, engine->cluster.next_event) && session_yield(session);
    bool arrived = is_quiet && engine_run_until(engine, larger_of(target, engine->cluster.time));
    clock_jump(&engine->cluster, engine->cluster.time);
    session_commit(session);
    if (engine->cluster.real_running == 0)
        return arrived;
    session_wait(session, is_carried_out, NULL, MOST_SETTLING);
    session_wait(session, has_ended_all, NULL, UNLIMITED);
    settling.warned_at = os_steady_time();
    if (!arrived)
        let_jobs_settle(session, &settling);
    return arrived;
}

const char *advance_describe_queue(const struct engine *engine)
{
    struct tallies tallies = store_load_tallies(engine->store, true);
    int64_t count = 0;
    list_each(tally, &tallies)
        count += (*tally)->active_jobs;
    return text_format("%lld unfinished job%s", (long long)count, count == 1 ? "" : "s");
}

struct stretch {
    const struct engine *engine;
    int64_t from, seconds;
};

static const char *describe_progress(void *context)
{
    const struct stretch *stretch = context;
    int64_t passed = larger_of(0, smaller_of(stretch->engine->now - stretch->from, stretch->seconds));
    return text_format("advanced %s of %s; %s", duration_brief(passed), duration_brief(stretch->seconds),
                       advance_describe_queue(stretch->engine));
}

void advance_by(struct session *session, int64_t seconds, int64_t pause)
{
    static const struct graces usual = {.start = {250, 1000}, .warning = {600, 1500}};
    const struct grace chosen = {pause * MILLISECONDS, pause * MILLISECONDS};
    const struct graces graces = pause == USUAL_PAUSE ? usual : (struct graces){chosen, chosen};
    const struct cluster *cluster = &session->engine->cluster;
    session_read(session);
    session_end(session);
    int64_t target = sum_of(clock_now(cluster), product_of(seconds, MILLISECONDS));
    if (target > LAST_TIME)
        die("the clock cannot go past the year 9999");
    struct stretch stretch = {session->engine, target / MILLISECONDS - seconds, seconds};
    progress_begin(describe_progress, &stretch);
    /* A chosen pause also goes to jobs that were warned before. */
    if (cluster->real_running > 0 && cluster->next_event <= target)
        let_jobs_settle(
            session, &(struct settling){&graces, .warned_at = pause == USUAL_PAUSE ? 0 : os_steady_time()});
    for (bool arrived = false; !arrived;) {
        struct pool *turn = pool_enter();
        arrived = jump(session, target, &graces);
        pool_leave(turn);
    }
    progress_end();
}

bool advance_can_skip(const struct engine *engine)
{
    return engine->cluster.real_running == 0 && !engine_waits_for_machine(engine) &&
           engine->cluster.next_event <= LAST_TIME;
}

void advance_skip(struct session *session, bool (*arrived)(struct session *session, void *context),
                  void *context)
{
    struct engine *engine = session->engine;
    session_write(session);
    for (int skips = 0; skips < SKIPS_PER_TRANSACTION && advance_can_skip(engine); skips++) {
        struct pool *turn = pool_enter();
        bool stays = arrived(session, context);
        if (!stays)
            engine_run_until(engine, engine->cluster.next_event);
        pool_leave(turn);
        if (stays || !session_yield(session))
            break;
    }
    clock_jump(&engine->cluster, engine->cluster.time);
    session_commit(session);
}
