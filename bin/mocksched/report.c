#include "report/postmortem.h"

static int report_run(const struct strings *words)
{
    options_read(NULL, words, NULL, NULL);
    postmortem_print(session_open(NULL));
    return 0;
}

const struct command cmd_mocksched_report = {
    .name = "report",
    .synopsis = "",
    .summary = "show the jobs, the calls and the ends of the jobs' files",
    .notes = "The pytest fixture and the helpers for bats show this when a test fails. It holds at most 20 "
             "jobs, 40 rows of calls, and 20 lines of each file.",
    .run = report_run,
};
