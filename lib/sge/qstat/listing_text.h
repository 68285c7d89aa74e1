/* qstat's tables of jobs and queues. */
#ifndef SGE_QSTAT_LISTING_TEXT_H
#define SGE_QSTAT_LISTING_TEXT_H

#include "sge/qstat/listing.h"

void listing_print_text(FILE *out, const struct listing *listing);
void sge_print_rule(FILE *out, char letter, int length);

#endif
