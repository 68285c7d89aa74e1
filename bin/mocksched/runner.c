#include "runner/daemon.h"

#include <sys/stat.h>

#include "base/fail.h"
#include "machine/contact.h"

extern const struct command cmd_mocksched_runner;

static int runner_run(const struct strings *words)
{
    struct stat pipe;
    if (words->count != 1 || fstat(RUNNER_PIPE_DESCRIPTOR, &pipe) < 0 || !S_ISFIFO(pipe.st_mode))
        die("the runner is started by the other commands, when there is work for it");
    runner_serve(&cmd_mocksched_runner, words->items[0]);
    return 0;
}

const struct command cmd_mocksched_runner = {
    .name = "runner",
    .synopsis = "FOLDER",
    .summary = "start and watch a cluster's jobs",
    .hidden = true,
    .run = runner_run,
};
