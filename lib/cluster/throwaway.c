#include "cluster/throwaway.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/folder.h"
#include "cluster/search_path.h"
#include "cluster/session.h"
#include "machine/processes.h"

static struct {
    const char *home, *views;
    enum storage_choice storage;
    pid_t watchdog;
} throwaway;

static void remove_cluster(const char *home)
{
    removal_remove_cluster(home, throwaway.storage);
    if (!search_path_remove_views(throwaway.views))
        removal_report_rest(throwaway.views);
    if (throwaway.watchdog > 0 && waitpid(throwaway.watchdog, NULL, WNOHANG) == 0) {
        kill(throwaway.watchdog, SIGKILL);
        waitpid(throwaway.watchdog, NULL, 0);
    }
    processes_reap_own();
    /* A command that was still ending may have written to the log of calls since. */
    removal_clear_remains(home, &(struct ownership){0});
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
        die("cannot start a process: %s", strerror(errno));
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

const char *throwaway_make(const struct cluster_plan *plan, enum storage_choice storage)
{
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen ? chosen : "/tmp";
    char *home =
        text_format("%s/mocksched.XXXXXX", parent[0] == '/' ? parent : path_join(path_current(), parent));
    if (!mkdtemp(home))
        die("cannot make a folder in %s: %s", parent, strerror(errno));
    throwaway.home = home;
    /* Outside, unless they must be kept with it, so that they outlast an `init --force` by the command. */
    throwaway.views =
        text_format("%s%s" FOLDER_PATH_VIEWS, home, plan->durability == SURVIVES_KILLS ? "." : "/");
    throwaway.storage = storage;
    atexit(remove_at_exit);
    if (plan->durability == SURVIVES_KILLS)
        start_watchdog(home);
    creation_make_cluster(home, plan);
    return home;
}

const char *throwaway_views(void)
{
    return throwaway.views;
}

void throwaway_keep(void)
{
    throwaway.home = NULL;
}
