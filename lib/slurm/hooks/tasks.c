/* TaskProlog and TaskEpilog, and srun's --task-prolog and --task-epilog. */
#include <errno.h>
#include <string.h>

#include "machine/programs.h"
#include "slurm/hooks/hooks.h"

#define BLANKS " \t"

/* Slurm's messages name each in two ways, and give each epilog the other's name. */
static const struct author {
    const char *adjective, *prolog, *epilog;
} by_site = {"slurm", "TaskProlog", "--task-epilog"}, by_user = {"user", "--task-prolog", "TaskEpilog"};

static const char *program_of(const struct hook_context *context, enum hook_kind kind,
                              const struct author *author, const struct hooked_task *task)
{
    struct strings programs = hooks_programs(&context->site->hooks, kind);
    const char *own = kind == HOOK_TASK_PROLOG ? task->own_prolog : task->own_epilog;

    if (author == &by_site)
        return programs.count ? programs.items[0] : NULL;
    return text_empty(own) || (kind == HOOK_TASK_EPILOG && text_equal_nocase(own, "none")) ? NULL : own;
}

/* ---- Prologs ---- */

/* What follows the word and its blanks, or NULL. */
static const char *argument_of(const char *line, const char *word)
{
    const char *rest = text_after(line, word);

    return rest && *rest == ' ' ? rest + strspn(rest, BLANKS) : NULL;
}

static void obey(struct hooked_task *task, const char *output)
{
    for (const char *at = output; *at;) {
        size_t length = strcspn(at, "\n");
        const char *line = text_slice(at, length), *ending = at[length] ? "\n" : "";
        const char *setting = argument_of(line, "export"), *unset = argument_of(line, "unset"),
                   *text = argument_of(line, "print");
        if (setting && strchr(setting, '='))
            env_set(task->environment, text_trim(text_slice(setting, strcspn(setting, "="))),
                    strchr(setting, '=') + 1);
        else if (unset)
            env_unset(task->environment, text_trim(unset));
        else if (text)
            buf_format(&task->output, "%s%s", text, ending);
        at += length + strlen(ending);
    }
}

/* `complaint` says why it could not be run, or is NULL. */
static void fail_prolog(struct hooked_task *task, const struct author *author, const char *complaint,
                        int exit_code)
{
    if (complaint)
        list_add(&task->errors, text_format("run_command: %s task_prolog %s", author->adjective, complaint));
    if (!exit_code)
        list_add(&task->errors,
                 text_format("%s task_prolog did not exit normally. reason: %s", author->adjective,
                             complaint ? "Run command failed - configuration error" : ""));
    task->exit_code = exit_code ? exit_code : 1;
    list_add(&task->errors, text_format("%s failed status=%d", author->prolog, task->exit_code));
}

static void conclude_prolog(struct hooked_task *task, const struct author *author, const struct hook_run *run)
{
    obey(task, buf_text(&run->kept));
    if (run->error_number)
        fail_prolog(
            task, author,
            text_format("can not be executed (%s) %s", run->programs.items[0], strerror(run->error_number)),
            0);
    else if (hook_has_failed(run))
        fail_prolog(task, author, NULL, run->outcome.exit_code);
}

static void run_prologs(const struct hook_context *context, const struct author *author,
                        struct hooked_task *tasks, size_t count)
{
    struct hook_runs runs = {0};
    struct numbers ranks = {0};

    for (struct hooked_task *task = tasks; task < tasks + count; task++) {
        const char *program = task->exit_code ? NULL : program_of(context, HOOK_TASK_PROLOG, author, task);
        if (!program)
            continue;
        if (*program != '/') {
            fail_prolog(task, author, text_format("is not a fully qualified pathname (%s)", program), 0);
            continue;
        }
        /* The task keeps it. */
        env_set(task->environment, "SLURM_SCRIPT_CONTEXT", "prolog_task");
        list_add(&runs, (struct hook_run){.programs = strings_split(program, ""),
                                          .environment = *task->environment,
                                          .work_dir = task->work_dir,
                                          .pid_variable = "SLURM_TASK_PID",
                                          .streams = HOOK_KEEPS_OUTPUT});
        list_add(&ranks, task - tasks);
    }
    if (runs.count)
        hooks_run(context, &runs, (struct hook_patience){UNLIMITED, 0});
    for (size_t index = 0; index < runs.count; index++)
        conclude_prolog(&tasks[ranks.items[index]], author, &runs.items[index]);
}

void task_hooks_run_prologs(const struct hook_context *context, struct hooked_task *tasks, size_t count)
{
    run_prologs(context, &by_site, tasks, count);
    run_prologs(context, &by_user, tasks, count);
}

/* ---- Epilogs ---- */

static void run_epilog(const struct hook_context *context, const struct author *author,
                       struct hooked_task *task, bool is_stopping)
{
    const char *program = program_of(context, HOOK_TASK_EPILOG, author, task);
    int64_t grace = larger_of(context->site->kill_wait, 1);

    if (!program)
        return;
    struct hook_run run = {
        .programs = strings_split(program, ""), .work_dir = task->work_dir, .streams = HOOK_KEEPS_ERRORS};
    list_each(variable, task->environment)
        list_add(&run.environment, *variable);
    env_set(&run.environment, "SLURM_SCRIPT_CONTEXT", "epilog_task");
    hooks_run(context, &(struct hook_runs){&run, 1, 1},
              (struct hook_patience){is_stopping ? grace : UNLIMITED, grace});
    buf_add(&task->error_output, buf_text(&run.kept));
    if (run.error_number)
        list_add(&task->errors, text_format("execve(%s): %s", program, strerror(run.error_number)));
    if (run.error_number == EACCES)
        list_add(&task->errors,
                 text_format("Could not run %s task_epilog [%s]: access denied", author->adjective, program));
    if (hook_has_failed(&run))
        list_add(&task->errors, text_format("%s failed status=%d", author->epilog,
                                            run.error_number     ? EXIT_NOT_FOUND
                                            : run.outcome.signal ? EXIT_SIGNAL_BASE + run.outcome.signal
                                                                 : run.outcome.exit_code));
}

void task_hooks_run_epilogs(const struct hook_context *context, struct hooked_task *task, bool is_stopping)
{
    run_epilog(context, &by_user, task, is_stopping);
    run_epilog(context, &by_site, task, is_stopping);
}
