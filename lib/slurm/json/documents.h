/* What --json prints. Each function prints one whole document, with its "meta", "errors" and "warnings", and
 * needs an open snapshot. */
#ifndef SLURM_JSON_DOCUMENTS_H
#define SLURM_JSON_DOCUMENTS_H

#include "base/json.h"
#include "cluster/session.h"
#include "slurm/text/tres.h"

/* One document, and where it goes. */
struct document {
    FILE *out;
    struct session *session;
    struct strings arguments; /* the words after the command's name, for "meta" */
    bool is_yaml;

    struct json json; /* what is not printed yet */
    int open_objects; /* of what is, in YAML */
};

/* The controller's view, for squeue and scontrol. */
void slurm_json_print_jobs(struct document *document, const struct jobs *jobs);
void slurm_json_print_job_states(struct document *document, const struct jobs *jobs);
/* Each row is a struct queue_row with a step. */
struct rows;
void slurm_json_print_steps(struct document *document, const struct rows *rows);
/* By index into the site's nodes, or its partitions. */
void slurm_json_print_nodes(struct document *document, const struct numbers *nodes);
void slurm_json_print_partitions(struct document *document, const struct numbers *partitions);

/* Each row is a struct node_group. */
void slurm_json_print_node_groups(struct document *document, const struct rows *rows);
/* Accounting's view, for sacct. */
struct record_view;
void slurm_json_print_records(struct document *document, const struct record_view *view,
                              const struct jobs *jobs, bool with_steps);

/* For other documents. This opens the outermost object and in it the array `key`. */
struct json *document_open(struct document *document, const char *key);
/* Prints what there is so far, so that a long document need not be held whole. */
void document_flush(struct document *document);
/* Closes the array and prints the rest. The keys in `times`, with blanks between them, get the present. */
void document_finish(struct document *document, const char *times);
/* {"set": true, "infinite": false, "number": N}; UNLIMITED is infinite, and a negative number is not set. */
void slurm_json_optional(struct json *json, const char *key, int64_t number);

/* ---- values.c ---- */

/* For slurm_json_optional(). */
enum { UNSET = -1 };

/* NULL gives "". */
void put_text(struct json *json, const char *key, const char *text);
/* These take keys with blanks between, and give each the same value: "", 0, or a 0 that is set. */
void put_blanks(struct json *json, const char *keys);
void put_zeros(struct json *json, const char *keys);
void put_set_zeros(struct json *json, const char *keys);
/* "8.0". */
void put_whole_real(struct json *json, const char *key, int64_t number);
/* Not set if it is 0. */
void put_if_given(struct json *json, const char *key, int64_t number);
/* From seconds, which may be UNLIMITED. */
void put_minutes(struct json *json, const char *key, int64_t seconds);
/* An array of the blank-separated words. */
void put_words(struct json *json, const char *key, const char *words);
void put_tres_entry(struct json *json, const struct tres_entry *entry, int64_t count);
void put_outcome(struct json *json, const char *key, const struct outcome *outcome);
/* memory_per_cpu and memory_per_node. */
void put_memory(struct json *json, const struct request *request);

/* Prints the whole lines that the document holds, in the form that --yaml asks for. */
void yaml_print_json(struct document *document);

#endif
