#include "slurm/srun/tasks.h"
#include "slurm/job/gres_variables.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/pool.h"
#include "machine/inheritance.h"
#include "machine/programs.h"
#include "runner/launch.h"
#include "slurm/job/paths.h"
#include "slurm/srun/layout.h"
#include "slurm/srun/mpi/mpi.h"
#include "slurm/srun/step.h"
#include "slurm/submit/environment.h"

#define FALLBACK_FOLDER "/tmp"

enum { MAX_MULTI_PROG_SIZE = 60000, STREAM_COUNT = 3 };

struct open_file {
    const char *path;
    int descriptor;
};

/* Where one of a task's streams leads. */
struct route {
    int descriptor; /* -1: nowhere */
    bool is_own;    /* a file for this task or node, which srun need not relay */
};

struct starter {
    struct step_run *run;
    struct tasks *tasks;
    struct {
        LIST_OF(struct open_file);
    } files;
    struct route (*routes)[STREAM_COUNT];
    int nothing; /* /dev/null */
    mode_t tasks_umask;
    struct hooked_task *hooked; /* by rank */
};

/* ---- What each task is ---- */

static bool read_multi_prog(struct invocation *invocation, const struct component *component,
                            struct task *tasks, size_t count)
{
    const char *file_name = component->command.items[0];
    struct strings *commands = pool_array(count, sizeof *commands), errors = {0};
    struct buf text = {0};
    if (!file_read(file_name, MAX_MULTI_PROG_SIZE, &text))
        return errno == EFBIG
                   ? invocation_fail(invocation, "Multi_prog config file %s is too large", file_name)
                   : invocation_fail(invocation, "Could not open multi_prog config file %s", file_name);
    if (!multi_prog_parse(buf_text(&text), file_name, (int64_t)count, commands, &errors)) {
        list_each(error, &errors)
            invocation_fail(invocation, "%s", *error);
        return false;
    }
    for (size_t rank = 0; rank < count; rank++) {
        tasks[rank].command = commands[rank];
        for (size_t index = 1; index < component->command.count; index++)
            list_add(&tasks[rank].command, component->command.items[index]);
    }
    return true;
}

static bool describe_part(struct step_run *run, const struct step_part *part, int64_t *node_id,
                          struct tasks *tasks)
{
    const struct layout *layout = &part->layout;
    size_t first = tasks->count;
    struct strings exported = {0};
    export_environment(&part->component->submission, &exported);
    for (size_t rank = 0; rank < layout->task_nodes.count; rank++)
        list_add(tasks, (struct task){
                            .part = part, .part_rank = (int64_t)rank, .command = part->component->command});
    for (size_t index = 0; index < layout->allocation.shares.count; index++, (*node_id)++) {
        const struct share *share = &layout->allocation.shares.items[index];
        struct numbers ranks = {0};
        list_each(node, &layout->task_nodes) {
            if (*node == (int64_t)index)
                list_add(&ranks, (int64_t)first + (node - layout->task_nodes.items));
        }
        struct strings variables = variables_for_node(run, part, index, *node_id, &ranks);
        struct process_limits limits = propagation_take_limits(&variables, share->memory);
        list_each(rank, &ranks) {
            struct task *task = &tasks->items[*rank];
            int64_t local_rank = rank - ranks.items;
            task->node = text_copy(run->session->engine->site->nodes.items[share->node].name);
            task->node_id = *node_id;
            task->is_first_on_node = local_rank == 0;
            task->limits = limits;
            task->has_search_path = env_get(&exported, "PATH") != NULL;
            int64_t gpus = gpus_of_task(part->request.details.tres_bind, share, local_rank, &task->errors);
            task->environment = variables_for_task(&variables, *rank, local_rank);
            if (!step_is_interactive(run))
                gres_variables_for_task(&task->environment, run->session->engine->site, share, gpus);
        }
    }
    return !part->component->multi_prog ||
           read_multi_prog(run->invocation, part->component, tasks->items + first, tasks->count - first);
}

/* ---- Where its streams lead ---- */

