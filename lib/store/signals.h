/* Signals on their way to a job's real processes. Ending, suspending and resuming need no row: the runner
 * reads those from the job's state. */
#ifndef STORE_SIGNALS_H
#define STORE_SIGNALS_H

#include "store/job.h"
#include "store/store.h"

#define EVERY_STEP (-1)

struct signal_order {
    const char *attempt;
    int signal;
    enum signal_target target;
    int64_t step;
};

struct signal_orders {
    LIST_OF(struct signal_order);
};

void store_add_signal(struct store *store, const struct signal_order *order);
bool store_has_signals(struct store *store);
/* Removes and returns them all, oldest first. */
struct signal_orders store_take_signals(struct store *store);

#endif
