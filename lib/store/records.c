#include "store/records.h"

#include "store/job.h"

static const struct member amount_members[] = {
    TEXT_MEMBER(struct amount, name),
    NUMBER_MEMBER(struct amount, count),
    {0},
};

const struct member setting_members[] = {
    TEXT_MEMBER(struct setting, name),
    TEXT_MEMBER(struct setting, value),
    {0},
};

const struct member range_members[] = {
    NUMBER_MEMBER(struct range, first),
    NUMBER_MEMBER(struct range, last),
    NUMBER_MEMBER(struct range, step),
    {0},
};

static const struct member gres_members[] = {
    TEXT_MEMBER(struct gres_request, name),
    TEXT_MEMBER(struct gres_request, type),
    NUMBER_MEMBER(struct gres_request, count),
    ENUM_MEMBER(struct gres_request, basis, GRES_PER_SOCKET),
    {0},
};

static const struct member dependency_members[] = {
    ENUM_MEMBER(struct dependency, kind, AFTER_NAMESAKES),
    NUMBER_MEMBER(struct dependency, id),
    NUMBER_MEMBER(struct dependency, task),
    NUMBER_MEMBER(struct dependency, delay),
    NUMBER_MEMBER(struct dependency, on_array),
    ENUM_MEMBER(struct dependency, state, DEPENDENCY_FAILED),
    NUMBER_MEMBER(struct dependency, is_resolved),
    NUMBER_MEMBER(struct dependency, is_unknown),
    {0},
};

static const struct member warning_members[] = {
    NUMBER_MEMBER(struct warning, signal),
    NUMBER_MEMBER(struct warning, lead),
    ENUM_MEMBER(struct warning, target, TARGET_ALL),
    {0},
};

static const struct member simulation_members[] = {
    NUMBER_MEMBER(struct simulation, enabled),
    NUMBER_MEMBER(struct simulation, duration),
    NUMBER_MEMBER(struct simulation, exit_code),
    {0},
};

static const struct member sizing_members[] = {
    ENUM_MEMBER(struct memory_sizing, default_basis, MEMORY_PER_GPU),
    NUMBER_MEMBER(struct memory_sizing, default_memory),
    NUMBER_MEMBER(struct memory_sizing, cpus),
    NUMBER_MEMBER(struct memory_sizing, task_cpus),
    NUMBER_MEMBER(struct memory_sizing, node_cpus),
    {0},
};

