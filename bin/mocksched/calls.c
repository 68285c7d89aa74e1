#include "cluster/call_log.h"
#include "report/listings.h"

struct calls_options {
    bool json, clear;
};

static const struct option_row calls_options[] = {
    {"json", .set = option_set_flag, .offset = offsetof(struct calls_options, json), .help = "print JSON"},
    {"clear", .set = option_set_flag, .offset = offsetof(struct calls_options, clear),
     .help = "empty the log instead"},
    {0},
};

static int calls_run(const struct strings *words)
{
    struct calls_options options = {0};
    options_read(calls_options, words, &options, NULL);

    struct session *session = session_open(NULL);
    if (options.clear)
        call_log_clear(session->home);
    else
        listing_of_calls(session, options.json);
    return 0;
}

const struct command cmd_mocksched_calls = {
    .name = "calls",
    .synopsis = "[OPTIONS]",
    .summary = "list the scheduler commands that were run",
    .notes =
        "A call that is still running, or was killed, has no exit status. The log keeps the last 4 to 8 MiB.",
    .options = calls_options,
    .run = calls_run,
};
