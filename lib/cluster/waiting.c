#include "cluster/waiting.h"

#include "base/fail.h"
#include "base/list_search.h"
#include "base/os.h"
#include "base/progress.h"
#include "cluster/advance.h"
#include "cluster/clock.h"
#include "store/queue.h"

enum { MOST_JOBS_LISTED = 10 };

struct target {
    int64_t id, task;
    bool reached;
    int64_t witness; /* the key of a row that was still awaited, which saves loading a whole array again */
};

struct waiting {
    struct session *session;
    const struct await *await;
    int64_t begun_at; /* on the cluster's clock */
    struct {
        LIST_OF(struct target);
    } targets;
    bool finished, stuck;
};

const char *await_describe(const struct session *session, const struct job *job)
{
    return text_format("%s (%s)", session->dialect->job_label(job), text_or(job->request.name, ""));
}

static struct jobs rows_of(struct session *session, const struct target *target)
{
    if (target->task == NO_TASK)
        return store_find_family(session->store, target->id);
    struct jobs rows = {0};
    struct job *job = store_find_job(session->store, target->id, target->task);
    if (job)
        list_add(&rows, job);
    return rows;
}

static bool shows_state(const struct session *session, const struct job *job, const char *state)
{
    return text_equal(session->dialect->state_name(job), state) ||
           (!job->completing && text_equal_nocase(job_state_name(job->state), state));
}

/* A job that has already run to its end did reach RUNNING, however briefly. */
static bool has_reached(const struct session *session, const struct job *job, const char *state)
{
    if (job->state == JOB_RUNNING && !job_is_simulated(job) && !job->claimed)
        return false;
    if (shows_state(session, job, state))
        return true;
    if (text_equal_nocase(state, job_state_name(JOB_REQUEUED)))
        return job->restarts > 0;
    struct job earlier = *job;
    earlier.state = JOB_RUNNING;
    earlier.completing = earlier.is_in_transfer = false;
    if (job->allocation.shares.count == 0)
        return false;
    if (shows_state(session, &earlier, state))
        return !job_is_active(job);
    /* Any job that has started has been on its way to its node. */
    earlier.is_in_transfer = true;
    return shows_state(session, &earlier, state);
}

/* With real timing an ended job has one event left: accounting hears of its end. */
bool await_needs_accounting(const struct engine *engine, const struct job *job)
{
    return !job_is_active(job) && job->due && engine->cluster.clock.speed > 0;
}

static bool awaits_accounting(const struct session *session, const struct await *await)
{
    return await->advance || session->engine->cluster.clock.speed > 0;
}

static bool is_awaited(const struct session *session, const struct await *await, const struct job *job)
{
    if (!job_is_active(job))
        return job->due && awaits_accounting(session, await);
    return !(await->state && has_reached(session, job, await->state));
}

static bool needs_outside_action(const struct job *job)
{
    static const enum reason lasting[] = {
        REASON_DEPENDENCY_NEVER, REASON_PARTITION_DOWN,   REASON_PARTITION_INACTIVE,  REASON_PARTITION_TIME,
        REASON_PARTITION_NODES,  REASON_PARTITION_CONFIG, REASON_ACCOUNT_NOT_ALLOWED, REASON_QOS_NOT_ALLOWED,
        REASON_INVALID_ACCOUNT,  REASON_INVALID_QOS,      REASON_BAD_CONSTRAINTS,
    };
    if (job->state != JOB_PENDING || job->request.deadline)
        return job->state == JOB_SUSPENDED && !job->completing;
    return job->holds || table_find(reason, lasting, job->reason == *reason);
}

/* Whether the target may yet move by itself. It is marked once it has nothing left to wait for. */
static bool look_at_target(struct session *session, const struct await *await, struct target *target)
{
    const struct job *witness = target->witness ? store_load_job(session->store, target->witness) : NULL;
    if (witness && !witness->superseded && is_awaited(session, await, witness) &&
        !needs_outside_action(witness))
        return true;
    struct jobs rows = rows_of(session, target);
    bool moves = false;
    target->reached = true;
    target->witness = 0;
    list_each(job, &rows) {
        if (!is_awaited(session, await, *job))
            continue;
        target->reached = false;
        if (!needs_outside_action(*job)) {
            moves = true;
            target->witness = target->task == NO_TASK ? (*job)->key : 0;
        }
    }
    return moves;
}

