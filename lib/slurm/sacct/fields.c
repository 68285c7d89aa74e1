/* The columns of sacct and sstat. */
#include "base/users.h"
#include "machine/processes.h"
#include "slurm/job/details.h"
#include "slurm/sacct/records.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"

#define IN_JOB(member) ((int)offsetof(struct job, member))
#define IN_DETAILS(member) ((int)offsetof(struct slurm_details, member))
/* Few getters need their tag. */
#define COLUMN_ARGUMENTS const void *row, int tag __attribute__((unused))

enum { AS_CLOCK, AS_SECONDS };
enum { USER_TIME = 1, SYSTEM_TIME = 2 };

static const struct job *job_of(const void *row)
{
    return ((const struct record *)row)->job;
}

static const struct step *step_of(const void *row)
{
    return ((const struct record *)row)->step;
}

static const struct record_view *view_of(const void *row)
{
    return ((const struct record *)row)->view;
}

static const struct site *site_of(const void *row)
{
    return view_of(row)->engine->site;
}

static const char *duration(int64_t seconds, int form)
{
    if (form == AS_SECONDS)
        return text_of_number(seconds);
    return seconds < 0 ? "INVALID" : duration_clock(seconds);
}

/* For what a job has, but its steps do not. */
static const char *own(const void *row, const char *text)
{
    return step_of(row) ? NULL : text;
}

static const char *job_text(COLUMN_ARGUMENTS)
{
    return *(const char *const *)((const char *)job_of(row) + tag);
}

static const char *own_text(COLUMN_ARGUMENTS)
{
    return own(row, job_text(row, tag));
}

static const char *own_detail(COLUMN_ARGUMENTS)
{
    struct slurm_details details = slurm_details_of(&job_of(row)->request);
    return own(row, *(const char *const *)((const char *)&details + tag));
}

static const char *own_zero(COLUMN_ARGUMENTS)
{
    return own(row, "0");
}

static const char *step_zero(COLUMN_ARGUMENTS)
{
    return step_of(row) ? "0" : NULL;
}

/* ---- Identity ---- */

static const char *label(COLUMN_ARGUMENTS)
{
    return step_of(row) ? slurm_step_label(job_of(row), step_of(row)) : record_job_label(job_of(row));
}

static const char *raw_label(COLUMN_ARGUMENTS)
{
    const char *id = text_of_number(job_of(row)->id);
    return step_of(row) ? text_format("%s.%s", id, slurm_step_id(step_of(row))) : id;
}

static const char *name(COLUMN_ARGUMENTS)
{
    return step_of(row) ? step_of(row)->name : job_of(row)->request.name;
}

/* Like Slurm's, it holds a cluster number, the time in milliseconds and a counter. */
static int64_t index_of(const struct job *job)
{
    enum { CLUSTER_SHIFT = 52, TIME_SHIFT = 10, CLUSTER = 1024 };
    return ((int64_t)CLUSTER << CLUSTER_SHIFT) +
           ((slurm_submit_time(job) * MILLISECONDS + job->key) << TIME_SHIFT);
}

static const char *database_index(COLUMN_ARGUMENTS)
{
    return text_of_number(index_of(job_of(row)));
}

