/* The names of a cluster's hosts, as its programs see them through preload/names.c. */
#ifndef CLUSTER_HOST_NAMES_H
#define CLUSTER_HOST_NAMES_H

#include "site/site.h"
#include "store/store.h"

/* Lists the nodes and the login host for the library, unless something has the file's name. False leaves the
 * cause in errno. */
bool host_names_record(const char *home, const struct site *site, enum durability durability);
/* Under the write lock: adds the nodes that a site has grown. */
void host_names_extend(const char *home, const struct site *site, size_t known_nodes);
/* The host that this command runs on: a node inside a job, and otherwise the login host. */
const char *host_names_current(const struct site *site);
/* Its NodeHostname. A name that is no node's stands for itself. */
const char *host_names_of_node(const struct site *site, const char *node);

#endif
