#include "report/why/why.h"
#include "base/fail.h"
#include "report/jobs.h"
#include "report/listings.h"

static int why_run(const struct strings *words)
{
    bool as_json = false;
    struct strings labels = {0};
    struct jobs jobs = {0};

    options_read(json_option, words, &as_json, &labels);
    if (!labels.count)
        die_usage("`why` needs the id of a job");
    struct session *session = session_open(NULL);
    session_read(session);
    if (!jobs_select(session, &labels, &jobs))
        return EXIT_USAGE;
    (as_json ? why_print_json : why_print)(session, &jobs);
    return 0;
}

const struct command cmd_mocksched_why = {
    .name = "why",
    .synopsis = "[--json] ID...",
    .summary = "say why a job waits, or how it ended",
    .notes = "An expected start assumes that every job runs to its time limit.",
    .options = json_option,
    .run = why_run,
};
