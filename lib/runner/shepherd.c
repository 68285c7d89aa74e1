#include "runner/shepherd.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fifo.h"
#include "base/files.h"
#include "base/locks.h"
#include "base/pool.h"
#include "cluster/folder.h"
#include "machine/contact.h"
#include "machine/inheritance.h"
#include "machine/processes.h"
#include "machine/spool.h"
#include "runner/launch.h"

enum {
    MEMORY_CHECK_INTERVAL = 100,
    LONGEST_RESTART_PAUSE = 10000,
    RECEIPT_PATIENCE = 1000
}; /* milliseconds */

struct shepherd {
    const struct dialect *dialect;
    const struct launch_context *context;
    int orders, signals;
    enum kin own;                     /* those of its descendants that no other shepherd signals */
    int runner;                       /* -1 while there is none */
    const struct hook_context *hooks; /* NULL if none are run */
    struct script script;
    struct report report;
    bool script_ended, suspended, stopping;
    int64_t memory_limit_kb, restart_pause;
    int64_t kill_at, suspend_at, call_runner_at, runner_called_at, check_memory_at; /* steady times */
};

static void signal_descendants(int signal, enum kin kin)
{
    struct processes descendants = processes_below(getpid(), kin);
    processes_signal(&descendants, signal);
}

static void kill_job(struct shepherd *shepherd)
{
    shepherd->kill_at = UNLIMITED;
    signal_descendants(SIGKILL, KIN_ALL);
}

/* Here, so that it is gone before the job is seen to have ended, and even if the cluster's folder went first.
 */
static void remove_scratch(const struct shepherd *shepherd)
{
    if (shepherd->script.scratch)
        spool_remove_scratch(shepherd->script.scratch);
}

/* It leaves no report, so the attempt counts as a node failure. */
_Noreturn static void abandon(const struct shepherd *shepherd)
{
    processes_kill_descendants();
    remove_scratch(shepherd);
    _exit(1);
}

static void stop(struct shepherd *shepherd, const struct order *order)
{
    if (!shepherd->stopping)
        script_note(&shepherd->script, order->message);
    if (order->signal && !shepherd->stopping) {
        struct processes own = processes_below(getpid(), shepherd->own);
        if (!order->stays_stopped)
            processes_signal(&own, SIGCONT);
        processes_signal(&own, order->signal);
    }
    shepherd->stopping = true;
    shepherd->suspend_at = UNLIMITED;
    int64_t grace = order->signal ? product_of(order->grace, MILLISECONDS) : 0;
    shepherd->kill_at = smaller_of(shepherd->kill_at, sum_of(os_steady_time(), grace));
}

/* Under the writers' lock, so that none of the job's own commands is stopped in the middle of a write. */
static void suspend(struct shepherd *shepherd)
{
    int lock = open(path_join(shepherd->context->home, STORE_LOCK_FILE), O_RDWR | O_CLOEXEC);
    lock_take(lock);
    /* Twice, for a child that was being forked the first time. */
    signal_descendants(SIGSTOP, KIN_ALL);
    signal_descendants(SIGSTOP, KIN_ALL);
    shepherd->suspended = true;
    shepherd->suspend_at = UNLIMITED;
    if (lock >= 0)
        close(lock);
}

/* A step's tasks are left to that step's shepherd, which gets orders of its own. */
static void obey(struct shepherd *shepherd, const struct order *order)
{
    switch (order->kind) {
    case ORDER_SIGNAL:
        if (order->target == TARGET_ALL)
            signal_descendants(order->signal, shepherd->own);
        else if (!shepherd->script_ended)
            kill(shepherd->script.process, order->signal);
        break;
    case ORDER_SUSPEND:
        if (!order->signal) {
            suspend(shepherd);
        } else if (!shepherd->suspended && shepherd->suspend_at == UNLIMITED) {
            signal_descendants(order->signal, shepherd->own);
            shepherd->suspend_at = sum_of(os_steady_time(), product_of(order->grace, MILLISECONDS));
        }
        break;
    case ORDER_RESUME:
        if (shepherd->suspended)
            signal_descendants(SIGCONT, KIN_ALL);
        shepherd->suspended = false;
        shepherd->suspend_at = UNLIMITED;
        break;
    case ORDER_STOP:
        stop(shepherd, order);
        break;
    }
}

static void take_signals(struct shepherd *shepherd)
{
    for (int signal; (signal = os_take_signal(shepherd->signals, NULL));) {
        if (signal == SIGCHLD || signal == SIGUSR1 || signal == SIGUSR2)
            continue;
        if (signal == SIGHUP || shepherd->context->step ||
            shepherd->context->job->request.kind != JOB_ALLOCATION)
            abandon(shepherd);
        /* The command that holds an allocation is the user's to interrupt. */
        shepherd->report.was_interrupted = shepherd->stopping = true;
        kill_job(shepherd);
    }
    int status;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (child == shepherd->script.process && !shepherd->script_ended) {
            outcome_set_status(&shepherd->report.outcome, status);
            shepherd->script_ended = true;
        }
    }
}

