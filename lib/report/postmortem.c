#include "report/postmortem.h"

#include <string.h>

#include "base/markup.h"
#include "cluster/call_log.h"
#include "cluster/waiting.h"
#include "report/hooks.h"
#include "report/job_file.h"
#include "report/jobs.h"
#include "report/table.h"

enum { MOST_JOBS = 20, MOST_CALL_ROWS = 40, LONGEST_COMMAND = 300, MOST_LINES = 20, MOST_STEP_FILES = 20 };

/* Of many jobs, those that went wrong say most, then those that run, then those that wait. */
enum interest { WENT_WRONG, RUNS, WAITS, SUCCEEDED, INTERESTS };

static enum interest interest_of(const struct job *job)
{
    if (job->state == JOB_COMPLETED)
        return SUCCEEDED;
    if (job->state == JOB_PENDING)
        return WAITS;
    return job_is_active(job) ? RUNS : WENT_WRONG;
}

/* In their order. The first of each interest are kept, since later failures often follow from them. */
static struct jobs most_telling(const struct jobs *all)
{
    size_t places[INTERESTS] = {0}, left = MOST_JOBS;
    struct jobs chosen = {0};
    list_each(job, all)
        places[interest_of(*job)]++;
    for (enum interest interest = 0; interest < INTERESTS; interest++) {
        if (places[interest] > left)
            places[interest] = left;
        left -= places[interest];
    }
    list_each(job, all) {
        if (places[interest_of(*job)] == 0)
            continue;
        places[interest_of(*job)]--;
        list_add(&chosen, *job);
    }
    return chosen;
}

static void print_jobs(const struct session *session, const struct jobs *shown, size_t total)
{
    if (total == 0) {
        puts("No job was submitted.");
        return;
    }
    if (shown->count < total)
        printf("Jobs (%zu of %zu, with those that went wrong chosen first):\n", shown->count, total);
    else
        puts("Jobs:");
    jobs_print_without_files(session, shown);
}

static const char *exit_of(const struct logged_call *call)
{
    return call->has_ended ? text_of_number(call->exit_code) : "";
}

static const char *command_of(const struct logged_call *call)
{
    const char *words = report_words(&call->argv);
    return markup_utf8(
        strlen(words) > LONGEST_COMMAND ? text_format("%s...", text_slice(words, LONGEST_COMMAND)) : words);
}

static bool are_alike(const struct logged_call *one, const struct logged_call *other)
{
    return text_equal(one->user, other->user) && text_equal(exit_of(one), exit_of(other)) &&
           text_equal(report_words(&one->faults), report_words(&other->faults)) &&
           text_equal(report_words(&one->argv), report_words(&other->argv));
}

/* Calls that are alike and follow each other share a row, or a tool's polling would hide all else. */
struct call_row {
    const struct logged_call *first;
    int64_t count;
};

static void print_calls(struct session *session)
{
    struct logged_calls calls = call_log_read(session->home, &session->engine->cluster);
    struct {
        LIST_OF(struct call_row);
    } rows = {0};
    size_t left_out = calls.count;
    for (; left_out > 0; left_out--) {
        const struct logged_call *call = &calls.items[left_out - 1];
        if (rows.count > 0 && are_alike(call, rows.items[0].first))
            rows.items[0] = (struct call_row){call, rows.items[0].count + 1};
        else if (rows.count < MOST_CALL_ROWS)
            list_insert(&rows, 0, ((struct call_row){call, 1}));
        else
            break;
    }
    if (calls.count == 0) {
        puts("\nNo scheduler command was run.");
        return;
    }
    if (left_out > 0)
        printf("\nCalls (the last %zu of %zu):\n", calls.count - left_out, calls.count);
    else
        puts("\nCalls:");
    struct table table = table_create("TIME USER EXIT FAULT COUNT COMMAND");
    list_each(row, &rows) {
        table_add(&table, report_time(row->first->time));
        table_add(&table, row->first->user);
        table_add(&table, exit_of(row->first));
        table_add(&table, strings_join(&row->first->faults, ","));
        table_add(&table, text_of_number(row->count));
        table_add(&table, command_of(row->first));
    }
    table_print(&table);
}

/* `owner` is such as "job 1 (align)". */
static void print_file(const char *owner, const char *title, const char *path, struct strings *printed)
{
    if (!path || text_equal(path, "/dev/null") || strings_contain(printed, path))
        return;
    if (printed->count == 0)
        putchar('\n');
    list_add(printed, path);
    struct job_file file = job_file_read(path, MOST_LINES);
    job_file_print(&file, markup_utf8(printable(text_format("The %s file of %s, %s,", title, owner, path))));
}

/* A file that has the name of a job's, when that job never ran, is somebody else's. */
static bool has_written(const struct job *job)
{
    return !job_is_simulated(job) && (job->allocation.shares.count > 0 || job->restarts > 0);
}

/* Of the steps that completed, or of the others. It stops once `most` files have been printed. */
static void print_step_files(const struct session *session, const struct job *job, bool completed,
                             size_t most, struct strings *printed)
{
    struct steps steps = has_written(job) ? store_find_steps(session->store, job) : (struct steps){0};
    list_each(step, &steps) {
        struct strings outputs, errors;
        if ((step->state == JOB_COMPLETED) != completed)
            continue;
        session->dialect->reports->name_step_files(step, &outputs, &errors);
        const char *owner =
            text_format("step %lld of job %s", (long long)step->number, await_describe(session, job));
        for (size_t index = 0; (index < outputs.count || index < errors.count) && printed->count < most;
             index++) {
            print_file(owner, "output", index < outputs.count ? outputs.items[index] : NULL, printed);
            print_file(owner, "error",
                       index < errors.count && printed->count < most ? errors.items[index] : NULL, printed);
        }
    }
}

static void print_files(const struct session *session, const struct jobs *jobs)
{
    struct strings printed = {0};
    list_each(job, jobs) {
        const char *output, *error, *owner = text_format("job %s", await_describe(session, *job));
        if (!has_written(*job))
            continue;
        jobs_name_files(session, *job, &output, &error);
        print_file(owner, "output", output, &printed);
        print_file(owner, "error", error, &printed);
    }
    if (!session->dialect->reports->name_step_files)
        return;
    size_t most = printed.count + MOST_STEP_FILES;
    list_each(job, jobs)
        print_step_files(session, *job, false, most, &printed);
    list_each(job, jobs)
        print_step_files(session, *job, true, most, &printed);
}

void postmortem_print(struct session *session)
{
    session_read(session);
    struct jobs all = store_find_jobs(session->store, &(struct job_filter){0}), shown = most_telling(&all);
    print_jobs(session, &shown, all.count);
    print_calls(session);
    print_files(session, &shown);
}
