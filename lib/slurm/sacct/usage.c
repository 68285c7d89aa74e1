/* What steps used. Only a step's total and its largest task are measured, so the tasks all look alike. */
#include "base/list_search.h"
#include "machine/processes.h"
#include "slurm/sacct/records.h"
#include "slurm/text/ids.h"

enum { BLOCK_BYTES = 512 };

static int64_t measured(const struct usage *usage, enum measure measure)
{
    switch (measure) {
    case USE_CPU:
        return (usage->user_microseconds + usage->system_microseconds) / MILLISECONDS;
    case USE_DISK_READ:
        return usage->blocks_in * BLOCK_BYTES;
    case USE_RSS:
        return usage->max_rss_kb * KIBI;
    case USE_PAGES:
        return usage->major_faults;
    case USE_VMEM:
        return usage->max_vmem_kb * KIBI;
    case USE_DISK_WRITTEN:
        return usage->blocks_out * BLOCK_BYTES;
    default:
        return 0;
    }
}

int64_t usage_of_tasks(const struct step *step, enum measure measure, int64_t tasks)
{
    bool is_peak = measure == USE_RSS || measure == USE_VMEM;

    return measured(&step->outcome.usage, measure) * tasks / (is_peak ? 1 : larger_of(step->tasks, 1));
}

struct processes usage_processes(const struct job *job, const struct step *step)
{
    int64_t number = step->number == STEP_INTERACTIVE ? INTERACTIVE_STEP_NUMBER : step->number;

    if (text_empty(job->attempt) || number == STEP_EXTERN)
        return (struct processes){0};
    return processes_marked(processes_mark(job->attempt, number == STEP_BATCH ? SCRIPT_STEP : number),
                            KIN_OUTSIDE_STEPS);
}

bool usage_was_measured(const struct record *record)
{
    const struct step *step = record->step;

    if (!record->view->engine->site->measures_steps)
        return false;
    /* Nothing runs in it, so all of its figures are zero. */
    if (step && step->number == STEP_EXTERN)
        return job_ran_for_real(record->job) && (record->view->is_live || step->state == JOB_COMPLETED);
    return step && step->outcome.usage.max_rss_kb > 0;
}

typedef const char *measure_text(const struct record *record, enum measure measure);

static const char *amount_text(const struct record *record, enum measure measure, int64_t amount)
{
    if (measure == USE_CPU)
        return duration_clock(amount / MILLISECONDS);
    return size_text((double)amount, UNIT_NONE, &record->view->sizes);
}

static const char *per_task(const struct record *record, enum measure measure)
{
    return amount_text(record, measure, usage_of_tasks(record->step, measure, 1));
}

static const char *total(const struct record *record, enum measure measure)
{
    return amount_text(record, measure, usage_of_tasks(record->step, measure, record->step->tasks));
}

static const char *first_node(const struct record *record, enum measure measure)
{
    const struct allocation *allocation = &record->step->allocation;

    (void)measure;
    return allocation->shares.count
               ? record->view->engine->site->nodes.items[allocation->shares.items[0].node].name
               : allocation->node_names;
}

static const char *first_task(const struct record *record, enum measure measure)
{
    (void)record;
    (void)measure;
    return "0";
}

/* One measure, or a list such as "cpu=00:00:01,energy=0,mem=1480K". `energy` is NULL where it is left out. */
static const char *describe(const struct record *record, enum measure measure, measure_text *text,
                            const char *energy)
{
    static const char *const names[] = {
        [USE_DISK_READ] = "fs/disk", [USE_RSS] = "mem", [USE_PAGES] = "pages", [USE_VMEM] = "vmem"};
    struct strings parts = {0};

    if (measure < USE_ALL_IN)
        return text(record, measure);
    if (measure == USE_ALL_IN)
        list_add(&parts, text_format("cpu=%s", text(record, USE_CPU)));
    if (energy)
        list_add(&parts, text_format("energy=%s", energy));
    if (measure == USE_ALL_OUT)
        list_add(&parts, text_format("fs/disk=%s", text(record, USE_DISK_WRITTEN)));
    for (enum measure each = USE_DISK_READ; measure == USE_ALL_IN && each <= USE_VMEM; each++)
        list_add(&parts, text_format("%s=%s", names[each], text(record, each)));
    return strings_join(&parts, ",");
}

const char *usage_per_task(const void *row, int tag)
{
    return usage_was_measured(row) ? describe(row, (enum measure)tag, per_task, "0") : NULL;
}

const char *usage_total(const void *row, int tag)
{
    return usage_was_measured(row) ? describe(row, (enum measure)tag, total, "0") : NULL;
}

const char *usage_node(const void *row, int tag)
{
    return usage_was_measured(row) ? describe(row, (enum measure)tag, first_node, first_node(row, USE_CPU))
                                   : NULL;
}

const char *usage_task(const void *row, int tag)
{
    return usage_was_measured(row) ? describe(row, (enum measure)tag, first_task, NULL) : NULL;
}

const char *usage_energy(const void *row, int tag)
{
    const struct record *record = row;

    (void)tag;
    if (record->step)
        return "0";
    return list_any(step, record->steps, step->state == JOB_CANCELLED || slurm_step_is_active(step)) ? NULL
                                                                                                     : "0";
}

const char *usage_asked_frequency(const void *row, int tag)
{
    const struct step *step = ((const struct record *)row)->step;

    (void)tag;
    return step && slurm_step_is_named(step) ? "0" : "Unknown";
}
