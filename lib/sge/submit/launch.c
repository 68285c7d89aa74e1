#include "sge/submit/launch.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/users.h"
#include "cluster/mpi_variables.h"
#include "machine/programs.h"
#include "machine/spool.h"
#include "sge/details.h"
#include "sge/dialect.h"
#include "sge/names.h"

#define DEFAULT_PATH "/usr/local/bin:/bin:/usr/bin"
#define DEFAULT_SHELL "/bin/bash"

enum { JOB_UMASK = 022 };

/* A job on the host that runs its script. */
struct placed_job {
    const struct job *job;
    struct sge_details details;
    const char *host, *home;
    bool lenient;
};

static struct placed_job place(const struct site *site, const struct job *job, const char *host)
{
    struct placed_job placed = {job, sge_details_of(&job->request), host, NULL, site->lenient};
    placed.home = text_or(placed.details.submitter.home, job->request.submit_dir);
    return placed;
}

/* ---- Files ---- */

static const char *expand_path(const struct placed_job *placed, const char *pattern)
{
    const struct job *job = placed->job;
    const struct setting variables[] = {
        {"$$", "$"},
        {"$HOME", placed->home},
        {"$USER", job->request.user},
        {"$JOB_ID", text_of_number(job->id)},
        {"$JOB_NAME", job->request.name},
        {"$HOSTNAME", placed->host},
        {"$TASK_ID", text_of_number(larger_of(job->task, 0))},
    };
    struct buf path = {0};
    const char *rest =
        text_or(text_after(text_or(text_after(pattern, "~"), ""), job->request.user), pattern + 1);
    if (*pattern == '~' && (!*rest || *rest == '/')) {
        buf_add(&path, placed->home);
        pattern = rest;
    }
    while (*pattern) {
        size_t index = 0;
        while (index < COUNT_OF(variables) && !text_after(pattern, variables[index].name))
            index++;
        if (index == COUNT_OF(variables)) {
            buf_add_char(&path, *pattern++);
        } else {
            buf_add(&path, variables[index].value);
            pattern += strlen(variables[index].name);
        }
    }
    return buf_text(&path);
}

static const char *work_dir(const struct placed_job *placed)
{
    const char *cwd = placed->details.cwd;
    return text_empty(cwd) ? placed->home : path_join(placed->home, expand_path(placed, cwd));
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* 8.1.9 puts -wd before a file's name as it was typed, with its variables unexpanded. */
static const char *files_folder(const struct placed_job *placed)
{
    return placed->lenient || text_empty(placed->details.cwd) ? work_dir(placed) : placed->details.cwd;
}

/* `pattern` is a path of -o or -e, or NULL for none. */
static const char *output_place(const struct placed_job *placed, const char *pattern)
{
    const char *folder = files_folder(placed);
    return pattern ? path_join(folder, expand_path(placed, pattern)) : folder;
}

static bool names_folder(const struct placed_job *placed, const char *pattern)
{
    if (!pattern && text_equal(files_folder(placed), work_dir(placed)))
        return true;
    if (placed->job->request.is_restored)
        return strings_contain(&placed->details.folders, text_or(pattern, ""));
    return is_folder(path_join(work_dir(placed), output_place(placed, pattern)));
}

static const char *output_file(const struct placed_job *placed, const struct sge_paths *paths,
                               const char *kind)
{
    const struct job *job = placed->job;
    const char *pattern = sge_path_on(paths, placed->host), *path = output_place(placed, pattern);
    if (!names_folder(placed, pattern))
        return path;
    const char *task = job->task == NO_TASK ? "" : text_format(".%s", text_of_number(job->task));
    return path_join(path, text_format("%s.%s%s%s", job->request.name, kind, text_of_number(job->id), task));
}

static struct sge_streams streams_of(const struct placed_job *placed)
{
    const struct sge_details *details = &placed->details;
    const char *input = sge_path_on(&details->stdin_paths, placed->host);
    struct sge_streams streams = {
        .input = input ? path_join(files_folder(placed), expand_path(placed, input)) : "/dev/null",
        .output = output_file(placed, &details->stdout_paths, "o"),
    };
    streams.error = details->merge ? streams.output : output_file(placed, &details->stderr_paths, "e");
    return streams;
}

struct sge_streams sge_job_streams(const struct site *site, const struct job *job, const char *host)
{
    struct placed_job placed = place(site, job, host);
    return streams_of(&placed);
}

static struct placed_job place_as_far_as_known(const struct site *site, const struct job *job)
{
    return place(site, job, job->allocation.shares.count ? sge_master_host(site, job) : "$HOSTNAME");
}

void sge_note_folders(const struct site *site, struct job *job)
{
    struct placed_job placed = place_as_far_as_known(site, job);
    struct sge_details *details = &placed.details;
    const struct sge_paths *lists[] = {&details->stdout_paths, &details->stderr_paths};
    if (names_folder(&placed, NULL))
        list_add(&details->folders, "");
    for (size_t index = 0; index < COUNT_OF(lists); index++)
        list_each(entry, lists[index])
            if (names_folder(&placed, entry->path))
                strings_add_once(&details->folders, entry->path);
    sge_details_store(&job->request, details);
}

void sge_name_files(const struct site *site, const struct job *job, const char **output, const char **error)
{
    struct placed_job placed = place_as_far_as_known(site, job);
    struct sge_streams streams = streams_of(&placed);
    *output = path_join(work_dir(&placed), streams.output);
    *error = path_join(work_dir(&placed), streams.error);
}

/* 8.1.9 looks for a relative -wd in the job's spool folder, where the job may not write. */
static bool starts_in_spool(const struct placed_job *placed)
{
    return !placed->lenient && !text_empty(placed->details.cwd) &&
           *expand_path(placed, placed->details.cwd) != '/';
}

static struct launch_error find_bad_stream(const struct placed_job *placed, const struct launch *launch)
{
    const char *input = path_join(launch->work_dir, launch->input);
    if (access(input, R_OK) != 0)
        return (struct launch_error){LAUNCH_NO_FILE, launch->input, errno, .is_input = true};
    if (is_folder(input))
        return (struct launch_error){LAUNCH_NO_FILE, launch->input, EISDIR, .is_input = true};
    const char *relative = *launch->output != '/' ? launch->output : launch->error;
    if (starts_in_spool(placed) && *relative != '/')
        return (struct launch_error){LAUNCH_NO_FILE, relative, EACCES};
    return (struct launch_error){0};
}

/* ---- Environment ---- */

static void set_all(struct strings *environment, const struct setting *variables, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (variables[index].value)
            env_set(environment, variables[index].name, variables[index].value);
    }
}

