/* srun as its step's shepherd. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/files.h"
#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "cluster/clock.h"
#include "cluster/folder.h"
#include "cluster/waiters.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "machine/spool.h"
#include "slurm/dialect.h"
#include "slurm/job/view.h"
#include "slurm/srun/holder.h"
#include "slurm/srun/mpi/mpi.h"
#include "slurm/srun/step.h"
#include "slurm/srun/tasks.h"
#include "slurm/text/times.h"

const int srun_signals[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM, SIGHUP, SIGUSR1,
                            SIGUSR2, SIGALRM, SIGCONT, SIGPIPE, 0};

/* Milliseconds. Tasks that fail this close together share a message. */
enum { REPORT_DELAY = 100, SECOND_INTERRUPT = 1000, MEMORY_CHECK_INTERVAL = 100 };
/* The seconds that srun says it adds to KillWait. */
enum { ABORT_MARGIN = 2 };

/* Steady times, UNLIMITED while nothing is due. */
enum timer { TIMER_KILL, TIMER_REPORT, TIMER_STRAGGLERS, TIMER_LIMIT, TIMER_MEMORY, TIMER_MPI, TIMER_COUNT };

struct supervisor {
    struct step_run *run;
    const struct component *options;
    struct tasks tasks;
    size_t running;
    int changes; /* readable after each commit, for a step with a time limit; else -1 */
    int64_t timers[TIMER_COUNT];
    int64_t interrupted_at;
    bool stopping, suspended, killed_by_user, has_failed, has_heeded_failure;
    bool lost_node;                        /* srun then hears no more of the step */
    enum job_state ending;                 /* JOB_RUNNING unless it was ended for time or memory */
    const struct mpi_failure *mpi_failure; /* NULL unless that came before any other reason to stop */
    struct usage usage;
};

static void signal_tasks(int signal)
{
    struct processes all = processes_below(getpid(), KIN_ALL);
    processes_signal(&all, signal);
}

static void note_from(const struct supervisor *supervisor, const char *node, const char *text)
{
    relay_catch_up(supervisor->tasks.relay);
    if (supervisor->tasks.errors >= 0)
        dprintf(supervisor->tasks.errors, "slurmstepd-%s: error: %s\n", node, text);
}

static void note(const struct supervisor *supervisor, const char *text)
{
    note_from(supervisor, supervisor->tasks.items[0].node, text);
}

/* Says "ACTION StepId=12.0" of each part. */
static void announce(const struct supervisor *supervisor, const char *action)
{
    list_each(part, &supervisor->run->parts)
        invocation_inform(supervisor->run->invocation, "%s StepId=%s", action, step_label(part));
}

static void stop(struct supervisor *supervisor, int signal, int64_t grace)
{
    if (!supervisor->stopping && signal != SIGKILL) {
        signal_tasks(SIGCONT);
        signal_tasks(signal);
    }
    int64_t deadline = sum_of(os_steady_time(), signal == SIGKILL ? 0 : product_of(grace, MILLISECONDS));
    supervisor->timers[TIMER_KILL] = smaller_of(supervisor->timers[TIMER_KILL], deadline);
    supervisor->stopping = true;
}

/* The first node of each part that still runs speaks, unless a variable names another. */
static void note_cancellation(const struct supervisor *supervisor, const char *cause)
{
    const struct step_run *run = supervisor->run;
    int64_t now = clock_now(&run->session->engine->cluster) / MILLISECONDS;
    size_t speaker = strtoul(text_or(getenv("SLURM_STEP_KILLED_MSG_NODE_ID"), ""), NULL, 10);
    list_each(part, &run->parts) {
        const struct allocation *allocation = &part->layout.allocation;
        struct strings nodes = {0};
        bool runs = list_any(task, &supervisor->tasks, task->part == part && !task->ended);
        hostlist_expand(allocation->node_names, &nodes, NULL);
        if (runs && speaker < nodes.count)
            note_from(supervisor, nodes.items[speaker],
                      text_format("*** STEP %s ON %s CANCELLED AT %s%s ***", step_label(part),
                                  nodes.items[speaker], slurm_time_standard(now), cause));
    }
}

static void abort_step(struct supervisor *supervisor, int signal, int64_t grace, const char *cause)
{
    const struct step_run *run = supervisor->run;
    if (!supervisor->stopping) {
        for (size_t part = 0; part < run->parts.count; part++)
            invocation_inform(run->invocation,
                              "Job step aborted: Waiting up to %" PRId64 " seconds for job step to finish.",
                              run->session->engine->site->kill_wait + ABORT_MARGIN);
        note_cancellation(supervisor, cause);
    }
    stop(supervisor, signal, grace);
}

