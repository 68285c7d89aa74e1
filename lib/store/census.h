/* How many jobs are in each state, with every task of an array, and a requeued job once. */
#ifndef STORE_CENSUS_H
#define STORE_CENSUS_H

#include "store/job.h"
#include "store/store.h"

struct census {
    int64_t total;
    int64_t completing; /* these count under no state yet */
    int64_t in_state[JOB_REQUEUED + 1];
};

struct census store_take_census(struct store *store);

#endif
