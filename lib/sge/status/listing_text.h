/* qstat's tables of jobs and queues. */
#ifndef SGE_STATUS_LISTING_TEXT_H
#define SGE_STATUS_LISTING_TEXT_H

#include "sge/status/listing.h"

void listing_print_text(const struct listing *listing);
void sge_print_rule(char letter, int length);

#endif
