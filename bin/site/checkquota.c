#include "base/fail.h"
#include "cluster/session.h"
#include "report/usage.h"

extern const struct command cmd_checkquota;

static const struct option_row checkquota_options[] = {{0}};

static int checkquota_run(const struct strings *words)
{
    struct strings operands = {0};

    if (!options_parse(checkquota_options, words, OPTIONS_ANYWHERE, NULL, &operands))
        return 1;
    if (operands.count > 0)
        die("unexpected argument '%s'", operands.items[0]);
    struct session *session = session_open(&cmd_checkquota);
    session_read(session);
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
    .options = checkquota_options,
    .run = checkquota_run,
};
