#include "base/fail.h"
#include "cluster/waiting.h"
#include "report/jobs.h"

static const struct option_row wait_options[] = {
    {.name = "advance",
     .set = option_set_flag,
     .offset = offsetof(struct await, advance),
     .help = "jump the clock over time in which no real process runs"},
    {.name = "timeout",
     .value = "DURATION",
     .set = option_set_duration,
     .offset = offsetof(struct await, timeout),
     .help = "give up after this much real time"},
    {.name = "state",
     .value = "STATE",
     .set = option_set_text,
     .offset = offsetof(struct await, state),
     .help = "wait for this state, such as RUNNING or Eqw, instead of the end"},
    {0},
};

static int wait_run(const struct strings *words)
{
    struct await await = {.timeout = UNLIMITED};
    options_read(wait_options, words, &await, &await.labels);
    if (await.state && await.labels.count == 0)
        die_usage("--state needs the id of a job");
    struct session *session = session_open(NULL);
    await.labels = jobs_single_labels(session, &await.labels);
    return (int)await_jobs(session, &await);
}

const struct command cmd_mocksched_wait = {
    .name = "wait",
    .synopsis = "[OPTIONS] [ID...]",
    .summary = "wait until those jobs, or all, have ended",
    .notes = "The exit status is 0 if all succeeded or reached the state, 1 if some did not, 2 for a mistake "
             "in the arguments or an unknown id, 3 if the rest cannot go on without outside action, and 124 "
             "after the "
             "time-out.",
    .options = wait_options,
    .run = wait_run,
};
