#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qhold;

static int run(const struct strings *words)
{
    return sge_alter(stdout, &cmd_qhold, words, HOLD_USER, 0);
}

const struct command cmd_qhold = {
    .name = "qhold",
    .synopsis = "[options] job_task_list",
    .summary = "Keep jobs from starting.",
    .notes = SGE_JOB_LIST_NOTES,
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = sge_qhold_options,
    .run = run,
};
