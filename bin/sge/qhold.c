#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qhold;

static int run(const struct strings *words)
{
    struct sge_alteration alteration = {.draft.holds_added = HOLD_USER};
    int status;
    return sge_read_alteration(stdout, &cmd_qhold, words, &alteration, &status)
               ? sge_alter(stdout, &cmd_qhold, &alteration)
               : status;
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
