#include "slurm/sacct/records.h"

#include "base/list_search.h"
#include "engine/accounting/priority.h"
#include "slurm/job/details.h"
#include "slurm/srun/details.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"

struct steps record_steps(const struct record_view *view, const struct job *job)
{
    struct steps all = slurm_job_steps(view->engine, job), known = {0};

    list_each(step, &all) {
        if (step->start_time > view->now)
            continue;
        if (step->end_time > view->now) {
            step->state = JOB_RUNNING;
            step->end_time = 0;
            step->outcome = (struct outcome){0};
        }
        if (!view->engine->site->measures_steps)
            step->outcome.usage = (struct usage){0};
        list_add(&known, *step);
    }
    struct step *batch = list_find(step, &known, step->number == STEP_BATCH);
    if (!batch)
        return known;
    /* The tasks were the script's descendants, so its figures hold theirs. */
    struct usage *script = &batch->outcome.usage;
    for (const struct step *step = batch + 1; step < known.items + known.count; step++) {
        const struct usage *tasks = &step->outcome.usage;
        script->user_microseconds = larger_of(0, script->user_microseconds - tasks->user_microseconds);
        script->system_microseconds = larger_of(0, script->system_microseconds - tasks->system_microseconds);
    }
    return known;
}

const char *record_job_label(const struct job *job)
{
    if (job->request.het_leader && !slurm_job_has_run(job))
        return text_of_number(job->id);
    return slurm_job_label(job);
}

const char *record_reason(const struct job *job)
{
    /* Accounting hears of it only when the job becomes eligible or starts, or its array is split. */
    bool became_eligible = job->eligible_time > job->submit_time && job->reason != REASON_BEGIN_TIME;

    if (!slurm_job_has_run(job) && !became_eligible && job->reason != REASON_ARRAY_THROTTLE)
        return "None";
    return slurm_reason_name(&(struct job){.reason = job->last_obstacle, .limit = job->limit});
}

struct outcome record_whole_outcome(const struct record *record)
{
    const struct job *job = record->job;
    enum job_state state = record->step ? record->step->state : job->state;

    if (state == JOB_DEADLINE || state == JOB_NODE_FAIL || (state == JOB_FAILED && !slurm_job_has_run(job)))
        return (struct outcome){.exit_code = 1};
    if (state == JOB_OUT_OF_MEMORY)
        return slurm_job_outcome(job);
    if (record->step)
        return record->step->outcome;
    bool is_own = state == JOB_FAILED || (state == JOB_REQUEUED && job->has_ended_itself) ||
                  job->outcome.launch_failure == LAUNCH_PROLOG_FAILED;
    return is_own && !slurm_job_has_processes(job) ? job->outcome : (struct outcome){0};
}

bool record_outcome(const struct record *record, struct outcome *outcome)
{
    enum { EXIT_CODES = 128 };
    bool is_lost = record->step && record->step->state == JOB_CANCELLED && slurm_script_was_lost(record->job);

    *outcome = is_lost ? (struct outcome){0} : record_whole_outcome(record);
    outcome->exit_code %= EXIT_CODES;
    return !is_lost;
}

struct outcome record_derived_outcome(const struct record *record)
{
    return job_is_active(record->job) ? (struct outcome){0} : slurm_derived_outcome(record->steps);
}

const char *record_cancelled_by(const struct record *record)
{
    return record->step ? step_details_of(record->step).cancelled_by : record->job->cancelled_by;
}

int64_t record_priority(const struct record *record)
{
    return record->job->holds ? 0 : engine_priority(record->view->engine, record->job);
}

bool record_awaits_partition_limit(const struct record *record)
{
    const struct job *job = record->job;
    const struct partition *partition = site_partition(record->view->engine->site, job_partition(job));

    return !slurm_job_has_run(job) && partition && !partition->default_time &&
           job_time_limit(job) == partition->max_time && !slurm_details_of(&job->request).time_limit_given;
}

int64_t record_reservation_id(const struct record *record)
{
    const struct site *site = record->view->engine->site;
    const char *name = record->job->request.reservation;
    const struct reservation *reservation = name ? site_reservation(site, name) : NULL;

    return reservation ? reservation - site->reservations.items + 1 : 0;
}

struct tres record_allocated(const struct record *record)
{
    struct tres tres = record->step ? record->step->allocation.tres : record->job->allocation.tres;

    if (record->step && record->step->number != STEP_EXTERN)
        tres.billing = 0;
    return tres;
}

bool record_site_stores(const struct site *site, const char *flag)
{
    struct strings flags = strings_split(settings_get(&site->settings, "AccountingStoreFlags"), ",");

    return strings_contain_nocase(&flags, flag);
}

const char *record_comment(const struct record *record)
{
    bool stored = record->job->end_time && record_site_stores(record->view->engine->site, "job_comment");

    return stored ? record->job->request.comment : NULL;
}

const char *record_failed_node(const struct record *record)
{
    return slurm_failed_node(record->view->engine->site, record->job);
}

struct strings record_flags(const struct job *job)
{
    struct strings flags = {0};
    bool at_once = job->request.kind == JOB_ALLOCATION && job->start_time == job->submit_time;

    if (slurm_job_has_run(job))
        list_add(&flags, at_once ? "SchedSubmit" : job->backfilled ? "SchedBackfill" : "SchedMain");
    list_add(&flags, "StartReceived");
    return flags;
}

static int64_t true_start(const struct record *record)
{
    return record->step                     ? record->step->start_time
           : slurm_job_has_run(record->job) ? record->job->start_time
                                            : 0;
}

static int64_t true_end(const struct record *record)
{
    bool over = !job_is_active(record->job) || record->job->completing;

    return record->step ? record->step->end_time : over ? record->job->end_time : 0;
}

int64_t record_end(const struct record *record)
{
    int64_t end = true_end(record), until = record->view->until;

    return until && (!end || end > until) ? until : end;
}

int64_t record_start(const struct record *record)
{
    int64_t start = true_start(record);

    if (!record->view->until)
        return start;
    return start ? smaller_of(larger_of(start, record->view->from), record_end(record)) : record_end(record);
}

int64_t record_suspended(const struct record *record)
{
    const struct job *job = record->job;

    if (record->step && !slurm_step_spans_job(record->step) && record->step->state != JOB_SUSPENDED)
        return 0;
    return job->suspended_seconds + (job->state == JOB_SUSPENDED ? record->view->now - job->suspend_time : 0);
}

int64_t record_elapsed(const struct record *record)
{
    int64_t start = record_start(record), end = record_end(record);

    return start ? larger_of(0, (end ? end : record->view->now) - start - record_suspended(record)) : 0;
}

int64_t record_waited(const struct record *record)
{
    const struct job *job = record->job;
    int64_t eligible = slurm_eligible_time(job, record->view->now);
    int64_t until = slurm_job_has_run(job) ? job->start_time : job->end_time;

    return eligible ? (until ? until : record->view->now) - eligible : 0;
}

struct usage record_usage(const struct record *record)
{
    struct usage sum = {0};

    if (record->step)
        return record->step->outcome.usage;
    list_each(step, record->steps) {
        sum.user_microseconds += step->outcome.usage.user_microseconds;
        sum.system_microseconds += step->outcome.usage.system_microseconds;
    }
    return sum;
}
