/* Job priorities and fair share. */
#ifndef ENGINE_ACCOUNTING_PRIORITY_H
#define ENGINE_ACCOUNTING_PRIORITY_H

#include "engine/engine.h"

/* Before the site's weights. Each is between 0 and 1, unless PriorityFlags says not to normalise it. */
struct priority_factors {
    double age, association, fair_share, job_size, partition, qos;
    double *tres; /* as site.priority.tres */
};

struct priority_factors priority_factors(struct engine *engine, const struct job *job);
/* 0 for a held job, and what it started with for one that is no longer pending. */
int64_t engine_priority(struct engine *engine, const struct job *job);
/* The same in one of its partitions. The queue goes by the highest of these. */
int64_t priority_in(struct engine *engine, const struct job *job, const char *partition);

/* The part that does not change while a job waits; higher goes first. */
int64_t priority_rank(const struct site *site, const struct job *job);

/* All that a waiting job's priority takes from the job, small enough to keep beside it in a queue. */
struct priority_basis {
    int64_t rank, accrue_time;
    bool is_fixed;
};

struct priority_basis priority_basis_of(const struct job *job);
/* With a fair share factor that the caller has kept. Unlike engine_priority(), it may be below 1. */
int64_t priority_now(const struct engine *engine, const struct priority_basis *basis, double fair_share);

#endif
