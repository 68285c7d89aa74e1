/* qstat -g c: one line for each queue. */
#ifndef SGE_STATUS_SUMMARY_H
#define SGE_STATUS_SUMMARY_H

#include "sge/status/listing.h"

void summary_print(const struct listing *listing);

#endif
