#include "report/jobs.h"

#include "base/fail.h"
#include "report/table.h"

enum { SHELL_SIGNAL_BASE = 128 };

bool jobs_select(struct session *session, const struct strings *labels, struct jobs *jobs)
{
    if (!labels->count)
        *jobs = store_find_jobs(session->store, &(struct job_filter){0});
    list_each(label, labels) {
        int64_t id = 0;
        int64_t task = NO_TASK;
        size_t before = jobs->count;
        struct jobs rows = session->dialect->parse_job_label(*label, &id, &task)
                               ? store_find_family(session->store, id)
                               : (struct jobs){0};
        list_each(row, &rows) {
            if (task != NO_TASK && ranges_contain(&(*row)->tasks, task)) {
                (*row)->task = task;
                (*row)->tasks = (struct ranges){0};
            }
            if (task == NO_TASK || (*row)->task == task)
                list_add(jobs, *row);
        }
        if (jobs->count == before) {
            complain("there is no job '%s'", *label);
            return false;
        }
    }
    return true;
}

const char *jobs_state_name(const struct session *session, const struct job *job)
{
    return job_is_active(job) ? session->dialect->state_name(job) : job_state_name(job->state);
}

static bool has_exited(const struct job *job)
{
    return job->start_time && !job_is_active(job);
}

static int exit_code_of(const struct job *job)
{
    return job->outcome.signal ? SHELL_SIGNAL_BASE + job->outcome.signal : job->outcome.exit_code;
}

static const struct tres *resources_of(const struct job *job)
{
    return job->start_time ? &job->allocation.tres : &job->wanted;
}

void jobs_write_json(struct json *json, const struct session *session, const struct job *job)
{
    const struct request *request = &job->request;
    const struct tres *resources = resources_of(job);
    int64_t now = session->engine->now;

    json_text(json, "id", session->dialect->job_label(job));
    json_text(json, "name", request->name);
    json_text(json, "user", request->user);
    json_text(json, "account", request->account);
    json_text(json, "state", jobs_state_name(session, job));
    json_text(json, "reason", session->dialect->reason_name(job));
    json_number_or_null(json, "exit_code", exit_code_of(job), has_exited(job));
    json_number_or_null(json, "signal", job->outcome.signal, job->outcome.signal);
    json_text(json, "partition", job_partition(job));
    json_text(json, "qos", request->qos);
    json_number(json, "nodes", resources->nodes);
    json_number(json, "cpus", resources->cpus);
    json_number(json, "gpus", resources->gpus);
    json_number(json, "memory_mb", resources->memory);
    json_text(json, "node_list", job->allocation.node_names);
    json_number_or_null(json, "time_limit_minutes", divide_up(job_time_limit(job), MINUTE),
                        job_time_limit(job) != UNLIMITED);
    json_number(json, "submit_time", job->submit_time);
    json_number_or_null(json, "start_time", job->start_time, job->start_time);
    json_number_or_null(json, "end_time", job->end_time, job->end_time);
    json_number(json, "elapsed_seconds", job_run_time(job, now));
    json_number(json, "restarts", job->restarts);
    json_number(json, "tasks", job_count(job));
    json_bool(json, "simulated", job_is_simulated(job));
    json_text(json, "work_dir", request->work_dir);
    json_texts(json, "argv", &request->submit_argv);
    json_real(json, "charge", job_charge(job, now));
}

void jobs_print_json(const struct session *session, const struct jobs *jobs)
{
    struct json json = {0};
    json_open_object(&json, NULL);
    json_open_array(&json, "jobs");
    list_each(job, jobs) {
        struct pool *pool = pool_enter();
        json_open_object(&json, NULL);
        jobs_write_json(&json, session, *job);
        json_close_object(&json);
        pool_leave(pool);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_print(&json);
}

void jobs_print(const struct session *session, const struct jobs *jobs)
{
    struct table table = table_create("ID NAME USER PARTITION STATE EXIT CPUS GPUS ELAPSED CHARGE REASON");
    list_each(row, jobs) {
        const struct job *job = *row;
        table_add(&table, session->dialect->job_label(job));
        table_add(&table, job->request.name);
        table_add(&table, job->request.user);
        table_add(&table, job_partition(job));
        table_add(&table, jobs_state_name(session, job));
        table_add(&table, has_exited(job) ? text_format("%d", exit_code_of(job)) : NULL);
        table_add(&table, text_of_number(resources_of(job)->cpus));
        table_add(&table, text_of_number(resources_of(job)->gpus));
        table_add(&table, duration_brief(job_run_time(job, session->engine->now)));
        table_add(&table, text_format("%.2f", job_charge(job, session->engine->now)));
        table_add(&table, job->state == JOB_PENDING ? session->dialect->reason_name(job) : NULL);
    }
    table_print(&table);
}
