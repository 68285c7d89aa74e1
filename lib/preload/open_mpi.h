/* What Open MPI must be told when all of a job's nodes are this machine. */
#ifndef PRELOAD_OPEN_MPI_H
#define PRELOAD_OPEN_MPI_H

#include <ifaddrs.h>
#include <net/if.h>
#include <stdbool.h>
#include <stddef.h>

static const struct open_mpi_default {
    const char *name, *value;
    const char *rival;      /* a variable of the user's that it would clash with; may be NULL */
    const char *rival_word; /* the same, as part of one of mpirun's arguments */
    bool is_for_ranks;      /* and not only for mpirun */
} open_mpi_defaults[] = {
    {"OMPI_MCA_btl_tcp_if_include", "lo", "OMPI_MCA_btl_tcp_if_exclude", "btl_tcp_if_exclude", true},
    /* The nodes have fewer cores than they claim. */
    {"OMPI_MCA_mpi_yield_when_idle", "1", .is_for_ranks = true},
    {"PRTE_MCA_hwloc_default_binding_policy", "none", "OMPI_MCA_hwloc_base_binding_policy", ":pe="},
    {"OMPI_MCA_hwloc_base_binding_policy", "none", NULL, ":pe="},
    /* In a container root plays the cluster's users. */
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
};

static inline bool has_only_loopback(void)
{
    struct ifaddrs *all, *each;
    if (getifaddrs(&all) < 0)
        return false;
    for (each = all; each; each = each->ifa_next)
        if (each->ifa_addr && each->ifa_addr->sa_family == AF_INET &&
            (each->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP)
            break;
    freeifaddrs(all);
    return each == NULL;
}

#endif