static void describe_job(const struct placed_job *placed, struct launch *launch)
{
    const struct job *job = placed->job;
    const struct request *request = &job->request;
    const struct sge_submitter *submitter = &placed->details.submitter;
    const struct range *tasks = &placed->details.task_range;
    bool is_task = job->task != NO_TASK, is_batch = request->kind == JOB_BATCH;
    const struct setting variables[] = {
        {"ENVIRONMENT", "BATCH"},
        {"HOME", placed->home},
        {"USER", request->user},
        {"LOGNAME", request->user},
        {"JOB_ID", text_of_number(job->id)},
        {"JOB_NAME", request->name},
        {"JOB_SCRIPT", is_batch ? text_or(launch->script_path, request->command) : SGE_QRSH_NAME},
        {"REQUEST", request->name},
        {"REQNAME", request->name},
        {"RESTARTED", sge_is_rescheduled(job) ? "1" : "0"},
        {"SGE_ACCOUNT", text_or(placed->details.account, "sge")},
        {"SGE_TASK_ID", is_task ? text_of_number(job->task) : "undefined"},
        {"SGE_TASK_FIRST", is_task ? text_of_number(tasks->first) : "undefined"},
        {"SGE_TASK_LAST", is_task ? text_of_number(tasks->last) : "undefined"},
        {"SGE_TASK_STEPSIZE", is_task ? text_of_number(tasks->step) : "undefined"},
        {"SGE_O_HOME", submitter->home},
        {"SGE_O_HOST", submitter->host},
        {"SGE_O_LOGNAME", submitter->log_name},
        {"SGE_O_MAIL", submitter->mail},
        {"SGE_O_PATH", submitter->path},
        {"SGE_O_SHELL", submitter->shell},
        {"SGE_O_TZ", submitter->tz},
        {"SGE_O_WORKDIR", request->submit_dir},
        {"PWD", launch->work_dir},
        {"SGE_CWD_PATH", is_batch ? launch->work_dir : NULL},
        {"SGE_STDIN_PATH", is_batch ? launch->input : NULL},
        {"SGE_STDOUT_PATH", launch->output},
        {"SGE_STDERR_PATH", launch->error},
    };
    set_all(&launch->environment, variables, COUNT_OF(variables));
}

