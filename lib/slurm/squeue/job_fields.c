#include <stdlib.h>
#include <string.h>

#include "base/list_search.h"
#include "base/users.h"
#include "engine/admission/partition_rules.h"
#include "engine/job/preemption.h"
#include "engine/scheduler/nodes/demand.h"
#include "slurm/job/details.h"
#include "slurm/squeue/fields.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"

#define IN_DETAILS(member) .offset = offsetof(struct slurm_details, member)
#define IN_DEMAND(member) .offset = offsetof(struct demand, member)

static const struct job *job_of(const void *row)
{
    return ((const struct queue_row *)row)->job;
}

static const struct queue_view *view_of(const void *row)
{
    return ((const struct queue_row *)row)->view;
}

static struct engine *engine_of(const void *row)
{
    return view_of(row)->engine;
}

static const struct site *site_of(const void *row)
{
    return engine_of(row)->site;
}

static const void *member_of(const void *record, const struct field *field)
{
    return (const char *)record + field->offset;
}

/* ---- Members, by the field's offset ---- */

const char *squeue_job_text(FIELD_ARGUMENTS)
{
    return *(const char *const *)member_of(job_of(row), field);
}

int64_t squeue_job_number(FIELD_ARGUMENTS)
{
    return *(const int64_t *)member_of(job_of(row), field);
}

static const char *detail_text(FIELD_ARGUMENTS)
{
    struct slurm_details details = slurm_details_of(&job_of(row)->request);
    return *(const char *const *)member_of(&details, field);
}

static int64_t detail_number(FIELD_ARGUMENTS)
{
    struct slurm_details details = slurm_details_of(&job_of(row)->request);
    return *(const int64_t *)member_of(&details, field);
}

static int64_t demand_number(FIELD_ARGUMENTS)
{
    struct demand demand = demand_of(&job_of(row)->request);
    return *(const int64_t *)member_of(&demand, field);
}

/* ---- Ways to show the field's number ---- */

const char *squeue_as_time(FIELD_ARGUMENTS)
{
    int64_t time = field->number(field, row);
    return time == UNLIMITED ? "NONE" : time ? slurm_time_text(time, engine_of(row)->now) : "N/A";
}

const char *squeue_as_duration(FIELD_ARGUMENTS)
{
    return slurm_duration_short(field->number(field, row));
}

static const char *as_memory(FIELD_ARGUMENTS)
{
    return slurm_memory_text(field->number(field, row), &view_of(row)->sizes);
}

static const char *unless_zero(FIELD_ARGUMENTS)
{
    int64_t number = field->number(field, row);
    return number ? text_of_number(number) : NULL;
}

static const char *as_fraction(FIELD_ARGUMENTS)
{
    return text_format("%.14f", (double)field->number(field, row) / UINT32_MAX);
}

/* ---- Identity ---- */

static const char *label(FIELD_ARGUMENTS)
{
    /* Slurm's buffer, which cuts long lists of tasks, grows only with SLURM_BITSTR_LEN. */
    enum { LONGEST = 31 };
    const char *text = slurm_job_label(job_of(row));

    return strlen(text) > LONGEST && !getenv("SLURM_BITSTR_LEN") ? text_slice(text, LONGEST) : text;
}

static int64_t label_order(FIELD_ARGUMENTS)
{
    enum { TASK_ROOM = 1 << 24 };
    const struct job *job = job_of(row);

    return job_family(job) * TASK_ROOM + (job->task == NO_TASK ? TASK_ROOM - 1 : job->task);
}

static int64_t family(FIELD_ARGUMENTS)
{
    return job_family(job_of(row));
}

static const char *tasks_text(FIELD_ARGUMENTS)
{
    return slurm_tasks_text(job_of(row));
}

static const char *het_id_set(FIELD_ARGUMENTS)
{
    return slurm_het_id_set(job_of(row));
}

static const char *het_offset(FIELD_ARGUMENTS)
{
    const struct request *request = &job_of(row)->request;
    return request->het_leader ? text_of_number(request->het_offset) : NULL;
}

int64_t squeue_user_id(FIELD_ARGUMENTS)
{
    return user_id(job_of(row)->request.user);
}

