/* A node, or a Grid Engine host. */
#ifndef SITE_NODE_H
#define SITE_NODE_H

#include "site/gres.h"

/* What the nodes of one NodeName line share. */
struct hardware {
    int64_t cpus; /* threads included */
    int64_t boards, sockets, cores_per_socket, threads_per_core;
    int64_t memory;
    int64_t tmp_disk;
    int64_t weight;
    struct strings features;
    struct gres_list gres;
    int64_t gpus;              /* the sum of the "gpu" entries */
    struct settings resources; /* values of site resources on this host, such as h_vmem=64G */
};

struct node {
    const char *name;
    const struct hardware *hardware;
    bool down, drained;
    bool failing; /* drained in another name */
    const char *reason, *reason_user;
    int64_t reason_time;
    const char *comment;
};

/* A name for some nodes, and for all that have a feature. */
struct node_set {
    const char *name;
    const char *node_names;
    const char *feature;
};

#endif
