#include "report/status.h"
#include "cluster/folder.h"
#include "report/listings.h"

static int status_run(const struct strings *words)
{
    bool as_json = false;
    options_read(json_option, words, &as_json, NULL);
    struct folder folder = folder_find(NULL);
    const struct dialect *other = folder_other_default(&folder);
    struct other_cluster passed_over = {other, other ? folder_find(other).home : NULL};
    /* session_open() would make the default cluster. */
    struct session *session = session_open_at(folder.home, SESSION_OF_COMMAND);
    session_read(session);
    (as_json ? status_print_json : status_print)(session, &passed_over);
    return 0;
}

const struct command cmd_mocksched_status = {
    .name = "status",
    .synopsis = "[--json]",
    .summary = "say which cluster this is: its site, clock, mode and counts",
    .notes = "If there is no cluster, it says so, makes none, and exits with status 1.",
    .options = json_option,
    .run = status_run,
};