static int open_once(struct starter *starter, const char *path, const struct component *component,
                     bool is_own)
{
    enum open_mode mode = component->submission.details.open_mode;
    bool appends = mode == OPEN_MODE_DEFAULT ? starter->run->parts.count > 1 ||
                                                   starter->run->session->engine->site->append_by_default
                                             : mode == OPEN_MODE_APPEND;
    list_each(file, &starter->files) {
        if (text_equal(file->path, path))
            return file->descriptor;
    }
    /* Slurm makes no folder for a task's own file if its lines are labelled. */
    mode_t usual = umask(is_own ? starter->tasks_umask : (mode_t)component->submission.request.umask | 022);
    int descriptor = launch_open_output(path, appends, !(is_own && component->label));
    umask(usual);
    if (descriptor >= 0)
        list_add(&starter->files, (struct open_file){path, descriptor});
    return descriptor;
}

/* A pattern is "all", the number of the one task that has the stream, or a file's name. */
static bool names_file(const char *pattern, int64_t task_count, int64_t *only)
{
    return pattern && !text_equal_nocase(pattern, "all") &&
           !(text_to_number(pattern, only) && *only >= 0 && *only < task_count);
}

static const char *file_of(const struct request *request, const char *pattern, const struct path_owner *owner)
{
    return path_join(slurm_pattern_is_per_task(pattern) ? request->work_dir : request->submit_dir,
                     slurm_expand_pattern(pattern, owner));
}

/* `first` describes the part's first task, on its first node. */
static struct strings files_of_part(const struct step_run *run, const struct step_part *part,
                                    const char *pattern, const struct path_owner *first)
{
    enum { MOST_FILES = 20 };
    const struct layout *layout = &part->layout;
    struct strings files = {0};
    int64_t task_count = 0, only;
    list_each(each, &run->parts)
        task_count += (int64_t)each->layout.task_nodes.count;
    if (!names_file(pattern, task_count, &only))
        return files;
    size_t most = slurm_pattern_is_per_task(pattern) ? MOST_FILES : 1;
    for (size_t rank = 0; rank < layout->task_nodes.count && files.count < most; rank++) {
        int64_t share = layout->task_nodes.items[rank];
        struct path_owner owner = *first;
        owner.task += (int64_t)rank;
        owner.node_index += share;
        owner.node_name =
            run->session->engine->site->nodes.items[layout->allocation.shares.items[share].node].name;
        strings_add_once(&files, file_of(&part->component->submission.request, pattern, &owner));
    }
    return files;
}

void tasks_name_files(struct step_run *run)
{
    struct path_owner first = {.step = run->number};
    list_each(part, &run->parts) {
        const struct request *request = &part->component->submission.request;
        first.job = part->job;
        part->request.details.output_files = files_of_part(run, part, request->output, &first);
        part->request.details.error_files = files_of_part(run, part, request->error, &first);
        first.task += (int64_t)part->layout.task_nodes.count;
        first.node_index += (int64_t)part->layout.allocation.shares.count;
    }
}

static bool find_route(struct starter *starter, int64_t rank, enum stream stream, int *shared_input)
{
    static const char *const stream_names[] = {"stdin", "stdout", "stderr"};
    const struct task *task = &starter->tasks->items[rank];
    const struct request *request = &task->part->component->submission.request;
    const char *patterns[] = {request->input, request->output, text_or(request->error, request->output)};
    const char *pattern = patterns[stream];
    struct route *route = &starter->routes[rank][stream];
    int64_t only = starter->tasks->has_terminal ? 0 : rank;
    if (!names_file(pattern, (int64_t)starter->tasks->count, &only)) {
        *route = (struct route){only == rank ? (int)stream : -1, starter->tasks->has_terminal};
        return true;
    }
    struct path_owner owner = {task->part->job, starter->run->number, rank, task->node_id, task->node};
    route->is_own = slurm_pattern_is_per_task(pattern);
    const char *path = file_of(request, pattern, &owner);
    if (stream != STREAM_INPUT)
        route->descriptor = open_once(starter, path, task->part->component, route->is_own);
    else if (route->is_own || *shared_input == STDIN_FILENO)
        route->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    else
        route->descriptor = *shared_input;
    if (stream == STREAM_INPUT && !route->is_own)
        *shared_input = route->descriptor;
    if (route->descriptor >= 0)
        return true;
    if (route->is_own)
        return invocation_fail(starter->run->invocation,
                               "task %" PRId64 " launch failed: Slurmd could not connect IO", rank);
    return invocation_fail(starter->run->invocation, "Could not open %s file: %s", stream_names[stream],
                           strerror(errno));
}

