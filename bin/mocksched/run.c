#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "runner/await.h"
#include "runner/cluster_options.h"
#include "runner/fault_options.h"
#include "runner/foreground.h"
#include "runner/removal.h"

extern const struct command cmd_mocksched_run;

enum { MOST_JOBS_NAMED = 5 };

struct run {
    struct cluster_options cluster;
    bool wait, keep;
    struct strings faults;
    struct strings command;
};

static const struct option_row run_options[] = {
    CLUSTER_OPTION_ROWS,
    {.name = "fault",
     .value = "'KIND OPTIONS'",
     .set = option_add_text,
     .offset = offsetof(struct run, faults),
     .help = "add a fault, as `mocksched fault add` does; may be repeated"},
    {.name = "wait",
     .set = option_set_flag,
     .offset = offsetof(struct run, wait),
     .help = "after COMMAND, do `mocksched wait --advance`, and fail if that does"},
    {.name = "keep",
     .set = option_set_flag,
     .offset = offsetof(struct run, keep),
     .help = "leave the cluster and its jobs in place, and say where"},
    {0},
};

/* Removed at exit, so also after a failure of mocksched's own. */
static const char *throwaway;
static struct session *session;

static void remove_throwaway(void)
{
    const char *home = throwaway;
    throwaway = NULL;
    if (!home)
        return;
    if (session)
        session_close(session);
    removal_remove_cluster(home);
    folder_remove(home);
}

static const char *make_throwaway(const struct cluster_plan *plan)
{
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen ? chosen : "/tmp";
    char *home =
        text_format("%s/mocksched.XXXXXX", parent[0] == '/' ? parent : path_join(path_current(), parent));
    if (!mkdtemp(home))
        die("cannot make a folder in %s: %s", parent, strerror(errno));
    throwaway = home;
    atexit(remove_throwaway);
    folder_create(home, plan);
    return home;
}

/* Passes on the signals that were meant for the command; a terminal's have reached it already. */
static int run_command(const struct strings *argv, const struct strings *environment, int signals)
{
    pid_t child = foreground_start(argv, environment);
    if (child < 0) {
        int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE;
        complain("cannot run %s: %s", argv->items[0], strerror(errno));
        return status;
    }
    int status;
    while (waitpid(child, &status, WNOHANG) == 0) {
        bool from_terminal = false;
        poll(&(struct pollfd){signals, POLLIN}, 1, -1);
        int signal = os_take_signal(signals, &from_terminal);
        if (signal && signal != SIGCHLD && (!from_terminal || signal == SIGHUP))
            kill(child, signal);
    }
    return foreground_exit_status(status);
}

static int wait_for_jobs(int signals)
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
    }
}

static void warn_of_unfinished_jobs(bool has_waited)
{
    session_read(session);
    struct jobs jobs = store_find_jobs(session->store, &(struct job_filter){.active_only = true});
    struct strings names = {0};
    list_each(job, &jobs) {
        if (!(*job)->completing)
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

static int run_with_cluster(const struct run *run, const struct cluster_plan *plan)
{
    static const int caught[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, 0};
    int signals = os_catch_signals(caught);
    const char *home = make_throwaway(plan);
    struct strings environment = strings_from(environ);
    folder_export(home, plan->site, session_user(), NULL, &environment);
    session = session_open_at(&cmd_mocksched_run, home);
    list_each(fault, &run->faults) {
        if (!fault_add_from_text(session, *fault))
            return EXIT_USAGE;
    }
    cluster_options_announce(&run->cluster, plan);

    int status = run_command(&run->command, &environment, signals);
    if (!folder_has_cluster(home))
        return status;
    if (run->wait && status < EXIT_SIGNAL_BASE) {
        int waited = wait_for_jobs(signals);
        status = status ? status : waited;
    }
    if (run->keep) {
        throwaway = NULL;
        fprintf(stderr, "mocksched: kept the cluster: %s=%s\n", HOME_VARIABLE, home);
    } else {
        warn_of_unfinished_jobs(run->wait);
    }
    return status;
}

static int run_run(const struct strings *words)
{
    struct run run = {0};
    struct cluster_plan plan;
    if (!options_parse(run_options, words, OPTIONS_FIRST, &run, &run.command) ||
        !cluster_options_plan(&run.cluster, &plan))
        return EXIT_USAGE;
    if (run.command.count == 0)
        list_add(&run.command, program_shell());
    return run_with_cluster(&run, &plan);
}

const struct command cmd_mocksched_run = {
    .name = "run",
    .synopsis = "[OPTIONS] [-- COMMAND...]",
    .summary = "run a command, or a shell, with a throwaway cluster",
    .notes = "COMMAND finds the cluster's commands first on its PATH. When it ends, the cluster is removed "
             "with all "
             "its processes, and mocksched exits as COMMAND did.",
    .options = run_options,
    .run = run_run,
};