static void judge_memory(struct shepherd *shepherd, int64_t used_kb)
{
    if (used_kb <= shepherd->memory_limit_kb || shepherd->stopping)
        return;
    struct job stopped = *shepherd->context->job;
    stopped.state = JOB_OUT_OF_MEMORY;
    stopped.completing = true;
    shepherd->report.out_of_memory = shepherd->stopping = true;
    kill_job(shepherd);
    script_note(
        &shepherd->script,
        shepherd->dialect->plan_stop(shepherd->context->site, &stopped, shepherd->context->now).message);
}

static void check_memory(struct shepherd *shepherd)
{
    struct processes all = processes_below(getpid(), KIN_ALL);
    struct usage now = processes_usage(&all), *peak = &shepherd->report.outcome.usage;
    peak->max_rss_kb = larger_of(peak->max_rss_kb, now.max_rss_kb);
    peak->max_vmem_kb = larger_of(peak->max_vmem_kb, now.max_vmem_kb);
    judge_memory(shepherd, now.max_rss_kb);
    shepherd->check_memory_at = os_steady_time() + MEMORY_CHECK_INTERVAL;
}

/* The pause grows while runners keep dying, as they do on a full disk or a damaged database. */
static void plan_runner_call(struct shepherd *shepherd)
{
    int64_t now = os_steady_time();
    if (now - shepherd->runner_called_at > LONGEST_RESTART_PAUSE)
        shepherd->restart_pause = RUNNER_RESTART_PAUSE;
    else
        shepherd->restart_pause = smaller_of(2 * shepherd->restart_pause, LONGEST_RESTART_PAUSE);
    shepherd->call_runner_at = now + shepherd->restart_pause;
}

/* Without a runner nothing would enforce the time limit, or start the jobs that wait for this one. */
static void find_runner(struct shepherd *shepherd)
{
    const char *home = shepherd->context->home;
    if (!folder_has_cluster(home) || !spool_changed_at(shepherd->context->spool))
        abandon(shepherd);
    if (!runner_is_alive(home)) {
        runner_call(home);
        shepherd->runner_called_at = os_steady_time();
    }
    shepherd->runner = runner_connect(home);
    shepherd->call_runner_at = UNLIMITED;
    if (shepherd->runner < 0)
        plan_runner_call(shepherd);
}

static void take_turn(struct shepherd *shepherd)
{
    struct pollfd events[] = {{shepherd->signals, POLLIN}, {shepherd->orders, POLLIN}, {shepherd->runner}};
    int64_t deadline = smaller_of(smaller_of(shepherd->kill_at, shepherd->suspend_at),
                                  smaller_of(shepherd->call_runner_at, shepherd->check_memory_at));
    poll(events, COUNT_OF(events), os_time_until(deadline));
    if (events[0].revents)
        take_signals(shepherd);
    for (struct order order; events[1].revents && order_receive(shepherd->orders, &order);)
        obey(shepherd, &order);
    int64_t now = os_steady_time();
    if (events[2].revents) {
        close(shepherd->runner);
        shepherd->runner = -1;
        plan_runner_call(shepherd);
    }
    if (now >= shepherd->kill_at)
        kill_job(shepherd);
    if (now >= shepherd->suspend_at)
        suspend(shepherd);
    if (now >= shepherd->call_runner_at)
        find_runner(shepherd);
    if (now >= shepherd->check_memory_at)
        check_memory(shepherd);
}

/* Steps that outlive the script are stopped, and have their grace, before all that is left is killed. */
static void await_steps(struct shepherd *shepherd)
{
    const struct launch_context *context = shepherd->context;
    if (waitpid(-1, NULL, WNOHANG) < 0 || (shepherd->stopping && shepherd->kill_at == UNLIMITED) ||
        !spool_stop_steps(context->spool, context->site->kill_wait))
        return;
    if (shepherd->suspended)
        signal_descendants(SIGCONT, KIN_ALL);
    if (!shepherd->stopping)
        shepherd->kill_at = sum_of(os_steady_time(), product_of(context->site->kill_wait, MILLISECONDS));
    shepherd->stopping = true;
    while (!spool_await_steps(context->spool, shepherd->orders, shepherd->kill_at) &&
           os_steady_time() < shepherd->kill_at) {
        for (struct order order; order_receive(shepherd->orders, &order);)
            obey(shepherd, &order);
    }
}

static void run_script_epilog(struct shepherd *shepherd)
{
    struct spawn spawn = shepherd->script.spawn;

    spawn.environment = shepherd->script.epilog_environment;
    if (shepherd->hooks && spawn.program)
        shepherd->dialect->hooks->run_script_epilog(shepherd->hooks, shepherd->context, &spawn,
                                                    shepherd->stopping);
}

