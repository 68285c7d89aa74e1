#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qrls;

static int run(const struct strings *words)
{
    return sge_alter(stdout, &cmd_qrls, words, 0, HOLD_USER);
}

const struct command cmd_qrls = {
    .name = "qrls",
    .synopsis = "[options] job_task_list",
    .summary = "Release jobs from their holds.",
    .notes = SGE_JOB_LIST_NOTES,
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = sge_qrls_options,
    .run = run,
};
