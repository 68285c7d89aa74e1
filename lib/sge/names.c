#include "sge/names.h"

#include <signal.h>
#include <string.h>
#include <time.h>

#include "machine/programs.h"
#include "sge/dialect.h"
#include "sge/submit/launch.h"
#include "site/resources.h"

bool sge_awaits(const struct job *job, enum dependency_kind kind)
{
    return job->state == JOB_PENDING &&
           list_any(dependency, &job->request.dependencies,
                    dependency->kind == kind && dependency->state != DEPENDENCY_MET);
}

bool sge_has_started(const struct job *job)
{
    return job->state != JOB_PENDING || job->restarts || job->holds & HOLD_ERROR;
}

bool sge_is_held(const struct job *job)
{
    bool depends = job->reason == REASON_DEPENDENCY || job->reason == REASON_DEPENDENCY_NEVER;
    return (job->holds & ~(unsigned)HOLD_ERROR) || (job->state == JOB_PENDING && depends) ||
           sge_awaits(job, AFTER_END);
}

bool sge_is_rescheduled(const struct job *job)
{
    return job->restarts && !job->error_text && !(job->holds & HOLD_ERROR);
}

const char *sge_state_name(const struct job *job)
{
    bool in_error = job->holds & HOLD_ERROR;
    bool rescheduled = sge_is_rescheduled(job);
    const char *activity = job->state == JOB_SUSPENDED ? "s" : job->is_in_transfer ? "t" : "r";

    if (!job_is_active(job))
        return "z";
    if (job->state == JOB_PENDING)
        activity = rescheduled ? "q" : "qw";
    return text_format("%s%s%s%s%s", job->state == JOB_CANCELLED ? "d" : "", in_error ? "E" : "",
                       sge_is_held(job) ? "h" : "", rescheduled ? "R" : "", activity);
}

const char *sge_reason_name(const struct job *job)
{
    static const char *const names[] = {
        [REASON_HELD_BY_USER] = "user hold",
        [REASON_HELD_BY_ADMIN] = "operator or system hold",
        [REASON_REQUEUED_HELD] = "hold",
        [REASON_LAUNCH_FAILED] = "hold",
        [REASON_ERROR_STATE] = "error state",
        [REASON_BEGIN_TIME] = "execution time not reached",
        [REASON_DEPENDENCY] = "job dependencies",
        [REASON_DEPENDENCY_NEVER] = "job dependencies",
        [REASON_ARRAY_THROTTLE] = "task concurrency limit",
        [REASON_LIMIT] = "resource quota",
        [REASON_BAD_CONSTRAINTS] = "no suitable queues",
        [REASON_JUST_QUEUED] = "waiting for the scheduler",
    };

    if (job->state != JOB_PENDING || job->reason == REASON_NONE)
        return "";
    return text_or(job->reason < COUNT_OF(names) ? names[job->reason] : NULL, "waiting for slots");
}

const char *sge_job_label(const struct job *job)
{
    long long id = job_family(job);

    if (job->tasks.count)
        return text_format("%lld.%s", id, sge_task_ranges(&job->tasks));
    return job->task == NO_TASK ? text_of_number(id) : text_format("%lld.%lld", id, (long long)job->task);
}

bool sge_parse_job_label(const char *text, int64_t *id, int64_t *task)
{
    struct strings parts = strings_fields(text, '.');
    int64_t *numbers[] = {id, task};

    *task = NO_TASK;
    for (size_t i = 0; i < parts.count; i++)
        if (i == COUNT_OF(numbers) || !text_is_digits(parts.items[i]) ||
            !text_to_number(parts.items[i], numbers[i]) || !*numbers[i])
            return false;
    return parts.count > 0;
}

int64_t sge_task_number(const struct job *row)
{
    if (row->tasks.count)
        return ranges_first(&row->tasks);
    return row->task == NO_TASK ? 1 : row->task;
}

const char *sge_task_span(const struct range *tasks)
{
    return text_format("%lld-%lld:%lld", (long long)tasks->first, (long long)tasks->last,
                       (long long)tasks->step);
}

