#include "slurm/squeue/fields.h"
#include "slurm/srun/details.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"

#define IN_STEP(member) .offset = offsetof(struct step, member)
#define DETAIL(member) detail_text, .offset = offsetof(struct step_details, member)

static const struct queue_row *queue_row(const void *row)
{
    return row;
}

static const char *step_text(FIELD_ARGUMENTS)
{
    return *(const char *const *)((const char *)queue_row(row)->step + field->offset);
}

static const char *detail_text(FIELD_ARGUMENTS)
{
    struct step_details details = step_details_of(queue_row(row)->step);

    return *(const char *const *)((const char *)&details + field->offset);
}

static int64_t step_number(FIELD_ARGUMENTS)
{
    return *(const int64_t *)((const char *)queue_row(row)->step + field->offset);
}

static const char *label(FIELD_ARGUMENTS)
{
    return slurm_step_label(queue_row(row)->job, queue_row(row)->step);
}

/* Numbered steps come first, and then the interactive, batch and extern ones. */
static int64_t label_order(FIELD_ARGUMENTS)
{
    enum { STEP_ROOM = 1 << 24, COMPONENT_ROOM = 1 << 8 };
    const struct step *step = queue_row(row)->step;
    int64_t number = step->number == STEP_EXTERN ? STEP_BATCH + 1 : step->number;
    int64_t place = queue_row(row)->job->id * STEP_ROOM + (number < 0 ? STEP_ROOM + number : number);

    return place * COMPONENT_ROOM + larger_of(0, step->component);
}

static const char *task_index(FIELD_ARGUMENTS)
{
    return slurm_tasks_text(queue_row(row)->job);
}

static const char *cpu_frequency(FIELD_ARGUMENTS)
{
    return slurm_step_is_named(queue_row(row)->step) ? "0-0:0" : "Unknown-Unknown:Unknown";
}

static int64_t cpu_count(FIELD_ARGUMENTS)
{
    const struct step *step = queue_row(row)->step;
    return slurm_step_is_named(step) ? 0 : step->allocation.tres.cpus;
}

static int64_t time_limit(FIELD_ARGUMENTS)
{
    int64_t limit = queue_row(row)->step->time_limit;
    return limit ? limit : UNLIMITED;
}

static int64_t time_used(FIELD_ARGUMENTS)
{
    return slurm_step_run_time(queue_row(row)->job, queue_row(row)->step, queue_row(row)->view->engine->now);
}

/* Some headers belong to a neighbouring field, as in Slurm. */
const struct field squeue_step_fields[] = {
    {"ArrayJobId", 0, "ARRAY_JOB_ID", NULL, squeue_job_number, IN_JOB(array_id)},
    {"ArrayTaskId", 0, "ARRAY_TASK_ID", task_index, .absent = "N/A"},
    {"Cluster", 0, "CLUSTER", squeue_cluster},
    {"Container", 0, "CONTAINER"},
    {"ContainerId", 0, "CONTAINERID"},
    {"CPUFreq", 0, "CPU_FREQ", cpu_frequency},
    {"cpus-per-tres", 0, "CPUS_PER_TRES", DETAIL(cpus_per_tres)},
    {"JobId", 0, "JOB_ID", NULL, squeue_job_number, IN_JOB(id)},
    {"mem-per-tres", 0, "MEM_PER_TRES", DETAIL(memory_per_tres)},
    {"Network", 0, "NETWORK", DETAIL(network)},
    {"Nodes", 'N', "NODELIST", step_text, IN_STEP(allocation.node_names),
     .overflows = OVERFLOW_VALUE | OVERFLOW_HEADER, .sorts = true},
    {"NumCPUs", 0, "NUM_CPUS", NULL, cpu_count},
    {"NumTasks", 'A', "TASKS", NULL, step_number, IN_STEP(tasks)},
    {"Partition", 'P', "PARTITION", squeue_partition, .sorts = true},
    {"ResvPorts", 0, "RESERVED_PORTS"},
    {"StartTime", 'S', "START_TIME", squeue_as_time, step_number, IN_STEP(start_time), .sorts = true},
    {"StepId", 'i', "STEPID", label, label_order, .sorts = true},
    {"StepName", 'j', "NAME", step_text, IN_STEP(name)},
    {"StepState", 0, "STATE", .absent = "RUNNING"},
    {"TimeLimit", 'l', "TIME_LIMIT", squeue_as_duration, time_limit, .overflows = OVERFLOW_VALUE,
     .sorts = true},
    {"TimeUsed", 'M', "TIME", squeue_as_duration, time_used, .overflows = OVERFLOW_VALUE, .sorts = true},
    {"tres-bind", 0, "TRES_BIND", DETAIL(tres_bind)},
    {"tres-freq", 0, "TRES_FREQ", DETAIL(tres_frequency)},
    {"tres-per-job", 0, "TRES_PER_STEP", DETAIL(tres_per_step)},
    {"tres-per-node", 'b', "TRES_PER_JOB", DETAIL(tres_per_node)},
    {"tres-per-socket", 0, "TRES_PER_SOCKET", DETAIL(tres_per_socket)},
    {"tres-per-step", 0, "TRES_PER_STEP", DETAIL(tres_per_step)},
    {"tres-per-task", 0, "TRES_PER_TASK", DETAIL(tres_per_task)},
    {"UserId", 'U', "UID", NULL, squeue_user_id, .sorts = true},
    {"UserName", 'u', "USER", squeue_job_text, IN_JOB(request.user), .sorts = true},
    {0},
};
