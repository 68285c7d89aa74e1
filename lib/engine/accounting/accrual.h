/* Limits on how many pending jobs gain priority with age. A job takes a place under each of its limits when
 * it becomes eligible, or else waits for one, in the order of submission. An array's tasks take theirs from
 * the lowest up. */
#ifndef ENGINE_ACCOUNTING_ACCRUAL_H
#define ENGINE_ACCOUNTING_ACCRUAL_H

#include "engine/engine.h"

/* During the change of a pending job, once its eligible time is known. Gives what it has to wait for, which
 * is for accrual_await() after the change, or 0. */
int64_t accrual_assess(struct engine *engine, struct job *job);
void accrual_await(struct engine *engine, const struct job *job, int64_t topic);
/* At the start of any change of a job, which may free its places. */
void accrual_note_change(struct engine *engine, const struct job *job);
/* The key of the next job that may have such a place, which is to be reviewed, or 0. */
int64_t accrual_next_heir(struct engine *engine);

#endif
