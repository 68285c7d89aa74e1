/* The resources that a job may ask for by name: a stock list, and the site's own. See also site_resource().
 */
#ifndef SITE_RESOURCES_H
#define SITE_RESOURCES_H

#include "site/site.h"

struct resources {
    LIST_OF(const struct resource *);
};

/* By name or shortcut; NULL if there is none. */
const struct resource *stock_resource(const char *name);
/* Sorted by name. */
struct resources site_all_resources(const struct site *site);

#endif
