#include "base/fail.h"
#include "cluster/folder.h"
#include "cluster/session.h"
#include "machine/host.h"

static int adopt_run(const struct strings *words)
{
    options_read(NULL, words, NULL, NULL);
    struct folder folder = folder_find(NULL);
    const char *home = folder.home;
    folder_check_owner(home);
    host_check(home, false);
    if (folder.state == FOLDER_READY && !runner_is_alive(home) && !host_forget(home))
        die_errno("cannot write to %s", home);
    session_read(session_open_at(home, SESSION_OF_COMMAND));
    return 0;
}

const struct command cmd_mocksched_adopt = {
    .name = "adopt",
    .synopsis = "",
    .summary = "take over a cluster from a machine that is gone",
    .notes =
        "A cluster with live jobs on one machine refuses all others. This declares that machine dead: the "
        "jobs that ran there suffer a node failure, and the rest go on here.",
    .run = adopt_run,
};