static int64_t group_id(FIELD_ARGUMENTS)
{
    return user_group_id(job_of(row)->request.user);
}

static const char *group_name(FIELD_ARGUMENTS)
{
    return user_group(job_of(row)->request.user);
}

static int64_t association_id(FIELD_ARGUMENTS)
{
    return slurm_association_id(site_of(row), job_of(row));
}

const char *squeue_cluster(FIELD_ARGUMENTS)
{
    return slurm_job_cluster(site_of(row), &job_of(row)->request);
}

const char *squeue_partition(FIELD_ARGUMENTS)
{
    const char *name = job_partition(job_of(row));
    return text_empty(name) ? NULL : name;
}

/* ---- State ---- */

static const char *state_name(FIELD_ARGUMENTS)
{
    return slurm_job_state_name(job_of(row));
}

static const char *state_code(FIELD_ARGUMENTS)
{
    return slurm_state_code(slurm_job_state(job_of(row)));
}

static const char *reason(FIELD_ARGUMENTS)
{
    const char *several = ((const struct queue_row *)row)->reasons;
    return several ? several : slurm_reason_text(site_of(row), job_of(row));
}

static const char *nodes_or_reason(FIELD_ARGUMENTS)
{
    switch (slurm_job_state(job_of(row))) {
    case STATE_PENDING:
    case STATE_FAILED:
    case STATE_TIMEOUT:
    case STATE_OUT_OF_MEMORY:
    case STATE_DEADLINE:
    case STATE_SPECIAL_EXIT:
    case STATE_REQUEUE_HOLD:
        return text_format("(%s)", reason(field, row));
    default:
        return text_or(job_of(row)->allocation.node_names, "");
    }
}

static const char *dependency(FIELD_ARGUMENTS)
{
    return slurm_dependency_text(job_of(row));
}

static const char *exit_code(FIELD_ARGUMENTS)
{
    struct outcome outcome = slurm_job_outcome(job_of(row));
    return slurm_exit_text(&outcome);
}

static const char *derived_exit_code(FIELD_ARGUMENTS)
{
    struct steps steps = store_find_steps(engine_of(row)->store, job_of(row));
    struct outcome outcome = slurm_derived_outcome(&steps);
    return slurm_exit_text(&outcome);
}

static int64_t priority(FIELD_ARGUMENTS)
{
    return slurm_priority(engine_of(row), job_of(row));
}

/* ---- Times ---- */

static int64_t submit_time(FIELD_ARGUMENTS)
{
    return slurm_submit_time(job_of(row));
}

static int64_t eligible_time(FIELD_ARGUMENTS)
{
    return slurm_eligible_time(job_of(row), engine_of(row)->now);
}

static int64_t preempt_time(FIELD_ARGUMENTS)
{
    return preemption_time(job_of(row));
}

static int64_t accrue_time(FIELD_ARGUMENTS)
{
    return slurm_accrue_time(job_of(row), engine_of(row)->now);
}

static int64_t start_time(FIELD_ARGUMENTS)
{
    return slurm_start_time(engine_of(row), job_of(row));
}

static int64_t end_time(FIELD_ARGUMENTS)
{
    return slurm_end_time(engine_of(row), job_of(row));
}

static int64_t last_considered(FIELD_ARGUMENTS)
{
    const struct job *job = job_of(row);
    return slurm_job_awaits_turn(job) ? engine_of(row)->now
                                      : larger_of(slurm_submit_time(job), job->start_time);
}

static int64_t pending_time(FIELD_ARGUMENTS)
{
    const struct job *job = job_of(row);
    return (job->state == JOB_PENDING ? engine_of(row)->now : start_time(field, row)) -
           slurm_submit_time(job);
}

static int64_t time_limit(FIELD_ARGUMENTS)
{
    return slurm_shown_time_limit(site_of(row), job_of(row));
}

static int64_t time_used(FIELD_ARGUMENTS)
{
    return slurm_job_has_run(job_of(row)) ? job_run_time(job_of(row), engine_of(row)->now) : 0;
}

static int64_t time_left(FIELD_ARGUMENTS)
{
    int64_t limit = time_limit(field, row);
    return limit == UNLIMITED ? UNLIMITED : limit - time_used(field, row);
}

