#include "machine/contact.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/files.h"
#include "base/locks.h"
#include "base/os.h"
#include "machine/host.h"
#include "machine/preload.h"
#include "machine/processes.h"
#include "store/store.h"

bool folder_has_cluster(const char *home)
{
    return access(path_join(home, STORE_FILE), F_OK) == 0;
}

bool runner_is_alive(const char *home)
{
    return fifo_has_listener(path_join(home, FOLDER_RUNNER_PIPE));
}

bool runner_wake(const char *home)
{
    return fifo_post(path_join(home, FOLDER_RUNNER_PIPE), "", 1);
}

int runner_connect(const char *home)
{
    return fifo_connect(path_join(home, FOLDER_RUNNER_PIPE));
}

pid_t runner_process(const char *home)
{
    int lock = open(path_join(home, FOLDER_RUNNER_LOCK), O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return 0;
    pid_t holder = lock_holder(lock, false);
    close(lock);
    return holder;
}

void runner_continue(const char *home)
{
    lock_continue_holder(runner_process(home));
}

/* It keeps nothing of its starter's: a pipe left open would hang the `$(sbatch ...)` that started it. */
_Noreturn static void become_runner(const char *home, int pipe)
{
    char *const argv[] = {text_copy("mocksched"), text_copy("runner"), text_copy(home), NULL};
    struct strings environment = strings_from(environ);
    preload_remove(&environment);
    env_unset(&environment, NODE_VARIABLE);
    env_set(&environment, MARK_VARIABLE, RUNNER_MARK);
    env_set(&environment, "LD_BIND_NOW", "1"); /* or each shepherd would look up libc's functions anew */

    dup2(fcntl(pipe, F_DUPFD, RUNNER_PIPE_DESCRIPTOR + 1), RUNNER_PIPE_DESCRIPTOR);
    int nothing = open("/dev/null", O_RDWR);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        dup2(nothing, stream);
    dup2(open(path_join(home, FOLDER_RUNNER_LOG), O_WRONLY | O_CREAT | O_APPEND, 0600), STDERR_FILENO);
    os_close_descriptors(RUNNER_PIPE_DESCRIPTOR);
    os_reset_signals();
    os_execute_self(argv, strings_array(&environment));
    complain("cannot start the runner: %s", strerror(errno));
    _exit(1);
}

/* The child reports a failure of its own fork in its exit status. */
static int start_runner(const char *home, int pipe)
{
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        /* A second fork, so that it is no child for its starter to wait for. */
        setsid();
        child = fork();
        if (child == 0)
            become_runner(home, pipe);
        _exit(child < 0 ? errno : 0);
    }
    if (child < 0)
        return errno;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

bool runner_call(const char *home)
{
    int pipe = fifo_listen(path_join(home, FOLDER_RUNNER_PIPE));
    if (pipe < 0)
        return false;
    host_record(home);
    int cause = start_runner(home, pipe);
    close(pipe);
    errno = cause;
    return cause == 0;
}

void runner_dismiss(const char *home)
{
    const char *path = path_join(home, FOLDER_RUNNER_PIPE);
    int connection = fifo_connect(path);
    unlink(path);
    fifo_send(connection, "", 1);
    close(connection);
}
