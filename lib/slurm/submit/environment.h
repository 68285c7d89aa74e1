/* A job's environment: the SLURM_* variables, and what it has from its submitter. */
#ifndef SLURM_SUBMIT_ENVIRONMENT_H
#define SLURM_SUBMIT_ENVIRONMENT_H

#include "slurm/submit/submission.h"

/* SLURM_SUBMIT_DIR and SLURM_SUBMIT_HOST. */
void slurm_export_origin(struct strings *environment, const struct submission *submission);
/* What echoes the options and the place of submission: SLURM_SUBMIT_DIR, SLURM_JOB_NAME, SLURM_NTASKS,
 * SLURM_CPUS_PER_TASK, SLURM_GPUS... After submission_check(). `suffix` is "" or "_HET_GROUP_1". */
void slurm_export_options(struct strings *environment, const struct submission *submission,
                          const char *suffix);

/* What describes a job that has started, wherever it is read: its id, partition, account, QoS, nodes, CPUs
 * and tasks per node, memory, and the cluster's name. */
void slurm_export_allocation(struct strings *environment, const struct site *site, const struct job *job,
                             const char *suffix);

/* What any process on one of its nodes gets: SLURMD_NODENAME, SLURM_CPUS_ON_NODE, SLURM_JOB_USER, start and
 * end times, topology, array indexes, GPUs (the share's, as CUDA_VISIBLE_DEVICES and SLURM_GPUS_ON_NODE)...
 */
void slurm_export_node(struct strings *environment, const struct site *site, const struct job *job,
                       const struct share *share);

/* What makes MPI launchers start their processes through srun, unless the user chose otherwise. */
void slurm_export_launchers(struct strings *environment);

/* All that a batch script gets beyond the first of these. `components` is empty unless it is heterogeneous.
 */
void slurm_export_batch(struct strings *environment, const struct site *site, const struct job *job,
                        const struct jobs *components);

/* A job holds whole cores, but is told only of the threads that it asked to use. */
int64_t slurm_usable_cpus(const struct site *site, const struct job *job, const struct share *share);
/* 8, 8, 4 as "8(x2),4". */
const char *slurm_counts_text(const struct numbers *counts);

/* ---- export.c: what a job has from its submitter ---- */

/* Applies --export, --export-file and --get-user-env to this process's environment. False if the file cannot
 * be read. */
bool export_environment(struct submission *submission, struct strings *environment);
/* Whether --propagate names only limits. */
bool propagation_check(struct submission *submission);
/* Adds this process's limits. `list` is the value of --propagate, or NULL for the site's choice. */
void propagation_pack(struct strings *environment, const char *list, const struct site *site);
/* Takes the limits' variables out. `memory` is what the job or step has on the node, in megabytes. */
struct process_limits propagation_take_limits(struct strings *environment, int64_t memory);
int propagation_nice(const struct strings *environment, const struct site *site);

#endif
