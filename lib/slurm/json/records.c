/* Jobs and steps as accounting holds them. */

#include "slurm/sacct/records.h"
#include "base/hostlist.h"
#include "base/pool.h"
#include "base/users.h"
#include "slurm/job/details.h"
#include "slurm/json/documents.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"

static void put_cpu_time(struct json *json, const char *key, int64_t microseconds)
{
    enum { PER_SECOND = 1000000 };

    json_open_object(json, key);
    json_number(json, "seconds", microseconds / PER_SECOND);
    json_number(json, "microseconds", microseconds % PER_SECOND);
    json_close_object(json);
}

static void put_tres(struct json *json, const char *key, const struct site *site, const struct tres *tres)
{
    struct tres_entries entries = slurm_tres_entries(site, tres);

    json_open_array(json, key);
    list_each(entry, &entries)
        if (entry->count || entry->is_unconsumed)
            put_tres_entry(json, entry, entry->count);
    json_close_array(json);
}

/* Slurm's "requested" is what was read or held, and its "consumed" what was written. */
static void put_usage(struct json *json, const char *key, const struct record *record, bool written)
{
    static const struct {
        const char *name;
        int64_t id;
        enum measure measure;
    } measures[] = {{"cpu", 1, USE_CPU},   {"mem", 2, USE_RSS},     {"fs/disk", 6, USE_DISK_READ},
                    {"vmem", 7, USE_VMEM}, {"pages", 8, USE_PAGES}, {"fs/disk", 6, USE_DISK_WRITTEN}};
    static const char *const summaries[] = {"max", "min", "average", "total"};

    json_open_object(json, key);
    for (size_t summary = 0; summary < COUNT_OF(summaries); summary++) {
        int64_t tasks = text_equal(summaries[summary], "total") ? record->step->tasks : 1;
        json_open_array(json, summaries[summary]);
        for (size_t i = 0; i < COUNT_OF(measures) && usage_was_measured(record); i++)
            if ((measures[i].measure == USE_DISK_WRITTEN) == written)
                put_tres_entry(json, &(struct tres_entry){measures[i].name, measures[i].id},
                               usage_of_tasks(record->step, measures[i].measure, tasks));
        json_close_array(json);
    }
    json_close_object(json);
}

static void put_step_times(struct json *json, const struct record *record)
{
    struct usage usage = record_usage(record);

    json_open_object(json, "time");
    json_number(json, "elapsed", record_elapsed(record));
    slurm_json_optional(json, "end", record_end(record));
    slurm_json_optional(json, "start", record_start(record));
    json_number(json, "suspended", record_suspended(record));
    put_cpu_time(json, "system", usage.system_microseconds);
    put_cpu_time(json, "total", usage.system_microseconds + usage.user_microseconds);
    put_cpu_time(json, "user", usage.user_microseconds);
    json_close_object(json);
}

static void put_step_place(struct json *json, const struct step *step)
{
    struct strings nodes = {0};
    int64_t frequency = slurm_step_is_named(step) ? 0 : UNSET;

    hostlist_expand(text_or(step->allocation.node_names, ""), &nodes, NULL);
    json_number(json, "nodes/count", (int64_t)nodes.count);
    put_text(json, "nodes/range", step->allocation.node_names);
    json_texts(json, "nodes/list", &nodes);
    json_number(json, "tasks/count", step->tasks);
    put_blanks(json, "pid");
    slurm_json_optional(json, "CPU/requested_frequency/min", frequency);
    slurm_json_optional(json, "CPU/requested_frequency/max", frequency);
    json_text(json, "CPU/governor", frequency ? "Unknown" : "0");
}

static void put_step(struct json *json, const struct record *record)
{
    const struct step *step = record->step;
    struct tres allocated = record_allocated(record);
    struct outcome outcome;

    record_outcome(record, &outcome);
    json_open_object(json, NULL);
    put_step_times(json, record);
    put_outcome(json, "exit_code", &outcome);
    put_step_place(json, step);
    put_text(json, "kill_request_user", record_cancelled_by(record));
    put_words(json, "state", slurm_state_name(slurm_state_of(step->state)));
    put_zeros(json, "statistics/CPU/actual_frequency");
    put_set_zeros(json, "statistics/energy/consumed");
    json_text(json, "step/id", text_format("%lld.%s", (long long)record->job->id, slurm_step_id(step)));
    put_text(json, "step/name", step->name);
    put_text(json, "task/distribution", slurm_step_distribution(step));
    put_usage(json, "tres/requested", record, false);
    put_usage(json, "tres/consumed", record, true);
    put_tres(json, "tres/allocated", record->view->engine->site, &allocated);
    json_close_object(json);
}

