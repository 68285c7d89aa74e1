#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/faults.h"
#include "cluster/options.h"
#include "cluster/outer_job.h"
#include "cluster/search_path.h"
#include "cluster/throwaway.h"
#include "cluster/waiting.h"
#include "machine/programs.h"
#include "runner/launch.h"

extern const struct command cmd_mocksched_run;

enum { MOST_JOBS_NAMED = 5 };

struct run {
    struct cluster_options cluster;
    bool wait, keep, remove_storage;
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
    REMOVE_STORAGE_ROW(struct run),
    {0},
};

static struct session *session;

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
    pid_t child = foreground_start_tied(argv, environment);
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

/* This process's, without the job or the other cluster that it may be running in. */
static struct strings command_environment(const struct search_path *path)
{
    struct strings environment = strings_from(environ), outer = outer_job_variables(session);
    list_each(name, &outer)
        env_unset(&environment, *name);
    launch_drop_functions(&environment);
    env_set(&environment, "PATH", path->value);
    folder_export(session->home, path->site, session->user, NULL, &environment);
    return environment;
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
        reap(0, &signal);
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
    os_adopt_orphans();
    const char *home = throwaway_make(plan, run->remove_storage ? STORAGE_GOES : STORAGE_STAYS);
    session = session_open_at(&cmd_mocksched_run, home);
    struct search_path path = search_path_make(home, throwaway_views(), plan->site, getenv("PATH"));
    struct strings environment = command_environment(&path);
    list_each(fault, &run->faults) {
        if (!fault_add_from_text(session, *fault))
            return EXIT_USAGE;
    }
    cluster_options_announce(&run->cluster, plan);

    int status = run_command(&run->command, &environment, &path, signals);
    if (store_is_removed(session->store))
        return status;
    if (run->wait && status < EXIT_SIGNAL_BASE) {
        int waited = wait_for_jobs(signals);
        status = status ? status : waited;
    }
    if (run->keep) {
        throwaway_keep();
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
    if (run.keep && run.remove_storage) {
        complain("give either --keep or --remove-storage, not both");
        return EXIT_USAGE;
    }
    plan.durability = run.keep ? SURVIVES_POWER_CUTS : SURVIVES_KILLS;
    if (run.command.count == 0)
        list_add(&run.command, program_shell());
    return run_with_cluster(&run, &plan);
}

const struct command cmd_mocksched_run = {
    .name = "run",
    .synopsis = "[OPTIONS] [-- COMMAND...]",
    .summary = "run a command, or a shell, with a throwaway cluster",
    .notes = "COMMAND finds the cluster's commands first on its PATH. When it ends, the cluster is removed "
             "with all its processes, and mocksched exits as COMMAND did. Files in the site's folders, such "
             "as $WORK, stay.",
    .options = run_options,
    .run = run_run,
};
