#include "cluster/advance.h"
#include "base/fail.h"
#include "cluster/options.h"

extern const struct command cmd_mocksched_advance;

static const struct option_row advance_options[] = {{0}};

static int advance_run(const struct strings *words)
{
    struct strings operands = {0};
    int64_t seconds;
    if (!options_parse(advance_options, words, OPTIONS_ANYWHERE, NULL, &operands))
        return EXIT_USAGE;
    if (operands.count != 1) {
        complain("give one duration, such as 90s, 15m, 2h, 3d or 1-12:00:00");
        return EXIT_USAGE;
    }
    if (!duration_parse(operands.items[0], &seconds)) {
        complain("'%s' is not a duration with a unit, such as 90s, 15m, 2h, 3d or 1-12:00:00",
                 operands.items[0]);
        return EXIT_USAGE;
    }
    advance_by(session_open(&cmd_mocksched_advance), seconds);
    return 0;
}

const struct command cmd_mocksched_advance = {
    .name = "advance",
    .synopsis = "DURATION",
    .summary = "move the cluster's clock on",
    .notes =
        "DURATION needs a unit: 90s, 15m, 2h, 3d or 1-12:00:00. The command returns when all that fell due "
        "has "
        "happened. A job that really runs gets its warning signal, a moment to react, and then its time-out.",
    .options = advance_options,
    .run = advance_run,
};
