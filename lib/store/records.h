/* How the parts of a job are packed into their columns. Member names are part of the stored format. */
#ifndef STORE_RECORDS_H
#define STORE_RECORDS_H

#include "base/record.h"

extern const struct member setting_members[];
extern const struct member range_members[];
extern const struct member request_members[];
/* Of struct job: what has no column and is not in the next table. */
extern const struct member progress_members[];
/* Of struct job: what a scheduling pass changes besides the reason. */
extern const struct member blocker_members[];
extern const struct member allocation_members[];
extern const struct member outcome_members[];

#endif
