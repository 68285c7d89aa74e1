/* sinfo's lines: nodes are grouped for as long as all that is shown of them is alike. */
#ifndef SLURM_SINFO_SINFO_H
#define SLURM_SINFO_SINFO_H

#include "site/node_contacts.h"
#include "slurm/cli/query.h"
#include "slurm/text/names.h"

struct cluster_view {
    const struct site *site;
    const struct occupancy *occupancy;
    const struct node_status *statuses;
    int64_t now;
    const char *clusters; /* as given, or NULL */
    struct contact_book *contacts;
};

/* A row for sinfo_fields. What is not summed is read from its first node. */
struct node_group {
    const struct cluster_view *view;
    const struct partition *partition; /* the first that it was found in */
    struct numbers nodes;              /* empty for a partition of which none is listed */
};

struct node_groups {
    LIST_OF(struct node_group *);
};

/* What makes a field's differences start a new group. */
enum splitting { SPLITS_NEVER, SPLITS_IF_EXACT, SPLITS_BY_NODE, SPLITS_BY_PARTITION };

struct grouping {
    const struct layout *layout;
    bool exact, line_per_node;
    bool across_partitions;         /* --list-reasons */
    const bool *nodes, *partitions; /* which of the site's are listed */
};

struct node_groups sinfo_group_nodes(const struct cluster_view *view, const struct grouping *grouping);

extern const struct field sinfo_fields[];
enum splitting sinfo_field_splitting(const struct field *field);
/* The sort key that stands for "#P": partitions in the order of the site file. */
enum { SINFO_SITE_ORDER = 1 };
rows_sorter sinfo_sort_groups;

/* Allocated, idle and other, as sinfo counts nodes and CPUs. */
struct node_tally {
    int64_t allocated, idle, other, total;
};
struct node_tally sinfo_count_nodes(const struct node_group *group);
struct node_tally sinfo_count_cpus(const struct node_group *group);
struct strings sinfo_node_names(const struct node_group *group);

/* ---- --states ---- */

/* "idle,drain" takes a node in either state, and "idle&drain" one in both. */
struct node_states {
    struct strings names;
    bool needs_all;
};

bool node_states_read(const char *list, struct node_states *states, const char **unknown);
bool node_states_match(const struct node_states *states, const struct node_status *status);
extern const char sinfo_state_names[];

/* ---- The command ---- */

struct sinfo_options {
    struct query query;
    const char *format, *sort, *partitions, *node_list, *state_list;
    bool by_names;     /* the format is read as -O's, once that was given */
    bool asks_for_all; /* --all was typed, whatever followed */
    bool with_hidden, with_future, dead_only, exact, long_form, by_node, reasons, summary, reservations;
    struct strings nodes;
    struct node_states states;
};

/* In an open snapshot. Returns the exit status. */
int sinfo_print(FILE *out, struct session *session, struct sinfo_options *options);

#endif
