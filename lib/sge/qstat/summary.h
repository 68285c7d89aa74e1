/* qstat -g c: one line for each queue. */
#ifndef SGE_QSTAT_SUMMARY_H
#define SGE_QSTAT_SUMMARY_H

#include "sge/qstat/listing.h"

void summary_print(FILE *out, const struct listing *listing);

#endif
