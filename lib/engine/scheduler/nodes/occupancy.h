/* What running jobs hold on each node. */
#ifndef ENGINE_SCHEDULER_NODES_OCCUPANCY_H
#define ENGINE_SCHEDULER_NODES_OCCUPANCY_H

#include "store/job.h"

struct node_load {
    int64_t jobs, suspended_jobs;
    int64_t cpus, memory, gpus;
    int64_t gpu_mask;
    int64_t sharing_jobs; /* those of `jobs` whose CPUs others may have too */
    int64_t whole_jobs;   /* jobs that keep all others out */
    struct amounts other; /* as in a share */
    struct device_uses devices;
};

/* No job finds more CPUs there. */
static inline int64_t node_load_open_cpus(const struct node_load *load, const struct hardware *hardware)
{
    if (load->sharing_jobs)
        return hardware->cpus;
    return load->whole_jobs ? 0 : hardware->cpus - load->cpus;
}

struct occupancy {
    struct node_load *nodes; /* as site.nodes */
    size_t count;
    int64_t owning_jobs; /* that keep other users off their nodes */
    struct pool *pool;
};

struct occupancy *occupancy_create(const struct site *site);
struct occupancy *occupancy_copy(const struct occupancy *occupancy);
void occupancy_copy_node(struct occupancy *copy, const struct occupancy *original, int64_t node);
/* A suspended job keeps only its memory and gres. */
void occupancy_add(struct occupancy *occupancy, const struct job *job);
void occupancy_remove(struct occupancy *occupancy, const struct job *job);

#endif
