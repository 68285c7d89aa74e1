/* srun --bcast: the tasks run a copy of the program. */
#include "slurm/sbcast/broadcast.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "machine/programs.h"
#include "slurm/cli/console.h"
#include "slurm/srun/tasks.h"

/* NULL if there is none to run. */
static const char *find_program(const struct component *component)
{
    const char *path = path_join(component->submission.request.work_dir,
                                 program_find(component->command.items[0], getenv("PATH")));
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, R_OK | X_OK) == 0 ? path
                                                                                                 : NULL;
}

static struct broadcast read_options(const struct submission *submission, const struct site *site)
{
    const struct given_option *libraries = submission_given(submission, "send-libs");
    const struct given_option *excluded = submission_given(submission, "bcast-exclude");

    return (struct broadcast){.force = true,
                              .preserve = true,
                              .sends_libraries =
                                  libraries ? !libraries->value || text_is_among(libraries->value, "yes y")
                                            : broadcast_usually_sends_libraries(site),
                              .excluded = excluded ? excluded->value : broadcast_usually_excluded(site)};
}

/* Only an absolute path counts. In a folder, each node has a copy of its own. */
static const char *destination_of(const struct step_run *run, const struct task *task)
{
    const struct submission *submission = &task->part->component->submission;
    const char *path = submission_given(submission, "bcast")->value;

    if (!path || *path != '/')
        path = text_format("%s/", broadcast_folder(run->session->engine->site, submission->request.work_dir));
    if (!text_ends_with(path, "/"))
        return path;
    return text_format("%sslurm_bcast_%" PRId64 ".%" PRId64 "_%s", path, task->part->job->id, run->number,
                       task->node);
}

static void use_copy(struct task *task, const char *copy, bool has_libraries)
{
    const char *search_path = env_get(&task->environment, "LD_LIBRARY_PATH");
    struct strings command = {0};

    list_each(word, &task->command)
        list_add(&command, command.count ? *word : copy);
    task->command = command;
    if (has_libraries)
        env_set(&task->environment, "LD_LIBRARY_PATH",
                text_format("%s" BROADCAST_LIBRARIES "%s%s", copy, search_path ? ":" : "",
                            text_or(search_path, "")));
}

static bool broadcast_part(const struct step_run *run, const struct step_part *part, struct tasks *tasks)
{
    struct broadcast broadcast = read_options(&part->component->submission, run->session->engine->site);
    bool all_sent = true;

    broadcast.source = find_program(part->component);
    if (!broadcast.source)
        return console_fatal("Can not execute %s", part->component->command.items[0]);
    list_each(task, tasks) {
        if (task->part != part)
            continue;
        const char *destination = destination_of(run, task);
        if (task->is_first_on_node && !(all_sent && text_equal(destination, broadcast.destination))) {
            struct strings node = {0};
            list_add(&node, task->node);
            broadcast.destination = destination;
            all_sent &= broadcast_send(&broadcast, &node) == 0;
        }
        use_copy(task, destination, broadcast.sends_libraries);
    }
    return all_sent || console_fatal("Failed to broadcast '%s'. Step launch aborted.", broadcast.source);
}

bool tasks_broadcast(struct step_run *run, struct tasks *tasks)
{
    list_each(part, &run->parts) {
        if (!submission_given(&part->component->submission, "bcast") || part->component->multi_prog ||
            broadcast_part(run, part, tasks))
            continue;
        run->invocation->status = STATUS_FAILURE;
        return false;
    }
    return true;
}
