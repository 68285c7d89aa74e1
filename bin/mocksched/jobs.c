#include "report/jobs.h"
#include "cluster/options.h"

extern const struct command cmd_mocksched_jobs;

static const struct option_row jobs_options[] = {
    {"json", .set = option_set_flag, .help = "print JSON"},
    {0},
};

static int jobs_run(const struct strings *words)
{
    bool as_json = false;
    struct strings labels = {0};
    struct jobs jobs = {0};

    if (!options_parse(jobs_options, words, OPTIONS_ANYWHERE, &as_json, &labels))
        return EXIT_USAGE;
    struct session *session = session_open(&cmd_mocksched_jobs);
    session_read(session);
    if (!jobs_select(session, &labels, &jobs))
        return EXIT_USAGE;
    (as_json ? jobs_print_json : jobs_print)(session, &jobs);
    return 0;
}

const struct command cmd_mocksched_jobs = {
    .name = "jobs",
    .synopsis = "[--json] [ID...]",
    .summary = "list every job that the cluster has had",
    .notes = "No fault affects it, and it never forgets a job. A requeued job is listed once, as its last "
             "attempt.",
    .options = jobs_options,
    .run = jobs_run,
};
