#include "store/steps.h"

#include "store/records.h"
#include "store/tables.h"

static const struct member step_members[] = {
    NUMBER_MEMBER(struct step, job_id),
    NUMBER_MEMBER(struct step, restarts),
    NUMBER_MEMBER(struct step, number),
    NUMBER_MEMBER(struct step, component),
    TEXT_MEMBER(struct step, name),
    ENUM_MEMBER(struct step, state, JOB_REQUEUED),
    NUMBER_MEMBER(struct step, start_time),
    NUMBER_MEMBER(struct step, end_time),
    NUMBER_MEMBER(struct step, time_limit),
    NUMBER_MEMBER(struct step, tasks),
    NUMBER_MEMBER(struct step, overlaps),
    RECORD_MEMBER(struct step, allocation, allocation_members),
    RECORD_MEMBER(struct step, outcome, outcome_members),
    TEXTS_MEMBER(struct step, submit_argv),
    TEXT_MEMBER(struct step, details),
    {0},
};

static const struct member columns[] = {
    NUMBER_MEMBER(struct step, job_id),         NUMBER_MEMBER(struct step, restarts),
    NUMBER_MEMBER(struct step, number),         NUMBER_MEMBER(struct step, component),
    DB_REST_COLUMN("rest", 0, step_members, 0), {0},
};

const struct db_table step_table = {"step", columns, sizeof(struct step),
                                    .key = "job_id,restarts,number,component"};

void store_save_step(struct store *store, const struct step *step)
{
    db_save(store, &step_table, step);
}

bool store_has_step(struct store *store, const struct job *job, int64_t number)
{
    sqlite3_stmt *rows =
        db_query(store, "SELECT 1 FROM step WHERE job_id=:id AND restarts=:restarts AND number=:number",
                 DB_INT(":id", job->id), DB_INT(":restarts", job->restarts), DB_INT(":number", number));
    bool found = db_next(store, rows);
    sqlite3_reset(rows);
    return found;
}

static struct steps steps_from_rows(struct store *store, sqlite3_stmt *rows)
{
    struct steps steps = {0};
    while (db_next(store, rows)) {
        struct step step = {0};
        db_read(rows, &step_table, &step);
        list_add(&steps, step);
    }
    return steps;
}

struct steps store_find_steps(struct store *store, const struct job *job)
{
    if (!job->start_time)
        return (struct steps){0};
    struct steps steps = steps_from_rows(
        store,
        db_query(store,
                 "SELECT * FROM step WHERE job_id=:id AND restarts=:restarts ORDER BY number,component",
                 DB_INT(":id", job->id), DB_INT(":restarts", job->restarts)));
    /* One that was running when a snapshot was taken has no process to report its end. */
    list_each(step, &steps) {
        if (step->end_time || !job->end_time || !job_is_simulated(job))
            continue;
        step->end_time = job->end_time;
        step->state = job->state == JOB_COMPLETED ? JOB_COMPLETED : JOB_CANCELLED;
        step->outcome.signal = job->outcome.signal;
    }
    return steps;
}

void store_rewrite_steps(struct store *store, void (*rewrite)(struct step *step, void *context),
                         void *context)
{
    struct steps steps = steps_from_rows(store, db_query(store, "SELECT * FROM step"));
    list_each(step, &steps) {
        rewrite(step, context);
        store_save_step(store, step);
    }
}
