#include "store/tables.h"

#include "store/jobs.h"
#include "store/queue.h"
#include "store/records.h"
#include "store/waits.h"

enum { SHELL_SIGNAL_BASE = 128 };

/* A job, and what is derived from it for queries and the view. */
struct job_row {
    struct job job;
    struct job_words words;
    int64_t ended;     /* UNLIMITED while the job is active */
    int64_t exit_code; /* as a shell gives it; -1 until the script has ended */
    int64_t task_count, limit_minutes;
    int64_t run_seconds, running_since; /* its time is one or the other, and leaves out suspensions */
    bool is_simulated;                  /* as far as its history goes */
    const char *partition;
    struct strings dependencies;
};

/* What a save sets. A column that is set has its indexes rewritten, even if its value stays the same. */
enum {
    FIXED = 0,
    REQUEST = DB_PART << 0,
    PROGRESS = DB_PART << 1,
    REASON = DB_PART << 2,
    END = DB_PART << 3,
    TASK = DB_PART << 4,
    REWRITTEN = DB_PART << 5,
};

#define NUMBER(name, field, flags) DB_COLUMN(name, struct job_row, field, MEMBER_NUMBER, flags)
#define ENUM(name, field, last, flags) DB_ENUM_COLUMN(name, struct job_row, field, last, flags)
#define REAL(name, field, flags) DB_COLUMN(name, struct job_row, field, MEMBER_REAL, flags)
#define TEXT(name, field, flags) DB_COLUMN(name, struct job_row, field, MEMBER_TEXT, flags)
#define TEXTS(name, field, flags) DB_TEXTS_COLUMN(name, struct job_row, field, flags)

/* Whatever is searched, summed, sorted or in the view. A member that gets a row here leaves the JSON. */
static const struct member columns[] = {
    NUMBER("key", job.key, FIXED | DB_NULL_IF_ZERO),
    NUMBER("id", job.id, FIXED),
    NUMBER("array_id", job.array_id, FIXED | DB_NULL_IF_ZERO),
    NUMBER("task", job.task, TASK),
    NUMBER("superseded", job.superseded, FIXED),
    NUMBER("ended", ended, END | DB_DERIVED),
    NUMBER("due", job.due, PROGRESS | DB_NULL_IF_ZERO),
    NUMBER("subqueue", job.subqueue, PROGRESS | DB_NULL_IF_ZERO),
    NUMBER("rank", job.rank, PROGRESS),
    ENUM("state", job.state, JOB_REQUEUED, PROGRESS),
    ENUM("reason", job.reason, REASON_JUST_QUEUED, REASON),
    TEXT("user", job.request.user, REQUEST),
    TEXT("name", job.request.name, REQUEST | REWRITTEN),
    TEXT("account", job.request.account, REQUEST),
    TEXT("qos", job.request.qos, REQUEST),
    NUMBER("simulated", is_simulated, REQUEST | DB_DERIVED),
    NUMBER("submit_time", job.submit_time, PROGRESS),
    NUMBER("start_time", job.start_time, PROGRESS | DB_NULL_IF_ZERO),
    NUMBER("end_time", job.end_time, PROGRESS | DB_NULL_IF_ZERO),
    NUMBER("has_dropped_tasks", job.has_dropped_tasks, PROGRESS),
    NUMBER("restarts", job.restarts, PROGRESS),
    NUMBER("signal", job.outcome.signal, PROGRESS | DB_NULL_IF_ZERO),
    NUMBER("wanted_nodes", job.wanted.nodes, PROGRESS),
    NUMBER("wanted_cpus", job.wanted.cpus, PROGRESS),
    NUMBER("wanted_gpus", job.wanted.gpus, PROGRESS),
    NUMBER("wanted_memory", job.wanted.memory, PROGRESS),
    REAL("wanted_charge", job.wanted_charge, PROGRESS),
    NUMBER("nodes", job.allocation.tres.nodes, PROGRESS),
    NUMBER("cpus", job.allocation.tres.cpus, PROGRESS),
    NUMBER("gpus", job.allocation.tres.gpus, PROGRESS),
    NUMBER("memory", job.allocation.tres.memory, PROGRESS),
    REAL("charge_per_hour", job.allocation.charge_per_hour, PROGRESS),
    TEXT("node_list", job.allocation.node_names, PROGRESS),
    TEXT("partition", partition, PROGRESS | DB_DERIVED),
    NUMBER("exit_code", exit_code, PROGRESS | DB_DERIVED),
    NUMBER("tasks", task_count, PROGRESS | DB_DERIVED),
    NUMBER("time_limit_minutes", limit_minutes, PROGRESS | DB_DERIVED | DB_NULL_IF_ZERO),
    NUMBER("run_seconds", run_seconds, PROGRESS | DB_DERIVED),
    NUMBER("running_since", running_since, PROGRESS | DB_DERIVED | DB_NULL_IF_ZERO),
    TEXT("label", words.label, PROGRESS | DB_DERIVED),
    TEXT("state_name", words.state, REASON | DB_DERIVED),
    TEXT("reason_name", words.reason, REASON | DB_DERIVED),
    TEXT("output_path", words.output_path, FIXED | DB_DERIVED), /* but see save_paths() */
    TEXT("error_path", words.error_path, FIXED | DB_DERIVED),
    TEXTS("dependencies", dependencies, REQUEST | DB_DERIVED),
    TEXT("work_dir", job.request.work_dir, REQUEST | REWRITTEN),
    TEXTS("argv", job.request.submit_argv, REQUEST | REWRITTEN),
    TEXT("details", job.request.details, REQUEST | REWRITTEN),
    DB_REST_COLUMN("request", offsetof(struct job, request), request_members, REQUEST | REWRITTEN),
    DB_REST_COLUMN("progress", 0, progress_members, PROGRESS | REWRITTEN),
    DB_REST_COLUMN("blocker", 0, blocker_members, REASON),
    {0},
};

