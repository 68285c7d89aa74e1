/* The kinds of fault, and the options that each takes. */
#ifndef FAULT_KINDS_H
#define FAULT_KINDS_H

#include "cluster/command.h"
#include "store/faults.h"

enum fault_option {
    TAKES_COMMAND = 1 << 0,
    TAKES_JOB = 1 << 1,
    TAKES_NAME = 1 << 2,
    TAKES_SKIP = 1 << 3,
    TAKES_TIMES = 1 << 4,
    TAKES_FOR = 1 << 5,
    TAKES_RATE = 1 << 6,
    TAKES_SEED = 1 << 7,
    TAKES_AFTER = 1 << 8,
    TAKES_DELAY = 1 << 9,
    TAKES_POLLS = 1 << 10,
    TAKES_EXIT = 1 << 11,
    TAKES_STDOUT = 1 << 12,
    TAKES_STDERR = 1 << 13,
};

enum fault_reach { REACHES_JOBS, REACHES_CONTROLLER, REACHES_ACCOUNTING, REACHES_ALL };

struct fault_kind_row {
    const char *name;
    enum fault_reach reach;
    bool is_fatal;  /* to the command */
    unsigned takes; /* enum fault_option */
    unsigned needs; /* one of these */
    const char *help;
};

extern const struct fault_kind_row fault_kinds[FAULT_KINDS];

bool fault_reaches(enum fault_kind kind, const struct command *command);

#endif
