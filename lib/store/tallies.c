#include "store/tallies.h"

#include "base/record.h"
#include "store/tables.h"

static const struct member consumption_members[] = {
    REAL_MEMBER(struct consumption, seconds),      REAL_MEMBER(struct consumption, cpu_seconds),
    REAL_MEMBER(struct consumption, gpu_seconds),  REAL_MEMBER(struct consumption, memory_seconds),
    REAL_MEMBER(struct consumption, node_seconds), REAL_MEMBER(struct consumption, billing_seconds),
    REAL_MEMBER(struct consumption, charge),       {0},
};

const struct member tally_members[] = {
    TEXT_MEMBER(struct tally, user),
    TEXT_MEMBER(struct tally, account),
    TEXT_MEMBER(struct tally, qos),
    TEXT_MEMBER(struct tally, partition),
    NUMBER_MEMBER(struct tally, active_jobs),
    NUMBER_MEMBER(struct tally, ended_jobs),
    RECORD_MEMBER(struct tally, queued, consumption_members),
    RECORD_MEMBER(struct tally, used, consumption_members),
    REAL_MEMBER(struct tally, recent_usage),
    NUMBER_MEMBER(struct tally, decayed_at),
    {0},
};

int64_t tally_key(const struct tally *names)
{
    return (int64_t)text_hash(text_hash(text_hash(text_hash(0, names->user), names->account), names->qos),
                              names->partition);
}

static struct tally *unpack(const char *packed)
{
    struct tally *tally = pool_new(struct tally);
    record_unpack(tally_members, tally, packed);
    return tally;
}

struct tallies store_load_tallies(struct store *store)
{
    struct tallies tallies = {0};
    sqlite3_stmt *rows = db_query(store, "SELECT value FROM tally");
    while (db_next(store, rows))
        list_add(&tallies, unpack(db_text(rows, 0)));
    return tallies;
}

struct tally *store_load_tally(struct store *store, const struct tally *names)
{
    sqlite3_stmt *row =
        db_query(store, "SELECT value FROM tally WHERE key=:key", DB_INT(":key", tally_key(names)));
    struct tally *tally = unpack(db_next(store, row) ? db_text(row, 0) : record_pack(tally_members, names));
    sqlite3_reset(row);
    return tally;
}

void store_save_tally(struct store *store, const struct tally *tally)
{
    db_run(store, db_query(store, "REPLACE INTO tally VALUES(:key,:value)", DB_INT(":key", tally_key(tally)),
                           DB_TEXT(":value", record_pack(tally_members, tally))));
}

void consumption_add(struct consumption *total, const struct tres *tres, double charge_per_hour,
                     double seconds)
{
    total->seconds += seconds;
    total->cpu_seconds += (double)tres->cpus * seconds;
    total->gpu_seconds += (double)tres->gpus * seconds;
    total->memory_seconds += (double)tres->memory * seconds;
    total->node_seconds += (double)tres->nodes * seconds;
    total->billing_seconds += (double)tres->billing * seconds;
    total->charge += charge_per_hour * seconds / HOUR;
}