static bool is_settled(struct session *session, void *context)
{
    struct waiting *waiting = context;
    if (waiting->targets.count == 0)
        return waiting->finished = !store_has_active_jobs(session->store) &&
                                   !(awaits_accounting(session, waiting->await) &&
                                     store_first_due(session->store).time != UNLIMITED);
    waiting->finished = true;
    list_each(target, &waiting->targets) {
        if (target->reached)
            continue;
        bool moves = look_at_target(session, waiting->await, target);
        waiting->finished &= target->reached;
        if (moves)
            return false;
    }
    waiting->stuck = !waiting->finished;
    return true;
}

static bool has_live_process(struct engine *engine)
{
    return engine->cluster.real_running > 0 &&
           list_any(job, engine_allocated(engine),
                    !job_is_simulated(*job) && !(*job)->leave_time && !needs_outside_action(*job));
}

static bool waits_on_frozen_clock(const struct engine *engine)
{
    return engine->cluster.clock.speed <= 0 && advance_can_skip(engine);
}

bool await_needs_advance(const struct engine *engine, const struct job *job)
{
    if (engine->cluster.clock.speed > 0 || !job_is_active(job) || needs_outside_action(job))
        return false;
    /* For any other job, a real process that ends may be all that it takes. */
    bool is_timed = job->state == JOB_PENDING
                        ? job->reason == REASON_BEGIN_TIME || job->reason == REASON_JUST_QUEUED
                        : job_is_simulated(job) || job->leave_time;
    return is_timed || advance_can_skip(engine);
}

static bool stops_waiting(struct session *session, void *context)
{
    struct waiting *waiting = context;
    struct engine *engine = session->engine;
    if (is_settled(session, waiting) || (waiting->await->advance && advance_can_skip(engine)))
        return true;
    /* With a time-out, someone else may be about to advance a frozen clock. */
    bool frozen = waits_on_frozen_clock(engine) && waiting->await->timeout == UNLIMITED;
    waiting->stuck = !has_live_process(engine) && !engine_waits_for_machine(engine) &&
                     (engine->cluster.next_event > LAST_TIME || frozen);
    return waiting->stuck;
}

static struct jobs chosen_jobs(struct session *session, const struct waiting *waiting, bool active_only)
{
    if (waiting->targets.count == 0)
        return store_find_jobs(session->store,
                               &(struct job_filter){.active_only = active_only,
                                                    .states = active_only ? 0 : ~(1U << JOB_COMPLETED)});
    struct jobs chosen = {0};
    list_each(target, &waiting->targets) {
        struct jobs rows = rows_of(session, target);
        list_each(job, &rows)
            list_add(&chosen, *job);
    }
    return chosen;
}

static void print_some(const struct strings *lines)
{
    for (size_t index = 0; index < lines->count && index < MOST_JOBS_LISTED; index++)
        fprintf(stderr, "mocksched: %s\n", lines->items[index]);
    if (lines->count > MOST_JOBS_LISTED)
        fprintf(stderr, "mocksched: and %zu more\n", lines->count - MOST_JOBS_LISTED);
}

static void list_unfinished(struct session *session, const struct waiting *waiting)
{
    struct jobs jobs = chosen_jobs(session, waiting, true);
    struct strings lines = {0};
    list_each(job, &jobs) {
        if (!is_awaited(session, waiting->await, *job))
            continue;
        const char *reason =
            (*job)->state == JOB_PENDING ? text_format(": %s", session->dialect->reason_name(*job)) : "";
        list_add(&lines,
                 text_format("job %s is %s%s", await_describe(session, *job),
                             (*job)->completing ? "COMPLETING" : job_state_name((*job)->state), reason));
    }
    print_some(&lines);
}

static const char *ending_of(const struct job *job)
{
    if (job->state == JOB_FAILED && job->outcome.signal)
        return text_format("FAILED, killed by signal %d", job->outcome.signal);
    if (job->state == JOB_FAILED)
        return text_format("FAILED, with exit code %d", job->outcome.exit_code);
    return job_state_name(job->state);
}

static enum await_result judge(struct session *session, const struct waiting *waiting)
{
    const char *state = waiting->await->state;
    struct jobs jobs = chosen_jobs(session, waiting, false);
    struct strings lines = {0};
    list_each(job, &jobs) {
        if (job_is_active(*job) ||
            (state ? has_reached(session, *job, state) : (*job)->state == JOB_COMPLETED))
            continue;
        list_add(&lines, text_format("job %s ended as %s", await_describe(session, *job), ending_of(*job)));
    }
    print_some(&lines);
    return lines.count > 0 ? AWAIT_FAILURE : AWAIT_SUCCESS;
}

