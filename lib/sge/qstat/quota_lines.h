/* What qquota prints: each limit that running jobs count against. */
#ifndef SGE_QSTAT_QUOTA_LINES_H
#define SGE_QSTAT_QUOTA_LINES_H

#include "engine/scheduler/slots/slots.h"

/* Patterns. An empty list takes everything. */
struct quota_query {
    struct strings users, projects, parallel_envs, queues, hosts, resources;
    bool as_xml;
};

void quota_lines_print(FILE *out, struct engine *engine, const struct quota_query *query);

#endif
