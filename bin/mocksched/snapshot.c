#include "cluster/snapshot.h"
#include "base/fail.h"
#include "cluster/folder.h"

static int snapshot_run(const struct strings *words)
{
    struct strings operands = {0};
    options_read(NULL, words, NULL, &operands);
    if (operands.count != 1 || text_empty(operands.items[0]) || text_equal(operands.items[0], "-"))
        die_usage("name one file to save the cluster in");
    snapshot_save(session_open_at(folder_find_only().home, SESSION_OF_COMMAND), operands.items[0]);
    return 0;
}

const struct command cmd_mocksched_snapshot = {
    .name = "snapshot",
    .synopsis = "FILE",
    .summary = "save the cluster in one file",
    .notes =
        "`mocksched init --from FILE` and `mocksched run --from FILE` make a simulated cluster from it. The "
        "file holds the site, the jobs with their scripts, the faults and the calls. It holds no "
        "environment, and none of the values given with --export or -v. An earlier snapshot of that name "
        "is replaced, and any other file is left alone. With two default clusters, MOCKSCHED_HOME must "
        "choose one.",
    .run = snapshot_run,
};
