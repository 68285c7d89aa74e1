/* What srun asks the controller for a step, worked out from its options, its variables and its job. */
#ifndef SLURM_SRUN_REQUEST_H
#define SLURM_SRUN_REQUEST_H

#include "slurm/srun/details.h"
#include "slurm/srun/invocation.h"

enum step_scope {
    SCOPE_IN_JOB,
    SCOPE_OWN_JOB, /* srun has just made the job from the same options */
    SCOPE_SHARED,  /* a component of a heterogeneous step, on some of an ordinary job's nodes */
};

struct step_request {
    int64_t min_nodes, max_nodes;
    int64_t tasks;        /* 0: as many as its nodes have CPUs for */
    int64_t tasks_of_job; /* 0 unless srun made its job for fewer tasks than it then asks for */
    int64_t cpus_per_task, cpus_per_gpu, threads_per_core;
    int64_t cpus_for_gpus;          /* in all, where srun can tell from its own options; else 0 */
    enum memory_basis memory_basis; /* MEMORY_UNSET: it shares all of the job's */
    int64_t memory;
    const struct request *gres_source; /* the step's own options, or else the job's */
    bool wants_gpus;                   /* also true when no count says how many */
    bool has_bad_tres;                 /* which only the controller notices */
    bool exact, overlap, overcommit, packs, wants_ports;
    int64_t relative;                  /* -1 if not given */
    struct strings required, excluded; /* with an arbitrary distribution, a required name for each task */
    const char *constraint;
    const char *distribution; /* as SLURM_DISTRIBUTION has it; NULL leaves it to the controller */
    int64_t plane_size;
    struct step_details details;
};

/* Inside a job, before submission_check(): some of the job's variables give way to what is typed, or mean
 * nothing to a step on part of the job. */
void step_request_sift_variables(struct submission *submission, enum step_scope scope);
/* Inside a job, after submission_check(): gives up an --ntasks-per-node that cannot hold the tasks. */
void step_request_check_counts(struct submission *submission);
/* After submission_check_site(). False leaves srun's messages in the component's notices. */
bool step_request_make(struct step_request *step, struct component *component, const struct site *site,
                       const struct job *job, enum step_scope scope);

/* How many GPUs it asks on that basis, or 0. */
int64_t step_request_gpus(const struct step_request *step, enum gres_basis basis);

#endif
