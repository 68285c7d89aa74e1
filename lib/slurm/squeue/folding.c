#include "slurm/squeue/fields.h"
#include "slurm/text/names.h"

static struct queue_row *row_at(const struct rows *rows, size_t index)
{
    return (struct queue_row *)rows->items[index];
}

static bool belongs_with(const struct job *task, const struct job *rest)
{
    return task->array_id == rest->array_id && task->task != NO_TASK && task->state == JOB_PENDING &&
           text_equal(task->request.name, rest->request.name) &&
           text_equal(job_partition(task), job_partition(rest));
}

/* Leaves NULL in place of the rows that it takes in. */
static void fold_into(struct queue_row *rest, struct rows *rows, bool newest_first)
{
    struct numbers tasks = {0};
    struct strings reasons = {0};

    list_add(&reasons, slurm_reason_name(rest->job));
    for (size_t i = 0; i < rows->count; i++) {
        size_t index = newest_first ? rows->count - 1 - i : i;
        const struct queue_row *row = row_at(rows, index);
        if (!row || !belongs_with(row->job, rest->job))
            continue;
        list_add(&tasks, row->job->task);
        if (!strings_contain(&reasons, slurm_reason_name(row->job)))
            list_add(&reasons, slurm_reason_name(row->job));
        rows->items[index] = NULL;
    }
    if (!tasks.count)
        return;
    struct ranges added = ranges_from(&tasks);
    struct job *folded = job_copy(rest->job);
    folded->tasks = ranges_union(&folded->tasks, &added);
    folded->request.throttle = 0;
    rest->job = folded;
    rest->reasons = reasons.count > 1 ? strings_join(&reasons, ",") : NULL;
}

void queue_fold_tasks(struct rows *rows, bool newest_first)
{
    bool has_waiting_task = false;
    size_t kept = 0;

    for (size_t i = 0; i < rows->count; i++)
        has_waiting_task |=
            row_at(rows, i)->job->task != NO_TASK && row_at(rows, i)->job->state == JOB_PENDING;
    if (!has_waiting_task)
        return;
    for (size_t i = 0; i < rows->count; i++) {
        struct queue_row *row = row_at(rows, i);
        if (row && row->job->tasks.count && row->job->state == JOB_PENDING)
            fold_into(row, rows, newest_first);
    }
    list_each(row, rows)
        if (*row)
            rows->items[kept++] = *row;
    rows->count = kept;
}
