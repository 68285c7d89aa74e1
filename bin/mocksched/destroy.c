#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "runner/cluster_options.h"
#include "runner/removal.h"

static const struct option_row destroy_options[] = {{0}};

static int destroy_run(const struct strings *words)
{
    struct strings operands = {0};
    if (!options_parse(destroy_options, words, OPTIONS_ANYWHERE, NULL, &operands))
        return EXIT_USAGE;
    if (operands.count > 0) {
        complain("unexpected argument '%s'; %s names the cluster", operands.items[0], HOME_VARIABLE);
        return EXIT_USAGE;
    }
    const char *home = folder_current();
    folder_check_owner(home);
    /* The lock is the first file made and the last removed, so half a cluster has it too. */
    if (!folder_has_cluster(home) && access(path_join(home, FOLDER_SETUP_LOCK), F_OK) < 0)
        die("there is no cluster at %s", home);
    if (!removal_remove_cluster(home))
        fprintf(stderr, "mocksched: kept %s, which holds files that mocksched did not make\n", home);
    return 0;
}

const struct command cmd_mocksched_destroy = {
    .name = "destroy",
    .synopsis = "",
    .summary = "kill the cluster's jobs and remove it",
    .notes =
        "Only what mocksched made is removed: jobs' output files stay. It also works on a damaged cluster.",
    .options = destroy_options,
    .run = destroy_run,
};
