/* Faults that users have asked for. lib/fault/ says what they mean. */
#ifndef STORE_FAULTS_H
#define STORE_FAULTS_H

#include "store/store.h"

struct fault {
    int64_t id;
    int kind;             /* enum fault_kind */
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
