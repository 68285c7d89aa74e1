/* qrsh -inherit: a task of a running parallel job. It is one of the job's steps, and qrsh is its shepherd. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/files.h"
#include "cluster/folder.h"
#include "cluster/host_names.h"
#include "machine/spool.h"
#include "runner/shepherd.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/submit/submission.h"

struct parallel_task {
    struct session *session;
    const struct sge_submission *submission;
    int64_t job_id, array_task;
    const char *host;
    struct job *job;
    struct step step;
    int64_t ordinal; /* among the job's tasks on that host, from 1 */
    int orders;
};

static PRINTF_LIKE(2) bool refuse(const struct parallel_task *task, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *cause = text_vformat(format, args);
    va_end(args);
    return !sge_fail("error: executing task of job %lld failed: %s", (long long)task->job_id, cause);
}

static bool read_array_task(struct parallel_task *task)
{
    const char *text = getenv("SGE_TASK_ID");
    task->array_task = NO_TASK;
    if (!text)
        return refuse(task, "missing \"SGE_TASK_ID\" in environment");
    return text_equal(text, "undefined") ||
           (text_is_digits(text) && text_to_number(text, &task->array_task)) ||
           refuse(task, "string \"%s\" in env var \"SGE_TASK_ID\" is not a valid job/taskid", text);
}

/* Without node names, `hostname` gives a script this machine's. */
static bool resolve_host(struct parallel_task *task)
{
    const struct site *site = task->submission->site;
    const char *typed = task->submission->draft.request.command;
    const struct node *node = list_find(each, &site->nodes, text_equal_nocase(each->name, typed));
    if (node || text_equal_nocase(typed, site->login_host))
        task->host = text_copy(node ? node->name : site->login_host);
    else if (text_is_among(typed, "localhost 127.0.0.1") || text_equal_nocase(typed, os_host_name()))
        task->host = text_copy(host_names_current(site));
    return task->host || refuse(task, "failed sending task to execd@%s: can't resolve host name", typed);
}

static struct job *find_job(const struct parallel_task *task)
{
    struct job *job = store_find_job(task->session->store, task->job_id, task->array_task);
    return job && job->task == task->array_task && job->state == JOB_RUNNING && !job_is_simulated(job) &&
                   text_equal(job->request.user, task->session->user)
               ? job
               : NULL;
}

static const struct share *find_slot(struct parallel_task *task)
{
    const struct site *site = task->session->engine->site;
    const struct allocation *allocation = &task->job->allocation;
    const struct parallel_env *env =
        allocation->parallel_env ? site_parallel_env(site, allocation->parallel_env) : NULL;
    if (!env || !env->control_slaves)
        return NULL;
    const char *spool = spool_of(task->session->home, task->job);
    struct steps steps = store_find_steps(task->session->store, task->job);
    int64_t node = site_node_index(site, task->host);
    task->ordinal = 1;
    list_each(step, &steps)
        task->ordinal += step->allocation.shares.items[0].node == node;
    list_each(share, &allocation->shares) {
        if (share->node != node)
            continue;
        int64_t used = env->job_is_first_task && share == allocation->shares.items;
        list_each(step, &steps) {
            const struct share *slot = step->allocation.shares.items;
            used += !step->end_time && slot->node == node && text_equal(slot->queue, share->queue) &&
                    fifo_has_listener(spool_pipe(spool, step->number));
        }
        if (used < share->cpus)
            return share;
    }
    return NULL;
}

/* Leaves its write transaction open, unless it is refused. */
static bool admit(struct parallel_task *task)
{
    struct session *session = task->session;
    session_write(session);
    struct job *job = task->job = find_job(task);
    const struct share *share = job ? find_slot(task) : NULL;
    if (!share) {
        session_commit(session);
        return refuse(task, "execution daemon on host \"%s\" didn't accept task", task->host);
    }
    task->step = (struct step){.job_id = job->id,
                               .restarts = job->restarts,
                               .number = job->steps_started++,
                               .name = text_format("%lld.%s", (long long)task->ordinal, task->host),
                               .state = JOB_RUNNING,
                               .start_time = session->engine->now,
                               .time_limit = UNLIMITED,
                               .tasks = 1};
    list_add(&task->step.allocation.shares, (struct share){share->node, .cpus = 1, .queue = share->queue});
    task->orders = spool_listen(spool_of(session->home, job), task->step.number);
    if (task->orders < 0)
        die_errno("cannot make a pipe in %s", spool_of(session->home, job));
    engine_annotate(session->engine, job);
    store_save_step(session->store, &task->step);
    return true;
}