static void tend(struct shepherd *shepherd)
{
    const struct launch_context *context = shepherd->context;
    /* A site that does not count memory allocates none. */
    int64_t granted = context->job->allocation.tres.memory,
            memory = granted ? granted : context->job->wanted.memory;
    if (context->site->enforce_memory && !context->step && memory > 0) {
        shepherd->memory_limit_kb = product_of(memory, 1024);
        shepherd->check_memory_at = os_steady_time() + MEMORY_CHECK_INTERVAL;
    }
    while (!shepherd->script_ended) {
        struct pool *turn = pool_enter();
        take_turn(shepherd);
        pool_leave(turn);
    }
    run_script_epilog(shepherd);
    if (!context->step)
        await_steps(shepherd);
    processes_kill_descendants();
    struct rusage ended;
    getrusage(RUSAGE_CHILDREN, &ended);
    usage_add_ended(&shepherd->report.outcome.usage, &ended);
    judge_memory(shepherd, shepherd->report.outcome.usage.max_rss_kb);
}

/* After hooks, with no script to tend: heeds what came meanwhile, and ends what they have left. */
static void wind_up(struct shepherd *shepherd)
{
    take_signals(shepherd);
    for (struct order order; order_receive(shepherd->orders, &order);)
        if (order.kind == ORDER_STOP)
            stop(shepherd, &order);
    run_script_epilog(shepherd);
    processes_kill_descendants();
}

/* False if no script was started. */
static bool begin_work(struct shepherd *shepherd)
{
    const struct hook_operations *operations = shepherd->dialect->hooks;
    const struct launch_context *context = shepherd->context;
    struct report *report = &shepherd->report;
    if (!shepherd->hooks)
        return launch_script(shepherd->dialect, context, NULL, &shepherd->script, report);
    if (context->job->has_reached_epilog) {
        operations->run_epilogs(shepherd->hooks, context, report);
        return false;
    }
    if (operations->run_prologs(shepherd->hooks, context, report))
        return launch_script(shepherd->dialect, context, shepherd->hooks, &shepherd->script, report);
    if (!report->outcome.launch_failure)
        report->outcome.signal = SIGTERM;
    return false;
}

/* A runner that is killed just now still looks alive, so the shepherd stays until its report is recorded. */
static void hand_over(const struct shepherd *shepherd)
{
    const struct launch_context *context = shepherd->context;
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, RECEIPT_PATIENCE) == 0)
        runner_continue(context->home);
    if (!spool_changed_at(context->spool) || !folder_has_cluster(context->home))
        return;
    if (shepherd->runner >= 0)
        fifo_await_hangup(shepherd->runner, os_steady_time() + RUNNER_RESTART_PAUSE);
    if (!runner_is_alive(context->home) && folder_has_cluster(context->home))
        runner_call(context->home);
}

static struct shepherd look_after(const struct dialect *dialect, const struct launch_context *context,
                                  int orders)
{
    /* A step's shepherd is among its job's processes, and so gets their warnings. */
    static const int caught[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2, 0};
    os_adopt_orphans();
    struct shepherd shepherd = {
        .dialect = dialect,
        .context = context,
        .orders = orders,
        .own = context->step ? KIN_ALL : KIN_OUTSIDE_STEPS,
        .signals = os_catch_signals(caught),
        .runner = runner_connect(context->home),
        .report = {.attempt = context->job->attempt},
        .script = {.errors = -1},
        .memory_limit_kb = UNLIMITED,
        .restart_pause = RUNNER_RESTART_PAUSE,
        .kill_at = UNLIMITED,
        .suspend_at = UNLIMITED,
        .check_memory_at = UNLIMITED,
    };
    shepherd.call_runner_at = shepherd.runner < 0 ? 0 : UNLIMITED;
    if (dialect->hooks && context->site->hooks.are_run) {
        struct hook_context *hooks = pool_new(struct hook_context);
        *hooks = (struct hook_context){context->site, context->home, context->spool, context->job->attempt,
                                       orders};
        shepherd.hooks = hooks;
    }
    if (begin_work(&shepherd))
        tend(&shepherd);
    else if (shepherd.hooks)
        wind_up(&shepherd);
    remove_scratch(&shepherd);
    return shepherd;
}

struct report shepherd_attend(const struct dialect *dialect, const struct launch_context *context, int orders)
{
    inheritance_shed();
    struct shepherd shepherd = look_after(dialect, context, orders);
    shepherd.report.was_stopped = shepherd.stopping;
    return shepherd.report;
}

_Noreturn void shepherd_run(const struct dialect *dialect, const struct launch_context *context, int orders)
{
    os_close_descriptors(orders);
    if (!report_touch(context->spool))
        _exit(1);
    struct shepherd shepherd = look_after(dialect, context, orders);
    report_finish(context->spool, &shepherd.report);
    close(orders);
    hand_over(&shepherd);
    _exit(0);
}
