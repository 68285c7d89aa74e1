/* Setting and removing holds. */
#include "sge/control/control.h"

/* A refusal is repeated `times`. */
static bool may_change(const struct session *session, unsigned holds, const char *verb, int64_t times,
                       struct sge_answers *answers)
{
    if (holds & HOLD_ADMIN
            ? session_is_administrator(session)
            : !(holds & HOLD_OPERATOR) || site_is_operator(session->engine->site, session->user))
        return true;
    const char *rank = holds & HOLD_ADMIN ? "manager" : "operator";
    while (times-- > 0)
        sge_answer(answers, SGE_NOT_MANAGER, "denied: \"%s\" must be %s to %s %s hold", session->user, rank,
                   verb, rank);
    return false;
}

/* The row for just those tasks. Older rows start first, so the lowest tasks stay in `row` and the highest
 * leave it last. */
static struct job *set_apart(struct session *session, struct job *row, const struct ranges *tasks)
{
    if (ranges_size(tasks) == job_count(row))
        return row;
    struct ranges rest = ranges_without(&row->tasks, tasks);
    if (ranges_first(tasks) < ranges_first(&rest)) {
        engine_split(session->engine, row, &rest);
        return row;
    }
    struct job *part = engine_split(session->engine, row, tasks);
    struct ranges beyond = ranges_span(ranges_last(tasks), ranges_last(&rest), 1);
    beyond = ranges_common(&rest, &beyond);
    if (beyond.count > 0)
        engine_split(session->engine, row, &beyond);
    return part;
}

/* Answers for each task whose holds change, in their order. */
static void change_rows(struct session *session, const struct sge_draft *draft,
                        const struct sge_target *target, const struct jobs *rows, bool is_kept,
                        struct sge_answers *answers)
{
    struct numbers changed = {0};
    if (rows->count == 0)
        return;
    list_each(row, rows) {
        unsigned holds = ((*row)->holds | draft->holds_added) & ~draft->holds_removed;
        struct ranges tasks = sge_tasks_named(*row, target);
        if (holds == (*row)->holds)
            continue;
        if (is_kept)
            engine_set_holds(session->engine, set_apart(session, *row, &tasks), holds);
        struct numbers numbers = ranges_expand(&tasks);
        list_each(task, &numbers)
            list_add(&changed, *task);
    }
    numbers_sort(&changed);
    list_each(task, &changed) {
        long long id = rows->items[0]->id;
        if (rows->items[0]->array_id)
            sge_answer(answers, SGE_OK, "modified hold of job-array task %lld.%lld", id, (long long)*task);
        else
            sge_answer(answers, SGE_OK, "modified hold of job %lld", id);
    }
}

bool sge_change_holds(struct session *session, const struct sge_draft *draft, int64_t id,
                      const struct sge_target *target, bool is_kept, struct sge_answers *answers)
{
    struct jobs rows = sge_active_rows(session, id), waiting = {0}, running = {0};
    unsigned added = 0, removed = draft->clears_holds ? draft->holds_removed : 0;
    int64_t named = 0;
    list_each(row, &rows) {
        struct ranges tasks = sge_tasks_named(*row, target);
        if (tasks.count == 0)
            continue;
        named += ranges_size(&tasks);
        added |= draft->holds_added & ~(*row)->holds;
        removed |= (*row)->holds & draft->holds_removed;
        struct jobs *kind = job_holds_resources(*row) ? &running : &waiting;
        list_add(kind, *row);
    }
    int64_t times = target->has_tasks ? named : 1;
    if (named == 0 || !may_change(session, added, "set", times, answers) ||
        !may_change(session, removed, "remove", times, answers))
        return false;
    change_rows(session, draft, target, &waiting, is_kept, answers);
    change_rows(session, draft, target, &running, is_kept, answers);
    return true;
}
