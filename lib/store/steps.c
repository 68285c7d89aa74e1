#include "store/steps.h"

#include "store/db.h"
#include "store/records.h"

static const struct member step_members[] = {
    NUMBER_MEMBER(struct step, job_id),
    NUMBER_MEMBER(struct step, restarts),
    NUMBER_MEMBER(struct step, number),
    NUMBER_MEMBER(struct step, component),
    TEXT_MEMBER(struct step, name),
    NUMBER_MEMBER(struct step, state),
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

void store_save_step(struct store *store, const struct step *step)
{
    /* The key holds the component above the number's 32 bits. */
    db_run(store, db_query(store, "REPLACE INTO step VALUES(:job,:attempt,:number,:value)",
                           DB_INT(":job", step->job_id), DB_INT(":attempt", step->restarts),
                           DB_INT(":number", step->component << 32 | step->number),
                           DB_TEXT(":value", record_pack(step_members, step))));
}

struct steps store_find_steps(struct store *store, const struct job *job)
{
    struct steps steps = {0};
    if (!job->start_time)
        return steps;
    sqlite3_stmt *rows = db_query(
        store,
        "SELECT value FROM step WHERE job=:job AND attempt=:attempt ORDER BY number & 0xffffffff, number",
        DB_INT(":job", job->id), DB_INT(":attempt", job->restarts));
    while (db_next(store, rows)) {
        struct step step = {0};
        record_unpack(step_members, &step, db_text(rows, 0));
        list_add(&steps, step);
    }
    return steps;
}