/* A descriptor for the task, which the caller closes. */
static int connect_stream(struct starter *starter, size_t rank, enum stream stream)
{
    const struct component *component = starter->tasks->items[rank].part->component;
    const struct route *route = &starter->routes[rank][stream];
    int width =
        (int)strlen(text_format("%zu", starter->tasks->items[rank].part->layout.task_nodes.count - 1));
    const char *label =
        component->label && !starter->tasks->has_terminal ? text_format("%*zu: ", width, rank) : NULL;
    int descriptor;
    if (route->descriptor < 0 || (route->is_own && (stream == STREAM_INPUT || !label)))
        descriptor = fcntl(route->descriptor < 0 ? starter->nothing : route->descriptor, F_DUPFD_CLOEXEC,
                           STREAM_COUNT);
    else if (stream == STREAM_INPUT)
        descriptor = relay_add_input(starter->tasks->relay);
    else
        descriptor =
            relay_add_output(starter->tasks->relay, route->descriptor, label, !component->unbuffered);
    if (descriptor < 0)
        die("cannot connect task %zu: %s", rank, strerror(errno));
    return descriptor;
}

/* ---- Starting it ---- */

/* A name with a leading dot is taken from the working folder; a bare one is looked for on PATH, then there.
 */
static const char *program_of(const struct task *task)
{
    const char *name = task->command.items[0];
    if (name[0] == '.' && strchr(name, '/'))
        return text_format("%s/%s", task->work_dir, name);
    const char *search_path = task->has_search_path ? env_get(&task->environment, "PATH") : NULL;
    return *name ? program_find(name, text_or(search_path, "")) : name;
}

static void enter_work_dir(struct task *task, struct strings *errors)
{
    task->work_dir = task->part->component->submission.request.work_dir;
    if (chdir(task->work_dir) == 0)
        return;
    list_add(errors, text_format("couldn't chdir to `%s': %s: going to " FALLBACK_FOLDER " instead",
                                 task->work_dir, strerror(errno)));
    task->work_dir = FALLBACK_FOLDER;
    if (chdir(FALLBACK_FOLDER) < 0)
        list_add(errors, text_format("couldn't chdir to " FALLBACK_FOLDER " either: %s", strerror(errno)));
}

static void print_node_errors(const struct task *task, struct strings *errors, int descriptor)
{
    list_each(error, errors)
        dprintf(descriptor, "slurmstepd-%s: error: %s\n", task->node, *error);
    errors->count = 0;
}

/* Nobody else reads the task's pipe yet, so it must not fill up. */
static void print_for_task(const struct starter *starter, const struct buf *text, int descriptor)
{
    for (size_t at = 0; at < text->length; at += PIPE_BUF) {
        file_write_descriptor(descriptor, text->bytes + at,
                              (size_t)smaller_of(PIPE_BUF, (int64_t)(text->length - at)));
        if (text->length > PIPE_BUF)
            relay_make_room(starter->tasks->relay);
    }
}

struct hooked_task task_as_hooked(struct task *task)
{
    return (struct hooked_task){.environment = &task->environment,
                                .work_dir = task->work_dir,
                                .own_prolog = task->part->component->task_prolog,
                                .own_epilog = task->part->component->task_epilog};
}

static void run_prologs(struct starter *starter)
{
    struct hook_context context = step_hook_context(starter->run);
    starter->hooked = pool_array(starter->tasks->count, sizeof *starter->hooked);
    list_each(task, starter->tasks) {
        /* Slurm tries the folder once for the node, and again for each task. */
        if (task->is_first_on_node)
            enter_work_dir(task, &task->errors);
        enter_work_dir(task, &task->errors);
        list_each(variable, &task->environment)
            list_add(&task->epilog_environment, *variable);
        starter->hooked[task - starter->tasks->items] = task_as_hooked(task);
    }
    task_hooks_run_prologs(&context, starter->hooked, starter->tasks->count);
}