const struct member request_members[] = {
    ENUM_MEMBER(struct request, kind, JOB_ALLOCATION),
    TEXT_MEMBER(struct request, user),
    TEXT_MEMBER(struct request, name),
    TEXT_MEMBER(struct request, account),
    TEXT_MEMBER(struct request, qos),
    TEXTS_MEMBER(struct request, partitions),
    TEXT_MEMBER(struct request, reservation),
    NUMBER_MEMBER(struct request, min_nodes),
    NUMBER_MEMBER(struct request, max_nodes),
    NUMBERS_MEMBER(struct request, node_counts),
    NUMBER_MEMBER(struct request, tasks),
    NUMBER_MEMBER(struct request, tasks_per_node),
    NUMBER_MEMBER(struct request, tasks_per_core),
    NUMBER_MEMBER(struct request, tasks_per_socket),
    NUMBER_MEMBER(struct request, tasks_per_gpu),
    NUMBER_MEMBER(struct request, overruled_tasks),
    NUMBER_MEMBER(struct request, stated_cpus),
    NUMBER_MEMBER(struct request, cpus_per_task),
    NUMBER_MEMBER(struct request, cpus_follow_gpus),
    NUMBER_MEMBER(struct request, cpus_per_gpu),
    NUMBER_MEMBER(struct request, min_cpus_per_node),
    NUMBER_MEMBER(struct request, sockets_per_node),
    NUMBER_MEMBER(struct request, cores_per_socket),
    NUMBER_MEMBER(struct request, threads_per_core),
    ENUM_MEMBER(struct request, memory_basis, MEMORY_PER_GPU),
    NUMBER_MEMBER(struct request, memory),
    NUMBER_MEMBER(struct request, tmp_disk),
    RECORDS_MEMBER(struct request, gres, gres_members),
    ENUM_MEMBER(struct request, binds_gres, CHOICE_YES),
    RECORDS_MEMBER(struct request, licenses, amount_members),
    TEXT_MEMBER(struct request, constraint),
    TEXT_MEMBER(struct request, preference),
    TEXT_MEMBER(struct request, required_nodes),
    TEXT_MEMBER(struct request, excluded_nodes),
    RECORD_MEMBER(struct request, sizing, sizing_members),
    ENUM_MEMBER(struct request, sharing, SHARING_OVERSUBSCRIBE),
    ENUM_MEMBER(struct request, takes_task_default, CHOICE_YES),
    ENUM_MEMBER(struct request, cores_in_blocks, CHOICE_YES),
    ENUM_MEMBER(struct request, spec_basis, SPEC_THREADS),
    NUMBER_MEMBER(struct request, spec_count),
    NUMBER_MEMBER(struct request, overcommit),
    NUMBER_MEMBER(struct request, contiguous),
    NUMBER_MEMBER(struct request, immediate),
    NUMBER_MEMBER(struct request, spread),
    NUMBER_MEMBER(struct request, fewest_nodes),
    NUMBER_MEMBER(struct request, min_slots),
    NUMBER_MEMBER(struct request, max_slots),
    RECORDS_MEMBER(struct request, slot_counts, range_members),
    TEXT_MEMBER(struct request, parallel_env),
    TEXT_MEMBER(struct request, checkpoint_env),
    RECORDS_MEMBER(struct request, resources, setting_members),
    TEXTS_MEMBER(struct request, preferred_partitions),
    RECORDS_MEMBER(struct request, preferred_resources, setting_members),
    TEXTS_MEMBER(struct request, leader_partitions),
    NUMBER_MEMBER(struct request, time_limit),
    NUMBER_MEMBER(struct request, time_min),
    NUMBER_MEMBER(struct request, begin),
    NUMBER_MEMBER(struct request, deadline),
    RECORD_MEMBER(struct request, warning, warning_members),
    NUMBER_MEMBER(struct request, nice),
    NUMBER_MEMBER(struct request, priority),
    NUMBER_MEMBER(struct request, held),
    ENUM_MEMBER(struct request, requeue, CHOICE_YES),
    ENUM_MEMBER(struct request, kill_on_invalid_dependency, CHOICE_YES),
    RECORDS_MEMBER(struct request, dependencies, dependency_members),
    NUMBER_MEMBER(struct request, any_dependency),
    RECORDS_MEMBER(struct request, array, range_members),
    NUMBER_MEMBER(struct request, throttle),
    NUMBER_MEMBER(struct request, het_leader),
    NUMBER_MEMBER(struct request, het_offset),
    NUMBER_MEMBER(struct request, het_size),
    RECORD_MEMBER(struct request, simulation, simulation_members),
    NUMBER_MEMBER(struct request, is_restored),
    NUMBER_MEMBER(struct request, mail_events),
    TEXT_MEMBER(struct request, mail_user),
    TEXT_MEMBER(struct request, comment),
    TEXT_MEMBER(struct request, work_dir),
    TEXT_MEMBER(struct request, submit_dir),
    TEXT_MEMBER(struct request, input),
    TEXT_MEMBER(struct request, output),
    TEXT_MEMBER(struct request, error),
    TEXT_MEMBER(struct request, command),
    TEXTS_MEMBER(struct request, arguments),
    TEXTS_MEMBER(struct request, submit_argv),
    NUMBER_MEMBER(struct request, umask),
    TEXT_MEMBER(struct request, temporary_dir),
    NUMBER_MEMBER(struct request, process_limit),
    TEXT_MEMBER(struct request, details),
    {0},
};

