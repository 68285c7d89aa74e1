#include "cluster/throwaway.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "cluster/environment.h"
#include "cluster/faults.h"
#include "cluster/removal.h"
#include "cluster/search_path.h"
#include "cluster/waiting.h"
#include "machine/processes.h"
#include "machine/programs.h"

enum { EPILOG_PATIENCE = 10000 }; /* milliseconds */
enum { MOST_JOBS_NAMED = 5 };

static struct {
    const char *home, *views;
    bool with_storage;
    pid_t watchdog;
} throwaway;

static void remove_cluster(const char *home)
{
    removal_remove_cluster(home, throwaway.with_storage);
    if (!search_path_remove_views(throwaway.views))
        removal_report_rest(throwaway.views);
    if (throwaway.watchdog > 0 && waitpid(throwaway.watchdog, NULL, WNOHANG) == 0) {
        kill(throwaway.watchdog, SIGKILL);
        waitpid(throwaway.watchdog, NULL, 0);
    }
    processes_reap_own();
    /* A command that was still ending may have written to the log of calls since. */
    removal_clear_remains(&(struct folder){home});
    rmdir(home);
    removal_report_rest(home);
}

static void remove_at_exit(void)
{
    const char *home = throwaway.home;
    throwaway.home = NULL;
    if (!home)
        return;
    session_close_any();
    remove_cluster(home);
}

/* The pipe's other end is this process's alone, and closes when it dies. */
static void start_watchdog(const char *home)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0 || (throwaway.watchdog = fork()) < 0)
        die_errno("cannot start a process");
    if (throwaway.watchdog > 0) {
        close(ends[0]);
        return;
    }
    throwaway.home = NULL;
    setsid();
    dup2(ends[0], STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    os_close_descriptors(STDERR_FILENO);
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, -1) < 0)
        continue;
    remove_cluster(home);
    _exit(0);
}

/* One that is to survive power cuts is removed only if this process exits by itself. */
static const char *make_cluster(const struct cluster_plan *plan)
{
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen ? chosen : "/tmp";
    char *home =
        text_format("%s/mocksched.XXXXXX", parent[0] == '/' ? parent : path_join(path_current(), parent));
    if (!mkdtemp(home))
        die_errno("cannot make a folder in %s", parent);
    throwaway.home = home;
    /* Outside, unless they must be kept with it, so that they outlast an `init --force` by the command. */
    throwaway.views =
        text_format("%s%s" FOLDER_PATH_VIEWS, home, plan->durability == SURVIVES_KILLS ? "." : "/");
    atexit(remove_at_exit);
    if (plan->durability == SURVIVES_KILLS)
        start_watchdog(home);
    creation_make_cluster(home, plan);
    return home;
}

/* Orphans come to this process, which reaps them because a container's first process may not. Gives whether
 * `child` was among them. */
static bool reap(pid_t child, int *status)
{
    bool has_ended = false;
    int ended_with;
    for (pid_t ended; (ended = waitpid(-1, &ended_with, WNOHANG)) > 0;) {
        if (ended == child) {
            has_ended = true;
            *status = ended_with;
        }
    }
    return has_ended;
}

/* Passes on the signals that were meant for the command; a terminal's have reached it already. */
static int run_command(const struct strings *argv, const struct strings *environment,
                       struct search_path *path, int signals)
{
    pid_t child = foreground_start(argv, environment, DIES_WITH_STARTER);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE;
    if (child < 0) {
        complain("cannot run %s: %s", argv->items[0], strerror(errno));
        return status;
    }
    while (!reap(child, &status)) {
        struct pollfd events[] = {{signals, POLLIN}, {path->changes, POLLIN}};
        bool from_terminal = false;
        poll(events, COUNT_OF(events), os_time_until(path->refresh_at));
        int signal = os_take_signal(signals, &from_terminal);
        if (signal && signal != SIGCHLD && (!from_terminal || signal == SIGHUP))
            kill(child, signal);
        if (events[1].revents || os_steady_time() >= path->refresh_at) {
            struct pool *turn = pool_enter();
            search_path_refresh(path);
            pool_leave(turn);
        }
    }
    return foreground_exit_status(status);
}

static int wait_for_jobs(struct session *session, int signals)
{
    struct await await = {.advance = true, .timeout = UNLIMITED};
    session->interrupt = signals;
    for (;;) {
        enum await_result result = await_jobs(session, &await);
        if (result != AWAIT_INTERRUPTED)
            return (int)result;
        int signal = os_take_signal(signals, NULL);
        if (signal != SIGCHLD)
            return EXIT_SIGNAL_BASE + signal;
        reap(0, &signal);
    }
}

static bool runs_no_epilog(struct session *session, void *context)
{
    (void)context;
    return !list_any(job, engine_allocated(session->engine), (*job)->has_reached_epilog);
}

/* Those before `first_id` came with a snapshot, which still has them. */
static void warn_of_unfinished_jobs(struct session *session, int64_t first_id, bool has_waited)
{
    session_read(session);
    struct jobs jobs = store_find_jobs(session->store, &(struct job_filter){.active_only = true});
    struct strings names = {0};
    list_each(job, &jobs) {
        if (!(*job)->completing && job_family(*job) >= first_id)
            list_add(&names, await_describe(session, *job));
    }
    session_end(session);
    if (names.count == 0)
        return;
    const char *more =
        names.count > MOST_JOBS_NAMED ? text_format(" and %zu more", names.count - MOST_JOBS_NAMED) : "";
    names.count = (size_t)smaller_of((int64_t)names.count, MOST_JOBS_NAMED);
    fprintf(stderr, "mocksched: warning: ending unfinished jobs: %s%s%s\n", strings_join(&names, ", "), more,
            has_waited ? "" : "; --wait lets them finish");
}

int throwaway_run(const struct run *run, struct cluster_plan *plan)
{
    static const int caught[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, 0};
    int signals = os_catch_signals(caught);
    os_adopt_orphans();
    plan->durability = run->keep ? SURVIVES_POWER_CUTS : SURVIVES_KILLS;
    throwaway.with_storage = run->remove_storage;
    const char *home = make_cluster(plan);
    struct session *session = session_open_at(home, SESSION_OF_COMMAND);
    int64_t first_id = session->engine->cluster.next_id;
    struct search_path path = search_path_make(home, throwaway.views, plan->site, getenv("PATH"));
    struct strings environment = environment_for_command(session, path.value);
    list_each(fault, &run->faults)
        fault_add_from_text(session, *fault);
    cluster_options_announce(&run->cluster, plan);

    int status = run_command(&run->command, &environment, &path, signals);
    if (store_is_removed(session->store))
        return status;
    if (run->wait && status < EXIT_SIGNAL_BASE) {
        int waited = wait_for_jobs(session, signals);
        status = status ? status : waited;
    }
    if (run->keep) {
        throwaway.home = NULL;
        fprintf(stderr, "mocksched: kept the cluster: %s=%s\n", HOME_VARIABLE, home);
    } else {
        /* srun and salloc return before their jobs' epilogs have run. */
        if (plan->site->hooks.are_run && status < EXIT_SIGNAL_BASE)
            session_wait(session, runs_no_epilog, NULL, EPILOG_PATIENCE);
        warn_of_unfinished_jobs(session, first_id, run->wait);
    }
    return status;
}