static void start_task(struct starter *starter, size_t rank)
{
    struct task *task = &starter->tasks->items[rank];
    const struct hooked_task *hooked = &starter->hooked[rank];
    struct strings errors = task->errors;
    task->errors = (struct strings){0};
    struct spawn spawn = {.argv = task->command,
                          .work_dir = task->work_dir,
                          .pid_variable = "SLURM_TASK_PID",
                          .limits = inheritance_limits(&task->limits),
                          .nice = propagation_nice(&task->environment, starter->run->session->engine->site),
                          .own_session = !starter->tasks->has_terminal || rank > 0};
    for (enum stream stream = STREAM_INPUT; stream <= STREAM_ERROR; stream++)
        spawn.streams[stream] = connect_stream(starter, rank, stream);
    spawn.inherited = mpi_connect_task(starter->tasks->mpi, rank);
    print_node_errors(task, &errors, spawn.streams[STREAM_ERROR]);
    print_for_task(starter, &hooked->output, spawn.streams[STREAM_OUTPUT]);
    errors = hooked->errors;
    task->outcome.exit_code = hooked->exit_code;
    if (task->outcome.exit_code == 0) {
        spawn.program = program_of(task);
        spawn.environment = task->environment;
        task->process = programs_start_task(&spawn, starter->run->spool);
    }
    if (task->process < 0) {
        task->outcome.exit_code = errno;
        list_add(&errors, text_format("execve(): %s: %s", spawn.program, strerror(task->outcome.exit_code)));
    }
    task->ended = task->process <= 0;
    print_node_errors(task, &errors, spawn.streams[STREAM_ERROR]);
    for (enum stream stream = STREAM_INPUT; stream <= STREAM_ERROR; stream++)
        close(spawn.streams[stream]);
    if (spawn.inherited)
        close(spawn.inherited);
}

bool tasks_start(struct step_run *run, struct tasks *tasks, bool is_aborted)
{
    struct starter starter = {
        .run = run, .tasks = tasks, .tasks_umask = (mode_t)variables_umask(run->parts.items)};
    *tasks = (struct tasks){.has_terminal = run->invocation->first->pty && isatty(STDIN_FILENO)};
    if (run->invocation->first->pty && !tasks->has_terminal) {
        complain("ioctl(TIOCGWINSZ): %s", strerror(ENOTTY));
        complain("Not using a pseudo-terminal, disregarding --pty option");
    }
    int64_t node_id = 0;
    size_t count = 0;
    list_each(part, &run->parts)
        count += part->layout.task_nodes.count;
    if (count > MAX_REAL_TASKS)
        return invocation_fail(run->invocation, "mocksched really runs at most %d tasks in a step, not %zu",
                               MAX_REAL_TASKS, count);
    list_each(part, &run->parts)
        if (!describe_part(run, part, &node_id, tasks))
            return false;
    if (!tasks_broadcast(run, tasks))
        return false;
    inheritance_shed();
    umask(starter.tasks_umask);

    int input = STDIN_FILENO;
    starter.routes = pool_array(count, sizeof *starter.routes);
    for (size_t rank = 0; rank < count; rank++)
        for (enum stream stream = STREAM_INPUT; stream <= STREAM_ERROR; stream++)
            if (!find_route(&starter, (int64_t)rank, stream, &input))
                return false;
    tasks->mpi = mpi_create(run, tasks);
    if (!tasks->mpi)
        return false;
    tasks->relay = relay_create(input);
    tasks->errors = starter.routes[0][STREAM_ERROR].descriptor;
    if (is_aborted)
        return true;
    starter.nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    os_adopt_orphans();
    run_prologs(&starter);
    for (size_t rank = 0; rank < tasks->count; rank++)
        start_task(&starter, rank);
    close(starter.nothing);
    return true;
}
