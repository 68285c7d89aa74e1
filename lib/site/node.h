/* A node, or a Grid Engine host. */
#ifndef SITE_NODE_H
#define SITE_NODE_H

#include "site/gres.h"
#include "site/specialization.h"

/* Host lists with an entry for each node of a line, or one for all of them. Each may be NULL. */
struct contact_lists {
    const char *host_names, *addresses, *ports;
};

/* What the nodes of one NodeName line share. */
struct hardware {
    int64_t cpus; /* threads included */
    int64_t boards, sockets, cores_per_socket, threads_per_core;
    int64_t memory;
    struct specialization kept; /* of those CPUs and that memory */
    int64_t tmp_disk;
    int64_t weight;
    struct strings features;
    struct gres_list gres;
    struct gres_setups gres_setups;
    int64_t gpus;                  /* the sum of the "gpu" entries */
    struct settings resources;     /* values of site resources on this host, such as h_vmem=64G */
    struct contact_lists contacts; /* see site/node_contacts.h */
    struct settings other;         /* keys that have no effect */
};

struct node {
    const char *name;
    const struct hardware *hardware;
    bool down, drained;
    bool failing;   /* drained in another name */
    bool future;    /* yet to be installed: hidden, and given to no job */
    bool cloud;     /* powered down while it has no job */
    uint32_t place; /* in its line, for hardware->contacts */
    const char *reason, *reason_user;
    int64_t reason_time;
    const char *comment;
};

static inline bool node_takes_jobs(const struct node *node)
{
    return !node->down && !node->drained && !node->future;
}

/* A name for some nodes, and for all that have a feature. */
struct node_set {
    const char *name;
    const char *node_names;
    const char *feature;
};

#endif
