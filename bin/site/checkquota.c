#include "cluster/session.h"
#include "report/usage.h"

extern const struct command cmd_checkquota;

static int checkquota_run(const struct strings *words)
{
    struct session *session = session_open_plain(&cmd_checkquota, words);
    struct account_usages projects = usage_by_account(session->engine, session->user);
    session_end(session);
    usage_print_projects(&projects);
    const char *disk = settings_get(&session->engine->site->settings, "MockDiskQuota");
    if (disk)
        printf("\nDisk allowance of each project: %s (not enforced)\n", disk);
    return 0;
}

const struct command cmd_checkquota = {
    .name = "checkquota",
    .synopsis = "",
    .summary = "show the hours that your projects have used and have left, and their disk allowance",
    .run = checkquota_run,
};
