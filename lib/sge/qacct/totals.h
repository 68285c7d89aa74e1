/* qacct's summaries: usage added up for each owner, queue and so on. */
#ifndef SGE_QACCT_TOTALS_H
#define SGE_QACCT_TOTALS_H

#include "sge/qacct/records.h"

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

struct total {
    const char *values[TOTAL_KEY_COUNT]; /* "" for a key that is not shown */
    struct sge_consumption used;
};

/* In the order of their values. */
struct totals {
    LIST_OF(struct total);
    struct pool *pool; /* that holds them, while each record has one of its own */
};

bool totals_take(const struct site *site, const struct total_keys *keys, const struct sge_record *record);
void totals_add(struct totals *totals, const struct total_keys *keys, const struct sge_record *record);
void totals_print(FILE *out, const struct totals *totals, const struct total_keys *keys);

#endif