static void kill_step(struct supervisor *supervisor)
{
    supervisor->killed_by_user |= !supervisor->stopping;
    abort_step(supervisor, SIGKILL, 0, "");
}

/* ---- Orders and signals ---- */

static void obey_stop(struct supervisor *supervisor, const struct order *order)
{
    struct session *session = supervisor->run->session;
    const char *cause = "";
    if (folder_has_cluster(session->home)) {
        session_read(session);
        const struct job *job = store_load_job(session->store, supervisor->run->jobs.items[0]->key);
        cause = slurm_stop_cause(job);
        if (job->state == JOB_OUT_OF_MEMORY ||
            (job->state == JOB_TIMEOUT && supervisor->run->scope == SCOPE_OWN_JOB))
            supervisor->ending = job->state;
        supervisor->lost_node = job->state == JOB_NODE_FAIL;
        const char *node = supervisor->lost_node ? slurm_failed_node(session->engine->site, job) : NULL;
        session_end(session);
        if (node && !supervisor->stopping) {
            complain("Node failure on %s", node);
            stop(supervisor, SIGKILL, 0);
        }
    }
    abort_step(supervisor, order->signal ? order->signal : SIGKILL, order->grace, cause);
}

static void obey(struct supervisor *supervisor, const struct order *order)
{
    if (order->kind == ORDER_STOP) {
        obey_stop(supervisor, order);
    } else if (order->kind == ORDER_SIGNAL && order->signal == SIGKILL) {
        kill_step(supervisor);
    } else if (order->kind == ORDER_SIGNAL) {
        if (order->signal == SIGTERM)
            note_cancellation(supervisor, "");
        signal_tasks(order->signal);
    } else if (supervisor->suspended != (order->kind == ORDER_SUSPEND)) {
        supervisor->suspended = !supervisor->suspended;
        signal_tasks(supervisor->suspended ? SIGSTOP : SIGCONT);
    }
}

static void take_interrupt(struct supervisor *supervisor)
{
    const struct step_run *run = supervisor->run;
    int64_t now = os_steady_time();
    bool is_second = supervisor->interrupted_at && now - supervisor->interrupted_at < SECOND_INTERRUPT;
    supervisor->interrupted_at = now;
    if (!is_second && !supervisor->options->quit_on_interrupt && !supervisor->options->disable_status) {
        invocation_inform(run->invocation, "interrupt (one more within 1 sec to abort)");
        progress_report_states(run, &supervisor->tasks);
        return;
    }
    announce(supervisor, "sending Ctrl-C to");
    signal_tasks(SIGINT);
    if (is_second || supervisor->options->quit_on_interrupt)
        kill_step(supervisor);
}

static void take_signal(struct supervisor *supervisor, int signal)
{
    const struct invocation *invocation = supervisor->run->invocation;
    if (supervisor->lost_node)
        return;
    if (signal == SIGINT) {
        take_interrupt(supervisor);
    } else if (signal == SIGCONT) {
        invocation_inform(invocation, "got SIGCONT");
    } else if (signal == SIGUSR1 || signal == SIGUSR2 || signal == SIGALRM) {
        signal_tasks(signal);
    } else if (signal != SIGCHLD && signal != SIGPIPE) {
        if (signal == SIGQUIT)
            invocation_inform(invocation, "Quit");
        invocation_inform(invocation, "forcing job termination");
        /* When the whole job is being stopped, srun gets that signal too, and the tasks keep their grace. */
        if (!supervisor->stopping)
            kill_step(supervisor);
    }
}

/* ---- Tasks that end ---- */

static void report_ends(struct supervisor *supervisor)
{
    relay_catch_up(supervisor->tasks.relay);
    if (supervisor->lost_node)
        return;
    progress_report_ends(supervisor->run, &supervisor->tasks, supervisor->ending == JOB_OUT_OF_MEMORY);
    const struct site *site = supervisor->run->session->engine->site;
    bool kills_on_bad_exit = submission_given(&supervisor->options->submission, "kill-on-bad-exit")
                                 ? supervisor->options->kill_on_bad_exit
                                 : site->kill_on_bad_exit;
    if (!supervisor->has_failed || supervisor->has_heeded_failure || !kills_on_bad_exit)
        return;
    supervisor->has_heeded_failure = true;
    announce(supervisor, "Terminating");
    if (supervisor->stopping || supervisor->running == 0)
        return;
    note_cancellation(supervisor, "");
    stop(supervisor, SIGTERM, site->kill_wait);
}