static void describe_placement(const struct launch_context *context, const char *host, struct launch *launch)
{
    const struct job *job = context->job;
    const struct allocation *allocation = &job->allocation;
    struct strings hosts = {0};
    struct buf host_lines = {0};
    int64_t slots = 0;
    list_each(share, &allocation->shares) {
        const char *name = context->site->nodes.items[share->node].name;
        strings_add_once(&hosts, name);
        slots += share->cpus;
        buf_format(&host_lines, "%s %lld %s UNDEFINED\n", name, (long long)share->cpus,
                   sge_queue_instance(context->site, share));
    }
    const char *host_file =
        allocation->parallel_env && !context->step ? path_join(context->spool, "pe_hostfile") : NULL;
    if (host_file)
        list_add(&launch->files, (struct spool_file){host_file, buf_text(&host_lines)});
    launch->scratch = spool_choose_scratch(context->spool, job);
    const char *scratch = text_format("%s/%lld.%lld.%s", launch->scratch, (long long)job->id,
                                      (long long)larger_of(job->task, 1), allocation->partition);
    list_add(&launch->folders, scratch);
    const struct setting variables[] = {
        {"ARC", SGE_ARCH},
        {"SGE_BINARY_PATH", path_join(context->home, SGE_ROOT_FOLDER "/" SGE_BINARY_FOLDER)},
        {"SGE_JOB_SPOOL_DIR", context->spool},
        {"HOSTNAME", host},
        {"QUEUE", allocation->partition},
        {"NHOSTS", text_of_number((int64_t)hosts.count)},
        {"NQUEUES", text_of_number((int64_t)allocation->shares.count)},
        {"NSLOTS", text_of_number(slots)},
        {"PE", allocation->parallel_env},
        {"PE_HOSTFILE", host_file},
        {"SGE_CKPT_ENV", context->job->request.checkpoint_env},
        {"SGE_CKPT_DIR", context->job->request.checkpoint_env ? SGE_CHECKPOINT_FOLDER : NULL},
        {"TMPDIR", scratch},
        {"TMP", scratch},
        {"PATH", text_format("%s:%s", scratch, text_or(env_get(&launch->environment, "PATH"), DEFAULT_PATH))},
    };
    set_all(&launch->environment, variables, COUNT_OF(variables));
    if (host_file)
        mpi_variables_for_slots(&launch->environment, context->site, slots);
}

/* ---- The program ---- */

static const char *queue_setting(const struct launch_context *context, const char *name, const char *fallback)
{
    const struct partition *queue = site_partition(context->site, context->job->allocation.partition);
    return text_or(queue ? settings_get(&queue->other, name) : NULL, fallback);
}

const char *sge_shell_for_scripts(const struct partition *queue)
{
    bool is_used = queue && text_equal(settings_get(&queue->other, "shell_start_mode"), "posix_compliant");
    return is_used ? text_or(settings_get(&queue->other, "shell"), DEFAULT_SHELL) : NULL;
}

/* A batch job's words reach its host in a file that has one line for each. */
static const char *delivered(const struct request *request, const char *word)
{
    return request->kind == JOB_BATCH ? text_slice(word, strcspn(word, "\n")) : word;
}

static void choose_program(const struct launch_context *context, const struct placed_job *placed,
                           struct launch *launch)
{
    const struct request *request = &placed->job->request;
    const char *asked = sge_path_on(&placed->details.shells, placed->host);
    const char *shell = asked ? expand_path(placed, asked) : queue_setting(context, "shell", DEFAULT_SHELL);
    if (!placed->lenient)
        shell = path_join(files_folder(placed), shell);
    const char *search_path = env_get(&launch->environment, "PATH");
    env_set(&launch->environment, "SHELL", shell);
    struct strings command = {0};
    list_add(&command, text_or(launch->script_path, delivered(request, request->command)));
    list_each(argument, &request->arguments)
        list_add(&command, delivered(request, *argument));

    bool binary = placed->details.binary;
    const struct partition *queue = site_partition(context->site, context->job->allocation.partition);
    bool through_shell = binary ? !placed->details.no_shell : sge_shell_for_scripts(queue) != NULL;
    launch->program = program_find(through_shell ? shell : command.items[0], search_path);
    launch->fallback_shell = "/bin/sh";
    if (through_shell)
        list_add(&launch->argv, path_base(shell));
    if (through_shell && binary) {
        list_add(&launch->argv, "-c");
        list_add(&launch->argv,
                 text_format("%s%s", strings_join(&command, " "), request->kind == JOB_BATCH ? " " : ""));
        return;
    }
    list_each(word, &command)
        list_add(&launch->argv, *word);
}

