#include "runner/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cluster/environment.h"
#include "cluster/folder.h"
#include "cluster/modules/functions.h"
#include "cluster/storage.h"
#include "machine/inheritance.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "machine/shortage.h"

void script_note(const struct script *script, const char *line)
{
    if (text_empty(line) || script->errors < 0)
        return;
    if (!text_ends_with(line, "\n"))
        line = text_format("%s\n", line);
    file_write_descriptor(script->errors, line, strlen(line));
}

/* Opening a named pipe must not hold up the shepherd. */
static int open_stream(const char *path, int flags)
{
    int descriptor = open(path, flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        fcntl(descriptor, F_SETFL, flags & O_APPEND);
    return descriptor;
}

int launch_open_output(const char *path, bool keep, bool make_folders)
{
    int flags = O_WRONLY | O_CREAT | O_APPEND | (keep ? 0 : O_TRUNC);
    int descriptor = open_stream(path, flags);
    if (descriptor >= 0 || errno != ENOENT || !make_folders)
        return descriptor;
    return folder_make(path_folder(path), 0777) ? open_stream(path, flags) : -1;
}

static bool failed(struct launch_error *error, enum launch_failure failure, const char *path)
{
    *error = (struct launch_error){.failure = failure, .path = path, .error_number = errno};
    return false;
}

/* A reused spool often has it already. */
static bool put_script(const char *path, const char *script)
{
    struct stat status;
    if (lstat(path, &status) == 0) {
        size_t length = strlen(script);
        if (status.st_mode == (S_IFREG | S_IRWXU) && status.st_nlink == 1 &&
            (size_t)status.st_size == length && text_equal(file_head(path, length).bytes, script))
            return true;
        folder_remove(path);
    }
    return file_write(path, script, S_IRWXU);
}

static bool fill_spool(const struct launch_context *context, const struct launch *launch,
                       struct script *script, struct launch_error *error)
{
    const char *scratch = context->step ? NULL : launch->scratch; /* a step shares its job's */
    if (scratch && !spool_make_scratch(context->spool, scratch))
        return failed(error, LAUNCH_NO_PROCESS, scratch);
    script->scratch = scratch;
    list_each(folder, &launch->folders) {
        if (!folder_make(*folder, 0700))
            return failed(error, LAUNCH_NO_PROCESS, *folder);
    }
    list_each(file, &launch->files) {
        if (!file_write(file->path, file->content, 0600))
            return failed(error, LAUNCH_NO_PROCESS, file->path);
    }
    if (launch->script_path && !put_script(launch->script_path, text_or(context->payload->script, "")))
        return failed(error, LAUNCH_NO_PROCESS, launch->script_path);
    return true;
}

static bool open_streams(const struct launch *launch, int *streams, struct launch_error *error)
{
    if (!launch->output) {
        streams[STDOUT_FILENO] = STDOUT_FILENO;
        streams[STDERR_FILENO] = STDERR_FILENO;
        streams[STDIN_FILENO] = launch->input ? open_stream(launch->input, O_RDONLY) : STDIN_FILENO;
        return streams[STDIN_FILENO] >= 0 || failed(error, LAUNCH_NO_FILE, launch->input);
    }
    if (launch->bad_stream.failure) {
        *error = launch->bad_stream;
        return false;
    }
    const char *input = text_or(launch->input, "/dev/null");
    streams[STDOUT_FILENO] = launch_open_output(launch->output, launch->append, launch->make_output_folders);
    if (streams[STDOUT_FILENO] < 0)
        return failed(error, LAUNCH_NO_FILE, launch->output);
    streams[STDERR_FILENO] =
        text_equal(launch->error, launch->output)
            ? streams[STDOUT_FILENO]
            : launch_open_output(launch->error, launch->append, launch->make_output_folders);
    if (streams[STDERR_FILENO] < 0)
        return failed(error, LAUNCH_NO_FILE, launch->error);
    list_each(path, &launch->touched) {
        int descriptor = launch_open_output(*path, true, false);
        if (descriptor >= 0)
            close(descriptor);
    }
    streams[STDIN_FILENO] = open_stream(input, O_RDONLY);
    if (streams[STDIN_FILENO] >= 0)
        return true;
    failed(error, LAUNCH_NO_FILE, input);
    error->is_input = true;
    return false;
}

/* `detour` says why it went to the fallback, if it did. */
static bool enter_work_dir(const struct launch *launch, struct launch_error *detour,
                           struct launch_error *error)
{
    if (chdir(launch->work_dir) == 0)
        return true;
    if (!launch->fallback_dir)
        return failed(error, LAUNCH_NO_WORK_DIR, launch->work_dir);
    failed(detour, LAUNCH_NO_WORK_DIR, launch->work_dir);
    return chdir(launch->fallback_dir) == 0 || failed(error, LAUNCH_NO_WORK_DIR, launch->fallback_dir);
}

static void describe_process(const struct launch *launch, struct spawn *spawn)
{
    spawn->program = launch->program;
    spawn->argv = launch->argv;
    spawn->environment = launch->environment;
    spawn->pid_variable = launch->pid_variable;
    spawn->limits = inheritance_limits(&launch->limits);
    spawn->nice = launch->nice;
}

static bool start(const struct launch_context *context, const struct launch *launch, struct script *script,
                  struct launch_error *error)
{
    const struct spawn *spawn = &script->spawn;
    script->process = programs_start(spawn, context->spool);
    if (script->process < 0 && errno == ENOEXEC && launch->fallback_shell)
        script->process = programs_start_through(strings_split(launch->fallback_shell, ""), *spawn);
    if (script->process >= 0)
        return true;
    return failed(error, shortage_of_error(errno) ? LAUNCH_NO_PROCESS : LAUNCH_NO_PROGRAM, launch->program);
}

bool launch_script(const struct dialect *dialect, const struct launch_context *context,
                   const struct hook_context *hooks, struct script *script, struct report *report)
{
    struct launch launch = {0};
    struct launch_error error = {0}, detour = {0};
    struct spawn *spawn = &script->spawn;
    *spawn = (struct spawn){.streams = {-1, -1, -1}};
    dialect->prepare_launch(context, &launch);
    spawn->own_session = launch.output || context->step;
    module_functions_pass_on(&context->payload->environment, &launch.environment);
    environment_add_job(
        context->home, context->site, context->job->request.user, context->spool,
        processes_mark(context->job->attempt, context->step ? context->step->number : SCRIPT_STEP),
        launch.node, &launch.environment);
    environment_add_functions(dialect, context, &launch.environment);

    module_functions_adapt(context->payload->script, &launch);
    if (context->site->temporary_variables.count)
        launch.scratch = spool_choose_scratch(context->spool, context->job);

    bool ready = fill_spool(context, &launch, script, &error);
    if (ready)
        storage_offer_temporary(context->site, launch.scratch, &launch.environment);
    umask((mode_t)launch.umask);
    ready =
        ready && enter_work_dir(&launch, &detour, &error) && open_streams(&launch, spawn->streams, &error);
    script->errors = spawn->streams[STDERR_FILENO];
    if (ready && detour.failure)
        script_note(script, dialect->describe_launch_error(context, &detour, &(struct outcome){0}));
    if (ready)
        describe_process(&launch, spawn);
    if (hooks)
        list_each(variable, &spawn->environment)
            list_add(&script->epilog_environment, *variable);
    if (ready && hooks &&
        (report->outcome.exit_code = dialect->hooks->run_script_prolog(hooks, context, spawn)))
        return false;
    if (ready && start(context, &launch, script, &error))
        return true;
    report->outcome.launch_failure = error.failure;
    report->shortage = error.failure == LAUNCH_NO_PROCESS ? shortage_in_spool(error.error_number)
                                                          : shortage_of_error(error.error_number);
    script_note(script, dialect->describe_launch_error(context, &error, &report->outcome));
    return false;
}