/* Seconds after the first task's end at which the others are killed, or 0. */
static int64_t straggler_time(const struct supervisor *supervisor)
{
    return submission_given(&supervisor->options->submission, "wait")
               ? supervisor->options->wait
               : supervisor->run->session->engine->site->step_wait;
}

static void run_epilogs(const struct supervisor *supervisor, struct task *task)
{
    struct hook_context context = step_hook_context(supervisor->run);
    struct hooked_task hooked = task_as_hooked(task);
    if (task->epilog_environment.count)
        hooked.environment = &task->epilog_environment;
    task_hooks_run_epilogs(&context, &hooked, supervisor->stopping);
    if (hooked.error_output.length && supervisor->tasks.errors >= 0) {
        relay_catch_up(supervisor->tasks.relay);
        file_write_descriptor(supervisor->tasks.errors, hooked.error_output.bytes,
                              hooked.error_output.length);
    }
    list_each(error, &hooked.errors)
        note_from(supervisor, task->node, *error);
}

static void end_task(struct supervisor *supervisor, struct task *task)
{
    int64_t now = os_steady_time(), *timers = supervisor->timers;
    task->ended = true;
    supervisor->has_failed |= task_exit_status(task) != 0;
    if (supervisor->running-- == supervisor->tasks.count && straggler_time(supervisor))
        timers[TIMER_STRAGGLERS] = sum_of(now, product_of(straggler_time(supervisor), MILLISECONDS));
    timers[TIMER_REPORT] = smaller_of(timers[TIMER_REPORT], now + REPORT_DELAY);
    run_epilogs(supervisor, task);
}

static void reap(struct supervisor *supervisor)
{
    int status;
    struct rusage ended;
    for (pid_t child; (child = wait4(-1, &status, WNOHANG, &ended)) > 0;) {
        usage_add_ended(&supervisor->usage, &ended);
        list_each(task, &supervisor->tasks) {
            if (task->process == child && !task->ended) {
                outcome_set_status(&task->outcome, status);
                end_task(supervisor, task);
            }
        }
    }
}

/* ---- Timers ---- */

static void kill_tasks(struct supervisor *supervisor)
{
    (void)supervisor;
    signal_tasks(SIGKILL);
}

static void end_stragglers(struct supervisor *supervisor)
{
    const struct step_run *run = supervisor->run;
    invocation_inform(run->invocation, "First task exited %" PRId64 "s ago", straggler_time(supervisor));
    progress_report_states(run, &supervisor->tasks);
    announce(supervisor, "Terminating");
    kill_step(supervisor);
}

/* The limit is on the cluster's clock, which any commit may have moved, and stands still while the job is
 * suspended. */
static void check_time_limit(struct supervisor *supervisor)
{
    struct session *session = supervisor->run->session;
    const struct step_part *part = supervisor->run->parts.items;
    if (supervisor->stopping || !folder_has_cluster(session->home))
        return;
    session_read(session);
    const struct job *job = store_load_job(session->store, part->job->key);
    session_end(session);
    int64_t paused = job->suspended_seconds - part->job->suspended_seconds;
    int64_t end = sum_of(sum_of(part->record.start_time, part->record.time_limit), paused);
    if (job->state == JOB_SUSPENDED)
        return;
    if (session->engine->now < end) {
        supervisor->timers[TIMER_LIMIT] =
            clock_deadline(&session->engine->cluster, product_of(end, MILLISECONDS));
        return;
    }
    supervisor->ending = JOB_TIMEOUT;
    abort_step(supervisor, SIGTERM,
               clock_real_grace(&session->engine->cluster, session->engine->site->kill_wait),
               " DUE TO TIME LIMIT");
}

static void check_memory(struct supervisor *supervisor)
{
    struct processes all = processes_below(getpid(), KIN_ALL);
    int64_t used_kb = processes_usage(&all).max_rss_kb, limit_kb = 0;
    list_each(part, &supervisor->run->parts)
        limit_kb += part->layout.allocation.tres.memory * 1024;
    if (limit_kb == 0 || used_kb <= limit_kb) {
        supervisor->timers[TIMER_MEMORY] = os_steady_time() + MEMORY_CHECK_INTERVAL;
        return;
    }
    supervisor->ending = JOB_OUT_OF_MEMORY;
    stop(supervisor, SIGKILL, 0);
}

