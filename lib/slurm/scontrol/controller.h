/* scontrol: what its commands share. A command gets the words after its keyword, and gives false after
 * saying what went wrong. */
#ifndef SLURM_SCONTROL_CONTROLLER_H
#define SLURM_SCONTROL_CONTROLLER_H

#include "cluster/session.h"
#include "slurm/cli/console.h"
#include "slurm/json/documents.h"

struct controller {
    const struct command *command;
    FILE *out;
    struct strings arguments; /* as typed, for --json */
    struct session *session;  /* NULL until it is needed */
    const char *clusters;
    const char *acting_user; /* --uid */
    bool all, future, one_line, quiet, json, detail;
    bool finished; /* nothing more is to be read from the prompt */
};

typedef bool control_command(struct controller *controller, const struct strings *words);

/* verbs.c: runs one command, from its verb on. The context is a struct controller. */
console_verb controller_run;

/* ---- controller.c ---- */

/* --clusters, once. */
bool controller_check_clusters(struct controller *controller);
/* Each begins a transaction. */
struct engine *controller_read(struct controller *controller);
struct engine *controller_write(struct controller *controller);
/* For --json. Needs a transaction. */
struct document *controller_document(const struct controller *controller);
bool controller_is_operator(const struct controller *controller);
bool controller_is_coordinator(const struct controller *controller, const struct job *job);
bool controller_owns(const struct controller *controller, const struct job *job);
bool controller_may_change(const struct controller *controller, const struct job *job);
/* Hands a changed site_copy() to the engine, and commits. */
void controller_save_site(struct controller *controller, const struct site *site);
/* Whether jobs or reservations may name this user. */
bool slurm_user_is_known(const struct site *site, const char *user);

/* Key=Value, Key+=Value or Key-=Value. */
struct assignment {
    const char *word, *key;
    const char *value; /* NULL without "=" */
    char sign;
};
struct assignment assignment_parse(const char *word);
/* The host list that results from Nodes=LIST, Nodes+=LIST, Nodes-=LIST or Nodes=+LIST,-LIST. */
const char *assignment_edit_nodes(const struct assignment *change, const struct site *site,
                                  const struct numbers *nodes);

/* A record is lines of Key=Value, or with --oneliner one line. */
struct shown_record {
    struct buf text;
    bool one_line;
};
/* Begins a line; continue it with buf_format(). */
void record_line(struct shown_record *record, const char *format, ...) PRINTF_LIKE(2);
void record_print(FILE *out, const struct shown_record *record);
/* "(null)" for NULL, "" or an empty list. */
const char *or_null(const char *text);
const char *list_or(const struct strings *list, const char *fallback);

/* DefMemPerCPU, MaxMemPerNode and the like, for the `kind` "Def" or "Max". */
struct setting memory_setting(const char *kind, int64_t per_cpu, int64_t per_node);

/* ---- job_actions.c ---- */

/* Gives NULL, or Slurm's text for the error, which is empty if it has been told already. */
typedef const char *job_action(struct controller *controller, struct job *job, const void *context);

/* How an array's results are told if any is an error. */
enum array_report { REPORT_ALL, REPORT_ERRORS, REPORT_AS_ONE_JOB };

struct job_order {
    job_action *action;
    const void *context;
    enum array_report report;
    bool changes_pending; /* so that tasks named out of an array need a row of their own */
    const char *unknown;  /* said of an unknown job, if not the usual */
    bool keeps_part;      /* what an action has done before its error stays */
    bool sums_up;         /* the last error of each word is said once more */
};

/* Any change to a job that wants more CPUs than its partition has is made, but ends with this error. Else
 * NULL. */
const char *job_misfit_error(const struct site *site, const struct job *job);

/* One for each job or array that passes, and that belongs to the user with that id unless it is NULL. */
struct strings job_labels_of(struct store *store, const struct job_filter *filter, const int64_t *owner);

/* Applies `order` to all that `label` names, in a write transaction, and reports the errors. `plain_error`
 * (may be NULL) gets the error unless it concerns an array. */
bool act_on_jobs(struct controller *controller, const char *label, const struct job_order *order,
                 const char **plain_error);
/* The same for ids and names, as they follow a verb. */
bool act_on_words(struct controller *controller, const struct strings *words, const struct job_order *order);

extern const struct job_order order_hold, order_user_hold, order_release, order_suspend, order_resume,
    order_top;
control_command control_requeue, control_requeue_held, control_notify, control_write, control_wait_job;
control_command control_completing;

/* ---- The rest, by entity. `name` is NULL to show all. ---- */

typedef bool control_show(struct controller *controller, const char *name);

control_show show_jobs, show_steps, show_nodes, show_partitions, show_reservations, show_licenses,
    show_config;
control_show show_aliases, show_hostnames, show_hostlist, show_sorted_hostlist;
control_command show_association_manager, control_ping;
control_command update_job, update_nodes;
control_command create_partition, update_partition, create_reservation, update_reservation;
bool delete_partition(struct controller *controller, const struct assignment *name);
bool delete_reservation(struct controller *controller, const struct assignment *name);

#endif
