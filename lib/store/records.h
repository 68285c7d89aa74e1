/* The members of a job, for copying it and for the JSON of what has no column. Their names are part of the
 * stored format. */
#ifndef STORE_RECORDS_H
#define STORE_RECORDS_H

#include "base/record.h"

extern const struct member setting_members[];
extern const struct member range_members[];
extern const struct member request_members[];
/* Of struct job: what is not in the next table, but for ids and its place in the queue. */
extern const struct member progress_members[];
/* Of struct job: what a scheduling pass changes besides the reason. */
extern const struct member blocker_members[];
extern const struct member allocation_members[];
extern const struct member outcome_members[];

#endif
