#include "base/fail.h"
#include "cluster/session.h"
#include "report/usage.h"

extern const struct command cmd_mp;

static const struct option_row mp_options[] = {{0}};

static int mp_run(const struct strings *words)
{
    struct strings operands = {0};

    if (!options_parse(mp_options, words, OPTIONS_ANYWHERE, NULL, &operands))
        return 1;
    if (operands.count > 0)
        die("unexpected argument '%s'", operands.items[0]);
    struct session *session = session_open(&cmd_mp);
    session_read(session);
    struct account_usages projects = usage_by_account(session->engine, session->user);
    session_end(session);
    usage_print_projects(&projects);
    return 0;
}

const struct command cmd_mp = {
    .name = "mp",
    .synopsis = "",
    .summary = "show the core-hours and GPU-hours that your projects have used and have left",
    .options = mp_options,
    .run = mp_run,
};
