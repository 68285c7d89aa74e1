/* What is said of a site when a cluster is made from it. */
#ifndef REPORT_SITE_NOTICE_H
#define REPORT_SITE_NOTICE_H

#include "site/source.h"

/* Why a script of the site does not load, with its file and line; or NULL. */
const char *site_script_problem(const struct site *site);
/* Dies of that, as the real controller would not start. */
void site_require_scripts(const struct site *site);
/* A few lines, or none for a site that is applied as it is written. */
void site_notice_print(FILE *out, const struct site *site);

#endif
