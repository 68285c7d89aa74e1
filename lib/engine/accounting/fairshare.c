/* The factor is 2^(-usage / share), both as fractions of the whole. The usage of a user's account counts
 * too, so that a busy project's idle member does not go ahead of an idle project's. */
#include "engine/accounting/fairshare.h"

#include <math.h>

#include "engine/accounting/books.h"
#include "engine/memory.h"

/* During a long jump of the clock the standings are worked out again only this often. */
enum { REFRESH_PERIOD = 5 * MINUTE, REFRESH_CHANGES = 200 };

/* Of an account, or of one user in it. */
struct standing {
    uint64_t hash;
    const char *account, *user;
    size_t parent; /* the account's index, for a user */
    double usage, shares, shares_below;
};

struct standings {
    LIST_OF(struct standing);
    double usage, shares;
    int64_t time, changes;
};

static uint64_t hash_names(const char *account, const char *user)
{
    return user ? text_hash(text_hash(0, account), user) : text_hash(1, account);
}

static size_t standing_index(struct engine *engine, const char *account, const char *user)
{
    struct standings *all = engine->memory->standings;
    uint64_t hash = hash_names(account, user);

    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].hash == hash)
            return i;

    const struct association *association = site_association(engine->site, account, user);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct standing standing = {.hash = hash, .account = text_copy(account), .user = text_copy(user)};
    standing.shares = association && association->shares > 0 ? (double)association->shares : 1;
    if (user) {
        standing.parent = standing_index(engine, account, NULL);
        all->items[standing.parent].shares_below += standing.shares;
    } else {
        all->shares += standing.shares;
    }
    list_add(all, standing);
    pool_use(earlier);
    return all->count - 1;
}

static void add_usage(struct engine *engine, const char *account, const char *user, double usage)
{
    size_t index = standing_index(engine, text_or(account, ""), user);
    struct standings *all = engine->memory->standings;
    all->items[index].usage += usage;
    all->items[all->items[index].parent].usage += usage;
    all->usage += usage;
}

static const struct standings *standings_of(struct engine *engine)
{
    struct standings *all = engine->memory->standings;
    if (all && (engine->now < all->time + REFRESH_PERIOD ||
                engine->memory->changes < all->changes + REFRESH_CHANGES))
        return all;
    if (!all) {
        struct pool *earlier = pool_use(engine->memory->pool);
        all = engine->memory->standings = pool_new(struct standings);
        pool_use(earlier);
    }
    all->time = engine->now;
    all->changes = engine->memory->changes;
    all->usage = 0;
    list_each(standing, all)
        standing->usage = 0;

    const struct tallies *tallies = engine_tallies(engine);
    const struct jobs *running = engine_allocated(engine);
    list_each(tally, tallies)
        add_usage(engine, (*tally)->account, (*tally)->user, books_recent_usage(engine, *tally));
    list_each(job, running)
        add_usage(engine, (*job)->request.account, (*job)->request.user,
                  (double)job_run_time(*job, engine->now) * (double)(*job)->allocation.tres.billing);
    return all;
}

int64_t fairshare_edition(struct engine *engine)
{
    return standings_of(engine)->changes;
}

double fairshare_usage(struct engine *engine, const char *account, const char *user)
{
    const struct standings *all = standings_of(engine);
    double usage = 0;
    list_each(standing, all)
        if (standing->user && (!account || text_equal(account, standing->account)) &&
            (!user || text_equal(user, standing->user)))
            usage += standing->usage;
    return usage;
}

double fairshare_factor(struct engine *engine, const char *account, const char *user)
{
    const struct standings *all = standings_of(engine);
    size_t index = standing_index(engine, text_or(account, ""), user);
    const struct standing *own = &all->items[index];
    const struct standing *group = user ? &all->items[own->parent] : own;

    if (all->usage <= 0)
        return 1;
    double part = user ? own->shares / group->shares_below : 1;
    /* An account that nobody named is no group. */
    double others = text_empty(account) ? 0 : (group->usage - own->usage) * part;
    return exp2(-((own->usage + others) / all->usage) / (part * group->shares / all->shares));
}
