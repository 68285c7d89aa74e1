/* A job's priority and usage, in Grid Engine's terms. */
#ifndef SGE_QSTAT_FIGURES_H
#define SGE_QSTAT_FIGURES_H

#include "engine/engine.h"

#define SGE_DEPARTMENT "defaultdepartment"
#define SGE_GIGABYTE 1073741824.0

/* Whether the scheduler has weighed the job. One that is held or must wait for something has all figures at
 * 0. */
bool sge_is_considered(const struct job *job);
/* Each between 0 and 1. */
double sge_priority(struct engine *engine, const struct job *job);
double sge_normalized_nice(const struct job *job);
double sge_normalized_tickets(struct engine *engine, const struct job *job);
/* From the resources that it asks for, slots included. */
double sge_urgency(const struct site *site, const struct job *job);
double sge_resource_urgency(const struct site *site, const struct job *job, const struct setting *asked);

struct sge_usage {
    double user, system, cpu;  /* seconds */
    double memory;             /* gigabyte seconds */
    double io, vmem, max_vmem; /* bytes */
};

/* What its processes used, or use at this moment if it still runs. */
struct sge_usage sge_usage_of(const struct job *job);

/* The ids of the jobs that it still waits for with a dependency of that kind. */
struct strings sge_predecessors(const struct job *job, enum dependency_kind kind);

#endif
