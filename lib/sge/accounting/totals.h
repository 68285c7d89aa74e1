/* qacct's summaries: usage added up for each owner, queue and so on. */
#ifndef SGE_ACCOUNTING_TOTALS_H
#define SGE_ACCOUNTING_TOTALS_H

#include "store/jobs.h"

/* In the order of their columns. */
enum total_key {
    BY_HOST,
    BY_QUEUE,
    BY_GROUP,
    BY_OWNER,
    BY_PROJECT,
    BY_DEPARTMENT,
    BY_PARALLEL_ENV,
    BY_SLOTS,
    BY_RESERVATION,
    BY_ACCOUNT,
    TOTAL_KEY_COUNT
};

struct total_keys {
    bool shown[TOTAL_KEY_COUNT];
    const char *wanted[TOTAL_KEY_COUNT]; /* NULL: any value */
};

bool totals_take(const struct site *site, const struct total_keys *keys, const struct job *record);
void totals_print(const struct site *site, const struct total_keys *keys, const struct jobs *records);

#endif
