#include "runner/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/files.h"
#include "base/list_search.h"
#include "base/locks.h"
#include "base/pool.h"
#include "base/users.h"
#include "cluster/clock.h"
#include "cluster/collect.h"
#include "machine/contact.h"
#include "machine/inheritance.h"
#include "machine/processes.h"
#include "machine/shortage.h"
#include "runner/shepherd.h"
#include "runner/watches.h"

struct runner {
    struct session *session;
    int lock, removals;
    struct watches watches;
    bool has_swept;
    int64_t watch_at;       /* the steady time at which to open `removals`, or UNLIMITED */
    int64_t retry_at;       /* the steady time at which to look for room again, during a shortage */
    struct job_needs needs; /* of the jobs that last had to wait */
    int64_t idle_since;     /* a steady time, or 0 */
    pid_t unreaped;
};

enum { RETRY_PAUSE = 500, LONGEST_LINGERING = 3000 }; /* milliseconds */

/* An attempt that this pass has claimed. */
struct start {
    struct launch_context context;
    struct payload payload;
    bool has_reused_spool;
};

/* What a pass decides inside its transaction, and does once that is committed. */
struct pass {
    struct {
        LIST_OF(struct start);
    } starts;
    struct strings finished_spools;
    struct strings reusable_spools; /* the same, of shepherds that this runner forked */
    struct signal_orders signals;
    struct jobs tended;
    bool lost_a_shepherd;
};

/* Copies, since the engine's own change with the jobs. */
static struct jobs tended_jobs(const struct runner *runner)
{
    struct jobs tended = {0};
    list_each(job, engine_allocated(runner->session->engine)) {
        if (job_is_simulated(*job))
            continue;
        struct job *copy = pool_new(struct job);
        *copy = **job;
        list_add(&tended, copy);
    }
    return tended;
}

static struct watch *watch_of(struct runner *runner, const struct job *job, int64_t step)
{
    return watches_get(&runner->watches, runner->session->home, job, step);
}

static struct numbers steps_of(const struct runner *runner, const struct job *job)
{
    return job->steps_started && job_has_shepherd(job) ? spool_steps(spool_of(runner->session->home, job))
                                                       : (struct numbers){0};
}

static bool is_untended(struct runner *runner, const struct job *job)
{
    if (!job_has_shepherd(job))
        return false;
    return (!job->claimed && job->request.kind == JOB_BATCH) ||
           watch_of(runner, job, SCRIPT_STEP)->connection < 0;
}

static bool is_time_to_retry(const struct runner *runner)
{
    return runner->session->engine->cluster.shortage && os_steady_time() >= runner->retry_at;
}

/* Most commits concern other jobs, and a look costs no lock. */
static bool has_work(struct runner *runner)
{
    if (watches_have_lost_one(&runner->watches))
        return true;
    session_read(runner->session);
    return list_any(job, engine_allocated(runner->session->engine), is_untended(runner, *job)) ||
           !runner->has_swept || is_time_to_retry(runner) || store_has_signals(runner->session->store);
}

static void collect_gone(struct runner *runner, const struct job *listed, struct pass *pass)
{
    struct session *session = runner->session;
    const struct watch *watch = watch_of(runner, listed, SCRIPT_STEP);
    if (watch->connection >= 0)
        return;
    bool was_launched = watch->launched;
    enum shortage shortage = watch->shortage;
    struct job *job = store_load_job(session->store, listed->key);
    const char *spool = spool_of(session->home, job);
    if (shortage && !job->completing) {
        collect_put_back(session, job, shortage);
    } else if (shortage || !collect_attempt(session, job)) {
        /* An earlier runner was killed between its claim and its fork. */
        if (!was_launched && (!job->completing || job->has_reached_epilog))
            return;
        collect_outcome(session, job, &(struct outcome){.exit_code = 1, .launch_failure = LAUNCH_NO_PROCESS});
    }
    pass->lost_a_shepherd |= job->state == JOB_NODE_FAIL || (job_is_active(job) && !job->has_reached_epilog);
    if (job->state == JOB_PENDING)
        runner->retry_at = os_steady_time() + RETRY_PAUSE;
    list_add(was_launched ? &pass->reusable_spools : &pass->finished_spools, spool);
}

static void collect_all_gone(struct runner *runner, struct pass *pass)
{
    struct jobs jobs = tended_jobs(runner);
    list_each(job, &jobs) {
        struct numbers steps = steps_of(runner, *job);
        list_each(step, &steps) {
            if (watch_of(runner, *job, *step)->connection < 0)
                collect_step(runner->session, *job, *step);
        }
        if (job_has_shepherd(*job) && ((*job)->claimed || (*job)->request.kind == JOB_ALLOCATION))
            collect_gone(runner, *job, pass);
    }
}

