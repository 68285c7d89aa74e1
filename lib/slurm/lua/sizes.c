#include "slurm/lua/sizes.h"

#include <stdlib.h>
#include <string.h>

#include "engine/scheduler/nodes/demand.h"

/* ---- Nodes ---- */

struct value sizes_get_min_nodes(const struct field *field, const struct submission *submission)
{
    const struct request *request = &submission->request;

    return field_value_of(field, request->min_nodes || !request->tasks_per_node
                                     ? request->min_nodes
                                     : divide_up(request->tasks, request->tasks_per_node));
}

struct value sizes_get_max_nodes(const struct field *field, const struct submission *submission)
{
    const struct request *request = &submission->request;

    return field_value_of(field, request->max_nodes ? demand_of(request).max_nodes : 0);
}

void sizes_set_min_nodes(const struct field *field, struct submission *submission, struct value value)
{
    submission->request.min_nodes = field_count_in(field, value);
    submission->request.node_counts = (struct numbers){0};
    submission->details.nodes_given = submission->request.min_nodes != 0;
}

void sizes_set_max_nodes(const struct field *field, struct submission *submission, struct value value)
{
    struct request *request = &submission->request;

    request->max_nodes = field_count_in(field, value);
    sizes_set_min_nodes(field, submission,
                        field_value_of(field, larger_of(request->min_nodes, request->max_nodes != 0)));
}

/* ---- Tasks ---- */

bool sizes_has_task_count(const struct submission *submission)
{
    const struct request *request = &submission->request;

    if (submission->submitter == SUBMITTER_SRUN)
        return request->tasks || request->tasks_per_node;
    return request->tasks && (!request->tasks_per_node || submission_given(submission, "ntasks"));
}

/* The request with the tasks that the command counts by. */
static struct request as_counted(const struct submission *submission)
{
    struct request request = submission->request;

    if (!request.tasks && sizes_has_task_count(submission))
        request.tasks = product_of(larger_of(request.min_nodes, 1), request.tasks_per_node);
    return request;
}

/* sbatch and salloc send the product of --nodes and --ntasks-per-node only along with --cpus-per-task. */
struct value sizes_get_tasks(const struct field *field, const struct submission *submission)
{
    struct request request = as_counted(submission);

    if (!sizes_has_task_count(submission) && !request.cpus_per_task)
        request.tasks = 0;
    struct demand demand = demand_of(&request);
    return field_value_of(field, demand.tasks_are_fixed ? demand.tasks : 0);
}

/* The controller tells a batch script of the count. salloc goes by its own options. */
void sizes_set_tasks(const struct field *field, struct submission *submission, struct value value)
{
    submission->request.tasks = field_count_in(field, value);
    submission->request.overruled_tasks = 0;
    submission->details.has_site_tasks =
        !submission->details.tasks_given && submission->submitter != SUBMITTER_SBATCH;
}

struct value sizes_get_tasks_per_core(const struct field *field, const struct submission *submission)
{
    struct strings hints = strings_split(submission->hint, ",");

    return field_value_of(field, strings_contain_nocase(&hints, "multithread")
                                     ? UINT16_MAX
                                     : submission->request.tasks_per_core);
}

/* ---- CPUs ---- */

void sizes_set_cpus_per_task(const struct field *field, struct submission *submission, struct value value)
{
    submission->request.cpus_per_task = field_count_in(field, value);
    submission->details.cpus_per_task_given = submission->request.cpus_per_task != 0;
    submission->details.has_site_cpus = true;
}

void sizes_set_tasks_per_node(const struct field *field, struct submission *submission, struct value value)
{
    struct request *request = &submission->request;

    submission->details.has_site_tasks = !request->tasks && !request->tasks_per_node;
    request->tasks_per_node = field_count_in(field, value);
}

/* A range of nodes counts as one task. Tasks that only GPUs decide do not count. */
static int64_t least_cpus(const struct request *request)
{
    int64_t nodes = larger_of(request->min_nodes, 1),
            tasks = larger_of(request->tasks, request->overruled_tasks);

    if (!tasks)
        tasks = request->max_nodes > nodes ? 1 : product_of(nodes, larger_of(request->tasks_per_node, 1));
    return larger_of(request->overcommit ? nodes : product_of(tasks, larger_of(request->cpus_per_task, 1)),
                     product_of(request->cpus_per_gpu, demand_of(request).gpus));
}

