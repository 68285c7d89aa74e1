/* qstat's jobs and queues as XML. */
#ifndef SGE_STATUS_LISTING_XML_H
#define SGE_STATUS_LISTING_XML_H

#include "sge/status/listing.h"

void listing_print_xml(const struct listing *listing);

#endif