/* The dialect's names are found by asking it about a job in each condition. */
static struct strings known_states(const struct dialect *dialect)
{
    static const unsigned holds[] = {0, HOLD_USER, HOLD_ERROR, HOLD_REQUEUED};
    struct strings names = {0};
    for (enum job_state state = JOB_PENDING; state <= JOB_REQUEUED; state++)
        list_add(&names, job_state_name(state));
    for (int64_t restarts = 0; restarts <= 1; restarts++) {
        struct job job = {.restarts = restarts, .claimed = true};
        for (size_t index = 0; index < COUNT_OF(holds); index++) {
            job.holds = holds[index];
            strings_add_once(&names, dialect->state_name(&job));
        }
        job.holds = 0;
        for (job.state = JOB_RUNNING; job.state <= JOB_CANCELLED; job.state++) {
            job.completing = job.state == JOB_CANCELLED;
            strings_add_once(&names, dialect->state_name(&job));
        }
    }
    strings_add_once(&names,
                     dialect->state_name(&(struct job){.state = JOB_RUNNING, .is_in_transfer = true}));
    return names;
}

static void find_targets(struct session *session, struct waiting *waiting)
{
    const struct await *await = waiting->await;
    struct strings states = await->state ? known_states(session->dialect) : (struct strings){0};
    if (await->state && !strings_contain(&states, await->state) &&
        !strings_contain(&states, text_upper(await->state)))
        die_usage("'%s' is not a state; the states are %s", await->state, strings_join(&states, ", "));
    list_each(label, &await->labels) {
        struct target target = {0};
        if (!session->dialect->parse_job_label(*label, &target.id, &target.task))
            die_usage("'%s' is not a job's id", *label);
        if (rows_of(session, &target).count == 0)
            die_usage("there is no job %s", *label);
        list_add(&waiting->targets, target);
    }
}

static bool would_advance_help(struct session *session, const struct waiting *waiting)
{
    struct jobs jobs = chosen_jobs(session, waiting, true);
    return waits_on_frozen_clock(session->engine) && !waiting->await->advance &&
           list_any(job, &jobs, is_awaited(session, waiting->await, *job) && !needs_outside_action(*job));
}

static enum await_result conclude(struct session *session, const struct waiting *waiting)
{
    if (waiting->finished)
        return judge(session, waiting);
    if (!waiting->stuck)
        complain("timed out after %s", duration_brief(waiting->await->timeout));
    else if (would_advance_help(session, waiting))
        complain("the clock is frozen, so these jobs would wait for ever; --advance moves it");
    else if (clock_has_run_out(&session->engine->cluster))
        complain("these jobs would go on past the year 9999, and the clock cannot");
    else
        complain("these jobs cannot go on without outside action");
    list_unfinished(session, waiting);
    return waiting->stuck ? AWAIT_STUCK : AWAIT_TIMED_OUT;
}

static const char *describe_progress(void *context)
{
    const struct waiting *waiting = context;
    struct engine *engine = waiting->session->engine;
    const struct target *next = list_find(target, &waiting->targets, !target->reached);
    const char *subject = next ? text_format(" for job %lld", (long long)next->id) : "";
    const char *clock = waits_on_frozen_clock(engine) && !waiting->await->advance
                            ? "the clock is frozen"
                            : text_format("%s so far", duration_brief(engine->now - waiting->begun_at));
    return text_format("waiting%s, %s; %s", subject, clock, advance_describe_queue(engine));
}

enum await_result await_jobs(struct session *session, const struct await *await)
{
    struct waiting waiting = {session, await};
    int64_t deadline = sum_of(os_steady_time(), product_of(await->timeout, MILLISECONDS));
    session->deadline = deadline;
    session_read(session);
    find_targets(session, &waiting);
    waiting.begun_at = session->engine->now;
    progress_begin(describe_progress, &waiting);
    for (bool in_time = true; in_time && !waiting.finished && !waiting.stuck;) {
        int64_t left = deadline == UNLIMITED ? UNLIMITED : larger_of(deadline - os_steady_time(), 0);
        in_time = session_wait(session, stops_waiting, &waiting, left) && left > 0;
        if (session_is_interrupted(session)) {
            progress_end();
            return AWAIT_INTERRUPTED;
        }
        if (in_time && !waiting.finished && !waiting.stuck)
            advance_skip(session, is_settled, &waiting);
    }
    progress_end();
    session_read(session);
    enum await_result result = conclude(session, &waiting);
    session_end(session);
    return result;
}
