#include "cluster/advance.h"
#include "base/fail.h"

static const struct option_row advance_options[] = {
    {.name = "pause",
     .value = "DURATION",
     .set = option_set_duration,
     .help = "the real time that a job gets after its start, and after a warning signal"},
    {0},
};

static int advance_run(const struct strings *words)
{
    struct strings operands = {0};
    int64_t seconds, pause = USUAL_PAUSE;
    options_read(advance_options, words, &pause, &operands);
    if (operands.count != 1)
        die_usage("give one duration, such as 90s, 15m, 2h, 3d or 1-12:00:00");
    if (!duration_parse(operands.items[0], &seconds))
        die_usage("'%s' is not a duration with a unit, such as 90s, 15m, 2h, 3d or 1-12:00:00",
                  operands.items[0]);
    advance_by(session_open(NULL), seconds, pause);
    return 0;
}

const struct command cmd_mocksched_advance = {
    .name = "advance",
    .synopsis = "[--pause DURATION] DURATION",
    .summary = "move the cluster's clock on",
    .notes = "DURATION needs a unit: 90s, 15m, 2h, 3d or 1-12:00:00. The command returns when all that fell "
             "due has happened. A job that really runs gets its warning signal, a moment to react, and then "
             "its time-out.",
    .options = advance_options,
    .run = advance_run,
};