static const char *unique_id(COLUMN_ARGUMENTS)
{
    static const char digits[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    enum { DIGIT_BITS = 5, FIRST_SHIFT = 60 };
    struct buf text = {0};

    buf_add_char(&text, 's');
    for (int shift = FIRST_SHIFT; shift >= 0; shift -= DIGIT_BITS)
        buf_add_char(&text, digits[(index_of(job_of(row)) >> shift) % (1 << DIGIT_BITS)]);
    return buf_text(&text);
}

static const char *owner_id(COLUMN_ARGUMENTS)
{
    return own(row, text_of_number(user_id(job_of(row)->request.user)));
}

static const char *group_id(COLUMN_ARGUMENTS)
{
    return own(row, text_of_number(user_group_id(job_of(row)->request.user)));
}

static const char *group_name(COLUMN_ARGUMENTS)
{
    return own(row, user_group(job_of(row)->request.user));
}

static const char *association_id(COLUMN_ARGUMENTS)
{
    return text_of_number(slurm_association_id(site_of(row), job_of(row)));
}

static const char *cluster(COLUMN_ARGUMENTS)
{
    return slurm_job_cluster(site_of(row), &job_of(row)->request);
}

/* ---- State ---- */

static const char *state(COLUMN_ARGUMENTS)
{
    enum slurm_state recorded =
        step_of(row) ? slurm_state_of(step_of(row)->state) : slurm_recorded_state(job_of(row));
    const char *by = record_cancelled_by(row);

    return recorded == STATE_CANCELLED && by ? text_format("CANCELLED by %lld", (long long)user_id(by))
                                             : slurm_state_name(recorded);
}

static const char *reason(COLUMN_ARGUMENTS)
{
    return own(row, record_reason(job_of(row)));
}

static const char *exit_code(COLUMN_ARGUMENTS)
{
    struct outcome outcome;
    return record_outcome(row, &outcome) ? slurm_exit_text(&outcome) : NULL;
}

static const char *derived_exit_code(COLUMN_ARGUMENTS)
{
    struct outcome outcome = record_derived_outcome(row);
    return own(row, slurm_exit_text(&outcome));
}

static const char *failed_node(COLUMN_ARGUMENTS)
{
    return own(row, record_failed_node(row));
}

static const char *flags(COLUMN_ARGUMENTS)
{
    struct strings names = record_flags(job_of(row));
    return own(row, strings_join(&names, ","));
}

static const char *priority(COLUMN_ARGUMENTS)
{
    return own(row, text_of_number(record_priority(row)));
}

static const char *restarts(COLUMN_ARGUMENTS)
{
    return own(row, text_of_number(job_of(row)->restarts));
}

/* ---- Times ---- */

static const char *date(const void *row, int64_t time)
{
    return slurm_time_text(time, view_of(row)->engine->now);
}

static const char *submit(COLUMN_ARGUMENTS)
{
    return date(row, step_of(row) ? step_of(row)->start_time : slurm_submit_time(job_of(row)));
}

static const char *eligible(COLUMN_ARGUMENTS)
{
    return date(row, step_of(row) ? step_of(row)->start_time
                                  : slurm_eligible_time(job_of(row), view_of(row)->now));
}

static const char *start(COLUMN_ARGUMENTS)
{
    return !record_start(row) && record_end(row) ? "None" : date(row, record_start(row));
}

static const char *end(COLUMN_ARGUMENTS)
{
    return date(row, record_end(row));
}

static const char *elapsed(COLUMN_ARGUMENTS)
{
    return duration(record_elapsed(row), tag);
}

static const char *suspended(COLUMN_ARGUMENTS)
{
    return duration(record_suspended(row), AS_CLOCK);
}

static const char *planned(COLUMN_ARGUMENTS)
{
    return own(row, duration(record_waited(row), tag));
}

static const char *planned_cpu(COLUMN_ARGUMENTS)
{
    return own(row, duration(record_waited(row) * job_of(row)->wanted.cpus, tag));
}

/* The raw form is in minutes. */
static const char *time_limit(COLUMN_ARGUMENTS)
{
    int64_t limit = job_time_limit(job_of(row));

    if (!step_of(row) && record_awaits_partition_limit(row))
        return "Partition_Limit";
    return own(row, limit == UNLIMITED || tag == AS_CLOCK ? duration_clock(limit)
                                                          : text_of_number(divide_up(limit, MINUTE)));
}

static const char *cpu_used(COLUMN_ARGUMENTS)
{
    struct usage usage = record_usage(row);
    return slurm_cpu_time_text((tag & USER_TIME ? usage.user_microseconds : 0) +
                               (tag & SYSTEM_TIME ? usage.system_microseconds : 0));
}

/* ---- Resources ---- */

static const struct allocation *allocation_of(const void *row)
{
    return step_of(row) ? &step_of(row)->allocation : &job_of(row)->allocation;
}

static const struct tres *asked_by(const void *row)
{
    return step_of(row) ? &step_of(row)->allocation.tres : &job_of(row)->wanted;
}

static const char *cpu_time(COLUMN_ARGUMENTS)
{
    return duration(product_of(record_elapsed(row), allocation_of(row)->tres.cpus), tag);
}

static const char *allocated_cpus(COLUMN_ARGUMENTS)
{
    return text_of_number(allocation_of(row)->tres.cpus);
}

static const char *allocated_nodes(COLUMN_ARGUMENTS)
{
    return text_of_number(allocation_of(row)->tres.nodes);
}

static const char *allocated_tres(COLUMN_ARGUMENTS)
{
    struct tres tres = record_allocated(row);
    return slurm_tres_sorted_text(site_of(row), &tres, &view_of(row)->sizes);
}

static const char *asked_cpus(COLUMN_ARGUMENTS)
{
    return text_of_number(asked_by(row)->cpus);
}

static const char *asked_nodes(COLUMN_ARGUMENTS)
{
    return size_text((double)asked_by(row)->nodes, UNIT_NONE, &view_of(row)->sizes);
}

static const char *asked_memory(COLUMN_ARGUMENTS)
{
    return own(row, slurm_memory_text(job_of(row)->wanted.memory, &view_of(row)->sizes));
}

static const char *asked_tres(COLUMN_ARGUMENTS)
{
    return own(row, slurm_tres_sorted_text(site_of(row), &job_of(row)->wanted, &view_of(row)->sizes));
}

static const char *node_count(COLUMN_ARGUMENTS)
{
    return allocation_of(row)->tres.nodes ? allocated_nodes(row, tag) : text_of_number(asked_by(row)->nodes);
}

static const char *node_list(COLUMN_ARGUMENTS)
{
    return text_or(allocation_of(row)->node_names, "None assigned");
}

static const char *task_count(COLUMN_ARGUMENTS)
{
    return step_of(row) ? text_of_number(step_of(row)->tasks) : NULL;
}

static const char *distribution(COLUMN_ARGUMENTS)
{
    return step_of(row) ? slurm_step_distribution(step_of(row)) : NULL;
}

/* ---- The rest of the request ---- */

static const char *partition(COLUMN_ARGUMENTS)
{
    return own(row, job_partition(job_of(row)));
}

static const char *qos_id(COLUMN_ARGUMENTS)
{
    const struct qos *qos =
        job_of(row)->request.qos ? site_qos(site_of(row), job_of(row)->request.qos) : NULL;
    return own(row, text_of_number(qos ? qos->id : 1));
}

static const char *asked_qos(COLUMN_ARGUMENTS)
{
    return own(row, slurm_asked_qos(site_of(row), job_of(row)));
}

static const char *reservation_id(COLUMN_ARGUMENTS)
{
    int64_t id = record_reservation_id(row);
    return id ? own(row, text_of_number(id)) : NULL;
}

static const char *comment(COLUMN_ARGUMENTS)
{
    return own(row, record_comment(row));
}

static const char *extra(COLUMN_ARGUMENTS)
{
    return record_site_stores(site_of(row), "job_extra") ? own_detail(row, IN_DETAILS(extra)) : NULL;
}

static const char *stream_path(COLUMN_ARGUMENTS)
{
    enum path_view view = view_of(row)->omits_steps ? PATH_WITHOUT_STEPS : PATH_WITH_STEPS;
    return own(row, slurm_stream_path(site_of(row), job_of(row), (enum stream)tag,
                                      view_of(row)->expands_patterns ? view : PATH_AS_GIVEN));
}

static const char *submit_line(COLUMN_ARGUMENTS)
{
    return strings_join(step_of(row) ? &step_of(row)->submit_argv : &job_of(row)->request.submit_argv, " ");
}

/* The processes of sstat's step. */
static const char *process_ids(COLUMN_ARGUMENTS)
{
    struct buf list = {0};

    struct processes processes = usage_processes(job_of(row), step_of(row));
    list_each(process, &processes) {
        buf_separate(&list, ",");
        buf_add_number(&list, process->id);
    }
    return buf_text(&list);
}

/* The runs that both tables have. */
/* clang-format off */
#define MAXIMUM_COLUMNS \
    {"MaxDiskRead", .width = 12, .get = usage_per_task, USE_DISK_READ}, \
    {"MaxDiskReadNode", .width = 15, .get = usage_node, USE_DISK_READ}, \
    {"MaxDiskReadTask", .width = 15, .get = usage_task, USE_DISK_READ}, \
    {"MaxDiskWrite", .width = 12, .get = usage_per_task, USE_DISK_WRITTEN}, \
    {"MaxDiskWriteNode", .width = 16, .get = usage_node, USE_DISK_WRITTEN}, \
    {"MaxDiskWriteTask", .width = 16, .get = usage_task, USE_DISK_WRITTEN}, \
    {"MaxPages", .width = 8, .get = usage_per_task, USE_PAGES}, \
    {"MaxPagesNode", .width = 12, .get = usage_node, USE_PAGES}, \
    {"MaxPagesTask", .width = 14, .get = usage_task, USE_PAGES}, \
    {"MaxRSS", .width = 10, .get = usage_per_task, USE_RSS}, \
    {"MaxRSSNode", .width = 10, .get = usage_node, USE_RSS}, \
    {"MaxRSSTask", .width = 10, .get = usage_task, USE_RSS}, \
    {"MaxVMSize", .width = 10, .get = usage_per_task, USE_VMEM}, \
    {"MaxVMSizeNode", .width = 14, .get = usage_node, USE_VMEM}, \
    {"MaxVMSizeTask", .width = 14, .get = usage_task, USE_VMEM}
#define TRES_USAGE_COLUMNS \
    {"TRESUsageInAve", .width = 14, .get = usage_per_task, USE_ALL_IN}, \
    {"TRESUsageInMax", .width = 14, .get = usage_per_task, USE_ALL_IN}, \
    {"TRESUsageInMaxNode", .width = 18, .get = usage_node, USE_ALL_IN}, \
    {"TRESUsageInMaxTask", .width = 18, .get = usage_task, USE_ALL_IN}, \
    {"TRESUsageInMin", .width = 14, .get = usage_per_task, USE_ALL_IN}, \
    {"TRESUsageInMinNode", .width = 18, .get = usage_node, USE_ALL_IN}, \
    {"TRESUsageInMinTask", .width = 18, .get = usage_task, USE_ALL_IN}, \
    {"TRESUsageInTot", .width = 14, .get = usage_total, USE_ALL_IN}, \
    {"TRESUsageOutAve", .width = 15, .get = usage_per_task, USE_ALL_OUT}, \
    {"TRESUsageOutMax", .width = 15, .get = usage_per_task, USE_ALL_OUT}, \
    {"TRESUsageOutMaxNode", .width = 19, .get = usage_node, USE_ALL_OUT}, \
    {"TRESUsageOutMaxTask", .width = 19, .get = usage_task, USE_ALL_OUT}, \
    {"TRESUsageOutMin", .width = 15, .get = usage_per_task, USE_ALL_OUT}, \
    {"TRESUsageOutMinNode", .width = 19, .get = usage_node, USE_ALL_OUT}, \
    {"TRESUsageOutMinTask", .width = 19, .get = usage_task, USE_ALL_OUT}, \
    {"TRESUsageOutTot", .width = 15, .get = usage_total, USE_ALL_OUT}
/* clang-format on */

const struct column sacct_columns[] = {
    {"Account", .width = 10, .get = job_text, IN_JOB(request.account)},
    {"AdminComment", .width = 15, .get = own_text, IN_JOB(admin_comment)},
    {"AllocCPUS", .width = 10, .get = allocated_cpus, .overflows = true},
    {"AllocNodes", .width = 10, .get = allocated_nodes},
    {"AllocTRES", .width = 10, .get = allocated_tres},
    {"AssocID", .width = 7, .get = association_id, .overflows = true},
    {"AveCPU", .width = 10, .get = usage_per_task, USE_CPU},
    {"AveCPUFreq", .width = 10, .get = step_zero},
    {"AveDiskRead", .width = 14, .get = usage_per_task, USE_DISK_READ},
    {"AveDiskWrite", .width = 14, .get = usage_per_task, USE_DISK_WRITTEN},
    {"AvePages", .width = 10, .get = usage_per_task, USE_PAGES},
    {"AveRSS", .width = 10, .get = usage_per_task, USE_RSS},
    {"AveVMSize", .width = 10, .get = usage_per_task, USE_VMEM},
    {"BlockID", .width = 16},
    {"Cluster", .width = 10, .get = cluster},
    {"Comment", .width = 14, .get = comment},
    {"Constraints", .width = 19, .get = own_text, IN_JOB(request.constraint)},
    {"ConsumedEnergy", .width = 14, .get = usage_energy},
    {"ConsumedEnergyRaw", .width = 17, .get = usage_energy, .overflows = true},
    {"Container", .width = 19, .get = own_detail, IN_DETAILS(container)},
    {"CPUTime", .width = 10, .get = cpu_time, AS_CLOCK, .overflows = true},
    {"CPUTimeRAW", .width = 10, .get = cpu_time, AS_SECONDS, .overflows = true},
    {"DBIndex", .width = -21, .get = database_index, .overflows = true},
    {"DerivedExitCode", .width = 15, .get = derived_exit_code},
    {"Elapsed", .width = 10, .get = elapsed, AS_CLOCK, .overflows = true},
    {"ElapsedRaw", .width = 10, .get = elapsed, AS_SECONDS, .overflows = true},
    {"Eligible", .width = 19, .get = eligible, .is_date = true},
    {"End", .width = 19, .get = end, .is_date = true},
    {"ExitCode", .width = 8, .get = exit_code},
    {"Extra", .width = 14, .get = extra},
    {"FailedNode", .width = 8, .get = failed_node},
    {"Flags", .width = 19, .get = flags},
    {"GID", .width = 6, .get = group_id, .overflows = true},
    {"Group", .width = 9, .get = group_name},
    {"JobID", .width = -12, .get = label},
    {"JobIDRaw", .width = -12, .get = raw_label},
    {"JobName", .width = 10, .get = name},
    {"Layout", .width = 9, .get = distribution},
    {"Licenses", .width = 10, .get = own_detail, IN_DETAILS(licenses)},
    MAXIMUM_COLUMNS,
    {"McsLabel", .width = 12, .get = own_detail, IN_DETAILS(mcs_label)},
    {"MinCPU", .width = 10, .get = usage_per_task, USE_CPU},
    {"MinCPUNode", .width = 10, .get = usage_node, USE_CPU},
    {"MinCPUTask", .width = 10, .get = usage_task, USE_CPU},
    {"NCPUS", .width = 10, .get = allocated_cpus, .overflows = true},
    {"NNodes", .width = 8, .get = node_count},
    {"NodeList", .width = 15, .get = node_list},
    {"NTasks", .width = 8, .get = task_count, .overflows = true},
    {"Partition", .width = 10, .get = partition},
    {"Planned", .width = 10, .get = planned, AS_CLOCK, .overflows = true},
    {"PlannedCPU", .width = 10, .get = planned_cpu, AS_CLOCK, .overflows = true},
    {"PlannedCPURAW", .width = 13, .get = planned_cpu, AS_SECONDS, .overflows = true},
    {"Priority", .width = 10, .get = priority, .overflows = true},
    {"QOS", .width = 10, .get = own_text, IN_JOB(request.qos)},
    {"QOSRAW", .width = 6, .get = qos_id, .overflows = true},
    {"QOSREQ", .width = 10, .get = asked_qos},
    {"Reason", .width = 22, .get = reason},
    {"ReqCPUFreq", .width = 10, .get = usage_asked_frequency},
    {"ReqCPUFreqGov", .width = 13, .get = usage_asked_frequency},
    {"ReqCPUFreqMax", .width = 13, .get = usage_asked_frequency},
    {"ReqCPUFreqMin", .width = 13, .get = usage_asked_frequency},
    {"ReqCPUS", .width = 8, .get = asked_cpus, .overflows = true},
    {"ReqMem", .width = 10, .get = asked_memory},
    {"ReqNodes", .width = 8, .get = asked_nodes},
    {"ReqTRES", .width = 10, .get = asked_tres},
    {"Reservation", .width = 20, .get = own_text, IN_JOB(request.reservation)},
    {"ReservationId", .width = 8, .get = reservation_id, .overflows = true},
    {"Restarts", .width = 8, .get = restarts, .overflows = true},
    {"SLUID", .width = 14, .get = unique_id},
    {"Start", .width = 19, .get = start, .is_date = true},
    {"State", .width = 10, .get = state},
    {"StdErr", .width = 20, .get = stream_path, STREAM_ERROR},
    {"StdIn", .width = 20, .get = stream_path, STREAM_INPUT},
    {"StdOut", .width = 20, .get = stream_path, STREAM_OUTPUT},
    {"Submit", .width = 19, .get = submit, .is_date = true},
    {"SubmitLine", .width = 20, .get = submit_line},
    {"Suspended", .width = 10, .get = suspended, .overflows = true},
    {"SystemComment", .width = 15},
    {"SystemCPU", .width = 10, .get = cpu_used, SYSTEM_TIME},
    {"Timelimit", .width = 10, .get = time_limit, AS_CLOCK},
    {"TimelimitRaw", .width = 10, .get = time_limit, AS_SECONDS},
    {"TotalCPU", .width = 10, .get = cpu_used, USER_TIME | SYSTEM_TIME},
    TRES_USAGE_COLUMNS,
    {"UID", .width = 6, .get = owner_id, .overflows = true},
    {"User", .width = 9, .get = own_text, IN_JOB(request.user)},
    {"UserCPU", .width = 10, .get = cpu_used, USER_TIME},
    {"WCKey", .width = 10, .get = own_detail, IN_DETAILS(wckey)},
    {"WCKeyID", .width = 10, .get = own_zero, .overflows = true},
    {"WorkDir", .width = 20, .get = own_text, IN_JOB(request.work_dir)},
    {0},
};

const struct column sstat_columns[] = {
    {"AveCPU", .width = 10, .get = usage_per_task, USE_CPU},
    {"AveCPUFreq", .width = 10, .get = step_zero},
    {"AveDiskRead", .width = 12, .get = usage_per_task, USE_DISK_READ},
    {"AveDiskWrite", .width = 12, .get = usage_per_task, USE_DISK_WRITTEN},
    {"AvePages", .width = 10, .get = usage_per_task, USE_PAGES},
    {"AveRSS", .width = 10, .get = usage_per_task, USE_RSS},
    {"AveVMSize", .width = 10, .get = usage_per_task, USE_VMEM},
    {"ConsumedEnergy", .width = 14, .get = usage_energy},
    {"ConsumedEnergyRaw", .width = 17, .get = usage_energy, .overflows = true},
    {"JobID", .width = -12, .get = raw_label},
    MAXIMUM_COLUMNS,
    {"MinCPU", .width = 10, .get = usage_per_task, USE_CPU},
    {"MinCPUNode", .width = 10, .get = usage_node, USE_CPU},
    {"MinCPUTask", .width = 10, .get = usage_task, USE_CPU},
    {"Nodelist", .width = 20, .get = node_list},
    {"NTasks", .width = 8, .get = task_count, .overflows = true},
    {"Pids", .width = 20, .get = process_ids},
    {"ReqCPUFreq", .width = 13, .get = usage_asked_frequency},
    {"ReqCPUFreqMin", .width = 13, .get = usage_asked_frequency},
    {"ReqCPUFreqMax", .width = 13, .get = usage_asked_frequency},
    {"ReqCPUFreqGov", .width = 13, .get = usage_asked_frequency},
    TRES_USAGE_COLUMNS,
    {0},
};
