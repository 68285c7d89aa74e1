#include "sge/qstat/quota_table.h"

extern const struct command cmd_qquotaAll;

static int qquotaAll_run(const struct strings *words)
{
    return quota_table_run(stdout, &cmd_qquotaAll, words);
}

const struct command cmd_qquotaAll = {
    .name = "qquotaAll",
    .synopsis = "",
    .summary = "another name for qquotatAll",
    .service = SERVICE_CONTROLLER,
    .options = quota_table_options,
    .run = qquotaAll_run,
};
