/* How a dialect's commands behave when their daemons do not. */
#ifndef FAULT_OUTAGE_H
#define FAULT_OUTAGE_H

#include "fault/kinds.h"

struct outage {
    const char *output, *error; /* whole lines, or NULL */
    int exit_code;
};

struct outage_words {
    enum fault_kind foreign_kind; /* the one kind that this scheduler does not have */
    /* For FAULT_SOCKET_TIMEOUT, FAULT_CONTROLLER_DOWN, FAULT_DATABASE_DOWN and FAULT_ACCOUNTING_DISABLED. */
    struct outage (*describe)(enum fault_kind kind, const char *command, const struct strings *words,
                              const char *host);
    /* Whether this call asks after jobs. */
    bool (*is_queue_query)(const char *command, const struct strings *words);
};

#endif
