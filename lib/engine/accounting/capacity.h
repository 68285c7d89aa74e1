/* How much of a resource a partition or the whole cluster has. */
#ifndef ENGINE_ACCOUNTING_CAPACITY_H
#define ENGINE_ACCOUNTING_CAPACITY_H

#include "site/site.h"

/* `partition` is NULL for the cluster, and `name` is as in a limit. Billing counts as CPUs. */
int64_t capacity_of(const struct site *site, const struct partition *partition, enum tres_kind kind,
                    const char *name);

#endif