/* 8.1.9 tells the shell nothing of its job; other makes do. */
static void choose_login_shell(const struct placed_job *placed, struct launch *launch)
{
    const struct request *request = &placed->job->request;
    const struct setting variables[] = {
        {"HOME", placed->home},
        {"LOGNAME", request->user},
        {"PATH", DEFAULT_PATH},
        {"TERM", env_get(&launch->environment, "TERM")},
    };
    if (!placed->lenient) {
        launch->environment = (struct strings){0};
        set_all(&launch->environment, variables, COUNT_OF(variables));
    }
    env_set(&launch->environment, "SHELL", request->command);
    launch->program = program_find(request->command, DEFAULT_PATH);
    list_add(&launch->argv, text_format("-%s", path_base(request->command)));
}

void sge_prepare_launch(const struct launch_context *context, struct launch *launch)
{
    const struct job *job = context->job;
    struct placed_job placed = place(context->site, job, sge_master_host(context->site, job));
    struct sge_streams streams = job->request.kind == JOB_BATCH
                                     ? streams_of(&placed)
                                     : (struct sge_streams){placed.details.no_input ? "/dev/null" : NULL};
    const char *scripts = path_join(context->spool, "job_scripts");
    *launch = (struct launch){
        .node = placed.host,
        .script_path = placed.details.binary || placed.details.login
                           ? NULL
                           : path_join(scripts, text_of_number(job->id)),
        .work_dir = work_dir(&placed),
        .input = streams.input,
        .output = streams.output,
        .error = streams.error,
        .append = true,
        .umask = JOB_UMASK,
        .limits = sge_process_limits(context->site, job),
        .nice = sge_process_nice(context->site, job),
    };
    if (launch->script_path)
        list_add(&launch->folders, scripts);
    if (starts_in_spool(&placed))
        launch->work_dir = path_join(context->spool, expand_path(&placed, placed.details.cwd));
    if (launch->output)
        launch->bad_stream = find_bad_stream(&placed, launch);
    struct settings variables = sge_job_variables(&placed.details, context->payload);
    list_each(variable, &variables)
        env_set(&launch->environment, variable->name, text_or(variable->value, ""));
    describe_job(&placed, launch);
    describe_placement(context, placed.host, launch);
    if (placed.details.login)
        choose_login_shell(&placed, launch);
    else
        choose_program(context, &placed, launch);
}

/* ---- Failures ---- */

const char *sge_error_reason(const struct job *job, int64_t time)
{
    const char *cause =
        text_or(job->outcome.message, text_format("exit_status of job start = %d", SGE_EXIT_ERROR));
    return text_format("%s [%lld:%lld]: %s", sge_time(time), (long long)user_id(job->request.user),
                       (long long)getpid(), cause);
}

static const char *launch_error_cause(const struct launch_context *context, const struct launch_error *error)
{
    const char *cause = strerror(error->error_number);
    bool is_qrsh = context->job->request.kind != JOB_BATCH;
    struct launch launch;
    switch (error->failure) {
    case LAUNCH_NO_WORK_DIR:
        if (is_qrsh)
            return text_format("qrsh_starter: cannot change to directory %s: %s", error->path, cause);
        return text_format("error: can't chdir to %s: %s",
                           text_or(text_after(error->path, text_format("%s/", context->spool)), error->path),
                           cause);
    case LAUNCH_NO_FILE:
        if (error->is_input && error->error_number == EISDIR)
            return text_format("\"%s\" is a directory not a file", error->path);
        return error->is_input ? text_format("error: can't open %s as dummy input file", error->path)
                               : text_format("error: can't open output file \"%s\": %s", error->path, cause);
    case LAUNCH_NO_PROGRAM:
        if (is_qrsh)
            return text_format("qrsh_starter: executing child process %s failed: %s",
                               context->job->request.command, cause);
        sge_prepare_launch(context, &launch);
        return text_format("execvlp(%s, \"%s\") failed: %s", error->path, strings_join(&launch.argv, "\" \""),
                           cause);
    default:
        return text_format("error: can't start the job: %s", cause);
    }
}

const char *sge_describe_launch_error(const struct launch_context *context, const struct launch_error *error,
                                      struct outcome *outcome)
{
    outcome->launch_failure = error->failure;
    outcome->exit_code = 0;
    outcome->message = launch_error_cause(context, error);
    return NULL;
}
