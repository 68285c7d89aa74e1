/* Which jobs and steps sacct lists. */
#ifndef SLURM_SACCT_SELECTION_H
#define SLURM_SACCT_SELECTION_H

#include "cluster/session.h"
#include "slurm/ids.h"
#include "slurm/names.h"
#include "slurm/sacct/records.h"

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

/* Checks names against the site, and works out the window of time. False after a complaint. */
bool record_selection_resolve(struct record_selection *selection, const struct session *session);

/* In sacct's order, and as they stood at `now`. */
struct jobs record_select_jobs(struct session *session, const struct record_selection *selection,
                               int64_t now);
/* Naming only steps of a job leaves out its own line. */
bool record_is_selected(const struct record_selection *selection, const struct record *record);

struct strings sacct_reason_names(void);

#endif
