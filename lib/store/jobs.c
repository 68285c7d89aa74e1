#include "store/jobs.h"

#include "store/job_rows.h"
#include "store/waits.h"

static int compare_rows(const void *left, const void *right)
{
    const struct job *one = *(struct job *const *)left;
    const struct job *other = *(struct job *const *)right;

    if (job_family(one) != job_family(other))
        return order_of(job_family(one), job_family(other));
    if (one->task != other->task)
        return one->task == NO_TASK ? 1 : other->task == NO_TASK ? -1 : order_of(one->task, other->task);
    return one->restarts != other->restarts ? order_of(one->restarts, other->restarts)
                                            : order_of(one->key, other->key);
}

static void sort_without_repeats(struct jobs *jobs)
{
    size_t kept = 0;
    list_sort(jobs, compare_rows);
    list_each(job, jobs)
        if (!kept || jobs->items[kept - 1]->key != (*job)->key)
            jobs->items[kept++] = *job;
    jobs->count = kept;
}

static bool passes(const struct job_filter *filter, const struct job *job)
{
    return (filter->with_superseded || !job->superseded) &&
           (job_is_active(job) || (!filter->active_only && job->end_time >= filter->ended_since)) &&
           (!filter->without_successes || job->state != JOB_COMPLETED) &&
           (!filter->user || text_equal(filter->user, job->request.user)) &&
           (!filter->name || text_equal(filter->name, job->request.name));
}

static void add_passing(struct jobs *jobs, struct jobs found, const struct job_filter *filter)
{
    list_each(job, &found)
        if (passes(filter, *job))
            list_add(jobs, *job);
}

static int64_t earliest_end(const struct job_filter *filter)
{
    return filter->active_only ? UNLIMITED : filter->ended_since;
}

static void add_by_id(struct store *store, struct jobs *jobs, int64_t id, const struct job_filter *filter)
{
    /* An array's id is always on one of its rows. Most jobs are no array, and need no second query. */
    sqlite3_stmt *rows = db_query(store, SELECT_JOB "WHERE id=:id", DB_INT(":id", id));
    struct jobs found = {0};
    while (db_next(store, rows)) {
        struct job *job = job_from_row(rows);
        if (job->array_id == id) {
            sqlite3_reset(rows);
            found = jobs_from_rows(store,
                                   db_query(store, SELECT_JOB "WHERE array_id=:array_id AND ended>=:ended",
                                            DB_INT(":array_id", id), DB_INT(":ended", earliest_end(filter))));
            break;
        }
        list_add(&found, job);
    }
    add_passing(jobs, found, filter);
}

struct jobs store_find_jobs(struct store *store, const struct job_filter *filter)
{
    struct jobs jobs = {0};
    list_each(id, &filter->ids)
        add_by_id(store, &jobs, *id, filter);
    if (!filter->ids.count) {
        sqlite3_stmt *rows =
            db_query(store,
                     SELECT_JOB "WHERE ended>=:ended AND(:user ISNULL OR user=:user)AND(:name ISNULL OR "
                                "name=:name)AND NOT(:without_successes AND succeeded)",
                     DB_INT(":ended", earliest_end(filter)), DB_TEXT(":user", filter->user),
                     DB_TEXT(":name", filter->name), DB_INT(":without_successes", filter->without_successes));
        add_passing(&jobs, jobs_from_rows(store, rows), filter);
    }
    sort_without_repeats(&jobs);
    return jobs;
}

struct jobs store_find_family(struct store *store, int64_t id)
{
    return store_find_jobs(store, &(struct job_filter){.ids = {.items = &id, .count = 1}});
}

struct job *store_find_job(struct store *store, int64_t id, int64_t task)
{
    static const char task_rows[] = SELECT_JOB "WHERE array_id=:array_id AND task=:task AND NOT superseded";
    if (task == NO_TASK)
        return job_from_first_row(
            store, db_query(store, SELECT_JOB "WHERE id=:id AND NOT superseded", DB_INT(":id", id)));

    struct job *own_row =
        job_from_first_row(store, db_query(store, task_rows, DB_INT(":array_id", id), DB_INT(":task", task)));
    if (own_row)
        return own_row;
    struct jobs unsplit =
        jobs_from_rows(store, db_query(store, task_rows, DB_INT(":array_id", id), DB_INT(":task", NO_TASK)));
    list_each(job, &unsplit)
        if (ranges_contain(&(*job)->tasks, task))
            return *job;
    return NULL;
}

struct job *store_load_job(struct store *store, int64_t key)
{
    return job_from_first_row(store, db_query(store, SELECT_JOB "WHERE key=:key", DB_INT(":key", key)));
}

struct jobs store_allocated_jobs(struct store *store)
{
    struct jobs jobs = jobs_from_rows(
        store, db_query(store, SELECT_JOB "WHERE lane=:lane", DB_INT(":lane", SUBQUEUE_ALLOCATED)));
    list_sort(&jobs, compare_rows);
    return jobs;
}

bool store_has_active_jobs(struct store *store)
{
    return db_number(store, db_query(store, "SELECT 1 FROM job WHERE " ACTIVE), 0);
}

struct jobs store_find_dependents(struct store *store, int64_t family)
{
    struct jobs jobs = jobs_from_rows(
        store, db_query(store,
                        SELECT_JOB
                        "WHERE key IN(SELECT job FROM wait WHERE topic BETWEEN :first AND :last)AND +" ACTIVE,
                        DB_INT(":first", topic_of(TOPIC_START, family)),
                        DB_INT(":last", topic_of(TOPIC_TASK_END, family))));
    list_sort(&jobs, compare_rows);
    return jobs;
}
