#include "store/jobs.h"

#include "store/tables.h"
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

/* The rows that pass, among those with that id or array_id unless it is 0. */
static sqlite3_stmt *find(struct store *store, const struct job_filter *filter, int64_t id, bool in_order)
{
    static const struct member texts = {.kind = MEMBER_TEXT, .is_list = true, .size = sizeof(char *)};
    int64_t ended = filter->active_only ? UNLIMITED : filter->ended_since;
    bool is_array =
        id && db_number(store, db_query(store, "SELECT 1 FROM job WHERE array_id=:id", DB_INT(":id", id)), 0);
    const struct {
        bool applies;
        const char *sql;
        struct db_value value;
    } terms[] = {
        {is_array, "array_id=:id", DB_INT(":id", id)},
        /* The plus sign keeps SQLite off the index of ends. */
        {id && !is_array, "id=:id AND +ended>=:ended", DB_INT(":id", id)},
        {!id || is_array, "ended>=:ended"},
        {!filter->with_superseded, "NOT superseded"},
        {filter->submitted_by, "submit_time<=:time", DB_INT(":time", filter->submitted_by)},
        {filter->states, "1<<state&:states", DB_INT(":states", filter->states)},
        {filter->user, "user=:user", DB_TEXT(":user", filter->user)},
        {filter->name, "name=:name", DB_TEXT(":name", filter->name)},
        {filter->users.count, "user COLLATE NOCASE IN(SELECT atom FROM json_each(:users))",
         DB_TEXT(":users", member_pack(&texts, &filter->users))},
        {filter->accounts.count, "account COLLATE NOCASE IN(SELECT atom FROM json_each(:accounts))",
         DB_TEXT(":accounts", member_pack(&texts, &filter->accounts))},
    };
    unsigned variant = in_order;
    struct strings conditions = {0};
    for (size_t index = 0; index < COUNT_OF(terms); index++) {
        variant = variant << 1 | terms[index].applies;
        if (terms[index].applies)
            list_add(&conditions, terms[index].sql);
    }
    sqlite3_stmt *rows = db_find_prepared(store, &texts, variant);
    if (!rows)
        rows = db_prepare(
            store, &texts, variant,
            text_format(SELECT_JOB "WHERE %s%s", strings_join(&conditions, " AND "),
                        in_order ? " ORDER BY coalesce(array_id,id),task<0,task,restarts,key" : ""));
    db_bind_value(store, rows, &DB_INT(":ended", ended));
    for (size_t index = 0; index < COUNT_OF(terms); index++)
        if (terms[index].applies && terms[index].value.name)
            db_bind_value(store, rows, &terms[index].value);
    return rows;
}

struct numbers store_find_keys(struct store *store, const struct job_filter *filter, int64_t id)
{
    return db_numbers(store, find(store, filter, id, true));
}

struct jobs store_find_jobs(struct store *store, const struct job_filter *filter)
{
    struct jobs jobs =
        filter->ids.count ? (struct jobs){0} : jobs_from_rows(store, find(store, filter, 0, false));
    list_each(id, &filter->ids) {
        struct jobs found = *id ? jobs_from_rows(store, find(store, filter, *id, false)) : (struct jobs){0};
        list_each(job, &found)
            list_add(&jobs, *job);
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

struct jobs store_allocated_jobs(struct store *store)
{
    struct jobs jobs = jobs_from_rows(store, db_query(store, SELECT_JOB "WHERE subqueue=:subqueue",
                                                      DB_INT(":subqueue", SUBQUEUE_ALLOCATED)));
    list_sort(&jobs, compare_rows);
    return jobs;
}

bool store_has_active_jobs(struct store *store)
{
    return db_number(store, db_query(store, "SELECT 1 FROM job WHERE " ACTIVE), 0);
}

bool store_file_is_shared(struct store *store, const struct job *job, const char *path)
{
    return db_number(
        store,
        db_query(store,
                 "SELECT 1 FROM job WHERE ended>=:start AND :path IN(output_path,error_path)AND key<>:key "
                 "AND start_time AND(ended>:start OR key>:key)AND NOT superseded",
                 DB_INT(":start", job->start_time), DB_TEXT(":path", path), DB_INT(":key", job->key)),
        0);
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
