/* Making a cluster. It touches nothing that is in the folder already, and leaves nothing if it fails. */
#ifndef CLUSTER_CREATION_H
#define CLUSTER_CREATION_H

#include "cluster/folder.h"

struct cluster_plan {
    const struct site *site;
    bool simulate;
    double speed;
    int64_t start; /* seconds; 0 for now */
    enum durability durability;
};

/* Safe against other creators: false if a cluster was there first. */
bool creation_make_cluster(const char *home, const struct cluster_plan *plan);

#endif
