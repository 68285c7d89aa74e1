/* The schedulers that a site can be for, and what each takes for granted. */
#ifndef SITE_DIALECTS_H
#define SITE_DIALECTS_H

#include "site/site.h"

struct site_dialect {
    const char *name; /* for MockDialect, and of its folders in lib/ and bin/ */
    enum scheduler_kind scheduler;
    const char *administrator;
    struct habits habits;
    const char *defaults; /* Key=Value, with blanks between them, where they are not slurm.conf's */
};

/* In either case. NULL if there is none; a NULL name gives the default. */
const struct site_dialect *site_dialect(const char *name);
/* Ends with NULL. */
const char *const *site_dialect_names(void);

#endif
