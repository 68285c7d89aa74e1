/* Times and durations as Slurm's commands read and print them, in the local time zone. */
#ifndef SLURM_TEXT_TIMES_H
#define SLURM_TEXT_TIMES_H

#include "base/units.h"

/* Which day a time without a date falls on. */
enum time_lean { LEAN_FUTURE, LEAN_PAST };

/* "now+1hour", "tomorrow", "16:00", "noon", "2030-01-02T03:04", "01/02/30" and so on. On failure `complaint`
 * (may be NULL) gets the line that Slurm prints on stderr, without its line end, or NULL if it prints none.
 */
bool slurm_time_parse(const char *text, int64_t now, enum time_lean lean, int64_t *time,
                      const char **complaint);

/* As SLURM_TIME_FORMAT asks; `now` serves its "relative". 0 and UNLIMITED are "Unknown". */
const char *slurm_time_text(int64_t time, int64_t now);
/* "2030-01-02T03:04:05", whatever SLURM_TIME_FORMAT says. */
const char *slurm_time_standard(int64_t time);
/* "Wed Jan 02 03:04:05 2030", which heads long listings. */
const char *slurm_time_banner(int64_t time);
/* The start of the local day that holds `time`. */
int64_t slurm_midnight(int64_t time);

/* squeue's and sinfo's "5:00", "1:30:00", "2-00:00:00" or "UNLIMITED". For "01:30:00" see duration_clock().
 */
const char *slurm_duration_short(int64_t seconds);
/* sacct's CPU times: "00:01.250", "01:02:03". */
const char *slurm_cpu_time_text(int64_t microseconds);

#endif
