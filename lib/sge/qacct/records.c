/* The accounting records of the cell's own jobs. */
#include "sge/qacct/qacct.h"

#include "base/pool.h"
#include "base/users.h"
#include "sge/details.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/qstat/figures.h"
#include "sge/submit/launch.h"
#include "store/tallies.h"

static int64_t end_of(const struct sge_run *run)
{
    return run->task ? run->task->end_time : run->job->end_time;
}

static int compare_ends(const void *one, const void *other)
{
    const struct sge_run *first = one, *second = other;
    const struct job *a = first->job, *b = second->job;
    int order = order_of(end_of(first), end_of(second));

    order = order ? order : order_of(job_family(a), job_family(b));
    order = order ? order : order_of(a->task, b->task);
    order = order ? order : order_of(a->restarts, b->restarts);
    return order ? order
                 : order_of(first->task ? first->task->number : UNLIMITED,
                            second->task ? second->task->number : UNLIMITED);
}

/* With accounting_summary, their time goes to the job's own record. */
static void add_tasks(struct engine *engine, struct job *job, int64_t time, struct sge_runs *runs)
{
    const struct parallel_env *env = site_parallel_env(engine->site, job->allocation.parallel_env);
    struct steps tasks = store_find_steps(engine->store, job);

    list_each(task, &tasks) {
        if (env && env->accounting_summary) {
            job->outcome.usage.user_microseconds += task->outcome.usage.user_microseconds;
            job->outcome.usage.system_microseconds += task->outcome.usage.system_microseconds;
        } else if (task->end_time && task->end_time <= time) {
            list_add(runs, (struct sge_run){job, task});
        }
    }
}

struct sge_runs sge_records_find(struct engine *engine, int64_t id, int64_t time)
{
    struct job_filter filter = {.with_superseded = true};
    struct sge_runs runs = {0};

    if (id)
        list_add(&filter.ids, id);
    struct jobs rows = store_find_jobs(engine->store, &filter);
    list_each(row, &rows) {
        if (!job_rewind(*row, time) || !(*row)->allocation.shares.count)
            continue;
        if ((*row)->steps_started)
            add_tasks(engine, *row, time, &runs);
        if (!job_is_active(*row))
            list_add(&runs, (struct sge_run){*row});
    }
    list_sort(&runs, compare_ends);
    return runs;
}

bool sge_records_exist(struct engine *engine, int64_t time)
{
    struct tallies tallies = store_load_tallies(engine->store, false);

    return list_any(tally, &tallies, (*tally)->used.of[CONSUMED_WALL] > 0) ||
           sge_records_find(engine, 0, time).count > 0;
}

static void add_option(struct buf *category, const char *option, const char *value)
{
    if (text_empty(value))
        return;
    buf_separate(category, " ");
    buf_format(category, "%s %s", option, value);
}

static const char *sorted(const struct strings *names)
{
    struct strings copy = {0};

    list_each(name, names)
        list_add(&copy, *name);
    strings_sort(&copy);
    return strings_join(&copy, ",");
}

/* What the scheduler tells jobs apart by. The user and project count only where a quota or queue asks. */
static const char *category_of(const struct site *site, const struct request *request)
{
    struct buf category = {0};
    bool by_user = list_any(rule, &site->quota_rules, rule->users.patterns.count);
    bool by_project =
        list_any(rule, &site->quota_rules, rule->projects.patterns.count) ||
        list_any(queue, &site->partitions, queue->allow_accounts.count || queue->deny_accounts.count);

    add_option(&category, "-u", by_user ? request->user : NULL);
    add_option(&category, "-q", sorted(&request->partitions));
    add_option(&category, "-masterq", sorted(&request->leader_partitions));
    add_option(&category, "-l", sge_sorted_resource_list(site, &request->resources));
    add_option(&category, "-soft -l", sge_sorted_resource_list(site, &request->preferred_resources));
    if (request->parallel_env)
        add_option(&category, "-pe", text_format("%s %s", request->parallel_env, sge_slot_range(request)));
    add_option(&category, "-I", sge_details_of(request).immediate ? "y" : NULL);
    add_option(&category, "-P", by_project ? request->account : NULL);
    return category.length ? buf_text(&category) : "NONE";
}

/* A task's record is its job's, but for the place, the times and the outcome. */
static const struct job *task_as_job(const struct job *job, const struct step *task)
{
    struct job *view = pool_new(struct job);
    int status = task->outcome.exit_code;

    *view = *job;
    view->allocation.shares = task->allocation.shares;
    view->submit_time = view->start_time = task->start_time;
    view->end_time = task->end_time;
    view->outcome = task->outcome;
    view->state = JOB_COMPLETED;
    view->completing = false;
    view->requeue_mode = status == SGE_EXIT_RESCHEDULE ? REQUEUE_PENDING
                         : status == SGE_EXIT_ERROR    ? REQUEUE_ERROR_STATE
                                                       : REQUEUE_NONE;
    return view;
}

struct sge_record sge_record_of(const struct site *site, const struct sge_run *run)
{
    const struct job *job = run->task ? task_as_job(run->job, run->task) : run->job;
    const struct request *request = &job->request;
    const struct usage *measured = &job->outcome.usage;
    struct sge_usage usage = sge_usage_of(job);
    int64_t start = sge_has_no_result(job) ? 0 : job->start_time, end = start ? job->end_time : 0;

    return (struct sge_record){
        .queue = job->allocation.shares.items[0].queue,
        .host = sge_master_host(site, job),
        .group = user_group(request->user),
        .owner = request->user,
        .name = request->name,
        .account = text_or(sge_details_of(request).account, "sge"),
        .project = text_or(request->account, "NONE"),
        .department = SGE_DEPARTMENT,
        .parallel_env = text_or(job->allocation.parallel_env, "NONE"),
        .category = category_of(site, request),
        .id = job_family(job),
        .task = job->task == NO_TASK ? 0 : job->task,
        .nice = sge_process_nice(site, job),
        .slots = job->allocation.tres.cpus,
        .submit_time = job->submit_time,
        .start_time = start,
        .end_time = end,
        .failure = sge_failure_code(site, job),
        .exit_status = sge_exit_status(job),
        .is_slave_task = run->task != NULL,
        .used = {.wallclock = (double)(end - start),
                 .user = usage.user,
                 .system = usage.system,
                 .cpu = usage.cpu,
                 .memory = usage.memory,
                 .io = usage.io / SGE_GIGABYTE},
        .rusage =
            {
                [RU_MAXRSS] = (double)measured->max_rss_kb,
                [RU_MINFLT] = (double)measured->minor_faults,
                [RU_MAJFLT] = (double)measured->major_faults,
                [RU_INBLOCK] = (double)measured->blocks_in,
                [RU_OUBLOCK] = (double)measured->blocks_out,
                [RU_NVCSW] = (double)measured->voluntary_switches,
                [RU_NIVCSW] = (double)measured->forced_switches,
            },
        .max_vmem = usage.max_vmem,
    };
}
