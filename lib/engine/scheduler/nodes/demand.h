/* What a request amounts to once its counts have been derived from one another. The request itself keeps
 * zero for whatever was not given. */
#ifndef ENGINE_SCHEDULER_NODES_DEMAND_H
#define ENGINE_SCHEDULER_NODES_DEMAND_H

#include "store/job.h"

enum { MAX_GRES_NEEDS = 8 };

/* All that is asked of one kind of gres. Zero where nothing is. */
struct gres_need {
    const char *name, *type;
    bool is_gpu;
    int64_t per_job, per_node, per_task, per_socket;
};

struct demand {
    int64_t min_nodes; /* at least 1 */
    int64_t max_nodes; /* 0: as many as it takes, and no more */
    int64_t tasks;     /* at least 1; on min_nodes nodes unless `tasks_are_fixed` */
    bool tasks_are_fixed;
    int64_t tasks_per_node; /* 0 if free */
    int64_t cpus_per_task;  /* at least 1 */
    int64_t cpus_per_node;  /* the least that a node must offer */
    int64_t cpus, gpus;     /* the least in all */
    struct gres_need gres[MAX_GRES_NEEDS];
    size_t gres_count;
    bool has_gres_per_task, has_too_many_gres;
};

/* So many nodes must each have this much free, whatever else the job needs. */
struct node_need {
    int64_t nodes, cpus, gpus;
};
struct node_need demand_on_each_node(const struct demand *demand, const struct request *request);

/* Cheap, and allocates nothing. */
struct demand demand_of(const struct request *request);
/* The job's tasks if it gives their number, in all or for each node; else 0. */
int64_t demand_counted_tasks(const struct demand *demand);
/* What Slurm shows as MinCPUsNode, and holds each node to. */
int64_t demand_node_cpus(const struct demand *demand, const struct request *request);
/* A list of more nodes than the job must have only says which to choose from. */
bool demand_chooses_among(const struct request *request, int64_t listed_nodes);
/* Those of its list and, if they must be contiguous, those in between. */
struct numbers demand_listed_nodes(const struct site *site, const struct request *request);

/* The least that the request amounts to in this partition. */
struct tres demand_tres(const struct site *site, const struct request *request,
                        const struct partition *partition);

/* What limits are held against as the job starts. A type of gres counts only if the job named it or takes
 * whole nodes, so on Slurm a request without a type gets round a limit on one. */
struct tres demand_tres_at_start(const struct job *job, const struct allocation *allocation);

/* Of everything else in `tres`, by the partition's weights. Without weights, or a partition, the CPUs. */
int64_t tres_billing(const struct site *site, const struct partition *partition, const struct tres *tres);

struct node_range {
    int64_t min, max; /* max is 0 if there is none to show */
};

/* How many nodes a pending job is expected to take. */
struct node_range demand_expected_nodes(const struct site *site, const struct job *job);

#endif
