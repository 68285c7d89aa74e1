/* Slurm's words for states, reasons, jobs and exit codes. */
#ifndef SLURM_TEXT_NAMES_H
#define SLURM_TEXT_NAMES_H

#include "store/steps.h"

/* ---- Job and step states ---- */

/* All that Slurm knows, so that each can be asked for, although some never occur here. */
enum slurm_state {
    STATE_PENDING,
    STATE_RUNNING,
    STATE_SUSPENDED,
    STATE_COMPLETED,
    STATE_CANCELLED,
    STATE_FAILED,
    STATE_TIMEOUT,
    STATE_NODE_FAIL,
    STATE_PREEMPTED,
    STATE_BOOT_FAIL,
    STATE_DEADLINE,
    STATE_OUT_OF_MEMORY,
    /* These are flags beside one of the above. */
    STATE_COMPLETING,
    STATE_CONFIGURING,
    STATE_RESIZING,
    STATE_RESV_DEL_HOLD,
    STATE_REQUEUED,
    STATE_REQUEUE_FED,
    STATE_REQUEUE_HOLD,
    STATE_REVOKED,
    STATE_SIGNALING,
    STATE_SPECIAL_EXIT,
    STATE_STAGE_OUT,
    STATE_STOPPED,
    STATE_COUNT,
};

/* "RUNNING" and "R". */
const char *slurm_state_name(enum slurm_state state);
const char *slurm_state_code(enum slurm_state state);
/* A name or a code, in either case. */
bool slurm_state_parse(const char *text, enum slurm_state *state);
/* For a step, or a job's plain state. */
enum slurm_state slurm_state_of(enum job_state state);
/* For job_filter.states, from a flag for each of Slurm's. */
unsigned slurm_states_among(const bool *wanted);
/* As the controller shows it: COMPLETING while its processes are being ended. */
enum slurm_state slurm_job_state(const struct job *job);
/* What lies under COMPLETING: PENDING if it is to be requeued, else its final state. */
enum slurm_state slurm_job_base_state(const struct job *job);
/* As accounting shows it. */
enum slurm_state slurm_recorded_state(const struct job *job);
/* slurm_state_name(slurm_job_state(job)), for struct dialect. */
const char *slurm_job_state_name(const struct job *job);

/* ---- Reasons ---- */

/* "Priority", "NonZeroExitCode", "None". One word; for struct dialect. */
const char *slurm_reason_name(const struct job *job);
/* As squeue shows it: some reasons are sentences, or name nodes. scontrol turns their blanks into "_". */
const char *slurm_reason_text(const struct site *site, const struct job *job);

/* ---- Labels ---- */

/* "12", "12_3", "12_[1-9%2]" or "12+1". */
const char *slurm_job_label(const struct job *job);
/* Whatever SLURM_BITSTR_LEN says. */
const char *slurm_usual_job_label(const struct job *job);
/* "1-3,7" or "0-90:9", never shortened. */
const char *slurm_ranges_text(const struct ranges *tasks);
/* A task's index, or the unsplit tasks with their throttle ("1-9%2"), ending in "..." if that is longer than
 * SLURM_BITSTR_LEN allows. NULL outside an array. */
const char *slurm_tasks_text(const struct job *job);
/* What is still unmet, as in "afterok:12(unfulfilled)". NULL if nothing is. */
const char *slurm_dependency_text(const struct job *job);
/* "3:0" or "0:15". */
const char *slurm_exit_text(const struct outcome *outcome);
/* As the controller shows it: none until the job has ended. */
struct outcome slurm_job_outcome(const struct job *job);
/* The worst of its numbered steps. */
struct outcome slurm_derived_outcome(const struct steps *steps);
/* "OK", "NO", "USER" or "YES". */
const char *slurm_oversubscribe_text(const struct site *site, const struct job *job);

/* ---- Nodes and partitions, in node_names.c ---- */

enum node_use { NODE_IDLE, NODE_MIXED, NODE_ALLOCATED, NODE_DOWN, NODE_FUTURE };

struct node_status {
    enum node_use use;
    bool drain, fail, completing, reserved, maintenance, cloud, powered_down;
    const char *owner;       /* the user who has it alone, or NULL */
    const char *reservation; /* that holds it now, or NULL */
};

struct engine;
/* One for each of the site's nodes. */
const struct node_status *slurm_node_statuses(struct engine *engine);
/* Otherwise it has reported nothing of itself. */
bool slurm_node_has_booted(const struct node_status *status);
/* sinfo's "allocated" and "alloc". */
const char *slurm_node_state_name(const struct node_status *status);
const char *slurm_node_state_code(const struct node_status *status);
/* "MIXED", "DRAIN": scontrol joins them with "+". */
struct strings slurm_node_state_words(const struct node_status *status);
/* "UP", "DOWN", "DRAIN" or "INACTIVE". */
const char *slurm_partition_state_name(enum partition_state state);

/* What Slurm says first of a host list whose `bad_part` hostlist_expand() gave. */
const char *slurm_bad_range_text(const char *range);

/* Such as "QOSMaxGRESPerUser". Never NULL. */
const char *slurm_limit_name(const struct limit_hit *hit);

/* ---- signals.c ---- */

/* "USR1", "sigusr1" or "10". 0 if it is none of these; a number is not checked. */
int slurm_signal_number(const char *text);
/* "USR1", or the number as text. */
const char *slurm_signal_name(int number);

#endif
