#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qalter;

static int run(const struct strings *words)
{
    return sge_alter(stdout, &cmd_qalter, words, 0, 0);
}

const struct command cmd_qalter = {
    .name = "qalter",
    .synopsis = "[options] job_task_list",
    .summary = "Change jobs that have been submitted.",
    .notes = SGE_JOB_LIST_NOTES
    "\nAn option replaces the whole of its list: -l drops the resources that it leaves out.\n"
    "Words after -- replace the script's arguments.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = sge_qalter_options,
    .run = run,
};
