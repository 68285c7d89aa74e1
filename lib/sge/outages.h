/* What Grid Engine's commands print when the master does not answer, or there is no accounting file. */
#ifndef SGE_OUTAGES_H
#define SGE_OUTAGES_H

#include "fault/outage.h"

extern const struct outage_words sge_outages;

#endif