static void claim(struct runner *runner, struct job *listed, struct pass *pass)
{
    struct session *session = runner->session;
    /* A claim reads the job anew, into memory that lasts until the fork. */
    struct job *job = listed->claimed ? store_load_job(session->store, listed->key) : listed;
    struct jobs components = collect_components(session, job);
    list_each(component, &components) {
        if (!(*component)->claimed)
            engine_claim(session->engine, *component);
    }
    if (!job->claimed)
        return;
    struct start start = {
        .context = {.home = session->home,
                    .spool = spool_of(session->home, job),
                    .job = job,
                    .components = job->request.het_size ? components : (struct jobs){0},
                    .now = session->engine->now},
    };
    if (job->has_reached_epilog)
        start.context.steps = store_find_steps(session->store, job);
    const struct start *last = pass->starts.count ? &pass->starts.items[pass->starts.count - 1] : NULL;
    start.payload = last && job_family(last->context.job) == job_family(job)
                        ? last->payload
                        : store_load_payload(session->store, job_family(job));
    list_add(&pass->starts, start);
}

static int compare_turns(const void *one, const void *other)
{
    const struct job *first = *(struct job *const *)one, *second = *(struct job *const *)other;
    int order = order_of(job_family(first), job_family(second));
    return order ? order : order_of(first->task, second->task);
}

static void claim_all(struct runner *runner, struct pass *pass)
{
    struct session *session = runner->session;
    struct jobs jobs = tended_jobs(runner), waiting = {0};
    list_each(job, &jobs) {
        if (job_has_runners_shepherd(*job) && is_untended(runner, *job))
            list_add(&waiting, *job);
    }
    if (waiting.count == 0)
        return;
    list_sort(&waiting, compare_turns);
    struct job_needs needs = shortage_needs(&jobs);
    struct room_for_jobs room = shortage_room((int64_t)waiting.count, (int64_t)(jobs.count - waiting.count),
                                              (int64_t)runner->watches.count, &needs);
    list_each(job, &waiting) {
        if (job - waiting.items < room.jobs || (*job)->claimed)
            claim(runner, *job, pass);
        else
            collect_put_back(session, store_load_job(session->store, (*job)->key), room.shortage);
    }
    if (room.shortage) {
        runner->needs = needs;
        runner->retry_at = os_steady_time() + RETRY_PAUSE;
    }
}

/* The shortage is over once no job is left to take the room. */
static void look_for_room(struct runner *runner)
{
    struct engine *engine = runner->session->engine;
    int64_t running = engine->cluster.real_running;
    struct room_for_jobs room =
        shortage_room(engine->site->max_real_jobs, running, (int64_t)runner->watches.count, &runner->needs);
    engine_cap_real_jobs(engine, running + room.jobs, room.shortage);
    engine_settle(engine);
    if (engine->cluster.real_running < running + room.jobs)
        engine_cap_real_jobs(engine, 0, SHORT_OF_NOTHING);
    runner->retry_at = os_steady_time() + RETRY_PAUSE;
}

/* Commands that collect attempts while there is no runner leave the folders behind. */
static void find_stale_spools(struct runner *runner, struct pass *pass)
{
    struct strings spools = spools_in(runner->session->home), used = {0};
    list_each(job, engine_allocated(runner->session->engine)) {
        if (job_has_shepherd(*job))
            list_add(&used, spool_of(runner->session->home, *job));
    }
    list_each(spool, &spools) {
        if (!strings_contain(&used, *spool) && !fifo_has_listener(spool_pipe(*spool, SCRIPT_STEP)))
            list_add(&pass->finished_spools, *spool);
    }
    runner->has_swept = true;
}

