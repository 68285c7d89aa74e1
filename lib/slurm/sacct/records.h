/* Jobs and steps as accounting holds them, and the columns of sacct and sstat. */
#ifndef SLURM_SACCT_RECORDS_H
#define SLURM_SACCT_RECORDS_H

#include "cluster/session.h"
#include "slurm/format/columns.h"
#include "slurm/job/view.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"
#include "slurm/text/tres.h"

struct record_view {
    struct engine *engine;
    int64_t now; /* as far as accounting has got */
    struct size_style sizes;
    bool expands_patterns, omits_steps;
    bool is_live;        /* sstat's */
    int64_t from, until; /* the window that --truncate cuts times to; 0 without it */
};

/* A line of output. */
struct record {
    const struct record_view *view;
    const struct job *job;
    const struct steps *steps; /* all of the job's */
    const struct step *step;   /* NULL on the job's own line */
};

extern const struct column sacct_columns[];
extern const struct column sstat_columns[];

/* The job's steps at the view's time, each with only its own use of the CPUs. */
struct steps record_steps(const struct record_view *view, const struct job *job);

/* A heterogeneous job's components go by their own ids until they start. */
const char *record_job_label(const struct job *job);
/* The last that was not simply other jobs. */
const char *record_reason(const struct job *job);
/* False where accounting has none. */
bool record_outcome(const struct record *record, struct outcome *outcome);
/* With all bits of the exit code, of which sacct shows seven. */
struct outcome record_whole_outcome(const struct record *record);
struct outcome record_derived_outcome(const struct record *record);
/* NULL if nobody did. A step that only went with its job has nobody. */
const char *record_cancelled_by(const struct record *record);
int64_t record_priority(const struct record *record);
/* It has not started, and has no time limit but its partition's longest. */
bool record_awaits_partition_limit(const struct record *record);
/* 0 for none. */
int64_t record_reservation_id(const struct record *record);
/* No step has billing but the extern one. */
struct tres record_allocated(const struct record *record);
/* Stored when the job ends, and only if the site stores comments. */
const char *record_comment(const struct record *record);
const char *record_failed_node(const struct record *record);
/* "SchedMain", "StartReceived"... */
struct strings record_flags(const struct job *job);
/* Whether AccountingStoreFlags has that flag. */
bool record_site_stores(const struct site *site, const char *flag);

/* Times are 0 where they are not known yet. */
int64_t record_start(const struct record *record);
int64_t record_end(const struct record *record);
int64_t record_elapsed(const struct record *record);
int64_t record_suspended(const struct record *record);
/* From eligible to started; negative while its begin time is ahead. */
int64_t record_waited(const struct record *record);
/* A step's, or the sum over the job's. */
struct usage record_usage(const struct record *record);

/* ---- Column getters for what a step used; the tag is one of these ---- */

enum measure {
    USE_CPU,
    USE_DISK_READ,
    USE_RSS,
    USE_PAGES,
    USE_VMEM,
    USE_DISK_WRITTEN,
    USE_ALL_IN,
    USE_ALL_OUT
};

/* What that many of its tasks used: CPU time in milliseconds, pages as a count, and the rest in bytes. */
int64_t usage_of_tasks(const struct step *step, enum measure measure, int64_t tasks);
/* Those of a running step, at this moment. */
struct processes usage_processes(const struct job *job, const struct step *step);
/* Nothing is measured of a simulated job, nor of a running one but by sstat. */
bool usage_was_measured(const struct record *record);

const char *usage_per_task(const void *row, int tag);
const char *usage_total(const void *row, int tag);
const char *usage_node(const void *row, int tag);
const char *usage_task(const void *row, int tag);
/* These two ignore the tag. */
const char *usage_energy(const void *row, int tag);
const char *usage_asked_frequency(const void *row, int tag);

/* ---- selection.c ---- */

/* Both ends included. A zeroed one takes all. */
struct bounds {
    int64_t low, high;
};

/* An empty list takes all. */
struct record_selection {
    struct job_refs jobs;
    struct strings accounts, associations, clusters, constraints, flags, groups, names, nodes, partitions,
        qos, reasons, users, wckeys;
    bool has_bad_nodes; /* --nodelist is no host list */
    bool all_users;
    bool by_state, states[STATE_COUNT];
    struct bounds cpus, node_counts, time_limits;
    const char *start_text, *end_text;
    bool duplicates, row_per_task;
    enum choice whole_het_jobs;

    int64_t from, until; /* set by record_selection_resolve() */
    bool from_now;
};

/* False after sacct's complaint about an id that it cannot read. */
bool record_read_job_ids(const char *list, struct job_refs *refs);
/* One id, whose job is 0 if it starts with no digit. */
bool record_read_any_job_id(const char *text, struct job_ref *ref);

/* Checks names against the site, and works out the window of time. False after a complaint. */
bool record_selection_resolve(struct record_selection *selection, const struct session *session);

/* In sacct's order, and as they stood at `now`. */
struct jobs record_select_jobs(struct session *session, const struct record_selection *selection,
                               int64_t now);
/* Naming only steps of a job leaves out its own line. */
bool record_is_selected(const struct record_selection *selection, const struct record *record);

struct strings sacct_reason_names(void);

#endif
