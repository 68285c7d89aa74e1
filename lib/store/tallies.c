#include "store/tallies.h"

#include <string.h>

#include "store/tables.h"

static const struct member named_members[] = {
    TEXT_MEMBER(struct named_seconds, name), REAL_MEMBER(struct named_seconds, seconds), {0}};

// clang-format off
#define OWNER(type, name) {#name, MEMBER_TEXT, false, offsetof(type, owner.name), sizeof(char *)}
#define OWNER_COLUMNS(type) OWNER(type, account), OWNER(type, user), OWNER(type, qos), OWNER(type, partition)
#define SUM(type, sum, name, kind) {#sum name, MEMBER_REAL, false, offsetof(type, sum.of[kind]), sizeof(double)}
#define SUM_COLUMNS(type, sum)                                                    \
    SUM(type, sum, "_wall", CONSUMED_WALL), SUM(type, sum, "_cpu", TRES_CPU),     \
    SUM(type, sum, "_memory", TRES_MEMORY), SUM(type, sum, "_node", TRES_NODE),   \
    SUM(type, sum, "_billing", TRES_BILLING), SUM(type, sum, "_gpu", TRES_GPU),   \
    {#sum "_named", MEMBER_RECORD, true, offsetof(type, sum.named), sizeof(struct named_seconds), named_members}
// clang-format on

static const struct member tally_members[] = {
    OWNER_COLUMNS(struct tally),
    NUMBER_MEMBER(struct tally, active_jobs),
    NUMBER_MEMBER(struct tally, accruing_jobs),
    NUMBER_MEMBER(struct tally, ended_jobs),
    SUM_COLUMNS(struct tally, queued),
    SUM(struct tally, queued, "_charge", CONSUMED_CHARGE),
    SUM_COLUMNS(struct tally, used),
    SUM(struct tally, used, "_charge", CONSUMED_CHARGE),
    {0},
};

static const struct member use_members[] = {
    OWNER_COLUMNS(struct use),
    NUMBER_MEMBER(struct use, no_decay),
    NUMBER_MEMBER(struct use, running_jobs),
    NUMBER_MEMBER(struct use, since),
    SUM_COLUMNS(struct use, rate),
    SUM_COLUMNS(struct use, posted),
    SUM_COLUMNS(struct use, recent),
    {0},
};

const struct db_table tally_table = {"tally", tally_members, .key = "account,user,qos,partition"};
const struct db_table use_table = {"use", use_members, .key = "account,user,qos,partition"};

int64_t owner_key(const struct owner *owner)
{
    return (int64_t)text_hash(text_hash(text_hash(text_hash(0, owner->user), owner->account), owner->qos),
                              owner->partition);
}

struct tallies store_load_tallies(struct store *store, bool active_only)
{
    struct tallies tallies = {0};
    sqlite3_stmt *rows =
        db_query(store, "SELECT * FROM tally WHERE active_jobs>=:least", DB_INT(":least", active_only));
    while (db_next(store, rows)) {
        list_add(&tallies, pool_new(struct tally));
        db_read(rows, &tally_table, tallies.items[tallies.count - 1]);
    }
    return tallies;
}

struct uses store_load_uses(struct store *store)
{
    struct uses uses = {0};
    sqlite3_stmt *rows = db_query(store, "SELECT * FROM use");
    while (db_next(store, rows)) {
        list_add(&uses, pool_new(struct use));
        db_read(rows, &use_table, uses.items[uses.count - 1]);
    }
    return uses;
}

#define OF_OWNER " WHERE account=:account AND user=:user AND qos=:qos AND partition=:partition"

static bool load(struct store *store, const char *sql, const struct db_table *table, struct owner owner,
                 void *record)
{
    sqlite3_stmt *row = db_query(store, sql, DB_TEXT(":account", owner.account), DB_TEXT(":user", owner.user),
                                 DB_TEXT(":qos", owner.qos), DB_TEXT(":partition", owner.partition));
    if (!db_next(store, row))
        return false;
    db_read(row, table, record);
    sqlite3_reset(row);
    return true;
}

bool store_load_tally(struct store *store, struct tally *tally)
{
    return load(store, "SELECT * FROM tally" OF_OWNER, &tally_table, tally->owner, tally);
}

bool store_load_use(struct store *store, struct use *use)
{
    return load(store, "SELECT * FROM use" OF_OWNER, &use_table, use->owner, use);
}

void store_save_tally(struct store *store, const struct tally *tally)
{
    db_save(store, &tally_table, tally);
}

void store_save_use(struct store *store, const struct use *use)
{
    db_save(store, &use_table, use);
}

/* ---- Sums ---- */

static void add_named(struct consumption *total, const char *name, double seconds)
{
    list_each(named, &total->named)
        if (text_equal(named->name, name)) {
            named->seconds += seconds;
            return;
        }
    list_add(&total->named, (struct named_seconds){text_copy(name), seconds});
}

void consumption_add(struct consumption *total, const struct tres *tres, double charge_per_hour,
                     double seconds)
{
    for (enum tres_kind kind = 0; kind < TRES_OTHER; kind++)
        total->of[kind] += (double)tres_get(tres, kind, NULL) * seconds;
    total->of[CONSUMED_WALL] += seconds;
    total->of[CONSUMED_CHARGE] += charge_per_hour * seconds / HOUR;
    /* A name without a slash is a queue's consumable, which nothing limits over time. */
    list_each(amount, &tres->other)
        if (strchr(amount->name, '/'))
            add_named(total, amount->name, (double)amount->count * seconds);
}

void consumption_merge(struct consumption *total, const struct consumption *more, double factor)
{
    for (int kind = 0; kind < CONSUMED_KINDS; kind++)
        total->of[kind] += more->of[kind] * factor;
    list_each(named, &more->named)
        add_named(total, named->name, named->seconds * factor);
}

void consumption_scale(struct consumption *total, double factor)
{
    for (int kind = 0; kind < CONSUMED_KINDS; kind++)
        total->of[kind] *= factor;
    list_each(named, &total->named)
        named->seconds *= factor;
    if (factor == 0)
        total->named.count = 0;
}

double consumption_get(const struct consumption *total, int kind, const char *name)
{
    if (kind == TRES_OTHER)
        list_each(named, &total->named)
            if (text_equal(named->name, name))
                return named->seconds;
    return total->of[kind];
}
