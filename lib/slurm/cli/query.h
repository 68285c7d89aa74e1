/* What squeue, sacct, sinfo, sprio and sstat do alike. */
#ifndef SLURM_CLI_QUERY_H
#define SLURM_CLI_QUERY_H

#include "cluster/session.h"
#include "slurm/cli/console.h"
#include "slurm/format/layout.h"

#define FORMAT_WITH_LONG \
    "Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry."

/* The first member of each command's options. */
struct query {
    enum info_request info;
    struct strings arguments; /* as typed, for --json */
    bool json, yaml, no_header;
    int verbosity;
    int64_t interval; /* --iterate, in seconds */
    const char *clusters;
};

/* A row's tag is the info. */
option_setter query_set_info;
option_setter query_clear_flag;
option_setter query_set_json;
/* A row with a tag words its complaint as sinfo does. */
option_setter query_set_interval;

/* Applies `words` up to the first info. False after an error, with a hint at --help if `hints`. */
bool query_parse(const struct command *command, const struct strings *words, bool hints, struct query *query,
                 struct strings *operands);
/* For an operand that makes no sense. Gives false. */
bool query_refuse_operand(FILE *out, const struct command *command, const char *operand);

/* Opens the cluster with a snapshot. Then each text or flag of `query` that is not set yet is taken from its
 * row's environment variable, for which the site may have a default. */
struct session *query_open(const struct command *command, struct query *query);
/* Checks --clusters, and prints the line that names the cluster if `announces`. */
bool query_accepts_clusters(FILE *out, const struct session *session, const struct query *query,
                            bool announces);

/* For --json and --yaml. */
struct document *query_document(FILE *out, struct session *session, const struct query *query);

/* Calls `list` once, or with --iterate again and again in new snapshots. Returns its exit status. */
int query_repeat(FILE *out, struct session *session, const struct query *query, bool dated,
                 int (*list)(FILE *out, struct session *session, const void *context), const void *context);

/* By name or by id. A user of the host counts, and so does one whom only the site knows. */
bool query_user_exists(const struct session *session, const char *user);
bool query_user_listed(const struct strings *users, const char *user);
/* Has the store leave out other users' jobs, unless some are given by id. */
void query_filter_users(struct job_filter *filter, const struct strings *users);
/* Those of a list that exist; each other one gets squeue's complaint. */
struct strings query_known_users(const struct session *session, const char *list);
/* Left out unless it is asked for by name, or with --all. */
bool query_partition_is_hidden(const struct session *session, const struct partition *partition);

#endif