/* If it fails, the next pass finds the shepherd gone. */
static void fork_shepherd(struct runner *runner, struct start *start)
{
    start->context.site = runner->session->engine->site;
    start->context.payload = &start->payload;
    /* Looked up here, it is remembered for every later shepherd. */
    user_id(start->context.job->request.user);
    int orders = spool_listen(start->context.spool, SCRIPT_STEP);
    if (start->has_reused_spool)
        fifo_drain(orders); /* of what the last shepherd left unread */
    struct watch *watch = watch_of(runner, start->context.job, SCRIPT_STEP);
    watch->launched = watch->told = true;
    watch->last_order = ORDER_RESUME;
    int receipt[2] = {-1, -1};
    bool is_begun = orders >= 0 && watch->connection >= 0 && pipe2(receipt, O_CLOEXEC) == 0 &&
                    (start->has_reused_spool || report_begin(start->context.spool));
    pid_t child = is_begun ? fork() : -1;
    if (child == 0) {
        dup2(receipt[0], STDIN_FILENO);
        shepherd_run(runner->session->dialect, &start->context, orders);
    }
    watch->shortage = child < 0 ? shortage_in_spool(errno) : SHORT_OF_NOTHING;
    if (child < 0 && !watch->shortage)
        complain("cannot start a shepherd in %s: %s", start->context.spool, strerror(errno));
    watch->receipt = receipt[1];
    if (receipt[0] >= 0)
        close(receipt[0]);
    if (orders >= 0)
        close(orders);
}

static struct order order_for_state(const struct session *session, const struct job *job)
{
    if (job->has_reached_epilog || (!job->completing && job->state != JOB_SUSPENDED))
        return (struct order){.kind = ORDER_RESUME};
    if (!job->completing) {
        struct stop_plan warning = session->dialect->plan_suspension
                                       ? session->dialect->plan_suspension(session->engine->site, job)
                                       : (struct stop_plan){0};
        return (struct order){.kind = ORDER_SUSPEND,
                              .signal = warning.first_signal,
                              .grace = clock_real_grace(&session->engine->cluster, warning.grace)};
    }
    struct stop_plan plan = session->dialect->plan_stop(session->engine->site, job, session->engine->now);
    struct order order = {.kind = ORDER_STOP,
                          .signal = plan.first_signal,
                          .stays_stopped = plan.stays_stopped,
                          .grace = clock_real_grace(&session->engine->cluster, plan.grace)};
    snprintf(order.message, sizeof order.message, "%s", text_or(plan.message, ""));
    return order;
}

/* Steps hear first, so that they know why before the job's signals reach their shepherds. */
static void give_orders(struct runner *runner, const struct job *job, const struct signal_orders *signals)
{
    struct order order = order_for_state(runner->session, job);
    struct numbers steps = steps_of(runner, job);
    const char *spool = signals->count ? spool_of(runner->session->home, job) : NULL;
    list_each(step, &steps)
        watch_tell(watch_of(runner, job, *step), &order);
    if (job_has_shepherd(job))
        watch_tell(watch_of(runner, job, SCRIPT_STEP), &order);
    list_each(signal, signals) {
        if (!text_equal(signal->attempt, job->attempt))
            continue;
        order = (struct order){.kind = ORDER_SIGNAL, .signal = signal->signal, .target = signal->target};
        list_each(step, &steps) {
            if (signal->target != TARGET_SCRIPT && (signal->step == EVERY_STEP || signal->step == *step))
                order_send(spool, *step, &order);
        }
        if (signal->target != TARGET_STEPS && job_has_shepherd(job))
            order_write(watch_of(runner, job, SCRIPT_STEP)->connection, &order);
    }
}

/* See runner_dismiss(). A pipe that was cleaned away has the same effect, and a shepherd starts the next. */
static void leave_if_dismissed(const char *home)
{
    if (!file_is_at(RUNNER_PIPE_DESCRIPTOR, path_join(home, FOLDER_RUNNER_PIPE)))
        _exit(0);
}

static void make_pass(struct runner *runner)
{
    struct session *session = runner->session;
    struct pass pass = {0};
    if (has_work(runner)) {
        session_write(session);
        leave_if_dismissed(session->home);
        collect_all_gone(runner, &pass);
        engine_settle(session->engine);
        if (is_time_to_retry(runner))
            look_for_room(runner);
        claim_all(runner, &pass);
        if (!runner->has_swept)
            find_stale_spools(runner, &pass);
        pass.signals = store_take_signals(session->store);
        pass.tended = tended_jobs(runner);
        session_commit(session);
    } else {
        pass.tended = tended_jobs(runner);
        session_end(session);
    }
    /* Before any fork, after each of which every page that the runner writes to is copied. */
    struct strings *spare = &pass.reusable_spools;
    list_each(start, &pass.starts) {
        start->has_reused_spool =
            spare->count && spool_reuse(spare->items[spare->count - 1], start->context.spool);
        spare->count -= start->has_reused_spool;
    }
    list_each(start, &pass.starts)
        fork_shepherd(runner, start);
    list_each(watch, &runner->watches)
        watch->kept = false;
    list_each(job, &pass.tended)
        give_orders(runner, *job, &pass.signals);
    list_each(spool, &pass.finished_spools)
        spool_remove(*spool);
    list_each(spool, spare)
        spool_remove(*spool);
    watches_prune(&runner->watches);
    /* What a dead shepherd leaves comes to the runner, even a process that has dropped its mark. */
    if (pass.lost_a_shepherd) {
        struct processes strays = processes_below(getpid(), KIN_ALL);
        processes_signal(&strays, SIGKILL);
    }
}

