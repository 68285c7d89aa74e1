/* What is free on the nodes, kept in step with the running jobs. Sums for each partition turn most jobs down
 * without a look at any node. */
#ifndef ENGINE_SCHEDULER_NODES_VACANCIES_H
#define ENGINE_SCHEDULER_NODES_VACANCIES_H

#include "engine/engine.h"
#include "engine/scheduler/nodes/occupancy.h"

/* No less than any job finds. */
struct room {
    int64_t cpus, gpus, idle_nodes;
};

struct vacancy {
    const bool *is_inside; /* as site.nodes */
    struct room room;
    int64_t least_cpus, least_gpus; /* that any of its nodes has */
};

struct vacancies {
    const struct site *site;
    struct occupancy *occupancy;
    struct occupancy *scratch; /* for playing the future */
    const bool *out_of_service;
    struct vacancy *partitions; /* as site.partitions; see vacancies_in() */
};

struct vacancies *vacancies_of(struct engine *engine);
const struct vacancy *vacancies_in(struct engine *engine, const struct partition *partition);
/* The partition's room without these of its nodes. */
struct room vacancies_without(struct engine *engine, const struct partition *partition,
                              const struct allocation *taken);
void vacancies_count(struct engine *engine, const struct job *job, int sign);

#endif
