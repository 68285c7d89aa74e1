/* What keeps a pending job off nodes that seem to have room for it. */
#ifndef REPORT_WHY_SHARING_H
#define REPORT_WHY_SHARING_H

#include "report/why/why.h"

void why_explain_sharing(struct explanation *why);

#endif