/* ---- Resources ---- */

static int64_t cpu_count(FIELD_ARGUMENTS)
{
    return slurm_job_has_run(job_of(row)) ? job_of(row)->allocation.tres.cpus
                                          : partition_least_cpus(job_of(row));
}

static int64_t min_cpus(FIELD_ARGUMENTS)
{
    const struct request *request = &job_of(row)->request;
    struct demand demand = demand_of(request);

    return demand_node_cpus(&demand, request);
}

static int64_t min_memory(FIELD_ARGUMENTS)
{
    int64_t per_gpu = slurm_shown_gpu_memory(site_of(row), job_of(row));

    return per_gpu ? per_gpu : job_of(row)->request.memory;
}

static int64_t node_count(FIELD_ARGUMENTS)
{
    return slurm_node_count(site_of(row), job_of(row));
}

static int64_t max_nodes(FIELD_ARGUMENTS)
{
    const struct job *job = job_of(row);
    int64_t most = slurm_job_has_run(job) ? 0 : demand_expected_nodes(site_of(row), job).max;

    return most ? most : node_count(field, row);
}

static int64_t task_count(FIELD_ARGUMENTS)
{
    const struct job *job = job_of(row);
    bool never_counted = job->state != JOB_PENDING && !slurm_job_has_run(job) && !job->request.tasks;

    return never_counted ? SLURM_NO_VALUE : slurm_task_count(job);
}

static const char *tres(FIELD_ARGUMENTS)
{
    return slurm_tres_text(site_of(row), slurm_job_tres(job_of(row)), NULL);
}

static const char *count_or_star(int64_t count)
{
    return count ? text_of_number(count) : "*";
}

static const char *sockets_cores_threads(FIELD_ARGUMENTS)
{
    const struct request *request = &job_of(row)->request;
    return text_format("%s:%s:%s", count_or_star(request->sockets_per_node),
                       count_or_star(request->cores_per_socket), count_or_star(request->threads_per_core));
}

static const char *core_spec(FIELD_ARGUMENTS)
{
    struct slurm_details details = slurm_details_of(&job_of(row)->request);

    if (details.thread_spec)
        return text_format("%lld Threads", (long long)details.thread_spec);
    return details.core_spec ? text_of_number(details.core_spec) : NULL;
}

static const char *oversubscribe(FIELD_ARGUMENTS)
{
    return slurm_oversubscribe_text(site_of(row), job_of(row));
}

static const char *batch_host(FIELD_ARGUMENTS)
{
    return slurm_batch_host(site_of(row), job_of(row));
}

static const char *planned_nodes(FIELD_ARGUMENTS)
{
    return slurm_planned_nodes(engine_of(row), job_of(row));
}

/* ---- The rest of the request ---- */

static int64_t is_batch(FIELD_ARGUMENTS)
{
    return job_of(row)->request.kind == JOB_BATCH;
}

static int64_t is_contiguous(FIELD_ARGUMENTS)
{
    return job_of(row)->request.contiguous;
}

static int64_t reboots(FIELD_ARGUMENTS)
{
    return slurm_details_of(&job_of(row)->request).reboot;
}

static int64_t may_requeue(FIELD_ARGUMENTS)
{
    return slurm_job_may_requeue(site_of(row), job_of(row));
}

static const char *profile(FIELD_ARGUMENTS)
{
    struct strings kinds = slurm_profile_kinds(job_of(row));
    return strings_join(&kinds, ",");
}

static const char *stream_path(FIELD_ARGUMENTS)
{
    return slurm_stream_path(site_of(row), job_of(row), (enum stream)field->offset,
                             view_of(row)->expands_patterns ? PATH_WITHOUT_USER : PATH_AS_GIVEN);
}

static const char *old_gres(FIELD_ARGUMENTS)
{
    struct strings items = strings_split(detail_text(field, row), ",");

    return list_join(item, &items, ",", text_or(text_after(*item, "gres/"), *item));
}

const struct field squeue_old_gres_field = {NULL, 'b', "GRES", old_gres, IN_DETAILS(tres_per_node)};

