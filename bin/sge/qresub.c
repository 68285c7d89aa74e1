#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qresub;

static int run(const struct strings *words)
{
    return sge_resubmit(stdout, &cmd_qresub, words);
}

const struct command cmd_qresub = {
    .name = "qresub",
    .synopsis = "[options] job_id_list",
    .summary = "Submit copies of jobs that are waiting or running.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = sge_qresub_options,
    .run = run,
};
