#include "sge/qquota/quotas.h"

extern const struct command cmd_qquotaAll;

static int qquotaAll_run(const struct strings *words)
{
    quota_table_print(stdout, session_open_plain(&cmd_qquotaAll, words));
    return 0;
}

const struct command cmd_qquotaAll = {
    .name = "qquotaAll",
    .synopsis = "",
    .summary = "another name for qquotatAll",
    .service = SERVICE_CONTROLLER,
    .run = qquotaAll_run,
};
