/* What Slurm shows of a job although the engine ignores it. It travels as JSON in request.details.
 * Texts are NULL, and numbers 0, where the option was not given. */
#ifndef SLURM_JOB_DETAILS_H
#define SLURM_JOB_DETAILS_H

#include "cluster/exported_values.h"
#include "store/request.h"

enum open_mode { OPEN_MODE_DEFAULT, OPEN_MODE_APPEND, OPEN_MODE_TRUNCATE };

struct slurm_details {
    const char *submit_host;
    int64_t submit_session; /* AllocNode:Sid */
    const char *cluster;    /* if it is not the site's own name */
    const char *wckey;
    int64_t array_step; /* as typed after the colon */

    /* As scontrol shows them: "gres/gpu:v100:2", "cpu=4,gres/gpu=1", "gres/gpu:4096" */
    const char *tres_per_job, *tres_per_node, *tres_per_socket, *tres_per_task;
    const char *cpus_per_tres, *memory_per_tres, *tasks_per_tres;
    const char *tres_bind, *tres_frequency;
    struct strings gres_flags; /* in lower case: "enforce-binding" */
    const char *licenses;      /* as typed */

    /* Whether the user gave these, since admission fills in the request's */
    bool nodes_given, tasks_given, cpus_per_task_given, time_limit_given;
    /* job_submit.lua gave these, and the job's variables do not tell of them */
    bool has_site_tasks, has_site_cpus;

    enum open_mode open_mode;
    const char *distribution; /* as typed */
    int64_t plane_size;
    const char *exclusive_to;   /* "user", "mcs" or "topo" */
    const char *export_list;    /* as typed */
    bool signal_at_reservation; /* --signal=R: */

    const char *batch_features, *cluster_features;
    const char *burst_buffer, *container, *container_id;
    const char *cpu_frequency, *accounting_frequency, *memory_bind, *profile;
    const char *extra, *mcs_label, *network;
    int64_t core_spec, thread_spec, segment_size;
    int64_t switches, switch_wait; /* seconds */
    int64_t delay_boot;            /* seconds */
    bool no_kill, reboot, oom_kill_step;
    enum choice wait_all_nodes;
};

struct slurm_details slurm_details_of(const struct request *request);
const char *slurm_job_cluster(const struct site *site, const struct request *request);
void slurm_details_store(struct request *request, const struct slurm_details *details);
void slurm_details_hide_variables(struct request *request, struct exported_values *values);
void slurm_details_mask_values(struct request *request, const struct exported_values *values);

#endif
