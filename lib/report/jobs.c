#include "report/jobs.h"

#include "base/fail.h"
#include "report/hooks.h"
#include "report/results.h"
#include "report/table.h"

static bool parse_tasks_label(const struct session *session, const char *label, int64_t *id,
                              struct ranges *tasks)
{
    const struct report_hooks *hooks = session->dialect->reports;
    return hooks->parse_tasks_label && hooks->parse_tasks_label(label, id, tasks);
}

/* Leaves only those tasks in a row. False if it has none of them. */
static bool narrow(struct job *row, const struct ranges *tasks)
{
    if (!row->tasks.count)
        return row->task != NO_TASK && ranges_contain(tasks, row->task);
    row->tasks = ranges_common(&row->tasks, tasks);
    if (ranges_size(&row->tasks) != 1)
        return row->tasks.count > 0;
    row->task = ranges_first(&row->tasks);
    row->tasks = (struct ranges){0};
    return true;
}

bool jobs_select(struct session *session, const struct strings *labels, struct jobs *jobs)
{
    if (!labels->count)
        *jobs = store_find_jobs(session->store, &(struct job_filter){0});
    list_each(label, labels) {
        int64_t id = 0;
        int64_t task = NO_TASK;
        struct ranges tasks = {0};
        size_t before = jobs->count;
        bool is_label = parse_tasks_label(session, *label, &id, &tasks) ||
                        session->dialect->parse_job_label(*label, &id, &task);
        struct jobs rows = is_label ? store_find_family(session->store, id) : (struct jobs){0};
        if (is_label && task != NO_TASK)
            tasks = ranges_span(task, task, 1);
        list_each(row, &rows)
            if (!tasks.count || narrow(*row, &tasks))
                list_add(jobs, *row);
        if (jobs->count == before) {
            complain("there is no job '%s'", *label);
            return false;
        }
    }
    return true;
}

/* Adds nothing if the array has none of those tasks. */
static void add_task_labels(struct session *session, int64_t id, const struct ranges *tasks,
                            struct strings *labels)
{
    struct jobs rows = store_find_family(session->store, id), named = {0};
    int64_t others = 0;
    list_each(row, &rows) {
        others += job_count(*row);
        if (!narrow(*row, tasks))
            continue;
        others -= job_count(*row);
        list_add(&named, *row);
    }
    if (named.count > 0 && others == 0) {
        list_add(labels, text_of_number(id));
        return;
    }
    list_each(row, &named) {
        struct numbers indexes = ranges_expand(&(*row)->tasks);
        if (indexes.count == 0)
            list_add(&indexes, (*row)->task);
        (*row)->tasks = (struct ranges){0};
        list_each(index, &indexes) {
            (*row)->task = *index;
            list_add(labels, session->dialect->job_label(*row));
        }
    }
}

struct strings jobs_single_labels(struct session *session, const struct strings *labels)
{
    struct strings single = {0};
    list_each(label, labels) {
        int64_t id;
        struct ranges tasks;
        size_t before = single.count;
        if (!parse_tasks_label(session, *label, &id, &tasks)) {
            list_add(&single, *label);
            continue;
        }
        session_read(session);
        add_task_labels(session, id, &tasks, &single);
        session_end(session);
        if (single.count == before)
            die_usage("there is no job %s", *label);
    }
    return single;
}

const char *jobs_state_name(const struct session *session, const struct job *job)
{
    return job_is_active(job) ? session->dialect->state_name(job) : job_state_name(job->state);
}

static struct cell *cell_named(const struct result *row, const char *name)
{
    list_each(column, &row->columns)
        if (text_equal(*column, name))
            return &row->cells.items[column - row->columns.items];
    bug("the view has no column %s", name);
}

static struct result row_of(const struct session *session, const struct job *job)
{
    struct result row = view_row(session->store, job->key, session->engine->now);
    /* It may be tasks that jobs_select() picked from a row of many. */
    cell_named(&row, "id")->text = session->dialect->job_label(job);
    cell_named(&row, "tasks")->integer = job_count(job);
    return row;
}

void jobs_name_files(const struct session *session, const struct job *job, const char **output,
                     const char **error)
{
    struct result row = row_of(session, job);
    *output = cell_named(&row, "output_path")->text;
    *error = cell_named(&row, "error_path")->text;
}

void jobs_write_json(struct json *json, const struct session *session, const struct job *job)
{
    struct result row = row_of(session, job);
    result_write_json(json, &row, 0);
}

void jobs_print_json(const struct session *session, const struct jobs *jobs)
{
    struct json json = report_open_list("jobs");
    list_each(job, jobs) {
        struct pool *pool = pool_enter();
        json_open_object(&json, NULL);
        jobs_write_json(&json, session, *job);
        json_close_object(&json);
        pool_leave(pool);
    }
    report_print_list(&json);
}

static void print_table(const struct session *session, const struct jobs *jobs, bool with_files)
{
    static const char *const plain_columns[] = {"id",    "name",      "user", "partition",
                                                "state", "exit_code", "cpus", "gpus"};
    struct table table = table_create(
        text_format("ID NAME USER PARTITION STATE EXIT CPUS GPUS ELAPSED CHARGE REASON DEPENDENCIES%s",
                    with_files ? " OUTPUT ERROR" : ""));
    struct pool *outer = pool_current();
    list_each(job, jobs) {
        struct pool *pool = pool_enter();
        struct result row = row_of(session, *job);
        const char *output = cell_named(&row, "output_path")->text,
                   *error = cell_named(&row, "error_path")->text;
        pool_use(outer);
        for (size_t index = 0; index < COUNT_OF(plain_columns); index++)
            table_add(&table, cell_named(&row, plain_columns[index])->text);
        table_add(&table, duration_brief(cell_named(&row, "elapsed_seconds")->integer));
        table_add(&table, text_format("%.2f", cell_named(&row, "charge")->real));
        table_add(&table, (*job)->state == JOB_PENDING ? cell_named(&row, "reason")->text : NULL);
        table_add(&table, strings_join(&cell_named(&row, "dependencies")->list, ","));
        if (with_files) {
            table_add(&table, output);
            table_add(&table, text_equal(error, output) ? NULL : error);
        }
        pool_leave(pool);
    }
    table_print(&table);
}

void jobs_print(const struct session *session, const struct jobs *jobs)
{
    print_table(session, jobs, true);
}

void jobs_print_without_files(const struct session *session, const struct jobs *jobs)
{
    print_table(session, jobs, false);
}