static const struct member tres_members[] = {
    NUMBER_MEMBER(struct tres, cpus),
    NUMBER_MEMBER(struct tres, memory),
    NUMBER_MEMBER(struct tres, nodes),
    NUMBER_MEMBER(struct tres, billing),
    NUMBER_MEMBER(struct tres, gpus),
    RECORDS_MEMBER(struct tres, other, amount_members),
    {0},
};

static const struct member device_members[] = {
    TEXT_MEMBER(struct device_use, name),
    NUMBER_MEMBER(struct device_use, device),
    NUMBER_MEMBER(struct device_use, count),
    {0},
};

static const struct member share_members[] = {
    NUMBER_MEMBER(struct share, node),
    NUMBER_MEMBER(struct share, cpus),
    NUMBER_MEMBER(struct share, tasks),
    NUMBER_MEMBER(struct share, memory),
    NUMBER_MEMBER(struct share, gpu_mask),
    RECORDS_MEMBER(struct share, other, amount_members),
    TEXT_MEMBER(struct share, queue),
    RECORDS_MEMBER(struct share, devices, device_members),
    RECORDS_MEMBER(struct share, cpu_ids, range_members),
    {0},
};

const struct member allocation_members[] = {
    TEXT_MEMBER(struct allocation, partition),
    TEXT_MEMBER(struct allocation, node_names),
    TEXT_MEMBER(struct allocation, parallel_env),
    NUMBER_MEMBER(struct allocation, whole_nodes),
    NUMBER_MEMBER(struct allocation, is_oversubscribed),
    NUMBER_MEMBER(struct allocation, is_for_one_user),
    RECORDS_MEMBER(struct allocation, shares, share_members),
    RECORD_MEMBER(struct allocation, tres, tres_members),
    REAL_MEMBER(struct allocation, charge_per_hour),
    {0},
};

static const struct member usage_members[] = {
    NUMBER_MEMBER(struct usage, user_microseconds),
    NUMBER_MEMBER(struct usage, system_microseconds),
    NUMBER_MEMBER(struct usage, max_rss_kb),
    NUMBER_MEMBER(struct usage, max_vmem_kb),
    NUMBER_MEMBER(struct usage, minor_faults),
    NUMBER_MEMBER(struct usage, major_faults),
    NUMBER_MEMBER(struct usage, blocks_in),
    NUMBER_MEMBER(struct usage, blocks_out),
    NUMBER_MEMBER(struct usage, voluntary_switches),
    NUMBER_MEMBER(struct usage, forced_switches),
    {0},
};

const struct member outcome_members[] = {
    NUMBER_MEMBER(struct outcome, exit_code),
    NUMBER_MEMBER(struct outcome, signal),
    ENUM_MEMBER(struct outcome, launch_failure, LAUNCH_CONTROLLER_PROLOG_FAILED),
    TEXT_MEMBER(struct outcome, message),
    RECORD_MEMBER(struct outcome, usage, usage_members),
    {0},
};

static const struct member preempted_members[] = {
    ENUM_MEMBER(struct preempted, action, PREEMPT_SUSPEND),
    NUMBER_MEMBER(struct preempted, by),
    NUMBER_MEMBER(struct preempted, time),
    NUMBER_MEMBER(struct preempted, run_time),
    {0},
};

static const struct member accrual_members[] = {
    NUMBER_MEMBER(struct accrual, is_limited), NUMBER_MEMBER(struct accrual, time),
    NUMBER_MEMBER(struct accrual, last_task),  NUMBER_MEMBER(struct accrual, last_of_age),
    NUMBER_MEMBER(struct accrual, next_time),  {0},
};

