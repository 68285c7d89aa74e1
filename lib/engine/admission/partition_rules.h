/* What a partition asks of its jobs, and what it gives them by default. */
#ifndef ENGINE_ADMISSION_PARTITION_RULES_H
#define ENGINE_ADMISSION_PARTITION_RULES_H

#include "engine/refusal.h"

/* A rule that a job breaks: it is refused so where the rule is enforced, and otherwise waits so. */
struct breach {
    enum refusal_kind refusal;
    enum reason reason;
    bool is_always_enforced; /* else only under EnforcePartLimits */
    bool is_found_late;      /* only after the limits of its QoS and account */
};

/* The first, or NULL. Reads job->request and job->wanted. */
const struct breach *partition_breach(const struct site *site, const struct job *job,
                                      const struct partition *partition);
/* Whether the partition takes this user, account and QoS at all. */
bool partition_takes(const struct site *site, const struct job *job, const struct partition *partition);

/* The longest time limit that this job may have there. */
int64_t partition_max_time(const struct site *site, const struct request *request,
                           const struct partition *partition);
/* Its MinNodes, or 0 if the job's QoS lifts that. */
int64_t partition_min_nodes(const struct site *site, const struct request *request,
                            const struct partition *partition);
/* Whether AllowGroups keeps this job out. */
bool partition_bars_group(const struct site *site, const struct request *request,
                          const struct partition *partition);

/* Fills in the default time and memory, meets MaxMemPerCPU by asking for more CPUs, and fills job->wanted. */
bool partition_size_up(const struct site *site, struct job *job, const struct partition *partition,
                       struct refusal *why);
/* A job with several partitions was sized up for the first. This gives it the memory of another. */
void partition_resize(const struct site *site, struct request *request, const struct partition *partition);
/* What a job is shown with for each GPU, or 0. Once it has been tried on nodes, DefMemPerGPU is shown even in
 * place of memory that it asked for, and still gets. */
int64_t partition_shown_gpu_memory(const struct site *site, const struct job *job);
/* The CPUs that a job is shown with until it starts. */
int64_t partition_least_cpus(const struct job *job);

#endif
