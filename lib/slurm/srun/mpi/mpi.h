/* What srun does for the MPI libraries of a step's tasks: --mpi and MpiDefault choose PMI, PMIx or neither.
 */
#ifndef SLURM_SRUN_MPI_MPI_H
#define SLURM_SRUN_MPI_MPI_H

#include "slurm/srun/tasks.h"

/* Of --mpi, or of MpiDefault. False for "list" too, with the messages in the component's notices. */
bool mpi_check_type(struct component *component, const char *type);
/* The site's default, unless the component names a type. */
bool mpi_check_default(struct component *component, const struct site *site);

/* Before any task starts: adds to their variables. NULL after a message. */
struct mpi *mpi_create(const struct step_run *run, struct tasks *tasks);
/* A descriptor for the task to inherit, which the caller closes; or 0 for none. */
int mpi_connect_task(struct mpi *mpi, size_t rank);
/* As relay_prepare() and relay_serve(). What a task's node has to say goes to the task's errors. */
void mpi_prepare(struct mpi *mpi, struct poll_set *set);
void mpi_serve(struct mpi *mpi, const struct pollfd *events);
/* When the tasks are dead: removes their files. */
void mpi_finish(struct mpi *mpi);

/* Why the step should be killed. */
struct mpi_failure {
    int64_t delay;              /* milliseconds, in which tasks may end by themselves */
    const struct task *culprit; /* whose ending is the step's; may be NULL */
    bool awaits_culprit;        /* the delay is over once that has ended */
    int status;                 /* for srun to exit with; 0 leaves it to the tasks */
    const char *remark;         /* where Slurm would do otherwise; else NULL */
};

/* The first, or NULL. */
const struct mpi_failure *mpi_failure(struct mpi *mpi);

#endif
