/* What qhost prints. */
#ifndef SGE_QSTAT_HOSTS_H
#define SGE_QSTAT_HOSTS_H

#include "sge/qstat/listing.h"

struct host_options {
    struct strings hosts, users, offer_names;
    struct settings resources;
    bool with_queues, with_jobs, with_offers, without_topology, as_xml;
};

void hosts_print(FILE *out, struct engine *engine, const struct host_options *options);

#endif
