/* What is said of a site when a cluster is made from it. */
#ifndef REPORT_SITE_NOTICE_H
#define REPORT_SITE_NOTICE_H

#include "site/source.h"

/* Those of site_review(), and the mistakes that only this layer can see. */
struct findings site_findings(const struct site *site);
/* A few lines, or none for a site that is applied as it is written. */
void site_notice_print(FILE *out, const struct site *site);

#endif
