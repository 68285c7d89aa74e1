#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "cluster/command.h"

static int bats_run(const struct strings *words)
{
    options_read(NULL, words, NULL, NULL);
    const char *path = path_join(path_folder(path_folder(os_executable())), "share/mocksched/helpers.bash");
    if (access(path, R_OK) < 0)
        die_errno("the helpers for bats were not installed with this executable: %s", path);
    puts(path);
    return 0;
}

const struct command cmd_mocksched_bats = {
    .name = "bats",
    .synopsis = "",
    .summary = "print the path of the helpers for bats",
    .notes = "Start a .bats file with `load \"$(mocksched bats)\"`. Then call `mocksched_setup [OPTIONS]` in "
             "setup() and `mocksched_teardown` in teardown(), and each test has a cluster of its own. "
             "A test may call mocksched_jobs, mocksched_calls, mocksched_fault, mocksched_advance and "
             "mocksched_wait.",
    .run = bats_run,
};
