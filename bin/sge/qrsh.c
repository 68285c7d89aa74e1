#include "sge/dialect.h"
#include "sge/submit/submission.h"

extern const struct command cmd_qrsh;

static const struct option_row *list_options(void)
{
    return sge_options_of(FORM_COMMAND);
}

static int run(const struct strings *words)
{
    return sge_run_interactive(stdout, &cmd_qrsh, FORM_COMMAND, words);
}

const struct command cmd_qrsh = {
    .name = "qrsh",
    .synopsis = "[options] [COMMAND [ARGUMENT...]]",
    .summary = "Run a command as a job, on this terminal's streams.",
    .notes =
        "It exits as COMMAND did. Unless -now n is given, it fails if the job cannot start at once.\n"
        "Without COMMAND it starts a login shell, and takes only qlogin's options and -nostdin.\n"
        "In a parallel job, `qrsh -inherit HOST COMMAND` runs a task in a free slot on one of the job's\n"
        "hosts. It takes only -cwd, -noshell, -nostdin, -pty, -v, -V, -verbose and -wd.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .list_options = list_options,
    .run = run,
};
