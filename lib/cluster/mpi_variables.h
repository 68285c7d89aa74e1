/* The variables that MPI libraries need when all of a job's nodes are this machine. The user's own stay. */
#ifndef CLUSTER_MPI_VARIABLES_H
#define CLUSTER_MPI_VARIABLES_H

#include "site/site.h"

/* Names a task's variables that a real cluster would not give it, so that the jobs and steps that it starts
 * do not inherit them. */
#define MPI_EXTRAS_VARIABLE "MOCKSCHED_MPI_EXTRAS"

/* For a job or an allocation: drops an outer task's, and adds mpirun's unless the preloaded library will. */
void mpi_variables_for_job(struct strings *environment, const struct site *site);
/* For a job or an allocation that has room for so many ranks. */
void mpi_variables_for_slots(struct strings *environment, const struct site *site, int64_t slots);
/* For a rank that mpirun does not start. */
void mpi_variables_for_rank(struct strings *environment);
/* For a node's ranks, or the daemon that starts them: their shared memory goes to that node's own folder. */
void mpi_variables_for_node(struct strings *environment, const char *folder);

#endif