const struct db_table job_table = {
    "job",
    columns,
    sizeof(struct job),
    .key = "key",
    .indexes = "CREATE INDEX job_id ON job(id);"
               "CREATE INDEX job_array ON job(array_id,ended,task)WHERE array_id NOTNULL;"
               "CREATE INDEX job_task ON job(array_id,task)WHERE array_id NOTNULL;"
               "CREATE INDEX job_ended ON job(ended);"
               "CREATE INDEX job_due ON job(due)WHERE due NOTNULL;"
               "CREATE INDEX job_subqueue ON job(subqueue,rank DESC,id)WHERE subqueue NOTNULL",
};

struct job *store_load_job(struct store *store, int64_t key)
{
    struct job *job = pool_new(struct job);
    if (!db_load(store, &job_table, job, key))
        return NULL;
    store_apply_notes(store, job);
    return job;
}

struct job *job_from_row(struct store *store, sqlite3_stmt *row)
{
    return store_load_job(store, sqlite3_column_int64(row, 0));
}

struct job *job_from_first_row(struct store *store, sqlite3_stmt *rows)
{
    struct job *job = db_next(store, rows) ? job_from_row(store, rows) : NULL;
    sqlite3_reset(rows);
    return job;
}

struct jobs jobs_from_rows(struct store *store, sqlite3_stmt *rows)
{
    struct jobs jobs = {0};
    while (db_next(store, rows))
        list_add(&jobs, job_from_row(store, rows));
    return jobs;
}

static void derive_progress(struct job_row *row, const struct job *job)
{
    int signal = job->outcome.signal;
    row->ended = job_is_active(job) ? UNLIMITED : job->end_time;
    row->exit_code = !job->start_time || job_is_active(job) ? -1
                     : signal                               ? SHELL_SIGNAL_BASE + signal
                                                            : job->outcome.exit_code;
    row->task_count = job_count(job);
    row->limit_minutes = job_time_limit(job) == UNLIMITED ? 0 : divide_up(job_time_limit(job), MINUTE);
    row->partition = job_partition(job);
    if (job->start_time && !job->end_time && job->state != JOB_SUSPENDED)
        row->running_since = job->start_time + job->suspended_seconds;
    else
        row->run_seconds = job_run_time(job, 0);
}

