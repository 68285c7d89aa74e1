/* The kinds of fault. A row says what a kind reaches, which options it takes, and how it ends a job. */
#ifndef FAULT_KINDS_H
#define FAULT_KINDS_H

#include "store/faults.h"
#include "store/job.h"

/* Stored: only append. */
enum fault_kind {
    FAULT_SOCKET_TIMEOUT,
    FAULT_LOST_REPLY,
    FAULT_CONTROLLER_DOWN,
    FAULT_DATABASE_DOWN,
    FAULT_ACCOUNTING_DISABLED,
    FAULT_SLOW,
    FAULT_NOISE,
    FAULT_ERROR,
    FAULT_ACCOUNTING_LAG,
    FAULT_START_DELAY,
    FAULT_OUT_OF_MEMORY,
    FAULT_TIMEOUT,
    FAULT_NODE_FAIL,
    FAULT_PREEMPT,
    FAULT_CANCEL,
    FAULT_EXIT,
    FAULT_LAUNCH_FAILED,
    FAULT_ERROR_STATE,
    FAULT_KINDS,
};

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

/* The daemon that the real command talks to, which decides the faults that reach it. */
enum service { SERVICE_NONE, SERVICE_CONTROLLER, SERVICE_ACCOUNTING, SERVICE_BOTH };

enum fault_reach { REACHES_JOBS, REACHES_CONTROLLER, REACHES_ACCOUNTING, REACHES_ALL };

struct fault_ending {
    enum job_state state; /* JOB_PENDING: the kind ends no job */
    enum requeue_mode requeue_mode;
    enum launch_failure launch_failure; /* it then strikes before any process starts */
    bool always_requeues;               /* even a job that may not be requeued */
    const char *message;
};

struct fault_kind_row {
    const char *name;
    enum fault_reach reach;
    bool is_fatal;  /* to the command */
    unsigned takes; /* enum fault_option */
    unsigned needs; /* one of these */
    const char *help;
    struct fault_ending ending;
};

extern const struct fault_kind_row fault_kinds[FAULT_KINDS];

/* How a dialect's commands behave when their daemons do not. */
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
