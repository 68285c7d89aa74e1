/* qacct: which records it takes, and how it shows or adds them up. */
#ifndef SGE_QACCT_QACCT_H
#define SGE_QACCT_QACCT_H

#include "cluster/session.h"
#include "sge/qacct/records.h"

/* A record as qacct -j shows it, and as an accounting file holds it. */
void sge_record_print(FILE *out, const struct sge_record *record);
/* False if the line has too few fields. */
bool sge_record_parse(const char *line, struct sge_record *record);

/* ---- totals.c ---- */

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

/* ---- qacct.c ---- */

struct qacct {
    struct total_keys keys;
    struct settings resources;
    bool lists_jobs, by_end_time, only_masters;
    const char *file, *job, *begin_text, *end_text;
    int64_t id; /* if `job` is one */
    struct range tasks;
    int64_t days, begin, end;
};

/* In an open snapshot, which it ends. Returns the exit status. */
int qacct_print(FILE *out, struct session *session, struct qacct *qacct);

#endif
