#include "report/jobs.h"
#include "base/fail.h"
#include "report/listings.h"

static int jobs_run(const struct strings *words)
{
    bool as_json = false;
    struct strings labels = {0};
    struct jobs jobs = {0};

    options_read(json_option, words, &as_json, &labels);
    struct session *session = session_open(NULL);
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
    .options = json_option,
    .run = jobs_run,
};
