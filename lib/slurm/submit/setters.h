/* The setters of the shared option table. Their target is a struct submission. One that fails without a
 * message of its own gets "Invalid --NAME specification". */
#ifndef SLURM_SUBMIT_SETTERS_H
#define SLURM_SUBMIT_SETTERS_H

#include "slurm/submit/submission.h"

/* For the member at the row's offset. Counts and sizes are int64_t; the others take the row's tag. */
option_setter submit_set_positive;
option_setter submit_set_count; /* may be 0 */
option_setter submit_set_megabytes;
option_setter submit_set_minutes;
option_setter submit_set_time; /* checks it, and keeps the text */
option_setter submit_set_stream;
option_setter submit_set_choice;

option_setter submit_set_info;
option_setter submit_set_verbose;
option_setter submit_set_partitions;
option_setter submit_set_nodes;
option_setter submit_set_node_shape;
option_setter submit_set_folder;
option_setter submit_set_sharing;
option_setter submit_set_nice;
option_setter submit_set_priority;
option_setter submit_set_signal;
option_setter submit_set_mail_type;
option_setter submit_set_open_mode;
option_setter submit_set_kill_on_invalid;
option_setter submit_set_no_kill;
option_setter submit_set_user_env;
option_setter submit_set_identity;
option_setter submit_set_delay_boot;
option_setter submit_set_switches;
option_setter submit_set_segment;
option_setter submit_set_oom_kill_step;
option_setter submit_set_wait_all_nodes;
option_setter submit_set_ports;

/* In tuning.c: options about hardware that a mock lacks. They are checked as Slurm does, and shown. */
option_setter submit_set_distribution;
option_setter submit_set_accounting_frequency;
option_setter submit_set_cpu_frequency;
option_setter submit_set_gpu_frequency;
option_setter submit_set_gres_flags;
option_setter submit_set_profile;

/* The seconds for tasks in "task=30,energy=5" or "30"; `fallback` if it names none, or is NULL. */
int64_t slurm_task_sampling_interval(const char *list, int64_t fallback);

/* ---- node_lists.c ---- */

/* Reads the files, folds the lists, and takes the counts of nodes and tasks that they imply. */
bool node_lists_check(struct submission *submission);
/* Whether an arbitrary distribution names more nodes than the job can have, for want of tasks. */
bool node_lists_outnumber_tasks(const struct submission *submission);

/* ---- tres.c and resources.c ---- */

/* Fills the details' tres_* texts, and leaves the request at most one of its CPUs per task and per GPU. */
bool resources_describe(struct submission *submission);
/* Fills the request's gres, and checks them against the site's kinds, each other, and the counts of nodes and
 * tasks. */
bool resources_check(struct submission *submission, const struct site *site);

/* ---- binding.c ---- */

option_setter submit_set_memory_bind;
option_setter submit_set_gpu_bind;

/* The words of --mem-bind or --cpu-bind. A list of numbers stays with its word: "v", "map_cpu:0,1". */
struct strings binding_words(const char *value);
/* "map_cpu" if `word` starts with that or with "mapcpu", and so for "mask_cpu"; else NULL. `unit` is "cpu".
 */
const char *binding_list_kind(const char *word, const char *unit);
/* The list in such a word, or NULL after noting what is wrong with it. `option` is "cpu-bind". */
const char *binding_read_list(struct submission *submission, const char *option, const char *kind,
                              const char *word);

/* "gres/gpu:verbose,map_gpu:0,1+gres/nic:closest" */
bool binding_of_tres_is_valid(const char *text);

#endif
