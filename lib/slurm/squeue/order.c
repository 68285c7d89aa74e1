/* squeue's order. Rows whose keys tie stay as the presort left them, so that is matched too. */
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "slurm/squeue/fields.h"

static const struct job *job_of(const void *row)
{
    return ((const struct queue_row *)row)->job;
}

static int64_t start_time(FIELD_ARGUMENTS)
{
    return slurm_start_time(((const struct queue_row *)row)->view->engine, job_of(row));
}

/* Spares the forecast: jobs that await their turn will start soon, in the order of their ids. */
static int64_t rough_start_time(FIELD_ARGUMENTS)
{
    const struct job *job = job_of(row);
    int64_t now = ((const struct queue_row *)row)->view->engine->now;

    if (slurm_job_awaits_turn(job))
        return now + job->key;
    return job->state == JOB_PENDING && job->request.begin <= now ? 0 : start_time(field, row);
}

/* In either direction Slurm puts rows without a start time last, and turns them round. */
static void sort_by_start(struct rows *rows, field_number *start, bool descending)
{
    const struct field key = {.number = start};
    struct rows dated = {0}, undated = {0};

    if (rows->count < 2)
        return;
    list_each(row, rows) {
        struct rows *part = start(&key, *row) ? &dated : &undated;
        list_add(part, *row);
    }
    rows_sort_by(&dated, &key, descending, false);
    for (size_t i = undated.count; i-- > 0;)
        list_add(&dated, undated.items[i]);
    memcpy(rows->items, dated.items, dated.count * sizeof *dated.items);
}

void squeue_presort_jobs(struct rows *rows)
{
    sort_by_start(rows, rough_start_time, true);
}

static bool sort_by_field(const struct field *table, struct rows *rows, char letter, bool descending)
{
    const struct field *field = field_by_letter(table, letter);

    if (field && field->sorts)
        rows_sort_by(rows, field, descending, letter == 'N');
    return field && field->sorts;
}

/* Slurm's mark for "not given" is larger than any count. */
static int64_t count_or_most(FIELD_ARGUMENTS)
{
    int64_t count = squeue_job_number(field, row);
    return count ? count : UNLIMITED;
}

static const char *plain_batch_host(FIELD_ARGUMENTS)
{
    return text_or(slurm_batch_host(((const struct queue_row *)row)->view->engine->site, job_of(row)), "");
}

static int64_t lacks_nodes(FIELD_ARGUMENTS)
{
    return !slurm_job_has_run(job_of(row));
}

/* Jobs without nodes count as the largest, and rising order turns them round. */
static void sort_by_nodes(struct rows *rows, bool descending)
{
    size_t first = 0;

    sort_by_field(squeue_job_fields, rows, 'N', descending);
    rows_sort_by(rows, &(struct field){.number = lacks_nodes}, descending, false);
    while (first < rows->count && slurm_job_has_run(job_of(rows->items[first])))
        first++;
    for (size_t end = rows->count; !descending && first + 1 < end; first++, end--) {
        const void *row = rows->items[first];
        rows->items[first] = rows->items[end - 1];
        rows->items[end - 1] = row;
    }
}

bool squeue_sort_jobs(struct rows *rows, char letter, bool descending)
{
    switch (letter) {
    case 'b':
        fputs("squeue: Invalid sort specification: b\n", diagnostics());
        return true;
    case 'N':
        sort_by_nodes(rows, descending);
        return true;
    case 'c':
    case 'f':
    case 'h':
    case 'n':
    case 'O': /* taken, but they order nothing */
        return true;
    case 'B':
        rows_sort_by(rows, &(struct field){.text = plain_batch_host}, descending, false);
        return true;
    case 'H':
    case 'I':
    case 'J':
        rows_sort_by(
            rows,
            &(struct field){.number = count_or_most, field_by_letter(squeue_job_fields, letter)->offset},
            descending, false);
        return true;
    case 'S':
        sort_by_start(rows, start_time, descending);
        return true;
    case 'z':
        return squeue_sort_jobs(rows, 'J', descending) && squeue_sort_jobs(rows, 'I', descending) &&
               squeue_sort_jobs(rows, 'H', descending);
    default:
        return sort_by_field(squeue_job_fields, rows, letter, descending);
    }
}

bool squeue_sort_steps(struct rows *rows, char letter, bool descending)
{
    sort_by_field(squeue_step_fields, rows, letter, descending);
    return true;
}
