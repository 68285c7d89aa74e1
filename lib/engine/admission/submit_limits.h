/* The limits that refuse a submission: counts of submitted jobs, and under DenyOnLimit any that the job
 * would break on its own. */
#ifndef ENGINE_ADMISSION_SUBMIT_LIMITS_H
#define ENGINE_ADMISSION_SUBMIT_LIMITS_H

#include "engine/accounting/bounds.h"
#include "engine/engine.h"

/* `new_jobs` is how many the submission adds, and `seconds` the job's time limit. */
bool submit_limits_allow(struct engine *engine, const struct bounds *bounds, const struct tres *wanted,
                         int64_t seconds, int64_t new_jobs, struct limit_hit *hit);

#endif
