/* Keeps the tallies and the cluster's counts in step with the jobs. */
#ifndef ENGINE_ACCOUNTING_BOOKS_H
#define ENGINE_ACCOUNTING_BOOKS_H

#include "engine/engine.h"

/* Counts an active row in (1) or out (-1). */
void books_count(struct engine *engine, const struct job *job, int64_t sign);
/* For an attempt that is over. */
void books_charge(struct engine *engine, const struct job *job);
void books_save(struct engine *engine);
/* A tally's recent usage, as it has decayed by now. */
double books_recent_usage(const struct engine *engine, const struct tally *tally);

#endif