/* "0x3C": a bit for each task. */
static const char *task_mask(const struct ranges *tasks)
{
    enum { DIGIT_BITS = 4 };
    struct numbers all = ranges_expand(tasks);
    size_t length = (size_t)ranges_last(tasks) / DIGIT_BITS + 1;
    char *digits = pool_alloc(length + 1);

    list_each(task, &all) {
        char *digit = &digits[length - 1 - (size_t)*task / DIGIT_BITS];
        *digit = (char)(*digit | 1 << *task % DIGIT_BITS);
    }
    for (size_t i = 0; i < length; i++)
        digits[i] = "0123456789ABCDEF"[(int)digits[i]];
    return text_format("0x%s", digits);
}

static void put_array(struct json *json, const struct job *job)
{
    bool unsplit = job->array_id && job->task == NO_TASK;

    json_number(json, "array/job_id", job->array_id);
    json_number(json, "array/limits/max/running/tasks", unsplit ? job->request.throttle : 0);
    slurm_json_optional(json, "array/task_id", job->task);
    put_text(json, "array/task", unsplit ? task_mask(&job->tasks) : NULL);
}

static void put_owner(struct json *json, const struct record *record, const struct slurm_details *details)
{
    const struct job *job = record->job;
    const struct site *site = record->view->engine->site;

    put_text(json, "account", job->request.account);
    put_text(json, "comment/administrator", job->admin_comment);
    put_text(json, "comment/job", record_comment(record));
    put_blanks(json, "comment/system");
    json_number(json, "allocation_nodes", job->allocation.tres.nodes);
    put_array(json, job);
    put_text(json, "association/account", job->request.account);
    json_text(json, "association/cluster", slurm_job_cluster(site, &job->request));
    put_blanks(json, "association/partition");
    json_text(json, "association/user", job->request.user);
    json_number(json, "association/id", slurm_association_id(site, job));
    put_blanks(json, "block");
    json_text(json, "cluster", slurm_job_cluster(site, &job->request));
    put_text(json, "constraints", job->request.constraint);
    put_text(json, "container", details->container);
}

static void put_job_times(struct json *json, const struct record *record)
{
    struct usage usage = record_usage(record);

    json_open_object(json, "time");
    json_number(json, "elapsed", record_elapsed(record));
    json_number(json, "eligible", slurm_eligible_time(record->job, record->view->now));
    json_number(json, "end", record_end(record));
    slurm_json_optional(json, "planned", record_waited(record));
    json_number(json, "start", record_start(record));
    json_number(json, "submission", slurm_submit_time(record->job));
    json_number(json, "suspended", record_suspended(record));
    put_cpu_time(json, "system", usage.system_microseconds);
    put_minutes(json, "limit", record_awaits_partition_limit(record) ? UNSET : job_time_limit(record->job));
    put_cpu_time(json, "total", usage.system_microseconds + usage.user_microseconds);
    put_cpu_time(json, "user", usage.user_microseconds);
    json_close_object(json);
}

static void put_course(struct json *json, const struct record *record, const struct slurm_details *details)
{
    static const struct setting flag_names[] = {{"SchedSubmit", "STARTED_ON_SUBMIT"},
                                                {"SchedMain", "STARTED_ON_SCHEDULE"},
                                                {"SchedBackfill", "STARTED_ON_BACKFILL"},
                                                {"StartReceived", "START_RECEIVED"}};
    const struct job *job = record->job;
    struct strings flags = record_flags(job);
    struct outcome outcome = record_derived_outcome(record);
    bool is_component = job->request.het_leader && slurm_job_has_run(job);

    put_outcome(json, "derived_exit_code", &outcome);
    put_job_times(json, record);
    record_outcome(record, &outcome);
    put_outcome(json, "exit_code", &outcome);
    put_text(json, "extra",
             record_site_stores(record->view->engine->site, "job_extra") ? details->extra : NULL);
    put_text(json, "failed_node", record_failed_node(record));
    json_open_array(json, "flags");
    for (size_t i = 0; i < COUNT_OF(flag_names); i++)
        if (strings_contain(&flags, flag_names[i].name))
            json_text(json, NULL, flag_names[i].value);
    json_close_array(json);
    json_text(json, "group", user_group(job->request.user));
    json_number(json, "het/job_id", is_component ? job->request.het_leader : 0);
    slurm_json_optional(json, "het/job_offset", is_component ? job->request.het_offset : UNSET);
}