/* A run of two is written as a list. */
static const char *range_text(const struct range *range, bool with_step)
{
    long long first = range->first, last = range->last;

    if (first == last)
        return text_of_number(first);
    if (last - first == range->step)
        return text_format("%lld,%lld", first, last);
    return with_step ? sge_task_span(range) : text_format("%lld-%lld", first, last);
}

const char *sge_task_ranges(const struct ranges *tasks)
{
    return text_or(list_join(range, tasks, ",", range_text(range, true)), "");
}

const char *sge_slot_range(const struct request *request)
{
    struct sge_details details = sge_details_of(request);
    return text_or(list_join(range, &details.slot_ranges, ",", range_text(range, false)), "");
}

const char *sge_master_host(const struct site *site, const struct job *job)
{
    return site->nodes.items[job->allocation.shares.items[0].node].name;
}

const char *sge_queue_instance(const struct site *site, const struct share *share)
{
    return text_format("%s@%s", share->queue, site->nodes.items[share->node].name);
}

const char *sge_resource_value(const struct site *site, const struct setting *asked)
{
    const struct resource *resource = site_resource(site, asked->name);
    const char *value = text_or(asked->value, "TRUE");
    double seconds;

    if (resource && resource->type == RESOURCE_TIME && resource_parse(RESOURCE_TIME, value, &seconds) &&
        resource_whole(seconds) != UNLIMITED)
        return resource_print(RESOURCE_INT, seconds);
    return value;
}

const char *sge_wrong_kind_of_value(const struct resource *resource)
{
    static const char *const kinds[] = {[RESOURCE_INT] = "integer",
                                        [RESOURCE_TIME] = "time",
                                        [RESOURCE_MEMORY] = "memory",
                                        [RESOURCE_BOOL] = "boolean"};
    return text_format("attribute \"%s\" is not a %s value", resource->name,
                       text_or(resource->type < COUNT_OF(kinds) ? kinds[resource->type] : NULL, "double"));
}

const char *sge_resource_list(const struct site *site, const struct settings *resources)
{
    return list_join(asked, resources, ",",
                     text_format("%s=%s", asked->name, sge_resource_value(site, asked)));
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const struct setting *)one)->name, ((const struct setting *)other)->name);
}

struct settings sge_sorted_resources(const struct settings *resources)
{
    struct settings sorted = {0};

    list_each(asked, resources)
        list_add(&sorted, *asked);
    list_sort(&sorted, compare_names);
    return sorted;
}

const char *sge_sorted_resource_list(const struct site *site, const struct settings *resources)
{
    struct settings sorted = sge_sorted_resources(resources);
    return sge_resource_list(site, &sorted);
}

static const char *local_time(int64_t time, const char *format)
{
    time_t instant = (time_t)time;
    struct tm parts;
    char text[64];

    return localtime_r(&instant, &parts) && strftime(text, sizeof text, format, &parts) ? text_copy(text)
                                                                                        : "-/-";
}

const char *sge_time(int64_t time)
{
    return local_time(time, "%m/%d/%Y %H:%M:%S");
}

const char *sge_time_long(int64_t time)
{
    return local_time(time, "%a %b %e %H:%M:%S %Y");
}

const char *sge_time_xml(int64_t time)
{
    return local_time(time, "%Y-%m-%dT%H:%M:%S");
}

/* ---- How an attempt ended ---- */

enum sge_failure {
    FAILED_BEFORE_JOB = 1,
    FAILED_HOST_LOST = 19,
    FAILED_RESCHEDULING = 25,
    FAILED_OPENING_FILE = 26,
    FAILED_FINDING_SHELL = 27,
    FAILED_CHANGING_FOLDER = 28,
    FAILED_APPLICATION = 30,
    FAILED_LIMIT = 37,
    FAILED_AFTER_JOB = 100,
};

