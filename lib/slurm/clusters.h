/* -M and --clusters. A site is one cluster, so a list can only name it, or fail to. */
#ifndef SLURM_CLUSTERS_H
#define SLURM_CLUSTERS_H

#include "site/site.h"

/* Whether `list` ("all", or names with commas) takes in this cluster. Appends what Slurm says about the
 * other names to `errors`, without "COMMAND: error: ". */
bool slurm_clusters_match(const struct site *site, const char *list, struct strings *errors);
/* The same, and prints the errors. After false a command exits with status 1. True for a NULL list. */
bool slurm_clusters_check(const struct site *site, const char *list);

#endif
