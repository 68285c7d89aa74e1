/* Accounting records: one for each attempt to run a job or task that is over. */
#ifndef SGE_ACCOUNTING_RECORDS_H
#define SGE_ACCOUNTING_RECORDS_H

#include "store/jobs.h"

/* Those that were over at `time`, in the order in which they ended. An `id` of 0 takes every job's. */
struct jobs sge_records_find(struct store *store, int64_t id, int64_t time);
bool sge_records_exist(struct store *store, int64_t time);

/* Both are 0 for an attempt with no result. */
int64_t sge_record_start(const struct job *job);
int64_t sge_record_end(const struct job *job);

void sge_record_print(const struct site *site, const struct job *job);

#endif