/* The signal that killed it, or 0. */
static int exit_signal(const struct job *job)
{
    bool ended_by_itself =
        job->state == JOB_COMPLETED || job->state == JOB_FAILED || job->state == JOB_REQUEUED;

    if (sge_has_no_result(job))
        return 0;
    /* Grid Engine ends a job with SIGKILL and nothing else. */
    if (!ended_by_itself && (!job_ran_for_real(job) || !job->claimed))
        return SIGKILL;
    /* Nor does a session outlive its client, which leaves no outcome if it is killed. */
    if (!ended_by_itself && job->request.kind == JOB_ALLOCATION && !job->outcome.usage.max_rss_kb)
        return SIGKILL;
    return job->outcome.signal;
}

int sge_failure_code(const struct site *site, const struct job *job)
{
    static const enum sge_failure launch_codes[] = {
        [LAUNCH_NO_FILE] = FAILED_OPENING_FILE,
        [LAUNCH_NO_WORK_DIR] = FAILED_CHANGING_FOLDER,
        [LAUNCH_NO_PROGRAM] = FAILED_FINDING_SHELL,
        [LAUNCH_NO_PROCESS] = FAILED_BEFORE_JOB,
    };

    if (job->outcome.launch_failure != LAUNCH_OK)
        return launch_codes[job->outcome.launch_failure];
    if (job->state == JOB_NODE_FAIL)
        return FAILED_HOST_LOST;
    if (job->requeue_mode == REQUEUE_ERROR_STATE)
        return FAILED_APPLICATION;
    if (job->requeue_mode != REQUEUE_NONE)
        return FAILED_RESCHEDULING;
    if (job->state == JOB_TIMEOUT || job->state == JOB_OUT_OF_MEMORY || sge_ran_out_of_cpu(site, job))
        return FAILED_LIMIT;
    return exit_signal(job) ? FAILED_AFTER_JOB : 0;
}

const char *sge_failure_text(int64_t code)
{
    /* Most occur only in the accounting files of real cells. */
    static const char *const texts[] = {
        "",
        [FAILED_BEFORE_JOB] = "assumedly before job",
        "on executing shepherd",
        "before writing config",
        "before writing pid",
        "on reading config file",
        "setting processor set",
        "before prolog",
        "in prolog",
        "before pestart",
        "in pestart",
        "before job",
        "before pestop",
        "in pestop",
        "before epilog",
        "in epilog",
        "releasing processor set",
        "through signal",
        "shepherd returned error",
        [FAILED_HOST_LOST] = "before writing exit_status",
        "found unexpected error file",
        "in recognizing job",
        "removed manually",
        NULL,
        "migrating",
        [FAILED_RESCHEDULING] = "rescheduling",
        [FAILED_OPENING_FILE] = "opening input/output file",
        [FAILED_FINDING_SHELL] = "searching requested shell",
        [FAILED_CHANGING_FOLDER] = "changing into working directory",
        "AFS setup",
        [FAILED_APPLICATION] = "application error returned",
        "accessing sgepasswd file",
        "entry is missing in sgepasswd file",
        "wrong password",
        "communicating with Grid Engine Helper Service",
        "before job in Grid Engine Helper Service",
        "checking configured daemons",
        [FAILED_LIMIT] = "qmaster enforced h_rt, h_cpu, or h_vmem limit",
        "adding supplementary group",
        [FAILED_AFTER_JOB] = "assumedly after job",
    };

    return text_or(code >= 0 && (size_t)code < COUNT_OF(texts) ? texts[code] : NULL,
                   "invalid execution state");
}

bool sge_has_no_result(const struct job *job)
{
    return job->outcome.launch_failure != LAUNCH_OK || job->state == JOB_NODE_FAIL ||
           (job->requeue_mode != REQUEUE_NONE && job->requeue_mode != REQUEUE_ERROR_STATE &&
            job->outcome.exit_code != SGE_EXIT_RESCHEDULE);
}

int sge_exit_status(const struct job *job)
{
    int signal = exit_signal(job);

    if (sge_has_no_result(job))
        return 0;
    return signal ? EXIT_SIGNAL_BASE + signal : job->outcome.exit_code;
}