struct value sizes_get_cpus(const struct field *field, const struct submission *submission)
{
    struct request request = as_counted(submission);

    return field_value_of(field, least_cpus(&request));
}

/* Placement goes by the other counts, so the nodes or the tasks make up what those leave short. */
void sizes_set_cpus(const struct field *field, struct submission *submission, struct value value)
{
    struct request *request = &submission->request;
    int64_t cpus = field_count_in(field, value);

    if (cpus <= least_cpus(request))
        return;
    if (request->tasks || request->max_nodes) {
        request->min_cpus_per_node =
            larger_of(request->min_cpus_per_node, divide_up(cpus, larger_of(request->min_nodes, 1)));
    } else {
        request->tasks = divide_up(cpus, larger_of(request->cpus_per_task, 1));
        submission->details.has_site_tasks = true;
    }
}

struct value sizes_get_node_cpus(const struct field *field, const struct submission *submission)
{
    const struct request *request = &submission->request;

    return field_value_of(field, larger_of(request->min_cpus_per_node, request->cpus_per_task));
}

/* ---- Memory, and what goes by the GPU ---- */

struct value sizes_get_memory(const struct field *field, const struct submission *submission)
{
    const struct request *request = &submission->request;

    if (request->memory_basis != MEMORY_PER_NODE && request->memory_basis != MEMORY_PER_CPU)
        return field_unset(field);
    if (!request->memory && submission_given(submission, "mem-per-cpu") &&
        !submission_typed(submission, "mem"))
        return (struct value){.number = MEM_PER_CPU};
    return (struct value){.number = (uint64_t)request->memory |
                                    (request->memory_basis == MEMORY_PER_CPU ? MEM_PER_CPU : 0)};
}

/* It wins over what is asked for each GPU, which is then only shown. */
void sizes_set_memory(const struct field *field, struct submission *submission, struct value value)
{
    struct request *request = &submission->request;

    (void)field;
    if (request->memory_basis == MEMORY_PER_GPU && value.number == NO_VAL64)
        return;
    request->memory = value.number == NO_VAL64 ? 0 : (int64_t)(value.number & ~MEM_PER_CPU);
    request->memory_basis = value.number == NO_VAL64                        ? MEMORY_UNSET
                            : value.number & MEM_PER_CPU && request->memory ? MEMORY_PER_CPU
                                                                            : MEMORY_PER_NODE;
}

/* The count that ends "gres/gpu:4". */
static int64_t count_after_colon(const char *text)
{
    const char *colon = text ? strrchr(text, ':') : NULL;

    return colon ? larger_of(0, smaller_of(strtoll(colon + 1, NULL, 10), INT32_MAX)) : 0;
}

void sizes_set_cpus_per_gpu(const struct field *field, struct submission *submission, struct value value)
{
    (void)field;
    submission->details.cpus_per_tres = value.text;
    submission->request.cpus_per_gpu = count_after_colon(value.text);
}

void sizes_set_memory_per_gpu(const struct field *field, struct submission *submission, struct value value)
{
    struct request *request = &submission->request;

    (void)field;
    submission->details.memory_per_tres = value.text;
    if (!value.text && request->memory_basis != MEMORY_PER_GPU)
        return;
    request->memory = count_after_colon(value.text);
    request->memory_basis = value.text ? MEMORY_PER_GPU : MEMORY_UNSET;
}

/* ---- All together ---- */

static bool changes_any(const struct description *before, const struct description *after, const char *names)
{
    for (const struct field *field = script_fields; field->name; field++)
        if (description_differs(before, after, field) && text_is_among(field->name, names))
            return true;
    return false;
}

void sizes_follow_changes(const struct description *before, const struct description *after,
                          struct request *request)
{
    if (!changes_any(before, after, "cpus_per_task max_nodes min_cpus min_nodes ntasks_per_node num_tasks"))
        return;
    /* A count of tasks that was not sent is worked out anew. Those of CPUs and nodes stay as sent. */
    if (description_at(after, "num_tasks")->number == NO_VAL &&
        changes_any(before, after, "max_nodes min_nodes ntasks_per_node"))
        request->tasks = 0;
    if (!request->min_nodes)
        request->min_nodes = field_count_in(field_named("min_nodes"), *description_at(after, "min_nodes"));
    int64_t cpus = field_count_in(field_named("min_cpus"), *description_at(after, "min_cpus"));
    request->stated_cpus = cpus != least_cpus(request) ? cpus : 0;
}
