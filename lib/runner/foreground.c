#include "runner/foreground.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "cluster/folder.h"
#include "runner/programs.h"

const char *program_find(const char *name, const char *search_path)
{
    if (strchr(name, '/'))
        return name;
    struct strings folders = strings_fields(text_or(search_path, STANDARD_PATH), ':');
    list_each(folder, &folders) {
        const char *path = path_join(**folder ? *folder : ".", name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
    }
    return name;
}

const char *program_shell(void)
{
    const char *shell = getenv("SHELL");
    return text_empty(shell) ? "/bin/sh" : shell;
}

static pid_t start(const struct strings *argv, const struct strings *environment, bool is_tied)
{
    struct spawn spawn = {.program = program_find(argv->items[0], env_get(environment, "PATH")),
                          .argv = *argv,
                          .environment = *environment,
                          .dies_with_parent = is_tied,
                          .streams = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}};
    if (!strchr(spawn.program, '/')) {
        errno = ENOENT;
        return -1;
    }
    fflush(NULL);
    pid_t child = os_spawn(&spawn);
    if (child >= 0 || errno != ENOEXEC)
        return child;
    /* A file without a #! line is a shell script. */
    return programs_start_through(strings_split("/bin/sh", ""), spawn);
}

pid_t foreground_start(const struct strings *argv, const struct strings *environment)
{
    return start(argv, environment, false);
}

pid_t foreground_start_tied(const struct strings *argv, const struct strings *environment)
{
    return start(argv, environment, true);
}

int foreground_exit_status(int status)
{
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}