static void end_mpi(struct supervisor *supervisor)
{
    relay_catch_up(supervisor->tasks.relay);
    if (supervisor->mpi_failure->remark && !supervisor->stopping)
        complain("%s", supervisor->mpi_failure->remark);
    kill_step(supervisor);
}

static void serve_mpi(struct supervisor *supervisor, const struct pollfd *events)
{
    mpi_serve(supervisor->tasks.mpi, events);
    list_each(task, &supervisor->tasks) {
        list_each(error, &task->errors)
            note_from(supervisor, task->node, *error);
        task->errors.count = 0;
    }
    if (supervisor->stopping)
        return;
    const struct mpi_failure *failure = mpi_failure(supervisor->tasks.mpi);
    if (failure && !supervisor->mpi_failure)
        supervisor->timers[TIMER_MPI] = os_steady_time() + failure->delay;
    supervisor->mpi_failure = failure;
    if (failure && failure->awaits_culprit && failure->culprit->ended)
        end_mpi(supervisor);
}

static void (*const timer_actions[TIMER_COUNT])(struct supervisor *) = {
    [TIMER_KILL] = kill_tasks,        [TIMER_REPORT] = report_ends,  [TIMER_STRAGGLERS] = end_stragglers,
    [TIMER_LIMIT] = check_time_limit, [TIMER_MEMORY] = check_memory, [TIMER_MPI] = end_mpi,
};

enum { EVENT_ORDER, EVENT_JOB_ORDER, EVENT_SIGNAL, EVENT_CHANGE, FIRST_RELAY_EVENT };

static void take_turn(struct supervisor *supervisor)
{
    struct step_run *run = supervisor->run;
    struct poll_set set = {0};
    int64_t deadline = UNLIMITED;
    list_add(&set, (struct pollfd){run->orders, POLLIN});
    list_add(&set, (struct pollfd){run->job_orders, POLLIN});
    list_add(&set, (struct pollfd){run->session->interrupt, POLLIN});
    list_add(&set, (struct pollfd){supervisor->changes, POLLIN});
    relay_prepare(supervisor->tasks.relay, &set);
    size_t first_mpi_event = set.count;
    mpi_prepare(supervisor->tasks.mpi, &set);
    for (enum timer timer = 0; timer < TIMER_COUNT; timer++)
        deadline = smaller_of(deadline, supervisor->timers[timer]);
    poll(set.items, set.count, os_time_until(deadline));

    relay_serve(supervisor->tasks.relay, set.items + FIRST_RELAY_EVENT);
    for (struct order order; order_receive(run->orders, &order);)
        obey(supervisor, &order);
    /* What concerns the step comes as an order of its own. */
    holder_take_orders(run->job_orders, run->invocation);
    bool from_terminal;
    for (int signal; set.items[EVENT_SIGNAL].revents &&
                     (signal = os_take_signal(run->session->interrupt, &from_terminal));) {
        if (!from_terminal || !supervisor->tasks.has_terminal || signal == SIGHUP)
            take_signal(supervisor, signal);
    }
    reap(supervisor);
    serve_mpi(supervisor, set.items + first_mpi_event);
    if (set.items[EVENT_CHANGE].revents) {
        fifo_drain(supervisor->changes);
        supervisor->timers[TIMER_LIMIT] = 0;
    }
    for (enum timer timer = 0; timer < TIMER_COUNT && supervisor->running > 0; timer++) {
        if (supervisor->timers[timer] <= os_steady_time()) {
            supervisor->timers[timer] = UNLIMITED;
            timer_actions[timer](supervisor);
        }
    }
}

static void tend(struct supervisor *supervisor)
{
    const struct step_run *run = supervisor->run;
    for (enum timer timer = 0; timer < TIMER_COUNT; timer++)
        supervisor->timers[timer] = UNLIMITED;
    if (run->parts.items[0].record.time_limit != UNLIMITED) {
        supervisor->changes = waiters_join(run->session->home);
        supervisor->timers[TIMER_LIMIT] = 0;
    }
    if (run->session->engine->site->enforce_memory)
        supervisor->timers[TIMER_MEMORY] = 0;
    supervisor->running = supervisor->tasks.count;
    list_each(task, &supervisor->tasks) {
        if (task->ended)
            end_task(supervisor, task);
    }
    while (supervisor->running > 0) {
        struct pool *turn = pool_enter();
        take_turn(supervisor);
        pool_leave(turn);
    }
    if (supervisor->changes >= 0)
        waiters_leave(run->session->home, supervisor->changes);
    processes_kill_descendants();
    mpi_finish(supervisor->tasks.mpi);
}

