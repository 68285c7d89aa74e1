/* Fair share: who has lately used less than their share goes first. */
#ifndef ENGINE_ACCOUNTING_FAIRSHARE_H
#define ENGINE_ACCOUNTING_FAIRSHARE_H

#include "engine/engine.h"

/* Billing seconds of ended and running jobs, decayed by the site's half-life. NULL matches any. */
double fairshare_usage(struct engine *engine, const char *account, const char *user);
/* Between 0 and 1. */
double fairshare_factor(struct engine *engine, const char *account, const char *user);

/* Changes whenever the factors may have. */
int64_t fairshare_edition(struct engine *engine);

#endif
