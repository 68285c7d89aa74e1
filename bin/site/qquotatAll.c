#include "sge/qstat/quota_table.h"

extern const struct command cmd_qquotatAll;

static int qquotatAll_run(const struct strings *words)
{
    return quota_table_run(stdout, &cmd_qquotatAll, words);
}

const struct command cmd_qquotatAll = {
    .name = "qquotatAll",
    .synopsis = "",
    .summary = "show each user's quotas, and how much of them is in use",
    .service = SERVICE_CONTROLLER,
    .options = quota_table_options,
    .run = qquotatAll_run,
};
