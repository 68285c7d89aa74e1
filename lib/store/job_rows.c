#include "store/job_rows.h"

#include "store/queue.h"
#include "store/records.h"

enum column { KEY, ID, ARRAY_ID, TASK, SUPERSEDED, DUE, LANE, RANK, REASON, BLOCKER, REQUEST, PROGRESS };

struct job *job_from_row(sqlite3_stmt *row)
{
    struct job *job = pool_new(struct job);
    job->key = sqlite3_column_int64(row, KEY);
    job->id = sqlite3_column_int64(row, ID);
    job->array_id = sqlite3_column_int64(row, ARRAY_ID);
    job->task = sqlite3_column_int64(row, TASK);
    job->superseded = sqlite3_column_int(row, SUPERSEDED);
    job->due = sqlite3_column_int64(row, DUE);
    job->subqueue = sqlite3_column_int64(row, LANE);
    job->rank = sqlite3_column_int64(row, RANK);
    job->reason = (enum reason)sqlite3_column_int(row, REASON);
    record_unpack(blocker_members, job, db_text(row, BLOCKER));
    record_unpack(request_members, &job->request, db_text(row, REQUEST));
    record_unpack(progress_members, job, db_text(row, PROGRESS));
    return job;
}

struct job *job_from_first_row(struct store *store, sqlite3_stmt *rows)
{
    struct job *job = db_next(store, rows) ? job_from_row(rows) : NULL;
    sqlite3_reset(rows);
    return job;
}

struct jobs jobs_from_rows(struct store *store, sqlite3_stmt *rows)
{
    struct jobs jobs = {0};
    while (db_next(store, rows))
        list_add(&jobs, job_from_row(rows));
    return jobs;
}

#define PROGRESS_VALUES(job)                                                                                \
    DB_INT_OR_NULL(":key", job->key), DB_INT_OR_NULL(":due", job->due),                                     \
        DB_INT_OR_NULL(":lane", job->subqueue), DB_INT(":rank", job->rank), DB_INT(":reason", job->reason), \
        DB_TEXT(":blocker", record_pack(blocker_members, job)),                                             \
        DB_TEXT(":progress", record_pack(progress_members, job))
#define END_VALUES(job)                                               \
    DB_INT(":ended", job_is_active(job) ? UNLIMITED : job->end_time), \
        DB_INT(":succeeded", job->state == JOB_COMPLETED)
#define SET_PROGRESS \
    "UPDATE job SET due=:due,lane=:lane,rank=:rank,reason=:reason,blocker=:blocker,progress=:progress"

void store_save_job(struct store *store, struct job *job)
{
    db_count_saved_job(store);
    struct pool *pool = pool_enter();
    db_run(store, db_query(store,
                           "REPLACE INTO job "
                           "VALUES(:key,:id,:array_id,:task,:superseded,:ended,:due,:lane,:rank,:reason,:"
                           "blocker,:user,:name,:request,:progress,:succeeded)",
                           PROGRESS_VALUES(job), END_VALUES(job), DB_INT(":id", job->id),
                           DB_INT_OR_NULL(":array_id", job->array_id), DB_INT(":task", job->task),
                           DB_INT(":superseded", job->superseded), DB_TEXT(":user", job->request.user),
                           DB_TEXT(":name", job->request.name),
                           DB_TEXT(":request", record_pack(request_members, &job->request))));
    pool_leave(pool);
    if (!job->key)
        job->key = sqlite3_last_insert_rowid(store->connection);
}

void store_save_progress(struct store *store, const struct job *job)
{
    db_count_saved_job(store);
    struct pool *pool = pool_enter();
    /* A column that is set has its index rewritten, even if its value stays the same. */
    db_run(store, job_is_active(job)
                      ? db_query(store, SET_PROGRESS " WHERE key=:key", PROGRESS_VALUES(job))
                      : db_query(store, SET_PROGRESS ",ended=:ended,succeeded=:succeeded WHERE key=:key",
                                 PROGRESS_VALUES(job), END_VALUES(job)));
    pool_leave(pool);
}

void store_save_task(struct store *store, const struct job *job)
{
    db_run(store, db_query(store, "UPDATE job SET task=:task WHERE key=:key", DB_INT(":task", job->task),
                           DB_INT(":key", job->key)));
}

void store_save_reason(struct store *store, const struct job *job)
{
    db_run(store, db_query(store, "UPDATE job SET reason=:reason,blocker=:blocker WHERE key=:key",
                           DB_INT(":reason", job->reason),
                           DB_TEXT(":blocker", record_pack(blocker_members, job)), DB_INT(":key", job->key)));
}