/* clang-format off */
const struct field squeue_job_fields[] = {
    {"Account", 'a', "ACCOUNT", squeue_job_text, IN_JOB(request.account)},
    {"AccrueTime", 0, "ACCRUE_TIME", squeue_as_time, accrue_time},
    {"admin_comment", 0, "ADMIN_COMMENT", squeue_job_text, IN_JOB(admin_comment)},
    {"AllocNodes", 0, "ALLOC_NODES", detail_text, IN_DETAILS(submit_host)},
    {"AllocSID", 0, "ALLOC_SID", NULL, detail_number, IN_DETAILS(submit_session)},
    {"ArrayJobId", 'F', "ARRAY_JOB_ID", NULL, family},
    {"ArrayTaskId", 'K', "ARRAY_TASK_ID", tasks_text, .absent = "N/A"},
    {"AssocId", 0, "ASSOC_ID", NULL, association_id},
    {"BatchFlag", 0, "BATCH_FLAG", NULL, is_batch},
    {"BatchHost", 'B', "EXEC_HOST", batch_host, .absent = "n/a"},
    {"BoardsPerNode", 0, "BOARDS_PER_NODE", .absent = "0"},
    {"BurstBuffer", 0, "BURST_BUFFER", detail_text, IN_DETAILS(burst_buffer)},
    {"BurstBufferState", 0, "BURST_BUFFER_STATE"},
    {"Cluster", 0, "CLUSTER", squeue_cluster},
    {"ClusterFeature", 0, "CLUSTER_FEATURES", detail_text, IN_DETAILS(cluster_features)},
    {"Command", 'o', "COMMAND", squeue_job_text, IN_JOB(request.command)},
    {"Comment", 'k', "COMMENT", squeue_job_text, IN_JOB(request.comment)},
    {"Container", 0, "CONTAINER", detail_text, IN_DETAILS(container)},
    {"ContainerId", 0, "CONTAINERID", detail_text, IN_DETAILS(container_id)},
    {"Contiguous", 'O', "CONTIGUOUS", NULL, is_contiguous},
    {"Cores", 'I', "CORES_PER_SOCKET", unless_zero, squeue_job_number, IN_JOB(request.cores_per_socket), "*"},
    {"CoreSpec", 'X', "CORE_SPEC", core_spec, .absent = "N/A"},
    {"CPUsPerTask", 0, "CPUS_PER_TASK", NULL, demand_number, IN_DEMAND(cpus_per_task)},
    {"cpus-per-task", 0, "CPUS_PER_TASK", NULL, demand_number, IN_DEMAND(cpus_per_task)},
    {"cpus-per-tres", 0, "CPUS_PER_TRES", detail_text, IN_DETAILS(cpus_per_tres), "N/A"},
    {"Deadline", 0, "DEADLINE", squeue_as_time, squeue_job_number, IN_JOB(request.deadline)},
    {"DelayBoot", 0, "DELAY_BOOT", squeue_as_duration, detail_number, IN_DETAILS(delay_boot)},
    {"Dependency", 'E', "DEPENDENCY", dependency},
    {"DerivedEC", 0, "DERIVED_EC", derived_exit_code},
    {"EligibleTime", 0, "ELIGIBLE_TIME", squeue_as_time, eligible_time},
    {"EndTime", 'e', "END_TIME", squeue_as_time, end_time, .sorts = true},
    {"ExcNodes", 'x', "EXC_NODES", squeue_job_text, IN_JOB(request.excluded_nodes), "", .overflows = OVERFLOW_VALUE},
    {"exit_code", 0, "EXIT_CODE", exit_code},
    {"Feature", 'f', "FEATURES", squeue_job_text, IN_JOB(request.constraint)},
    {"GroupId", 'G', "GROUP", NULL, group_id, .sorts = true},
    {"GroupName", 'g', "GROUP", group_name, .sorts = true},
    {"HetJobId", 0, "HET_JOB_ID", unless_zero, squeue_job_number, IN_JOB(request.het_leader), "N/A"},
    {"HetJobIdSet", 0, "HET_JOB_ID_SET", het_id_set, .absent = "N/A"},
    {"HetJobOffset", 0, "HET_JOB_OFFSET", het_offset, .absent = "N/A"},
    {"JobArrayId", 'i', "JOBID", label, label_order, .sorts = true},
    {"JobId", 'A', "JOBID", NULL, squeue_job_number, IN_JOB(id)},
    {"LastSchedEval", 0, "LAST_SCHED_EVAL", squeue_as_time, last_considered},
    {"Licenses", 'W', "LICENSES", detail_text, IN_DETAILS(licenses)},
    {"MaxCPUs", 0, "MAX_CPUS", NULL, cpu_count},
    {"MaxNodes", 0, "MAX_NODES", NULL, max_nodes},
    {"mem-per-tres", 0, "MEM_PER_TRES", detail_text, IN_DETAILS(memory_per_tres), "N/A"},
    {"MCSLabel", 0, "MCSLABEL", detail_text, IN_DETAILS(mcs_label)},
    {"MinCPUs", 'c', "MIN_CPUS", NULL, min_cpus},
    {"MinMemory", 'm', "MIN_MEMORY", as_memory, min_memory, .sorts = true},
    {"MinTime", 0, "TIME_MIN", squeue_as_duration, squeue_job_number, IN_JOB(request.time_min)},
    {"MinTmpDisk", 'd', "MIN_TMP_DISK", as_memory, squeue_job_number, IN_JOB(request.tmp_disk), .sorts = true},
    {"Name", 'j', "NAME", squeue_job_text, IN_JOB(request.name), .sorts = true},
    {"Network", 0, "NETWORK", detail_text, IN_DETAILS(network)},
    {"Nice", 'y', "NICE", NULL, squeue_job_number, IN_JOB(request.nice)},
    {"NodeList", 'N', "NODELIST", squeue_job_text, IN_JOB(allocation.node_names), "", .overflows = OVERFLOW_VALUE | OVERFLOW_HEADER, .sorts = true},
    {"NTPerCore", 0, "NTASKS_PER_CORE", unless_zero, squeue_job_number, IN_JOB(request.tasks_per_core), "N/A"},
    {"NTPerNode", 0, "NTASKS_PER_NODE", NULL, squeue_job_number, IN_JOB(request.tasks_per_node)},
    {"NTPerSocket", 0, "NTASKS_PER_SOCKET", unless_zero, squeue_job_number, IN_JOB(request.tasks_per_socket), "N/A"},
    {"NTPerBoard", 0, "NTASKS_PER_BOARD", .absent = "0"},
    {"NumCPUs", 'C', "CPUS", NULL, cpu_count, .sorts = true},
    {"NumNodes", 'D', "NODES", NULL, node_count, .sorts = true},
    {"NumTasks", 0, "TASKS", NULL, task_count},
    {"Origin", 0, "ORIGIN", .absent = "NA"},
    {"OriginRaw", 0, "ORIGIN_RAW", .absent = "NA"},
    {"OverSubscribe", 'h', "OVER_SUBSCRIBE", oversubscribe},
    {"Partition", 'P', "PARTITION", squeue_partition, .sorts = true},
    {"PendingTime", 0, "PENDING_TIME", NULL, pending_time},
    {"PreemptTime", 0, "PREEMPT_TIME", squeue_as_time, preempt_time},
    {"Prefer", 0, "PREFER", squeue_job_text, IN_JOB(request.preference)},
    {"Priority", 'p', "PRIORITY", as_fraction, priority, .sorts = true},
    {"PriorityLong", 'Q', "PRIORITY", NULL, priority, .sorts = true},
    {"Profile", 0, "PROFILE", profile},
    {"QOS", 'q', "QOS", squeue_job_text, IN_JOB(request.qos)},
    {"Reason", 'r', "REASON", reason},
    {"ReasonList", 'R', "NODELIST(REASON)", nodes_or_reason, .overflows = OVERFLOW_HOSTS | OVERFLOW_HEADER},
    {"Reboot", 0, "REBOOT", NULL, reboots},
    {"ReqNodes", 'n', "REQ_NODES", squeue_job_text, IN_JOB(request.required_nodes), "", .overflows = OVERFLOW_VALUE},
    {"ReqSwitch", 0, "REQ_SWITCH", NULL, detail_number, IN_DETAILS(switches)},
    {"Requeue", 0, "REQUEUE", NULL, may_requeue},
    {"Reservation", 'v', "RESERVATION", squeue_job_text, IN_JOB(request.reservation), .sorts = true},
    {"ResizeTime", 0, "RESIZE_TIME", .absent = "N/A", .overflows = OVERFLOW_VALUE},
    {"RestartCnt", 0, "RESTART_COUNT", NULL, squeue_job_number, IN_JOB(restarts)},
    {"SchedNodes", 'Y', "SCHEDNODES", planned_nodes, .overflows = OVERFLOW_VALUE | OVERFLOW_HEADER},
    {"SCT", 'z', "S:C:T", sockets_cores_threads},
    {"SiblingsActive", 0, "ACTIVE_SIBLINGS", .absent = "NA"},
    {"SiblingsActiveRaw", 0, "ACTIVE_SIBLINGS_RAW", .absent = "NA"},
    {"SiblingsViable", 0, "VIABLE_SIBLINGS", .absent = "NA"},
    {"SiblingsViableRaw", 0, "VIALBLE_SIBLINGS_RAW", .absent = "NA"},
    {"Sockets", 'H', "SOCKETS_PER_NODE", unless_zero, squeue_job_number, IN_JOB(request.sockets_per_node), "*"},
    {"SPerBoard", 0, "SOCKETS_PER_BOARD", .absent = "0"},
    {"StartTime", 'S', "START_TIME", squeue_as_time, start_time},
    {"State", 'T', "STATE", state_name, .sorts = true},
    {"StateCompact", 't', "ST", state_code, .sorts = true},
    {"StdErr", 0, "STDERR", stream_path, .offset = STREAM_ERROR},
    {"StdIn", 0, "STDIN", stream_path, .offset = STREAM_INPUT},
    {"StdOut", 0, "STDOUT", stream_path, .offset = STREAM_OUTPUT},
    {"SubmitTime", 'V', "SUBMIT_TIME", squeue_as_time, submit_time, .sorts = true},
    {"system_comment", 0, "SYSTEM_COMMENT"},
    {"Threads", 'J', "THREADS_PER_CORE", unless_zero, squeue_job_number, IN_JOB(request.threads_per_core), "*"},
    {"TimeLeft", 'L', "TIME_LEFT", squeue_as_duration, time_left, .overflows = OVERFLOW_VALUE, .sorts = true},
    {"TimeLimit", 'l', "TIME_LIMIT", squeue_as_duration, time_limit, .overflows = OVERFLOW_VALUE, .sorts = true},
    {"TimeUsed", 'M', "TIME", squeue_as_duration, time_used, .overflows = OVERFLOW_VALUE, .sorts = true},
    {"tres-alloc", 0, "TRES_ALLOC", tres},
    {"tres-bind", 0, "TRES_BIND", detail_text, IN_DETAILS(tres_bind), "N/A"},
    {"tres-freq", 0, "TRES_FREQ", detail_text, IN_DETAILS(tres_frequency), "N/A"},
    {"tres-per-job", 0, "TRES_PER_JOB", detail_text, IN_DETAILS(tres_per_job), "N/A"},
    {"tres-per-node", 'b', "TRES_PER_NODE", detail_text, IN_DETAILS(tres_per_node), "N/A", .unlisted = true},
    {"Gres", 0, "TRES_PER_NODE", detail_text, IN_DETAILS(tres_per_node), "N/A", .unlisted = true},
    {"tres-per-socket", 0, "TRES_PER_SOCKET", detail_text, IN_DETAILS(tres_per_socket), "N/A"},
    {"tres-per-task", 0, "TRES_PER_TASK", detail_text, IN_DETAILS(tres_per_task), "N/A"},
    {"UserId", 'U', "UID", NULL, squeue_user_id, .sorts = true},
    {"UserName", 'u', "USER", squeue_job_text, IN_JOB(request.user), .sorts = true},
    {"Wait4Switch", 0, "WAIT4SWITCH", squeue_as_duration, detail_number, IN_DETAILS(switch_wait)},
    {"WCKey", 'w', "WCKEY", detail_text, IN_DETAILS(wckey)},
    {"WorkDir", 'Z', "WORK_DIR", squeue_job_text, IN_JOB(request.work_dir)},
    {0},
};
/* clang-format on */
