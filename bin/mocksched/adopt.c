#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "cluster/options.h"
#include "cluster/ownership.h"
#include "cluster/session.h"
#include "machine/contact.h"
#include "machine/host.h"

extern const struct command cmd_mocksched_adopt;

static const struct option_row adopt_options[] = {{0}};

static int adopt_run(const struct strings *words)
{
    if (!options_parse(adopt_options, words, OPTIONS_ANYWHERE, NULL, NULL))
        return EXIT_USAGE;
    const char *home = folder_current();
    folder_check_owner(home);
    host_check(home, false);
    if (ownership_of(home).state == FOLDER_READY && !runner_is_alive(home) && !host_forget(home))
        die("cannot write to %s: %s", home, strerror(errno));
    session_read(session_open_at(&cmd_mocksched_adopt, home));
    return 0;
}

const struct command cmd_mocksched_adopt = {
    .name = "adopt",
    .synopsis = "",
    .summary = "take over a cluster from a machine that is gone",
    .notes =
        "A cluster with live jobs on one machine refuses all others. This declares that machine dead: the "
        "jobs that ran there suffer a node failure, and the rest go on here.",
    .options = adopt_options,
    .run = adopt_run,
};
