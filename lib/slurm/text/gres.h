/* Generic resources as Slurm prints them. Each gives NULL where there are none. */
#ifndef SLURM_TEXT_GRES_H
#define SLURM_TEXT_GRES_H

#include "engine/scheduler/nodes/occupancy.h"

/* A node's "gpu:v100:4(S:0-1),tmp:100G" */
const char *slurm_gres_text(const struct site *site, const struct hardware *hardware);
/* and "gpu:v100:3(IDX:0-2),tmp:0". */
const char *slurm_gres_used_text(const struct site *site, const struct hardware *hardware,
                                 const struct node_load *load);
/* A job's "gpu:v100:1(IDX:2),tmp(CNT:1024)" on one node */
const char *slurm_share_gres_text(const struct site *site, const struct job *job, const struct share *share);
/* and "gpu:v100:2,tmp:2048" on all. */
const char *slurm_job_gres_text(const struct site *site, const struct job *job);

#endif
