#include "sge/qquota/quotas.h"

extern const struct command cmd_qquotatAll;

static int qquotatAll_run(const struct strings *words)
{
    quota_table_print(stdout, session_open_plain(&cmd_qquotatAll, words));
    return 0;
}

const struct command cmd_qquotatAll = {
    .name = "qquotatAll",
    .synopsis = "",
    .summary = "show each user's quotas, and how much of them is in use",
    .service = SERVICE_CONTROLLER,
    .run = qquotatAll_run,
};
