/* qstat's jobs and queues as XML. */
#ifndef SGE_QSTAT_LISTING_XML_H
#define SGE_QSTAT_LISTING_XML_H

#include "sge/qstat/listing.h"

void listing_print_xml(FILE *out, const struct listing *listing);

#endif
