/* What --json prints. Each function prints one whole document, with its "meta", "errors" and "warnings", and
 * needs an open snapshot. */
#ifndef SLURM_JSON_DOCUMENTS_H
#define SLURM_JSON_DOCUMENTS_H

#include "base/json.h"
#include "cluster/session.h"

#define SLURM_JSON_VERSION "v0.0.42"

/* The words after the command's name, for "meta". */
void slurm_json_note_arguments(const struct strings *words);
/* For --yaml: the document that follows is printed in that form. */
void slurm_json_print_as_yaml(void);

/* The controller's view, for squeue and scontrol. */
void slurm_json_print_jobs(struct session *session, const struct jobs *jobs);
void slurm_json_print_job_states(struct session *session, const struct jobs *jobs);
/* Each row is a struct queue_row with a step. */
struct rows;
void slurm_json_print_steps(struct session *session, const struct rows *rows);
/* By index into the site's nodes, or its partitions. */
void slurm_json_print_nodes(struct session *session, const struct numbers *nodes);
void slurm_json_print_partitions(struct session *session, const struct numbers *partitions);

/* Each row is a struct node_group. */
void slurm_json_print_node_groups(struct session *session, const struct rows *rows);
/* Accounting's view, for sacct. */
struct record_view;
void slurm_json_print_records(struct session *session, const struct record_view *view,
                              const struct jobs *jobs, bool with_steps);

/* For other documents: open the outermost object, add its members, then call this to end and print it. */
void slurm_json_finish(struct json *json, struct session *session);
/* Prints what there is so far, so that a long document need not be held whole. */
void slurm_json_flush(struct json *json);
/* {"set": true, "infinite": false, "number": N}; UNLIMITED is infinite, and a negative number is not set. */
void slurm_json_optional(struct json *json, const char *key, int64_t number);

#endif
