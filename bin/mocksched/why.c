#include "report/why/why.h"
#include "base/fail.h"
#include "cluster/options.h"
#include "report/jobs.h"

extern const struct command cmd_mocksched_why;

static const struct option_row why_options[] = {
    {"json", .set = option_set_flag, .help = "print JSON"},
    {0},
};

static int why_run(const struct strings *words)
{
    bool as_json = false;
    struct strings labels = {0};
    struct jobs jobs = {0};

    if (!options_parse(why_options, words, OPTIONS_ANYWHERE, &as_json, &labels))
        return EXIT_USAGE;
    if (!labels.count) {
        complain("`why` needs the id of a job");
        return EXIT_USAGE;
    }
    struct session *session = session_open(&cmd_mocksched_why);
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
    .options = why_options,
    .run = why_run,
};
