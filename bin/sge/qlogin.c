#include "sge/dialect.h"
#include "sge/submit/submission.h"

extern const struct command cmd_qlogin;

static const struct option_row *list_options(void)
{
    return sge_options_of(FORM_QLOGIN);
}

static int run(const struct strings *words)
{
    return sge_run_interactive(stdout, &cmd_qlogin, FORM_QLOGIN, words);
}

const struct command cmd_qlogin = {
    .name = "qlogin",
    .synopsis = "[options]",
    .summary = "Start a login shell as a job.",
    .notes =
        "The shell is $SHELL, in the home folder, on this command's own streams. The job ends with either,\n"
        "and qlogin exits as the shell did. Unless -now n is given, it fails if the job cannot start at "
        "once.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .list_options = list_options,
    .run = run,
};
