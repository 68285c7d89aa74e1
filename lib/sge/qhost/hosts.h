/* What qhost prints. */
#ifndef SGE_QHOST_HOSTS_H
#define SGE_QHOST_HOSTS_H

#include "cluster/session.h"

struct host_options {
    struct strings hosts, users, offer_names;
    struct settings resources;
    bool with_queues, with_jobs, with_offers, without_topology, as_xml;
};

/* In an open snapshot. Returns the exit status. */
int hosts_print(FILE *out, struct session *session, const struct host_options *options);

#endif
