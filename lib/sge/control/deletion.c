/* qdel's work. */
#include "sge/control/control.h"
#include "sge/names.h"

struct deleter {
    struct session *session;
    const struct sge_deletion *deletion;
    struct sge_answers *answers;
};

static void delete_started(const struct deleter *deleter, struct job *row)
{
    struct session *session = deleter->session;
    bool forced = deleter->deletion->force && session_is_administrator(session);
    if (forced)
        sge_answer(deleter->answers, SGE_OK, "warning: %s forced the deletion of %s", session->user,
                   sge_job_phrase(row));
    else if (row->completing)
        sge_answer(deleter->answers, SGE_OK, "job %lld is already in deletion", (long long)row->id);
    else
        sge_answer(deleter->answers, SGE_OK, "%s has registered the %s for deletion", session->user,
                   sge_job_phrase(row));
    /* One that is on its way back to the queue has to be kept from it. */
    if (!row->completing || row->requeue_mode != REQUEUE_NONE)
        engine_cancel(session->engine, row, session->user);
}

static void report_pending(const struct deleter *deleter, int64_t id, const struct sge_target *target,
                           const struct ranges *tasks)
{
    const char *user = deleter->session->user;
    if (!target->has_tasks)
        sge_answer(deleter->answers, SGE_OK, "%s has deleted job %lld", user, (long long)id);
    else if (ranges_size(tasks) == 1)
        sge_answer(deleter->answers, SGE_OK, "%s has deleted job-array task %lld.%s", user, (long long)id,
                   sge_task_ranges(tasks));
    else
        sge_answer(deleter->answers, SGE_OK, "%s has deleted job-array tasks %s of job %lld", user,
                   sge_task_ranges(tasks), (long long)id);
}

static void report_no_tasks(struct sge_answers *answers, int64_t id, const struct range *tasks)
{
    if (tasks->first == tasks->last)
        sge_answer(answers, SGE_FAILED, "job \"%lld\" task \"%lld\" does not exist", (long long)id,
                   (long long)tasks->first);
    else
        sge_answer(answers, SGE_FAILED, "job \"%lld\" task id range \"%lld-%lld:%lld\" comprises no tasks",
                   (long long)id, (long long)tasks->first, (long long)tasks->last, (long long)tasks->step);
}

static void delete_job(const struct deleter *deleter, int64_t id, const struct sge_target *target)
{
    struct session *session = deleter->session;
    struct jobs rows = sge_active_rows(session, id);
    if (rows.count > 0 && !sge_may_control(session, rows.items[0])) {
        sge_answer(deleter->answers, SGE_FAILED,
                   "%s - you do not have the necessary privileges to delete the job \"%lld\"", session->user,
                   (long long)id);
        return;
    }
    struct numbers cancelled = {0};
    bool found = false;
    list_each(row, &rows) {
        struct ranges tasks = sge_tasks_named(*row, target);
        found = found || tasks.count > 0;
        if (tasks.count > 0 && job_holds_resources(*row)) {
            delete_started(deleter, *row);
        } else if (tasks.count > 0) {
            struct numbers own = ranges_expand(&tasks);
            list_each(task, &own)
                list_add(&cancelled, *task);
            engine_cancel(session->engine, sge_isolate(session, *row, &tasks), session->user);
        }
    }
    struct ranges pending = ranges_from(&cancelled);
    if (pending.count > 0)
        report_pending(deleter, id, target, &pending);
    if (!found)
        report_no_tasks(deleter->answers, id, &target->tasks);
}

static void report_no_job(const struct deleter *deleter, const struct sge_target *target,
                          const struct strings *users)
{
    const char *names = strings_join(users, ",");
    if (users->count == 0)
        sge_answer(deleter->answers, SGE_FAILED, "denied: job \"%s\" does not exist", target->text);
    else if (text_equal(names, "*"))
        sge_answer(deleter->answers, SGE_FAILED, "There are no jobs registered");
    else if (deleter->deletion->targets.count == 0)
        sge_answer(deleter->answers, SGE_FAILED, "There is no job registered for the following users: %s",
                   names);
    else
        sge_answer(deleter->answers, SGE_FAILED, "The job %s of user(s) %s does not exist", target->text,
                   names);
}

static void delete_target(const struct deleter *deleter, const struct sge_target *target)
{
    struct strings users = deleter->deletion->users;
    if (users.count == 0 && !target->id)
        list_add(&users, deleter->session->user);
    struct numbers ids = sge_find_targets(deleter->session, target, &users);
    list_each(id, &ids)
        delete_job(deleter, *id, target);
    if (ids.count == 0)
        report_no_job(deleter, target, &users);
}

void sge_delete(struct session *session, const struct sge_deletion *deletion, struct sge_answers *answers)
{
    struct deleter deleter = {session, deletion, answers};
    list_each(target, &deletion->targets)
        delete_target(&deleter, target);
    if (deletion->targets.count > 0)
        return;
    if (strings_contain(&deletion->users, "*") && !session_is_administrator(session))
        sge_answer(answers, SGE_FAILED, "denied: \"%s\" must be manager to modify all jobs", session->user);
    else
        delete_target(&deleter, &(struct sge_target){.text = "*"});
}