/* The task as a job that qrsh runs: its own job's request and variables, amended by qrsh's, with its slot's
 * share as the first. */
static struct job *describe(const struct parallel_task *task, struct payload *payload)
{
    const struct sge_draft *draft = &task->submission->draft;
    struct job *job = job_copy(task->job);
    struct request *request = &job->request;
    struct sge_details details = sge_details_of(request);
    struct payload added = sge_submission_payload(task->submission);

    struct settings variables = sge_job_variables(&draft->details, &added);
    list_each(variable, &variables)
        sge_settings_put(&details.variables, variable->name, text_or(variable->value, ""));
    details.submitter = draft->details.submitter;
    details.submitter.home = sge_details_of(request).submitter.home;
    details.cwd = text_or(draft->details.cwd, details.cwd);
    details.shells = (struct sge_paths){0};
    details.login = LOGIN_NONE;
    details.binary = true;
    details.no_shell = draft->details.no_shell;
    details.no_input = draft->details.no_input;
    sge_details_store(request, &details);

    request->kind = JOB_ALLOCATION;
    request->name = "petask";
    request->submit_dir = draft->request.submit_dir;
    request->arguments = draft->request.arguments;
    request->command = request->arguments.items[0];
    request->arguments.items++;
    request->arguments.count--;
    payload->script = NULL;

    const struct share *slot = task->step.allocation.shares.items;
    struct share *share = list_find(each, &job->allocation.shares,
                                    each->node == slot->node && text_equal(each->queue, slot->queue));
    struct share first = job->allocation.shares.items[0];
    job->allocation.shares.items[0] = *share;
    *share = first;
    job->allocation.partition = slot->queue;
    return job;
}

/* A task that dies of a signal takes its job with it. */
static void record_end(struct parallel_task *task, const struct report *report)
{
    struct session *session = task->session;
    struct step *step = &task->step;
    session_write(session);
    struct job *job = store_load_job(session->store, task->job->key);
    step->outcome = report->outcome;
    /* To accounting, the task's starter ran and failed. */
    if (report->outcome.launch_failure != LAUNCH_OK)
        step->outcome = (struct outcome){.exit_code = SGE_FAILED};
    step->state = step->outcome.signal || step->outcome.exit_code ? JOB_FAILED : JOB_COMPLETED;
    step->end_time = session->engine->now;
    store_save_step(session->store, step);
    if (step->outcome.signal && !report->was_stopped && job->state == JOB_RUNNING &&
        text_equal(job->attempt, task->job->attempt))
        engine_stop(session->engine, job, JOB_CANCELLED, REQUEUE_NONE);
    unlink(spool_pipe(spool_of(session->home, task->job), step->number));
    session_commit(session);
}

int sge_run_task(struct session *session, const struct sge_submission *submission)
{
    const struct sge_draft *draft = &submission->draft;
    struct parallel_task task = {session, submission};
    if (!text_to_number(getenv("JOB_ID"), &task.job_id))
        return sge_fail("error: invalid \"JOB_ID\" %s", getenv("JOB_ID"));
    if (draft->request.arguments.count == 0)
        return sge_fail(
            "error: usage with \"-inherit\" option: \"qrsh -inherit ... <host> <command> [args]\"");
    if (draft->verbose)
        fprintf(diagnostics(), "Starting server daemon at host \"%s\"\n", draft->request.command);
    if (!read_array_task(&task) || !resolve_host(&task) || !admit(&task))
        return SGE_FAILED;

    struct payload payload = store_load_payload(session->store, job_family(task.job));
    struct launch_context context = {
        .home = session->home,
        .spool = spool_of(session->home, task.job),
        .job = describe(&task, &payload),
        .payload = &payload,
        .step = &task.step,
        .now = session->engine->now,
    };
    session_commit(session);
    context.site = session->engine->site;
    if (draft->verbose)
        fprintf(diagnostics(), "Server daemon successfully started with task id \"%s\"\n", task.step.name);
    struct report report = shepherd_attend(&dialect_sge, &context, task.orders);
    if (folder_has_cluster(session->home))
        record_end(&task, &report);
    return sge_conclude_interactive(&report.outcome);
}
