#include "machine/programs.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

enum { LONGEST_FIRST_LINE = 255, TASK_PATIENCE = 30000, TASK_PAUSE = 50 }; /* bytes; milliseconds */

pid_t programs_start_through(struct strings interpreter, struct spawn spawn)
{
    list_add(&interpreter, spawn.program);
    for (size_t index = 1; index < spawn.argv.count; index++)
        list_add(&interpreter, spawn.argv.items[index]);
    spawn.program = interpreter.items[0];
    spawn.argv = interpreter;
    return os_spawn(&spawn);
}

struct strings programs_interpreter(const char *script)
{
    struct strings words = {0};
    const char *line = text_after(script, "#!");
    if (!line)
        return words;
    line += strspn(line, " \t");
    size_t length = strcspn(line, " \t\n");
    const char *rest = line + length + strspn(line + length, " \t");
    size_t rest_length = strcspn(rest, "\n");
    while (rest_length > 0 && strchr(" \t", rest[rest_length - 1]))
        rest_length--;
    if (length > 0)
        list_add(&words, text_slice(line, length));
    if (rest_length > 0)
        list_add(&words, text_slice(rest, rest_length));
    return words;
}

pid_t programs_start(const struct spawn *spawn, const char *spool)
{
    pid_t process = os_spawn(spawn);
    if (process >= 0 || errno != EACCES || !text_after(spawn->program, spool))
        return process;
    struct buf head = file_head(spawn->program, LONGEST_FIRST_LINE);
    struct strings interpreter = programs_interpreter(buf_text(&head));
    errno = head.bytes ? ENOEXEC : EACCES;
    return interpreter.count ? programs_start_through(interpreter, *spawn) : -1;
}

pid_t programs_start_task(const struct spawn *spawn, const char *spool)
{
    int64_t deadline = os_steady_time() + TASK_PATIENCE;
    pid_t process;
    while ((process = programs_start(spawn, spool)) < 0 && errno == EAGAIN && os_steady_time() < deadline)
        poll(NULL, 0, TASK_PAUSE);
    return process;
}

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

pid_t foreground_start(const struct strings *argv, const struct strings *environment, enum tie tie)
{
    struct spawn spawn = {.program = program_find(argv->items[0], env_get(environment, "PATH")),
                          .argv = *argv,
                          .environment = *environment,
                          .dies_with_parent = tie == DIES_WITH_STARTER,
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

int foreground_exit_status(int status)
{
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}
