/* How use fades. It is calculated at each multiple of PriorityCalcPeriod: what jobs have used since the last
 * one is posted, and the whole decays by one period, or is cleared if a PriorityUsageResetPeriod has ended.
 * No timer does that. A sum changes only with its jobs, and any later value follows from a formula, so it is
 * the same whoever asks and however the clock was moved. */
#ifndef ENGINE_ACCOUNTING_DECAY_H
#define ENGINE_ACCOUNTING_DECAY_H

#include "store/tallies.h"

/* The last multiple of the period, at or before `time`. */
int64_t decay_period_start(const struct site *site, int64_t time);
/* The first calculation after `time` that clears all use, or UNLIMITED. */
int64_t decay_next_reset(const struct site *site, int64_t time);

/* One resource of a struct use. */
struct use_line {
    bool no_decay;
    int64_t since;
    double rate, posted, recent;
};
struct use_line use_line_of(const struct use *use, int kind, const char *name);

/* Both bring the sums forward to `time`, supposing that the same jobs have run all the while. */
void decay_line(const struct site *site, struct use_line *line, int64_t time);
void decay_use(const struct site *site, struct use *use, int64_t time);

#endif