static void put_request(struct json *json, const struct record *record, const struct slurm_details *details)
{
    const struct job *job = record->job;
    const struct site *site = record->view->engine->site;

    json_number(json, "job_id", job->id);
    put_text(json, "name", job->request.name);
    put_text(json, "licenses", details->licenses);
    put_text(json, "mcs/label", details->mcs_label);
    json_text(json, "nodes", text_or(job->allocation.node_names, "None assigned"));
    put_text(json, "partition", job_partition(job));
    json_bool(json, "hold", job->holds != 0);
    slurm_json_optional(json, "priority", record_priority(record));
    put_text(json, "qos", job->request.qos);
    put_text(json, "qosreq", slurm_asked_qos(site, job));
    json_open_object(json, "required");
    json_number(json, "CPUs", job->wanted.cpus);
    put_memory(json, &job->request);
    json_close_object(json);
    put_text(json, "kill_request_user", job->cancelled_by);
    json_number(json, "restart_cnt", job->restarts);
    json_number(json, "reservation/id", record_reservation_id(record));
    put_text(json, "reservation/name", job->request.reservation);
    put_blanks(json, "script");
    put_text(json, "stdin_expanded", slurm_stream_path(site, job, STREAM_INPUT, PATH_WITH_STEPS));
    put_text(json, "stdout_expanded", slurm_stream_path(site, job, STREAM_OUTPUT, PATH_WITH_STEPS));
    put_text(json, "stderr_expanded", slurm_stream_path(site, job, STREAM_ERROR, PATH_WITH_STEPS));
    put_text(json, "stdout", slurm_stream_path(site, job, STREAM_OUTPUT, PATH_AS_GIVEN));
    put_text(json, "stderr", slurm_stream_path(site, job, STREAM_ERROR, PATH_AS_GIVEN));
    put_text(json, "stdin", slurm_stream_path(site, job, STREAM_INPUT, PATH_AS_GIVEN));
}

static void put_job(struct json *json, const struct record_view *view, const struct job *job, bool with_steps)
{
    struct steps steps = record_steps(view, job);
    struct record record = {view, job, &steps, NULL};
    struct slurm_details details = slurm_details_of(&job->request);

    put_owner(json, &record, &details);
    put_course(json, &record, &details);
    put_request(json, &record, &details);
    put_words(json, "state/current", slurm_state_name(slurm_recorded_state(job)));
    json_text(json, "state/reason", record_reason(job));
    json_open_array(json, "steps");
    for (size_t i = 0; with_steps && i < steps.count; i++)
        put_step(json, &(struct record){view, job, &steps, &steps.items[i]});
    json_close_array(json);
    json_text(json, "submit_line", strings_join(&job->request.submit_argv, " "));
    put_tres(json, "tres/allocated", view->engine->site, &job->allocation.tres);
    put_tres(json, "tres/requested", view->engine->site, &job->wanted);
    put_blanks(json, "used_gres");
    json_text(json, "user", job->request.user);
    put_text(json, "wckey/wckey", details.wckey);
    put_words(json, "wckey/flags", "");
    put_text(json, "working_directory", job->request.work_dir);
}

void slurm_json_print_records(struct document *document, const struct record_view *view,
                              const struct jobs *jobs, bool with_steps)
{
    struct json *json = document_open(document, "jobs");

    list_each(job, jobs) {
        struct pool *pool = pool_enter();
        json_open_object(json, NULL);
        put_job(json, view, *job, with_steps);
        json_close_object(json);
        document_flush(document);
        pool_leave(pool);
    }
    document_finish(document, "");
}