const struct member progress_members[] = {
    RECORDS_MEMBER(struct job, tasks, range_members),
    RECORD_MEMBER(struct job, wanted, tres_members),
    REAL_MEMBER(struct job, wanted_charge),
    NUMBER_MEMBER(struct job, trial_nodes),
    ENUM_MEMBER(struct job, state, JOB_REQUEUED),
    NUMBER_MEMBER(struct job, completing),
    NUMBER_MEMBER(struct job, has_ended_itself),
    NUMBER_MEMBER(struct job, has_reached_epilog),
    ENUM_MEMBER(struct job, requeue_mode, REQUEUE_EXIT_HELD),
    NUMBER_MEMBER(struct job, holds),
    TEXT_MEMBER(struct job, error_text),
    TEXT_MEMBER(struct job, cancelled_by),
    TEXT_MEMBER(struct job, admin_comment),
    NUMBER_MEMBER(struct job, submit_time),
    NUMBER_MEMBER(struct job, eligible_time),
    NUMBER_MEMBER(struct job, start_time),
    NUMBER_MEMBER(struct job, end_time),
    NUMBER_MEMBER(struct job, suspend_time),
    NUMBER_MEMBER(struct job, suspended_seconds),
    RECORD_MEMBER(struct job, accrual, accrual_members),
    NUMBER_MEMBER(struct job, restarts),
    NUMBER_MEMBER(struct job, requeue_time),
    NUMBER_MEMBER(struct job, priority),
    NUMBER_MEMBER(struct job, time_limit),
    NUMBER_MEMBER(struct job, backfilled),
    RECORD_MEMBER(struct job, preempted, preempted_members),
    RECORD_MEMBER(struct job, allocation, allocation_members),
    TEXT_MEMBER(struct job, attempt),
    NUMBER_MEMBER(struct job, claimed),
    NUMBER_MEMBER(struct job, was_real),
    RECORD_MEMBER(struct job, outcome, outcome_members),
    NUMBER_MEMBER(struct job, steps_started),
    NUMBER_MEMBER(struct job, start_millisecond),
    RECORD_MEMBER(struct job, warning, warning_members),
    NUMBER_MEMBER(struct job, warned),
    NUMBER_MEMBER(struct job, review_time),
    NUMBER_MEMBER(struct job, ending_fault),
    NUMBERS_MEMBER(struct job, faults),
    NUMBER_MEMBER(struct job, has_fixed_outcome),
    NUMBER_MEMBER(struct job, is_delay_decided),
    NUMBER_MEMBER(struct job, delay_fault),
    NUMBER_MEMBER(struct job, delayed_until),
    NUMBER_MEMBER(struct job, delay_polls),
    NUMBER_MEMBER(struct job, has_partition_time),
    NUMBER_MEMBER(struct job, has_dropped_tasks),
    NUMBER_MEMBER(struct job, first_start),
    NUMBER_MEMBER(struct job, is_in_transfer),
    NUMBER_MEMBER(struct job, leave_time),
    {0},
};

static const struct member limit_members[] = {
    ENUM_MEMBER(struct limit, scope, SCOPE_GROUP),
    ENUM_MEMBER(struct limit, measure, MEASURE_ACCRUING_JOBS),
    ENUM_MEMBER(struct limit, resource, TRES_OTHER),
    TEXT_MEMBER(struct limit, resource_name),
    NUMBER_MEMBER(struct limit, bound),
    {0},
};

static const struct member hit_members[] = {
    ENUM_MEMBER(struct limit_hit, owner, OWNER_QUOTA),
    TEXT_MEMBER(struct limit_hit, owner_name),
    RECORD_MEMBER(struct limit_hit, limit, limit_members),
    NUMBER_MEMBER(struct limit_hit, used),
    NUMBER_MEMBER(struct limit_hit, asked),
    {0},
};

const struct member blocker_members[] = {
    ENUM_MEMBER(struct job, last_obstacle, REASON_JUST_QUEUED),
    RECORD_MEMBER(struct job, limit, hit_members),
    {0},
};
