/* The cluster's site: QoS, users and associations as rows, and the rest as the text of a site file. */
#ifndef STORE_SITES_H
#define STORE_SITES_H

#include "site/site.h"
#include "store/store.h"

/* It reads rows as they are asked for, so the store must be open whenever it is used. */
struct site *store_load_site(struct store *store);
/* What it parses: all but the accounts, users and QoS. */
const char *store_site_text(struct store *store);
/* These two are for a cluster that may be damaged or outdated, and whose store is not open. They give NULL if
 * it cannot be told. */
const char *store_peek_site_name(const char *folder);
const struct cluster *store_peek_cluster(const char *folder);
/* Of the rows, writes only those that were changed. Gives the new cluster.site_version. */
int64_t store_save_site(struct store *store, const struct site *site);

#endif
