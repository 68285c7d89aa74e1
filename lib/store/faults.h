/* Faults that users have asked for. Enum values are stored: only append. */
#ifndef STORE_FAULTS_H
#define STORE_FAULTS_H

#include "store/store.h"

enum fault_kind {
    /* Of commands */
    FAULT_SOCKET_TIMEOUT,
    FAULT_LOST_REPLY,
    FAULT_CONTROLLER_DOWN,
    FAULT_DATABASE_DOWN,
    FAULT_ACCOUNTING_DISABLED,
    FAULT_SLOW,
    FAULT_NOISE,
    FAULT_ERROR,
    FAULT_ACCOUNTING_LAG,
    /* Of jobs */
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

struct fault {
    int64_t id;
    enum fault_kind kind;
    struct strings words; /* as typed after the kind */

    /* What it selects */
    struct strings commands;
    int64_t job_id, job_task;
    const char *job_name; /* a pattern */
    int64_t skip;
    int64_t times; /* 0: no bound, but no job twice */
    int64_t until; /* UNLIMITED if it does not expire */
    double rate;
    int64_t seed;

    /* What it does */
    int64_t after, delay, polls;
    int exit_code;
    const char *output, *error;

    int64_t seen, fired; /* commands or jobs that it selected, and that it struck */
};

struct faults {
    LIST_OF(struct fault);
};

/* Oldest first. */
struct faults store_load_faults(struct store *store);
void store_save_fault(struct store *store, const struct fault *fault);
void store_remove_fault(struct store *store, int64_t id);

#endif
