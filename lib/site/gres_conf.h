/* The gres.conf beside a site file. What it says goes into the nodes' hardware, so a cluster keeps it. */
#ifndef SITE_GRES_CONF_H
#define SITE_GRES_CONF_H

#include "site/source.h"

/* For a site that has a source and its nodes. Returns what would keep slurmd from starting, with its file and
 * line, or NULL. What Slurm passes over, or drains a node for, goes to `findings`. */
const char *gres_conf_read(struct site *site, struct findings *findings);

#endif
