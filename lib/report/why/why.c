#include "report/why/why.h"

#include "base/list_search.h"
#include "report/jobs.h"
#include "report/results.h"
#include "report/table.h"
#include "report/why/prologs.h"

const struct job *why_last_run(const struct explanation *why)
{
    const struct job *job = why->job;
    struct job_filter filter = {.with_superseded = true};

    if (!job->restarts)
        return NULL;
    list_add(&filter.ids, job->id);
    struct jobs runs = store_find_jobs(why->engine->store, &filter);
    struct job **last = list_find(run, &runs, (*run)->id == job->id && (*run)->restarts == job->restarts - 1);
    return last ? *last : NULL;
}

enum { MOST_JOBS_SHOWN = 5, MOST_TASKS_EXPLAINED = 10 };

static struct explanation why_explain(struct session *session, const struct job *job)
{
    struct explanation explanation = {session->engine, session->dialect->reports, job};
    if (job->state == JOB_PENDING) {
        explanation.found = engine_inspect(session->engine, job);
        why_explain_wait(&explanation);
    } else {
        why_read_files(session, &explanation);
        why_explain_run(&explanation);
    }
    why_explain_preemption(&explanation);
    why_explain_prologs(&explanation);
    return explanation;
}

static const char *size_of(const struct tres *tres)
{
    const char *gpus = tres->gpus ? text_format(", %s", counted(tres->gpus, "GPU")) : "";
    return text_format("%s%s", counted(tres->cpus, "CPU"), gpus);
}

static const char *describe_other(const struct session *session, const struct job *job)
{
    const char *limit = report_time(job_limit_time(job, session->engine->now));
    const char *status = jobs_state_name(session, job);
    if (job_holds_resources(job))
        status = text_format("%s on %s, %s", size_of(&job->allocation.tres), job->allocation.node_names,
                             limit ? text_format("until %s at the latest", limit) : "with no time limit");
    else if (job->state == JOB_PENDING)
        status = text_format("%s, wants %s", status, size_of(&job->wanted));
    return text_format("%s (%s, %s): %s", session->dialect->job_label(job), printable(job->request.name),
                       job->request.user, status);
}

static void print_others(const struct session *session, const char *heading, const struct jobs *jobs)
{
    if (jobs->count)
        printf("%s\n", heading);
    for (size_t i = 0; i < jobs->count && i < MOST_JOBS_SHOWN; i++)
        printf("  %s\n", describe_other(session, jobs->items[i]));
    if (jobs->count > MOST_JOBS_SHOWN)
        printf("  and %zu more\n", jobs->count - MOST_JOBS_SHOWN);
}

static void print_one(struct session *session, const struct job *job)
{
    struct explanation explanation = why_explain(session, job);
    const char *reason = job->state == JOB_PENDING ? session->dialect->reason_name(job) : NULL;
    int64_t start = explanation.found.start_time;
    bool is_dependent = job->reason == REASON_DEPENDENCY || job->reason == REASON_DEPENDENCY_NEVER;

    printf("Job %s (%s): %s%s\n", session->dialect->job_label(job), printable(job->request.name),
           jobs_state_name(session, job), text_empty(reason) ? "" : text_format(" (%s)", reason));
    list_each(cause, &explanation.causes)
        printf("%s\n", printable(*cause));
    why_print_files(&explanation);
    print_others(session, "In its way:", &explanation.found.holding);
    print_others(session, is_dependent ? "It depends on:" : "Ahead of it:", &explanation.found.ahead);
    if (start)
        printf("Expected start: %s, in %s.\n", report_time(start),
               duration_brief(larger_of(0, start - session->engine->now)));
    if (explanation.advice)
        printf("What to do: %s.\n", printable(explanation.advice));
}

void why_print(struct session *session, const struct jobs *jobs)
{
    size_t shown = 0;
    /* Of a large array, the tasks that went well are the least likely to be asked about. */
    for (int wants_successes = 0; wants_successes <= 1; wants_successes++) {
        list_each(job, jobs) {
            bool is_success = jobs->count > MOST_TASKS_EXPLAINED &&
                              ((*job)->state == JOB_COMPLETED || (*job)->state == JOB_RUNNING);
            if (is_success != wants_successes || shown == MOST_TASKS_EXPLAINED)
                continue;
            fputs(shown++ ? "\n" : "", stdout);
            print_one(session, *job);
        }
    }
    if (shown < jobs->count)
        printf("\n%zu more are not shown; name one to see it.\n", jobs->count - shown);
}

static void write_labels(struct json *json, const char *key, const struct session *session,
                         const struct jobs *jobs)
{
    json_open_array(json, key);
    list_each(job, jobs)
        json_text(json, NULL, session->dialect->job_label(*job));
    json_close_array(json);
}

void why_print_json(struct session *session, const struct jobs *jobs)
{
    struct json json = report_open_list("jobs");
    list_each(job, jobs) {
        struct explanation explanation = why_explain(session, *job);
        json_open_object(&json, NULL);
        jobs_write_json(&json, session, *job);
        json_text(&json, "explanation", strings_join(&explanation.causes, " "));
        json_text(&json, "advice", explanation.advice);
        json_texts(&json, "error_lines", &explanation.error.last_lines);
        write_labels(&json, "blocked_by", session, &explanation.found.holding);
        write_labels(&json, "waits_for", session, &explanation.found.ahead);
        json_number_or_null(&json, "expected_start", explanation.found.start_time,
                            explanation.found.start_time);
        json_close_object(&json);
    }
    report_print_list(&json);
}
