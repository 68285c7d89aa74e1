/* The setters of the shared option table. Their target is a struct submission. */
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
option_setter submit_set_exclusive;
option_setter submit_set_oversubscribe;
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

/* The seconds for tasks in "task=30,energy=5" or "30". Negative if it names none, or is NULL. */
int64_t slurm_task_sampling_interval(const char *list);

#endif