/* It does not close the database, whose files' names may by now be another cluster's. */
_Noreturn static void leave_removed_cluster(struct runner *runner)
{
    list_each(watch, &runner->watches)
        order_write(watch->connection, &(struct order){.kind = ORDER_STOP});
    _exit(0);
}

/* Where nobody reaps orphans, as in many a container, each runner that leaves stays as a zombie. So there one
 * waits a while for the next job. */
static bool lingers(struct runner *runner)
{
    pid_t unreaped = os_unreaped_sibling();
    if (!runner->idle_since) {
        runner->idle_since = os_steady_time();
        runner->unreaped = unreaped;
    }
    return unreaped && unreaped == runner->unreaped &&
           os_steady_time() - runner->idle_since < LONGEST_LINGERING;
}

/* False when nothing is left to do. */
static bool take_turn(struct runner *runner)
{
    const struct engine *engine = runner->session->engine;
    if (os_steady_time() >= runner->watch_at) {
        runner->removals = os_watch_removals(runner->session->home);
        runner->watch_at = UNLIMITED;
    }
    if (store_is_removed(runner->session->store))
        leave_removed_cluster(runner);
    leave_if_dismissed(runner->session->home);
    make_pass(runner);
    int64_t deadline = clock_deadline(&engine->cluster, engine->cluster.next_event);
    if (engine_needs_runner(engine))
        runner->idle_since = 0;
    else if (lingers(runner))
        deadline = os_steady_time() + RETRY_PAUSE;
    else
        return false;
    if (engine->cluster.shortage)
        deadline = smaller_of(deadline, runner->retry_at);
    if (watches_have_lost_one(&runner->watches))
        deadline = 0;
    watches_sleep(&runner->watches, RUNNER_PIPE_DESCRIPTOR, runner->removals,
                  smaller_of(deadline, runner->watch_at));
    return true;
}

/* Commands ask whether it is alive while they have the write lock, so it dies under that lock. True if it
 * must stay after all. */
static bool try_to_leave(struct runner *runner)
{
    struct session *session = runner->session;
    session_write(session);
    bool stays = engine_needs_runner(session->engine);
    if (!stays) {
        close(runner->lock);
        close(RUNNER_PIPE_DESCRIPTOR);
    }
    session_end(session);
    return stays;
}

/* One that someone has stopped would keep its job for ever. */
static void continue_shepherd(int signal, siginfo_t *news, void *context)
{
    (void)signal, (void)context;
    int cause = errno;
    if (news->si_code == CLD_STOPPED)
        kill(news->si_pid, SIGCONT);
    errno = cause;
}

static void settle_in(void)
{
    os_set_process_name("mocksched");
    umask(077);
    if (chdir("/") < 0)
        die_errno("cannot enter /");
    sigaction(SIGCHLD,
              &(struct sigaction){.sa_sigaction = continue_shepherd,
                                  .sa_flags = SA_SIGINFO | SA_NOCLDWAIT | SA_RESTART},
              NULL);
    signal(SIGPIPE, SIG_IGN);
    os_adopt_orphans();
    inheritance_shed();
}

void runner_serve(const char *home)
{
    struct stat pipe;
    if (!home || fstat(RUNNER_PIPE_DESCRIPTOR, &pipe) < 0 || !S_ISFIFO(pipe.st_mode))
        die("the runner is started by the other commands, when there is work for it");
    if (!folder_has_cluster(home))
        return;
    struct runner runner = {.lock = lock_open(path_join(home, FOLDER_RUNNER_LOCK)), .removals = -1};
    if (!lock_queue(runner.lock) || !folder_has_cluster(home))
        return;
    leave_if_dismissed(home); /* the cluster may have been replaced during the wait */
    settle_in();
    runner.watch_at = os_steady_time() + WATCH_DELAY;
    runner.watches.pool = pool_create();
    runner.session = session_open_at(home, SESSION_OF_RUNNER);
    for (bool stays = true; stays;) {
        struct pool *turn = pool_enter();
        stays = take_turn(&runner) || try_to_leave(&runner);
        pool_leave(turn);
    }
    session_close(runner.session);
    processes_reap_own();
}
