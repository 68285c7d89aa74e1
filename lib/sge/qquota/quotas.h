/* What qquota prints: each limit that running jobs count against. */
#ifndef SGE_QQUOTA_QUOTAS_H
#define SGE_QQUOTA_QUOTAS_H

#include "cluster/session.h"

/* Patterns. An empty list takes everything. */
struct quota_query {
    struct strings users, projects, parallel_envs, queues, hosts, resources;
    bool as_xml;
};

void quota_lines_print(FILE *out, struct engine *engine, const struct quota_query *query);
/* For the site commands qquotatAll and qquotaAll. */
void quota_table_print(FILE *out, const struct session *session);

#endif
