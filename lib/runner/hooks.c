#include "runner/hooks.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/pool.h"
#include "machine/contact.h"
#include "machine/inheritance.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "machine/spool.h"

enum { MAX_AT_ONCE = 64, MAX_KEPT = 1 << 20 };
/* Milliseconds. It polls, since the caller may be waiting for SIGCHLD itself. */
enum { LONGEST_PAUSE = 20, RUNNER_CHECK_INTERVAL = 1000 };

struct vigil {
    const struct hook_context *context;
    struct hook_patience patience;
    struct {
        LIST_OF(struct order);
    } orders;
    int64_t stop_at, check_runner_at; /* steady times */
    size_t running;
};

bool hook_has_failed(const struct hook_run *run)
{
    return run->error_number || run->outcome.exit_code || run->outcome.signal;
}

/* A file and not a pipe, which a process that the hook leaves behind could hold open. */
static int open_keeper(const char *spool)
{
    char *path = text_format("%s/hook.XXXXXX", spool);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

static void start_next(struct vigil *vigil, struct hook_run *run)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    bool keeps = run->streams == HOOK_KEEPS_OUTPUT || run->streams == HOOK_KEEPS_ERRORS;
    struct spawn spawn = {.program = run->programs.items[run->begun++],
                          .environment = run->environment,
                          .pid_variable = run->pid_variable,
                          .work_dir = run->work_dir,
                          .own_session = run->streams != HOOK_IN_FOREGROUND};
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        spawn.streams[stream] = spawn.own_session ? nothing : stream;
    if (spawn.own_session)
        spawn.limits = inheritance_limits(&(struct process_limits){0});
    run->keeper = keeps ? open_keeper(vigil->context->spool) : -1;
    if (keeps)
        spawn.streams[run->streams == HOOK_KEEPS_OUTPUT ? STDOUT_FILENO : STDERR_FILENO] = run->keeper;
    list_add(&spawn.argv, spawn.program);
    list_each(argument, &run->arguments)
        list_add(&spawn.argv, *argument);
    pid_t child = keeps && run->keeper < 0 ? -1 : programs_start_task(&spawn, vigil->context->spool);
    run->error_number = child < 0 ? errno : 0;
    run->process = child < 0 ? 0 : child;
    run->kill_at = sum_of(os_steady_time(), product_of(vigil->patience.timeout, MILLISECONDS));
    vigil->running += child > 0;
    if (child < 0 && run->keeper >= 0)
        close(run->keeper);
    close(nothing);
}

/* It is reaped last, so that its id cannot be another's when the signal is sent. */
static void end_program(struct vigil *vigil, struct hook_run *run)
{
    int status = 0;
    kill(run->streams == HOOK_IN_FOREGROUND ? run->process : -run->process, SIGKILL);
    waitpid(run->process, &status, 0);
    outcome_set_status(&run->outcome, status);
    run->process = 0;
    vigil->running--;
    if (run->keeper < 0)
        return;
    lseek(run->keeper, 0, SEEK_SET);
    file_read_descriptor(run->keeper, MAX_KEPT, &run->kept);
    close(run->keeper);
}

static bool has_exited(pid_t process)
{
    siginfo_t news = {0};
    return waitid(P_PID, (id_t)process, &news, WEXITED | WNOHANG | WNOWAIT) < 0 || news.si_pid != 0;
}

/* False once it is over. */
static bool tend(struct vigil *vigil, struct hook_run *run)
{
    int64_t now = os_steady_time();
    if (run->process && (now >= smaller_of(run->kill_at, vigil->stop_at) || has_exited(run->process)))
        end_program(vigil, run);
    if (run->process)
        return true;
    if (hook_has_failed(run) || run->begun == run->programs.count)
        return false;
    if (now >= vigil->stop_at)
        run->outcome.signal = SIGKILL;
    else if (vigil->running < MAX_AT_ONCE)
        start_next(vigil, run);
    return true;
}

static bool is_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGTERM) || sigismember(&pending, SIGINT) || sigismember(&pending, SIGHUP);
}

static void heed_orders(struct vigil *vigil)
{
    int64_t grace = is_interrupted() ? vigil->patience.grace : UNLIMITED;
    for (struct order order; order_receive(vigil->context->orders, &order);) {
        list_add(&vigil->orders, order);
        if (order.kind == ORDER_STOP)
            grace = smaller_of(grace, smaller_of(order.grace, vigil->patience.grace));
    }
    if (grace != UNLIMITED)
        vigil->stop_at =
            smaller_of(vigil->stop_at, sum_of(os_steady_time(), product_of(grace, MILLISECONDS)));
}

/* Without a runner nothing would enforce the job's time limit. */
static void look_at_cluster(struct vigil *vigil)
{
    struct pool *scratch = pool_enter();
    const char *home = vigil->context->home;
    if (!folder_has_cluster(home))
        vigil->stop_at = 0;
    else if (!runner_is_alive(home))
        runner_call(home);
    vigil->check_runner_at = os_steady_time() + RUNNER_CHECK_INTERVAL;
    pool_leave(scratch);
}

bool hooks_run(const struct hook_context *context, struct hook_runs *runs, struct hook_patience patience)
{
    struct vigil vigil = {.context = context,
                          .patience = patience,
                          .stop_at = UNLIMITED,
                          .check_runner_at = os_steady_time() + RUNNER_CHECK_INTERVAL};
    for (int pause = 1;; pause = (int)smaller_of(pause + 1, LONGEST_PAUSE)) {
        bool goes_on = false;
        heed_orders(&vigil);
        list_each(run, runs)
            goes_on |= tend(&vigil, run);
        if (!goes_on)
            break;
        if (os_steady_time() >= vigil.check_runner_at)
            look_at_cluster(&vigil);
        poll(&(struct pollfd){context->orders, POLLIN}, 1, pause);
    }
    /* A shepherd is a writer of its own pipe too. */
    heed_orders(&vigil);
    list_each(order, &vigil.orders)
        order_write(context->orders, order);
    return vigil.stop_at == UNLIMITED;
}