/* Each must be met. Where one of several is enough, they are joined with question marks. */
static struct strings describe_dependencies(const struct request *request)
{
    struct strings all = {0}, any = {0};
    list_each(dependency, &request->dependencies) {
        struct buf text = {0};
        buf_add(&text, dependency_kind_name(dependency->kind));
        if (dependency->kind != AFTER_NAMESAKES)
            buf_format(&text, dependency->task == NO_TASK ? ":%lld" : ":%lld_%lld", (long long)dependency->id,
                       (long long)dependency->task);
        if (dependency->delay)
            buf_format(&text, "+%lld", (long long)(dependency->delay / MINUTE));
        list_add(request->any_dependency ? &any : &all, buf_text(&text));
    }
    if (any.count)
        list_add(&all, strings_join(&any, "?"));
    return all;
}

/* An attempt's files are named when it starts, whatever is changed afterwards. */
static void save_paths(struct store *store, const struct job_row *row)
{
    db_run(store,
           db_query(store,
                    "UPDATE job SET output_path=:output,error_path=:error WHERE key=:key "
                    "AND(:is_waiting OR start_time ISNULL OR output_path ISNULL)"
                    "AND(output_path IS NOT :output OR error_path IS NOT :error)",
                    DB_INT(":key", row->job.key), DB_INT(":is_waiting", !row->job.start_time),
                    DB_TEXT(":output", row->words.output_path), DB_TEXT(":error", row->words.error_path)));
}

/* With no parts it inserts the whole row. */
static void save(struct store *store, const struct job *job, unsigned parts)
{
    struct pool *pool = pool_enter();
    struct job_row row = {.job = *job, .is_simulated = !job_ran_for_real(job)};
    unsigned set = parts ? parts : ~0U;
    bool with_paths = set & (REQUEST | TASK) || (set & PROGRESS && job_is_active(job));
    if (store->describe)
        row.words = store->describe(store->describe_context, job, with_paths);
    if (set & PROGRESS) {
        db_count_saved_job(store);
        derive_progress(&row, job);
    }
    if (set & REQUEST)
        row.dependencies = describe_dependencies(&job->request);
    if (parts && with_paths)
        save_paths(store, &row);
    db_update(store, &job_table, &row, parts, job->key);
    pool_leave(pool);
}

void store_save_job(struct store *store, struct job *job)
{
    save(store, job, job->key ? REQUEST | PROGRESS | REASON | END : 0);
    if (!job->key)
        job->key = sqlite3_last_insert_rowid(store->connection);
}

void store_restore_job(struct store *store, const struct job *job)
{
    save(store, job, 0);
}

void store_save_progress(struct store *store, const struct job *job)
{
    save(store, job, PROGRESS | REASON | (job_is_active(job) ? 0 : END));
}

void store_save_task(struct store *store, const struct job *job)
{
    save(store, job, TASK);
}

void store_save_reason(struct store *store, const struct job *job)
{
    save(store, job, REASON);
}

void store_rewrite_jobs(struct store *store, void (*rewrite)(struct job *job, void *context), void *context)
{
    struct numbers keys = db_numbers(store, db_query(store, "SELECT key FROM job"));
    list_each(key, &keys) {
        struct pool *pool = pool_enter();
        struct job_row row = {0};
        db_load(store, &job_table, &row, *key);
        rewrite(&row.job, context);
        db_update(store, &job_table, &row, REWRITTEN, *key);
        pool_leave(pool);
    }
}

void store_rewrite_paths(struct store *store, void (*rewrite)(const char **path, void *context),
                         void *context)
{
    sqlite3_stmt *rows =
        db_query(store, "SELECT key,output_path,error_path FROM job WHERE output_path NOTNULL");
    while (db_next(store, rows)) {
        struct pool *pool = pool_enter();
        const char *output = text_copy(db_text(rows, 1)), *error = text_copy(db_text(rows, 2));
        rewrite(&output, context);
        rewrite(&error, context);
        db_run(store, db_query(store, "UPDATE job SET output_path=:output,error_path=:error WHERE key=:key",
                               DB_INT(":key", sqlite3_column_int64(rows, 0)), DB_TEXT(":output", output),
                               DB_TEXT(":error", error)));
        pool_leave(pool);
    }
}
