/* The PMI-1 and PMI-2 wire protocols, through which MPICH and its relatives learn their ranks and find each
 * other. Bytes come in and replies go out; the sockets are the caller's. */
#ifndef SLURM_SRUN_MPI_PMI_H
#define SLURM_SRUN_MPI_PMI_H

#include "base/map.h"
#include "base/text.h"

/* Until its first line a client has chosen neither. */
enum pmi_version { PMI_UNDECIDED, PMI_1, PMI_2 };
enum pmi_wait { PMI_NOT_WAITING, PMI_IN_BARRIER, PMI_IN_RING, PMI_FOR_ATTRIBUTE };

struct pmi_client {
    int64_t node;
    enum pmi_version version;
    enum pmi_wait wait;
    bool has_finalized; /* its version is then undecided again */
    bool is_rejected;   /* for bytes after which no request can be made out */
    struct buf input, output;
    struct strings errors; /* for the caller to print and clear */
    const char *attribute, *ring_left, *ring_right;
};

struct pmi {
    struct pool *pool;
    const char *job, *mapping;
    struct {
        LIST_OF(struct pmi_client); /* by rank */
    } clients;
    struct map values;
    struct strings unpublished; /* keys and values in turn, which the next barrier makes visible */
    size_t in_barrier, in_ring;
    bool is_aborted;
};

/* `nodes` has the node of each rank, numbered from 0. */
struct pmi *pmi_create(const char *job, const struct numbers *nodes, const char *mapping);
/* May add to the output of any client. */
void pmi_receive(struct pmi *pmi, size_t rank, const char *bytes, size_t length);

/* As PMI_process_mapping: "(vector,(0,2,4))" is four ranks on each of two nodes, from node 0. No block has
 * more than `deepest` ranks a node. */
const char *pmi_mapping(const struct numbers *nodes, size_t deepest);

#endif
