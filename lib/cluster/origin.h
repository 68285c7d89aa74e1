/* What a cluster was made from, for `init --force` to make it again. It has a file of its own, since the
 * database may be what is damaged. */
#ifndef CLUSTER_ORIGIN_H
#define CLUSTER_ORIGIN_H

#include "cluster/creation.h"

#define FOLDER_ORIGIN "made.from"
#define ORIGIN_HEADING "mocksched made this cluster from "

/* False leaves the cause in errno. */
bool origin_record(const char *home, const struct cluster_options *options, enum durability durability);

/* The file that the cluster was restored from, as it was given; NULL if it was made from a site. */
const char *origin_snapshot(const char *home);

/* For options that name no site or snapshot. Fills in what the cluster in that folder was made from, if there
 * is one: everything if `options` is empty, and else only the site or the snapshot. Gives a sentence on what
 * else was kept or dropped, or NULL. Dies if the site would be lost. Not for use while the store is open. */
const char *origin_inherit(const struct folder *folder, struct cluster_options *options);

#endif
