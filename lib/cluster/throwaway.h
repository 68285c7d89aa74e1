/* `mocksched run`: a command with a cluster in a temporary folder, which goes when this process does, even by
 * SIGKILL. */
#ifndef CLUSTER_THROWAWAY_H
#define CLUSTER_THROWAWAY_H

#include "cluster/creation.h"

struct run {
    struct cluster_options cluster;
    bool wait, keep, remove_storage;
    struct strings faults;
    struct strings command;
};

/* Returns the exit status. */
int throwaway_run(const struct run *run, struct cluster_plan *plan);

#endif
