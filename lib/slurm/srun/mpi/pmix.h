/* PMIx, through which Open MPI learns its ranks. srun only listens; when a task first connects it starts a
 * server, a process that loads libpmix. So a step that uses no MPI pays for none, and the server can load the
 * very library that the task has. */
#ifndef SLURM_SRUN_MPI_PMIX_H
#define SLURM_SRUN_MPI_PMIX_H

#include "base/text.h"

struct pmix_job {
    const char *name_space, *id;
    const char *folder;        /* for the server's files and the tasks' */
    struct strings node_names; /* each once */
    struct numbers nodes;      /* of each rank, an index into those */
    int listener, port;
};

enum pmix_event_kind { PMIX_CONNECTED, PMIX_FINALIZED, PMIX_ABORTED };

/* The server writes it to a pipe before it answers the task. */
struct pmix_event {
    enum pmix_event_kind kind;
    uint32_t rank;
    int status;
};

/* On loopback. False leaves the cause in errno. */
bool pmix_listen(struct pmix_job *job);
/* What leads a task to the server. */
void pmix_export(const struct pmix_job *job, size_t rank, struct strings *environment);
/* Takes over the listener, with the first of `libraries` that loads. Gives the pipe of events, which ends if
 * the server fails, as the server does if the pipe is closed; or -1 with the cause in errno. */
int pmix_start_server(struct pmix_job *job, const struct strings *libraries);

/* ---- libpmix.c ---- */

/* Those that are installed for this program (may be NULL) or in this process's environment, the likeliest
 * first. */
struct strings libpmix_installed(const char *program);

#endif
