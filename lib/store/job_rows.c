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

void store_save_job(struct store *store, struct job *job)
{
    const char *sql = job->key
                          ? "UPDATE job SET ended=?6,due=?7,lane=?8,rank=?9,reason=?10,blocker=?11,name=?13,"
                            "request=?14,progress=?15,succeeded=?16 WHERE key=?1"
                          : "INSERT INTO job VALUES(?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)";
    db_count_saved_job(store);
    struct pool *pool = pool_enter();
    db_run(store, db_query(store, sql, "niniiinniittttti", job->key, job->id, job->array_id, job->task,
                           (int64_t)job->superseded, job_is_active(job) ? UNLIMITED : job->end_time, job->due,
                           job->subqueue, job->rank, (int64_t)job->reason, record_pack(blocker_members, job),
                           job->request.user, job->request.name, record_pack(request_members, &job->request),
                           record_pack(progress_members, job), (int64_t)(job->state == JOB_COMPLETED)));
    pool_leave(pool);
    if (!job->key)
        job->key = sqlite3_last_insert_rowid(store->connection);
}

void store_save_progress(struct store *store, const struct job *job)
{
    /* A column that is set has its index rewritten, even if its value stays the same. */
    const char *sql =
        job_is_active(job)
            ? "UPDATE job SET due=?4,lane=?5,rank=?6,reason=?7,blocker=?8,progress=?9 WHERE key=?1"
            : "UPDATE job SET ended=?2,succeeded=?3,due=?4,lane=?5,rank=?6,reason=?7,blocker=?8,progress=?9 "
              "WHERE key=?1";
    db_count_saved_job(store);
    struct pool *pool = pool_enter();
    db_run(store,
           db_query(store, sql, "iiinniitt", job->key, job->end_time, (int64_t)(job->state == JOB_COMPLETED),
                    job->due, job->subqueue, job->rank, (int64_t)job->reason,
                    record_pack(blocker_members, job), record_pack(progress_members, job)));
    pool_leave(pool);
}

void store_save_task(struct store *store, const struct job *job)
{
    db_run(store, db_query(store, "UPDATE job SET task=? WHERE key=?", "ii", job->task, job->key));
}

void store_save_reason(struct store *store, const struct job *job)
{
    db_run(store, db_query(store, "UPDATE job SET reason=?,blocker=? WHERE key=?", "iti",
                           (int64_t)job->reason, record_pack(blocker_members, job), job->key));
}
