#include "cluster/session.h"
#include "report/usage.h"

extern const struct command cmd_mp;

static int mp_run(const struct strings *words)
{
    struct session *session = session_open_plain(&cmd_mp, words);
    struct account_usages projects = usage_by_account(session->engine, session->user);
    session_end(session);
    usage_print_projects(&projects);
    return 0;
}

const struct command cmd_mp = {
    .name = "mp",
    .synopsis = "",
    .summary = "show the core-hours and GPU-hours that your projects have used and have left",
    .run = mp_run,
};
