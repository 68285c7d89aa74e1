#include "cluster/command.h"
#include "runner/daemon.h"

static int runner_run(const struct strings *words)
{
    runner_serve(words->count == 1 ? words->items[0] : NULL);
    return 0;
}

const struct command cmd_mocksched_runner = {
    .name = "runner",
    .synopsis = "FOLDER",
    .summary = "start and watch a cluster's jobs",
    .hidden = true,
    .run = runner_run,
};
