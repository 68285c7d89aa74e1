/* What a cluster was made from, for `init --force` to make it again. It has a file of its own, since the
 * database may be what is damaged. */
#ifndef CLUSTER_ORIGIN_H
#define CLUSTER_ORIGIN_H

#include "cluster/creation.h"

#define FOLDER_ORIGIN "made.from"
#define ORIGIN_HEADING "mocksched made this cluster from "

/* False leaves the cause in errno. */
bool origin_record(const char *home, const struct cluster_plan *plan);

/* The file that the cluster was restored from, as it was given; NULL if it was made from a site. */
const char *origin_snapshot(const char *home);

/* What became of the old cluster's options, other than its site or snapshot. */
struct inheritance {
    const char *kept, *dropped; /* as on a command line */
    bool has_lost_simulation;   /* it had --simulate, and --execute was not asked for */
};

/* For options that name no site or snapshot. Fills in what the cluster in that folder was made from, if there
 * is one: everything if `options` is empty, and else only the site or the snapshot. Dies if the site would be
 * lost. Not for use while the store is open. */
struct inheritance origin_inherit(const struct folder *folder, struct cluster_options *options);
/* Sentences for the user. */
struct strings origin_remarks(const struct inheritance *inheritance, const struct cluster_plan *plan);

#endif
