#include "sge/accounting/records.h"

#include <stdio.h>
#include <string.h>

#include "base/users.h"
#include "runner/foreground.h"
#include "sge/details.h"
#include "sge/names.h"
#include "sge/status/figures.h"
#include "site/resource_value.h"
#include "store/tallies.h"

static int compare_ends(const void *one, const void *other)
{
    const struct job *a = *(struct job *const *)one, *b = *(struct job *const *)other;
    const int64_t differences[] = {a->end_time - b->end_time, job_family(a) - job_family(b),
                                   a->task - b->task, a->restarts - b->restarts};

    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

struct jobs sge_records_find(struct store *store, int64_t id, int64_t time)
{
    struct job_filter filter = {.with_superseded = true};
    struct jobs records = {0};

    if (id)
        list_add(&filter.ids, id);
    struct jobs rows = store_find_jobs(store, &filter);
    list_each(row, &rows)
        if (job_rewind(*row, time) && !job_is_active(*row) && (*row)->allocation.shares.count)
            list_add(&records, *row);
    list_sort(&records, compare_ends);
    return records;
}

bool sge_records_exist(struct store *store, int64_t time)
{
    struct tallies tallies = store_load_tallies(store);

    list_each(tally, &tallies)
        if ((*tally)->used.seconds > 0)
            return true;
    return sge_records_find(store, 0, time).count > 0;
}

int64_t sge_record_start(const struct job *job)
{
    return sge_has_no_result(job) ? 0 : job->start_time;
}

int64_t sge_record_end(const struct job *job)
{
    return sge_has_no_result(job) ? 0 : job->end_time;
}

static void plain(const char *label, const char *value)
{
    printf("%-13s%s\n", label, value);
}

static void padded(const char *label, const char *value)
{
    printf("%-13s%-20s\n", label, value);
}

static void count(const char *label, int64_t value)
{
    printf("%-13s%-20lld\n", label, (long long)value);
}

static void seconds(const char *label, double value)
{
    printf("%-13s%.3fs\n", label, value);
}

static void bytes(const char *label, double value)
{
    printf("%-13s%sB\n", label, resource_print_memory(value, 3));
}

static void instant(const char *label, int64_t time)
{
    plain(label, time ? sge_time_long(time) : "-/-");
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
    bool by_user = false, by_project = false;

    list_each(rule, &site->quota_rules) {
        by_user = by_user || rule->users.patterns.count;
        by_project = by_project || rule->projects.patterns.count;
    }
    list_each(queue, &site->partitions)
        by_project = by_project || queue->allow_accounts.count || queue->deny_accounts.count;
    add_option(&category, "-u", by_user ? request->user : NULL);
    add_option(&category, "-q", sorted(&request->partitions));
    add_option(&category, "-masterq", sorted(&request->leader_partitions));
    add_option(&category, "-l", sge_sorted_resource_list(site, &request->resources));
    add_option(&category, "-soft -l", sge_sorted_resource_list(site, &request->preferred_resources));
    if (request->parallel_env)
        add_option(&category, "-pe", text_format("%s %s", request->parallel_env, sge_slot_range(request)));
    add_option(&category, "-I", request->kind == JOB_ALLOCATION ? "y" : NULL);
    add_option(&category, "-P", by_project ? request->account : NULL);
    return category.length ? buf_text(&category) : "NONE";
}

static void print_outcome(const struct job *job)
{
    int failure = sge_failure_code(job), status = sge_exit_status(job);

    printf("%-13s%-3d %s%s\n", "failed", failure, failure ? ": " : " ", sge_failure_text(failure));
    printf("%-13s%-20d%s\n", "exit_status", status,
           status >= EXIT_SIGNAL_BASE ? text_format(" (%s)", strsignal(status - EXIT_SIGNAL_BASE)) : "");
}

static void print_usage(const struct job *job)
{
    const struct usage *measured = &job->outcome.usage;
    struct sge_usage usage = sge_usage_of(job);

    printf("%-13s%llds\n", "ru_wallclock", (long long)(sge_record_end(job) - sge_record_start(job)));
    seconds("ru_utime", usage.user);
    seconds("ru_stime", usage.system);
    bytes("ru_maxrss", (double)measured->max_rss_kb); /* Grid Engine takes the kilobytes for bytes */
    bytes("ru_ixrss", 0);
    bytes("ru_ismrss", 0);
    bytes("ru_idrss", 0);
    bytes("ru_isrss", 0);
    count("ru_minflt", measured->minor_faults);
    count("ru_majflt", measured->major_faults);
    count("ru_nswap", 0);
    count("ru_inblock", measured->blocks_in);
    count("ru_oublock", measured->blocks_out);
    count("ru_msgsnd", 0);
    count("ru_msgrcv", 0);
    count("ru_nsignals", 0);
    count("ru_nvcsw", measured->voluntary_switches);
    count("ru_nivcsw", measured->forced_switches);
    seconds("cpu", usage.cpu);
    printf("%-13s%sBs\n", "mem", resource_print_memory(usage.memory * SGE_GIGABYTE, 3));
    bytes("io", usage.io);
    seconds("iow", 0);
    bytes("maxvmem", usage.max_vmem);
}

void sge_record_print(const struct site *site, const struct job *job)
{
    const struct request *request = &job->request;
    const struct share *leader = job->allocation.shares.items;

    puts("==============================================================");
    padded("qname", leader->queue);
    padded("hostname", site->nodes.items[leader->node].name);
    padded("group", user_group(request->user));
    padded("owner", request->user);
    padded("project", text_or(request->account, "NONE"));
    padded("department", SGE_DEPARTMENT);
    padded("jobname", request->name);
    count("jobnumber", job_family(job));
    if (job->task == NO_TASK)
        plain("taskid", "undefined");
    else
        count("taskid", job->task);
    padded("account", text_or(sge_details_of(request).account, "sge"));
    count("priority", 0); /* the queue's nice value, not -p */
    instant("qsub_time", job->submit_time);
    instant("start_time", sge_record_start(job));
    instant("end_time", sge_record_end(job));
    padded("granted_pe", text_or(job->allocation.parallel_env, "NONE"));
    count("slots", job->allocation.tres.cpus);
    print_outcome(job);
    print_usage(job);
    plain("arid", "undefined");
    plain("ar_sub_time", "undefined");
    plain("category", category_of(site, request));
}
