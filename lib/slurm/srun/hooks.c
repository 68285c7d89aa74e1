/* The user's own programs round a step and its tasks: --prolog, --epilog, --task-prolog and --task-epilog. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "machine/programs.h"
#include "slurm/srun/tasks.h"

enum { MAX_PROLOG_OUTPUT = 32768 };

static bool is_given(const char *program)
{
    return !text_empty(program) && !text_equal_nocase(program, "none");
}

void hooks_run_for_step(const struct invocation *invocation, const char *program)
{
    struct strings argv = {0}, environment = strings_from(environ);
    if (!is_given(program))
        return;
    if (access(program, R_OK | X_OK) < 0) {
        invocation_inform(invocation, "Access denied for %s: %s", program, strerror(errno));
        return;
    }
    list_add(&argv, strchr(program, '/') ? program : path_join(".", program));
    list_each(word, &invocation->first->command)
        list_add(&argv, *word);
    pid_t child = foreground_start(&argv, &environment, OUTLIVES_STARTER);
    if (child > 0)
        waitpid(child, NULL, 0);
}

/* Gives what wait() gave, or -1 with the cause in errno. */
static int run_for_task(const char *program, const struct task *task, struct buf *output)
{
    int ends[2], status = -1, nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (pipe2(ends, O_CLOEXEC) < 0)
        return -1;
    struct spawn spawn = {
        .program = program, .environment = task->environment, .streams = {nothing, ends[1], nothing}};
    list_add(&spawn.argv, program);
    pid_t child = os_spawn(&spawn);
    int cause = errno;
    close(ends[1]);
    close(nothing);
    file_read_descriptor(ends[0], MAX_PROLOG_OUTPUT, output);
    close(ends[0]);
    if (child > 0)
        waitpid(child, &status, 0);
    errno = cause;
    return status;
}

static void obey_prolog(struct task *task, const char *line, int output)
{
    const char *setting = text_after(line, "export "), *unset = text_after(line, "unset "),
               *text = text_after(line, "print ");
    if (setting && strchr(setting, '=')) {
        size_t length = strcspn(setting, "=");
        env_set(&task->environment, text_trim(text_slice(setting, length)), setting + length + 1);
    } else if (unset) {
        env_unset(&task->environment, text_trim(unset));
    } else if (text) {
        file_write_descriptor(output, text_format("%s\n", text), strlen(text) + 1);
    }
}

bool hooks_run_task_prolog(struct task *task, const int *streams, struct strings *errors)
{
    const char *program = task->part->component->task_prolog;
    struct buf output = {0};
    if (text_empty(program))
        return true;
    int status = program[0] == '/' ? run_for_task(program, task, &output) : -1;
    if (status < 0) {
        list_add(errors,
                 program[0] == '/'
                     ? text_format("run_command: user task_prolog can not be executed (%s) %s", program,
                                   strerror(errno))
                     : text_format("run_command: user task_prolog is not a fully qualified pathname (%s)",
                                   program));
        list_add(errors,
                 "user task_prolog did not exit normally. reason: Run command failed - configuration error");
    }
    if (status != 0) {
        list_add(errors, text_format("--task-prolog failed status=%d",
                                     status < 0 ? 1 : foreground_exit_status(status)));
        return false;
    }
    struct strings lines = strings_split(buf_text(&output), "\n");
    list_each(line, &lines)
        obey_prolog(task, *line, streams[STDOUT_FILENO]);
    return true;
}

void hooks_run_task_epilog(const struct task *task, struct strings *errors)
{
    const char *program = task->part->component->task_epilog;
    int status = is_given(program) ? run_for_task(program, task, &(struct buf){0}) : 0;
    if (status < 0)
        list_add(errors, text_format("execve(%s): %s", program, strerror(errno)));
    if (status != 0)
        list_add(errors, text_format("TaskEpilog failed status=%d",
                                     status < 0 ? EXIT_NOT_FOUND : foreground_exit_status(status)));
}
