#include "store/waits.h"

#include "store/tables.h"

/* In place of a topic. A dependency's note is its negated state. */
enum { NOTE_OF_TASK = -DEPENDENCY_FAILED - 1 };

static const struct member wait_members[] = {
    NUMBER_MEMBER(struct wait, job),
    NUMBER_MEMBER(struct wait, topic),
    NUMBER_MEMBER(struct wait, task),
    NUMBER_MEMBER(struct wait, position),
    ENUM_MEMBER(struct wait, kind, AFTER_NAMESAKES),
    NUMBER_MEMBER(struct wait, is_alternative),
    {0},
};

const struct db_table wait_table = {"wait", wait_members, .key = "job,topic,task,position",
                                    .indexes = "CREATE INDEX wait_topic ON wait(topic,task)"};

int64_t topic_of(enum topic_kind kind, int64_t subject)
{
    return subject * TOPIC_KINDS + kind;
}

void store_add_wait(struct store *store, const struct wait *wait)
{
    db_save(store, &wait_table, wait);
}

bool store_is_awaited(struct store *store, int64_t topic)
{
    return db_number(store, db_query(store, "SELECT 1 FROM wait WHERE topic=:topic", DB_INT(":topic", topic)),
                     0);
}

int64_t store_first_waiting(struct store *store, int64_t topic)
{
    return db_number(store,
                     db_query(store, "SELECT job FROM wait WHERE topic=:topic AND task=:task ORDER BY job",
                              DB_INT(":topic", topic), DB_INT(":task", NO_TASK)),
                     0);
}

void store_remove_wait(struct store *store, int64_t job_key, int64_t topic)
{
    db_run(store, db_query(store, "DELETE FROM wait WHERE job=:job AND topic=:topic", DB_INT(":job", job_key),
                           DB_INT(":topic", topic)));
}

#define TASKS_OF_TOPIC "FROM wait WHERE topic=:topic AND task BETWEEN :first AND :last"
#define TOPIC_VALUES DB_INT(":topic", topic), DB_INT(":first", first), DB_INT(":last", last)

struct waits store_find_waits(struct store *store, int64_t topic, int64_t first, int64_t last)
{
    struct waits waits = {0};
    if (!store_is_awaited(store, topic))
        return waits;
    sqlite3_stmt *rows = db_query(store, "SELECT * " TASKS_OF_TOPIC " ORDER BY +job", TOPIC_VALUES);
    while (db_next(store, rows)) {
        struct wait wait = {0};
        db_read(rows, &wait_table, &wait);
        list_add(&waits, wait);
    }
    return waits;
}

struct waits store_take_waits(struct store *store, int64_t topic, int64_t first, int64_t last)
{
    struct waits waits = store_find_waits(store, topic, first, last);
    if (waits.count)
        db_run(store, db_query(store, "DELETE " TASKS_OF_TOPIC, TOPIC_VALUES));
    return waits;
}

bool store_job_waits(struct store *store, int64_t job_key)
{
    return db_number(
        store, db_query(store, "SELECT 1 FROM wait WHERE job=:job AND topic>=0", DB_INT(":job", job_key)), 0);
}

void store_clear_waits(struct store *store, int64_t job_key)
{
    db_run(store, db_query(store, "DELETE FROM wait WHERE job=:job", DB_INT(":job", job_key)));
}

void store_note_dependency(struct store *store, const struct wait *wait, enum dependency_state state)
{
    store_add_wait(store, &(struct wait){wait->job, -(int64_t)state, NO_TASK, wait->position});
}

void store_apply_notes(struct store *store, struct job *job)
{
    struct dependencies *all = &job->request.dependencies;
    if (job->state != JOB_PENDING || !all->count)
        return;
    sqlite3_stmt *notes = db_query(
        store, "SELECT position,-topic FROM wait WHERE job=:job AND topic<0 AND position BETWEEN 0 AND :last",
        DB_INT(":job", job->key), DB_INT(":last", (int64_t)all->count - 1));
    while (db_next(store, notes))
        all->items[sqlite3_column_int64(notes, 0)].state =
            sqlite3_column_int(notes, 1) == DEPENDENCY_MET ? DEPENDENCY_MET : DEPENDENCY_FAILED;
}

static sqlite3_stmt *task_notes(struct store *store, int64_t job_key)
{
    return db_query(store, "SELECT task FROM wait WHERE job=:job AND topic=:topic", DB_INT(":job", job_key),
                    DB_INT(":topic", NOTE_OF_TASK));
}

bool store_note_task(struct store *store, int64_t job_key, int64_t task)
{
    bool is_first = db_number(store, task_notes(store, job_key), NO_TASK) == NO_TASK;
    store_add_wait(store, &(struct wait){job_key, NOTE_OF_TASK, task, NO_POSITION});
    return is_first;
}

struct numbers store_noted_tasks(struct store *store, int64_t job_key)
{
    return db_numbers(store, task_notes(store, job_key));
}

#define NAMESAKES "SELECT key FROM job WHERE user=:user AND name=:name AND "
#define NAMES DB_TEXT(":user", job->request.user), DB_TEXT(":name", job->request.name)

/* The nearest, so that in a chain each end wakes one job. */
int64_t store_namesake_ahead(struct store *store, const struct job *job)
{
    int64_t older =
        db_number(store,
                  db_query(store, NAMESAKES ACTIVE " AND key<:key AND +id<:id ORDER BY key DESC", NAMES,
                           DB_INT(":key", job->key ? job->key : UNLIMITED), DB_INT(":id", job->id)),
                  0);
    return older ? older
                 : db_number(store,
                             db_query(store, NAMESAKES "subqueue=:allocated", NAMES,
                                      DB_INT(":allocated", SUBQUEUE_ALLOCATED)),
                             0);
}