/* Of one part's tasks, or with NULL of all. */
static const struct task *worst_task(const struct tasks *tasks, const struct step_part *part)
{
    const struct task *worst = NULL;
    list_each(task, tasks)
        if ((!part || task->part == part) && (!worst || task_exit_status(task) > task_exit_status(worst)))
            worst = task;
    return worst ? worst : tasks->items;
}

/* What was measured is all put down to the first part. */
static void conclude_parts(const struct supervisor *supervisor)
{
    struct step_run *run = supervisor->run;
    const struct task *culprit = supervisor->mpi_failure ? supervisor->mpi_failure->culprit : NULL;
    list_each(part, &run->parts) {
        bool is_to_blame = culprit && culprit->part == part && task_exit_status(culprit) != 0;
        struct outcome outcome = (is_to_blame ? culprit : worst_task(&supervisor->tasks, part))->outcome;
        if (!supervisor->stopping && (outcome.signal == SIGTERM || outcome.signal == SIGKILL))
            invocation_inform(run->invocation, "Force Terminated StepId=%s", step_label(part));
        enum job_state state = outcome.signal      ? JOB_CANCELLED
                               : outcome.exit_code ? JOB_FAILED
                                                   : JOB_COMPLETED;
        part->record.state = supervisor->ending == JOB_RUNNING ? state : supervisor->ending;
        part->record.outcome = outcome;
    }
    run->parts.items[0].record.outcome.usage = supervisor->usage;
}

static void abort_launch(struct supervisor *supervisor)
{
    invocation_inform(supervisor->run->invocation, "StepId=%s aborted before step completely launched.",
                      step_label(supervisor->run->parts.items));
    kill_step(supervisor);
    list_each(task, &supervisor->tasks) {
        task->ended = true;
        task->outcome.signal = SIGKILL;
    }
}

static int end_for_prolog(struct step_run *run, const struct report *report)
{
    step_fail_for_prolog(run, report);
    processes_kill_descendants();
    step_set_outcome(run, JOB_CANCELLED, &(struct outcome){.signal = PROLOG_FAILURE_SIGNAL});
    step_finish(run, NULL);
    step_run_own_hook(run, HOOK_STEP_EPILOG);
    return EXIT_SIGNAL_BASE + PROLOG_FAILURE_SIGNAL;
}

int step_supervise(struct step_run *run, struct outcome *outcome)
{
    struct supervisor supervisor = {
        .run = run, .options = run->invocation->first, .changes = -1, .ending = JOB_RUNNING};
    struct report prologs = {0};
    bool is_aborted = !step_run_own_hook(run, HOOK_STEP_PROLOG);
    is_aborted |= !step_run_node_prologs(run, &prologs);
    if (prologs.failed_nodes.count)
        return end_for_prolog(run, &prologs);
    if (!tasks_start(run, &supervisor.tasks, is_aborted)) {
        processes_kill_descendants();
        *outcome = (struct outcome){.exit_code = STATUS_FAILURE};
        step_set_outcome(run, JOB_FAILED, outcome);
        step_finish(run, NULL);
        return run->invocation->status;
    }
    /* So that reading a terminal from the background fails rather than stops srun. */
    signal(SIGTTIN, SIG_IGN);
    progress_report_launch(run, &supervisor.tasks);
    if (is_aborted)
        abort_launch(&supervisor);
    tend(&supervisor);

    const struct task *worst = worst_task(&supervisor.tasks, NULL);
    *outcome = worst->outcome;
    outcome->usage = supervisor.usage;
    relay_finish(supervisor.tasks.relay);
    if (supervisor.ending == JOB_OUT_OF_MEMORY)
        note(&supervisor,
             text_format(
                 "Detected 1 oom_kill event in StepId=%s. Some of the step tasks have been OOM Killed.",
                 step_label(run->parts.items)));
    report_ends(&supervisor);
    conclude_parts(&supervisor);
    step_finish(run, supervisor.killed_by_user ? run->session->user : NULL);
    step_run_own_hook(run, HOOK_STEP_EPILOG);
    if (supervisor.mpi_failure && supervisor.mpi_failure->status)
        return supervisor.mpi_failure->status;
    return supervisor.ending == JOB_OUT_OF_MEMORY ? STATUS_FAILURE : task_exit_status(worst);
}
