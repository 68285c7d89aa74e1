/* What a site's prologs have done to a job that waits again. */
#ifndef REPORT_WHY_PROLOGS_H
#define REPORT_WHY_PROLOGS_H

#include "report/why/why.h"

void why_explain_prologs(struct explanation *why);

#endif
