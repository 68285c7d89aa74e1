/* qdel's work. */
#include "sge/control/control.h"
#include "sge/names.h"

static void delete_started(struct session *session, struct job *row, bool force, struct sge_answers *answers)
{
    bool forced = force && session_is_administrator(session);
    if (forced)
        sge_answer(answers, SGE_OK, "warning: %s forced the deletion of %s", session->user,
                   sge_job_phrase(row));
    else if (row->completing)
        sge_answer(answers, SGE_OK, "job %lld is already in deletion", (long long)row->id);
    else
        sge_answer(answers, SGE_OK, "%s has registered the %s for deletion", session->user,
                   sge_job_phrase(row));
    /* One that is on its way back to the queue has to be kept from it. */
    if (!row->completing || row->requeue_mode != REQUEUE_NONE)
        engine_cancel(session->engine, row, session->user);
}

static void delete_job(struct session *session, long long id, const struct sge_target *target, bool force,
                       struct sge_answers *answers)
{
    struct jobs rows = sge_active_rows(session, id);
    if (rows.count > 0 && !sge_may_control(session, rows.items[0])) {
        sge_answer(answers, SGE_FAILED,
                   "%s - you do not have the necessary privileges to delete the job \"%lld\"", session->user,
                   id);
        return;
    }
    struct numbers cancelled = {0};
    bool found = false;
    list_each(row, &rows) {
        struct ranges tasks = sge_tasks_named(*row, target);
        found = found || tasks.count > 0;
        if (tasks.count > 0 && job_holds_resources(*row)) {
            delete_started(session, *row, force, answers);
        } else if (tasks.count > 0) {
            struct numbers own = ranges_expand(&tasks);
            list_each(task, &own)
                list_add(&cancelled, *task);
            engine_cancel(session->engine,
                          ranges_size(&tasks) < job_count(*row) ? engine_split(session->engine, *row, &tasks)
                                                                : *row,
                          session->user);
        }
    }
    struct ranges pending = ranges_from(&cancelled);
    if (pending.count > 0 && !target->has_tasks)
        sge_answer(answers, SGE_OK, "%s has deleted job %lld", session->user, id);
    else if (ranges_size(&pending) == 1)
        sge_answer(answers, SGE_OK, "%s has deleted job-array task %lld.%s", session->user, id,
                   sge_task_ranges(&pending));
    else if (pending.count > 0)
        sge_answer(answers, SGE_OK, "%s has deleted job-array tasks %s of job %lld", session->user,
                   sge_task_ranges(&pending), id);
    else if (!found && target->tasks.first == target->tasks.last)
        sge_answer(answers, SGE_FAILED, "job \"%lld\" task \"%lld\" does not exist", id,
                   (long long)target->tasks.first);
    else if (!found)
        sge_answer(answers, SGE_FAILED, "job \"%lld\" task id range \"%s\" comprises no tasks", id,
                   sge_task_span(&target->tasks));
}

static void delete_target(struct session *session, const struct sge_deletion *deletion,
                          const struct sge_target *target, struct sge_answers *answers)
{
    struct strings users = deletion->users;
    if (users.count == 0 && !target->id)
        list_add(&users, session->user);
    struct numbers ids = sge_find_targets(session, target, &users);
    list_each(id, &ids)
        delete_job(session, *id, target, deletion->force, answers);
    if (ids.count > 0)
        return;
    const char *names = strings_join(&users, ",");
    if (users.count == 0)
        sge_answer(answers, SGE_FAILED, "denied: job \"%s\" does not exist", target->text);
    else if (text_equal(names, "*"))
        sge_answer(answers, SGE_FAILED, "There are no jobs registered");
    else if (deletion->targets.count == 0)
        sge_answer(answers, SGE_FAILED, "There is no job registered for the following users: %s", names);
    else
        sge_answer(answers, SGE_FAILED, "The job %s of user(s) %s does not exist", target->text, names);
}

int sge_delete(FILE *out, const struct command *command, const struct sge_deletion *deletion)
{
    struct session *session = session_open(command);
    struct sge_answers answers = {0};
    bool names_none = deletion->targets.count == 0;
    session_write(session);
    list_each(target, &deletion->targets)
        delete_target(session, deletion, target, &answers);
    if (names_none && strings_contain(&deletion->users, "*") && !session_is_administrator(session))
        sge_answer(&answers, SGE_FAILED, "denied: \"%s\" must be manager to modify all jobs", session->user);
    else if (names_none)
        delete_target(session, deletion, &(struct sge_target){.text = "*"}, &answers);
    return sge_conclude(out, session, &answers);
}
