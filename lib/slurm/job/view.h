/* What Slurm shows of a job where that is not simply a member of its row. Times are 0 if there is none. */
#ifndef SLURM_JOB_VIEW_H
#define SLURM_JOB_VIEW_H

#include "engine/engine.h"
#include "slurm/job/paths.h"
#include "store/steps.h"

/* Slurm's own mark for a number that is not set, which it prints now and then. */
#define SLURM_NO_VALUE 4294967294

/* It was given nodes; one cancelled in the queue was not. */
bool slurm_job_has_run(const struct job *job);
/* Pending only because other jobs have the nodes, or come first. */
bool slurm_job_awaits_turn(const struct job *job);

/* A requeued job counts as submitted anew. */
int64_t slurm_submit_time(const struct job *job);
int64_t slurm_eligible_time(const struct job *job, int64_t now);
int64_t slurm_accrue_time(const struct job *job, int64_t now);
/* These three look ahead for a pending job, which is not cheap. The end is UNLIMITED without a time limit. */
int64_t slurm_start_time(struct engine *engine, const struct job *job);
int64_t slurm_end_time(struct engine *engine, const struct job *job);
const char *slurm_planned_nodes(struct engine *engine, const struct job *job);

/* As granted, else as asked. */
const struct tres *slurm_job_tres(const struct job *job);
int64_t slurm_node_count(const struct site *site, const struct job *job);
int64_t slurm_task_count(const struct job *job);
/* 0 while it is held or suspended. */
int64_t slurm_priority(struct engine *engine, const struct job *job);
int64_t slurm_association_id(const struct site *site, const struct job *job);
/* NULL if it has its association's default. */
const char *slurm_asked_qos(const struct site *site, const struct job *job);
bool slurm_job_may_requeue(const struct site *site, const struct job *job);
/* Whether it has any of them. */
bool slurm_is_on_nodes(const struct site *site, const struct strings *nodes,
                       const struct allocation *allocation);
/* Both are NULL until it runs. The batch host of an allocation is where its srun or salloc runs. */
const char *slurm_first_node(const struct site *site, const struct job *job);
const char *slurm_batch_host(const struct site *site, const struct job *job);
/* NULL unless the job ended as NODE_FAIL. */
const char *slurm_failed_node(const struct site *site, const struct job *job);
/* Its node failed or could not launch it, so no exit status was ever reported. */
bool slurm_script_was_lost(const struct job *job);
/* "12-14", or NULL outside a heterogeneous job. */
const char *slurm_het_id_set(const struct job *job);
/* "Task", "Energy"; or only "NotSet". */
struct strings slurm_profile_kinds(const struct job *job);
/* What a listing knows when it fills in the % fields of a path. */
enum path_view { PATH_AS_GIVEN, PATH_WITH_STEPS, PATH_WITHOUT_STEPS, PATH_WITHOUT_USER };
/* Absolute, with its % fields expanded or as given. NULL where the job has no such file of its own. */
const char *slurm_stream_path(const struct site *site, const struct job *job, enum stream stream,
                              enum path_view view);

/* Where its mail goes. */
const char *slurm_mail_user(const struct site *site, const struct job *job);
/* It holds resources, and not only for its epilogs. */
bool slurm_job_has_processes(const struct job *job);
/* All that it has on its first node, which is what its script or its interactive step is put down for. */
struct allocation slurm_first_share(const struct site *site, const struct job *job);

/* What STEP_INTERACTIVE is to the store, the spool and its own processes. */
#define INTERACTIVE_STEP_NUMBER INT64_C(4294967290)

/* The attempt's steps, led by STEP_INTERACTIVE, STEP_BATCH and STEP_EXTERN where it has them. */
struct steps slurm_job_steps(struct engine *engine, const struct job *job);
/* Puts the extern step first. */
void slurm_steps_as_controller_lists(struct steps *steps);
/* One of those three, for which the controller keeps no resources. */
bool slurm_step_is_named(const struct step *step);
/* The batch or the extern step, which no srun starts and which lasts as long as its job. */
bool slurm_step_spans_job(const struct step *step);
bool slurm_step_is_active(const struct step *step);
int64_t slurm_step_run_time(const struct job *job, const struct step *step, int64_t now);
/* "0", "batch", or "0+1" for a component of a heterogeneous step. */
const char *slurm_step_id(const struct step *step);
/* "12.0", "12_3.batch" or "12+1.0". */
const char *slurm_step_label(const struct job *job, const struct step *step);
/* "Block", "Cyclic" or "Unknown". */
const char *slurm_step_distribution(const struct step *step);

/* A job that waits in several partitions, with no limit, shows that of the one that Slurm judged last. */
int64_t slurm_shown_time_limit(const struct site *site, const struct job *job);
/* What was asked for each GPU, or else their default. It is shown even where other memory counts. 0 if none.
 */
int64_t slurm_shown_gpu_memory(const struct site *site, const struct job *job);

#endif
