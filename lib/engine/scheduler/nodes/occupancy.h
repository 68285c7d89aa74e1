/* What running jobs hold on each node. */
#ifndef ENGINE_SCHEDULER_NODES_OCCUPANCY_H
#define ENGINE_SCHEDULER_NODES_OCCUPANCY_H

#include "engine/scheduler/nodes/cpu_mask.h"
#include "store/job.h"

/* The CPUs of one job, where it matters which they are. */
struct cpu_holding {
    int64_t partition; /* index into site.partitions, or -1 */
    int64_t start_time, id;
    struct cpu_mask cpus;
    bool is_layered; /* other jobs may have them too */
};

struct cpu_holdings {
    LIST_OF(struct cpu_holding); /* oldest first, in whatever order they were added */
};

struct node_load {
    int64_t jobs, suspended_jobs;
    int64_t cpus, memory, gpus; /* a CPU that several jobs have counts once */
    int64_t closed_cpus;        /* that no further job can have */
    int64_t gpu_mask;
    int64_t sharing_jobs; /* those of `jobs` whose CPUs others may have too */
    int64_t whole_jobs;   /* jobs that keep all others out */
    int64_t owning_jobs;  /* jobs that keep other users out */
    uint64_t user_sum;    /* of a hash of each job's user */
    struct cpu_holdings holdings;
    struct amounts other; /* as in a share */
    struct device_uses devices;
};

/* No job finds more CPUs there. */
static inline int64_t node_load_open_cpus(const struct node_load *load, const struct hardware *hardware)
{
    return hardware->cpus - load->closed_cpus;
}

/* Those of its holdings. */
struct cpu_mask node_load_held_cpus(const struct node_load *load);
/* Whether a job of another partition than the one with this index offers its CPUs to others. */
bool node_load_has_foreign_layers(const struct node_load *load, int64_t partition);
/* Whether all its jobs are this user's. */
bool node_load_is_of_user(const struct node_load *load, const char *user);

struct occupancy {
    const struct site *site;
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

/* Whether a job with an allocation keeps other users off its nodes. */
bool job_owns_nodes(const struct job *job);

#endif
