#include "store/waits.h"

#include "store/db.h"

int64_t topic_of(enum topic_kind kind, int64_t subject)
{
    return (int64_t)((uint64_t)subject * TOPIC_KINDS + kind);
}

void store_add_wait(struct store *store, int64_t topic, int64_t job_key)
{
    db_run(store, db_query(store, "INSERT OR IGNORE INTO wait VALUES(:topic,:job)", DB_INT(":topic", topic),
                           DB_INT(":job", job_key)));
}

void store_remove_wait(struct store *store, int64_t topic, int64_t job_key)
{
    db_run(store, db_query(store, "DELETE FROM wait WHERE topic=:topic AND job=:job", DB_INT(":topic", topic),
                           DB_INT(":job", job_key)));
}

struct numbers store_find_waits(struct store *store, int64_t topic)
{
    return db_numbers(store, db_query(store, "SELECT job FROM wait WHERE topic=:topic ORDER BY job",
                                      DB_INT(":topic", topic)));
}

struct numbers store_take_waits(struct store *store, int64_t topic)
{
    struct numbers keys = store_find_waits(store, topic);
    if (keys.count)
        db_run(store, db_query(store, "DELETE FROM wait WHERE topic=:topic", DB_INT(":topic", topic)));
    return keys;
}
