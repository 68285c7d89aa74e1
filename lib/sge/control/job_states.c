#include <signal.h>

#include "sge/control/control.h"
#include "sge/names.h"

void sge_reschedule(const struct state_change *change, struct job *row)
{
    const struct site *site = change->session->engine->site;
    const struct partition *queue = site_partition(site, row->allocation.partition);
    bool queue_reruns = queue && text_equal_nocase(settings_get(&queue->other, "rerun"), "TRUE");
    bool reruns = row->request.requeue == CHOICE_UNSET ? queue_reruns : row->request.requeue == CHOICE_YES;
    if (!reruns && !change->force) {
        sge_answer(change->answers, SGE_OK,
                   row->request.requeue == CHOICE_NO
                       ? "The %s is not restartable."
                       : "The %s is running in queue none where jobs are not rerunable.",
                   sge_job_phrase(row));
        return;
    }
    sge_answer(change->answers, SGE_OK, "%s rescheduling of %s on host %s",
               change->force ? "Forced" : "Pushed", sge_job_phrase(row),
               site->nodes.items[row->allocation.shares.items[0].node].name);
    engine_requeue(change->session->engine, row, REQUEUE_PENDING);
}

static void change_suspension(const struct state_change *change, struct job *row)
{
    bool suspends = change->action == ACTION_SUSPEND, already = suspends == (row->state == JOB_SUSPENDED);
    const char *user = change->session->user, *state = suspends ? "suspended" : "unsuspended";
    if (change->force && !suspends && !already)
        sge_answer(change->answers, SGE_OK, "%s forced unsuspension of %s", sge_requester(change->session),
                   sge_job_phrase(row));
    else if (change->force)
        sge_answer(change->answers, SGE_OK, "%s - forced %s of %s", user,
                   suspends ? "suspension" : "enabling", sge_job_phrase(row));
    else if (already)
        sge_answer(change->answers, SGE_OK, "%s - %s is already %s", user, sge_job_phrase(row), state);
    else
        sge_answer(change->answers, SGE_OK, "%s - %s %s", user, state, sge_job_phrase(row));
    if (!already && suspends)
        engine_suspend(change->session->engine, row);
    else if (!already)
        engine_resume(change->session->engine, row);
    else if (change->force && !suspends)
        engine_signal(change->session->engine, row, SIGCONT, TARGET_ALL, EVERY_STEP);
}

/* Both answers to a request to clear count as failures, as in 8.1.9. */
static void clear_error(const struct state_change *change, struct job *row)
{
    if (!(row->holds & HOLD_ERROR)) {
        sge_answer(change->answers, SGE_FAILED, "%s %s is not in error state",
                   row->array_id ? "Job-array task" : "Job", sge_job_label(row));
        return;
    }
    sge_answer(change->answers, SGE_FAILED, "%s cleared error state of %s", sge_requester(change->session),
               sge_job_phrase(row));
    engine_set_holds(change->session->engine, row, row->holds & ~(unsigned)HOLD_ERROR);
}

static void report_waiting_tasks(struct sge_answers *answers, int64_t id, const struct ranges *tasks)
{
    struct numbers numbers = ranges_expand(tasks);
    list_each(task, &numbers)
        sge_answer(answers, SGE_OK,
                   "Modify operation can not be applied on job-array task %lld.%lld in pending/hold state",
                   (long long)id, (long long)*task);
}

static bool has_started(const struct job *row)
{
    return job_holds_resources(row) || row->restarts > 0 || row->holds & HOLD_ERROR;
}

static void change_started(const struct state_change *change, struct job *row)
{
    if (change->action == ACTION_CLEAR)
        clear_error(change, row);
    else if (row->completing || !job_holds_resources(row))
        return;
    else if (change->action == ACTION_RESCHEDULE)
        sge_reschedule(change, row);
    else
        change_suspension(change, row);
}

static bool change_job(const struct state_change *change, int64_t id, const struct sge_target *target)
{
    struct jobs rows = sge_active_rows(change->session, id);
    if (rows.count > 0 && !sge_may_control(change->session, rows.items[0])) {
        sge_answer(change->answers, SGE_FAILED, "%s - you have no permission to modify job \"%lld\"",
                   change->session->user, (long long)id);
        return true;
    }
    bool found = false, started = false;
    list_each(row, &rows) {
        struct ranges tasks = sge_tasks_named(*row, target);
        if (tasks.count == 0)
            continue;
        found = true;
        if (has_started(*row)) {
            started = true;
            change_started(change, *row);
        } else if (target->has_tasks || !(*row)->array_id) {
            report_waiting_tasks(change->answers, id, &tasks);
        }
    }
    if (found && !started && !target->has_tasks && rows.items[0]->array_id)
        sge_answer(change->answers, SGE_OK,
                   "Modify operation can not be applied on job %lld in pending/hold state", (long long)id);
    return found;
}

/* False if the target matches nothing. */
static bool change_job_states(const struct state_change *change, const struct sge_target *target)
{
    struct numbers ids = sge_find_targets(change->session, target, &(struct strings){0});
    bool found = false;
    list_each(id, &ids)
        found = change_job(change, *id, target) || found;
    return found;
}

void sge_change_states(const struct state_change *change, const struct sge_target *target)
{
    /* Where a queue may be meant, a job must be given by its id. */
    bool is_job = change->on_jobs && (target->id || !change->on_queues);
    if (!(is_job ? change_job_states(change, target) : sge_change_queue_states(change, target->text)))
        sge_answer(change->answers, SGE_FAILED, "invalid queue%s \"%s\"", change->on_jobs ? " or job" : "",
                   target->text);
}
