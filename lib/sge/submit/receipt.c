/* Handing a job to the cluster, and what qsub says afterwards. */
#include "sge/submit/submission.h"

#include <string.h>

#include "base/fail.h"
#include "base/os.h"
#include "base/pool.h"
#include "cluster/hints.h"
#include "cluster/waiting.h"
#include "sge/cli/words.h"
#include "sge/control/control.h"
#include "sge/names.h"
#include "sge/submit/draft.h"

struct session *sge_begin_submission(const struct command *command, const struct strings *words,
                                     struct sge_submission *submission)
{
    struct session *session = session_open(command);
    session_read(session);
    *submission = (struct sge_submission){.site = session->engine->site, .now = session->engine->now};
    session_end(session);
    session_stamp_request(&submission->stamp, command->name, words);
    return session;
}

struct job *sge_submit(struct session *session, struct sge_submission *submission,
                       struct sge_verdict *verdict)
{
    struct refusal why = {0};

    session_write(session);
    *verdict = sge_inspect_submission(session->engine, submission);
    if (!verdict->error.text && !verdict->only_verified) {
        struct payload payload = sge_submission_payload(submission);
        struct job *job = engine_submit(session->engine, &submission->draft.request, &payload, &why);
        if (job)
            return job;
        verdict->error = sge_refusal_error(&why);
    }
    if (verdict->spends_id)
        engine_take_id(session->engine);
    session_commit(session);
    return NULL;
}

bool sge_start_at_once(struct session *session, int64_t id)
{
    engine_settle(session->engine);
    struct jobs rows = store_find_family(session->store, id);
    bool started = !list_any(row, &rows, (*row)->state == JOB_PENDING);
    list_each(row, &rows) {
        if (!started && job_is_active(*row))
            engine_cancel(session->engine, *row, session->user);
    }
    return started;
}

const char *sge_receipt(int64_t id, const struct request *request, bool terse)
{
    struct range range = request->array.count ? sge_details_of(request).task_range : (struct range){0};
    const char *tasks = request->array.count ? text_format(".%s", sge_task_span(&range)) : "";
    if (terse)
        return text_format("%lld%s", (long long)id, tasks);
    return text_format("Your job%s %lld%s (\"%s\") has been submitted", *tasks ? "-array" : "", (long long)id,
                       tasks, request->name);
}

void sge_catch_interrupts(struct session *session)
{
    session->interrupt = os_catch_signals((const int[]){SIGINT, SIGTERM, 0});
}

/* How far qsub -sync has got with a job. */
struct sync_wait {
    FILE *out;
    int64_t id;
    bool terse;
    struct pool *pool;      /* which holds `reported` */
    struct ranges reported; /* tasks */
    int64_t looked_at;
    int status;
};

static int compare_ends(const void *one, const void *other)
{
    const struct job *first = *(struct job *const *)one, *second = *(struct job *const *)other;
    int order = order_of(first->end_time, second->end_time);
    return order ? order : order_of(first->task, second->task);
}

/* Returns the status that this end stands for. As in 8.1.9, a deletion is not a failure. */
static int report_end(FILE *out, const struct job *job, bool terse)
{
    const char *label = sge_job_label(job);
    int status = sge_exit_status(job), signal = job->outcome.signal;
    if (job->tasks.count > 0) {
        struct numbers tasks = ranges_expand(&job->tasks);
        list_each(task, &tasks)
            fprintf(diagnostics(), "Unable to run job %lld.%lld\n", (long long)job->id, (long long)*task);
        return SGE_OK;
    }
    if (job->state == JOB_CANCELLED) {
        fprintf(diagnostics(), "Unable to run job %s\n", label);
        return SGE_OK;
    }
    if (job->state == JOB_NODE_FAIL)
        return sge_fail("No information available on job %s's exit status.", label);
    if (signal != 0 || (job->state == JOB_TIMEOUT && status > 128))
        return sge_fail("Job %s exited because of signal SIG%s", label,
                        text_or(os_signal_name(signal ? signal : SIGKILL), "UNKNOWN"));
    if (status != 0 || !terse)
        fprintf(status == 0 ? out : diagnostics(), "Job %s exited with exit code %d.\n", label, status);
    return status;
}

/* Reports each end that is new, and says whether that was the last. */
static bool report_ends(struct session *session, void *context)
{
    struct sync_wait *sync = context;
    struct job_filter filter = {.ended_since = sync->looked_at};
    list_add(&filter.ids, sync->id);
    struct jobs rows = store_find_jobs(session->store, &filter);
    sync->looked_at = session->engine->now;

    bool is_over = true;
    list_sort(&rows, compare_ends);
    list_each(row, &rows) {
        struct ranges tasks = sge_tasks_named(*row, &(struct sge_target){0});
        if (job_is_active(*row) || await_needs_accounting(session->engine, *row)) {
            is_over = false;
            /* Its end may have been decided before its processes are gone. */
            if ((*row)->end_time)
                sync->looked_at = smaller_of(sync->looked_at, (*row)->end_time);
        } else if (!ranges_contain(&sync->reported, ranges_first(&tasks))) {
            int status = report_end(sync->out, *row, sync->terse);
            sync->status = sync->status == SGE_OK ? status : sync->status;
            struct pool *earlier = sync->pool, *turn = pool_use(sync->pool = pool_create());
            sync->reported = ranges_union(&sync->reported, &tasks);
            pool_use(turn);
            pool_free(earlier);
            fflush(sync->out);
        }
    }
    if (!is_over)
        hint_if_stalled(session, sync->id);
    return is_over;
}

int sge_await_job(FILE *out, struct session *session, int64_t id, bool terse)
{
    struct sync_wait sync = {.out = out, .id = id, .terse = terse, .pool = pool_create()};
    fflush(out);
    bool ended = session_wait(session, report_ends, &sync, UNLIMITED);
    pool_free(sync.pool);
    if (ended)
        return sync.status;
    fputs("\nInterrupted!\nPlease wait while qsub shuts down.\n", diagnostics());
    session_write(session);
    struct jobs rows = sge_active_rows(session, id);
    list_each(row, &rows) {
        if (!(*row)->completing)
            engine_cancel(session->engine, *row, session->user);
    }
    session_commit(session);
    return SGE_FAILED;
}
