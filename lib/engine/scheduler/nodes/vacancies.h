/* What is free in each partition, as sums that turn most jobs down without a look at any node. A partition's
 * sums are made when first asked for, and then kept in step with the occupancy. */
#ifndef ENGINE_SCHEDULER_NODES_VACANCIES_H
#define ENGINE_SCHEDULER_NODES_VACANCIES_H

#include "engine/scheduler/nodes/occupancy.h"
#include "site/site.h"

struct room {
    int64_t cpus, gpus, idle_nodes;
};

struct vacancy {
    const bool *is_inside; /* as site.nodes */
    struct room room;
};

struct vacancies {
    const struct site *site;
    const struct occupancy *occupancy;
    const bool *out_of_service;
    struct vacancy *partitions; /* as site.partitions */
    struct pool *pool;
};

struct vacancies *vacancies_create(const struct site *site, const struct occupancy *occupancy);
const struct vacancy *vacancies_in(struct vacancies *vacancies, const struct partition *partition);
/* The partition's room without these of its nodes. */
struct room vacancies_without(struct vacancies *vacancies, const struct partition *partition,
                              const struct allocation *taken);
/* Call it with -1 before the load on these nodes changes, and with 1 afterwards. */
void vacancies_count(struct vacancies *vacancies, const struct allocation *allocation, int64_t sign);

#endif
