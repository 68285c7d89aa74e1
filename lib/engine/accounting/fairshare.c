/* Fair Tree, Slurm's default, ranks all users. At each level of the tree the associations are sorted by their
 * part of the level's shares over their part of its use, and an account's users all come before those of the
 * next account. The factor is the rank over the number of users. Of those that tie, users go first and then
 * accounts by name, and the first user in each has the rank of the one before.
 *
 * The classic formula is 2^(-use / share), where an association's use includes a part of its parent's.
 *
 * Only associations that have had a job are in the tree. The others of a level tie for its top, so one
 * stand-in takes their place, and thousands of idle users cost nothing. Fairshare=0 breaks that tie, at a
 * place that depends on every account's name, so a site that has it gets all its accounts into the tree. */
#include "engine/accounting/fairshare.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "engine/accounting/associations.h"
#include "engine/accounting/books.h"
#include "engine/accounting/decay.h"
#include "engine/memory.h"

/* Use is summed in whole parts of a billing second, so that the order of the terms cannot matter. */
enum { PARTS = 1024 };

struct shareholders {
    LIST_OF(struct shareholder *);
};

struct shareholder {
    struct shareholder *parent;
    struct shareholder
        *level; /* the account within which it competes: its parent, past any Fairshare=parent */
    const struct use *use;
    const char *account;
    bool is_user;
    bool is_listed;  /* the site names it, and so has it in its totals */
    bool is_deleted; /* and so has no share */
    bool is_in_tree;
    int64_t shares;
    int64_t users; /* that it stands for, or that the site lists below it */

    /* An account's */
    int64_t level_shares;
    struct shareholders rivals; /* those that have it as their level */
    struct shareholder *idle;   /* the stand-in among them */

    /* As of the tree's edition */
    int64_t usage;
    double level_factor;
    int64_t rank; /* of an account, what a new user would get in it */
};

struct share_tree {
    struct map by_owner, by_job_names;
    struct shareholders members; /* parents before their children */
    struct shareholder *root;
    size_t uses_seen;
    int64_t users, edition;
};

static struct shareholder *find(struct engine *engine, struct share_tree *tree, const struct owner *owner);

/* ---- The tree. These expect the transaction's pool to be current ---- */

static bool is_listed(const struct association *row)
{
    return !site_is_pattern(row->account) && !site_is_pattern(row->user);
}

static struct shareholder *find_account(struct engine *engine, struct share_tree *tree, const char *account)
{
    return find(engine, tree,
                &(struct owner){text_lower(text_empty(account) ? ROOT_ACCOUNT : account), "", "", ""});
}

static struct shareholder *find(struct engine *engine, struct share_tree *tree, const struct owner *owner)
{
    const struct site *site = engine->site;
    struct shareholder *holder = map_get(&tree->by_owner, owner_key(owner));

    if (holder)
        return holder;
    bool is_user = *owner->user, is_root = !is_user && text_equal(owner->account, ROOT_ACCOUNT);
    const struct association *row =
        !*owner->account ? NULL
        : is_user        ? association_of_user(site, owner->user, owner->account, owner->partition)
                         : site_association(site, owner->account, NULL);
    const struct association *listed = row && is_listed(row) ? row : NULL;

    holder = pool_new(struct shareholder);
    *holder = (struct shareholder){
        .account = text_copy(owner->account),
        .is_user = is_user,
        .is_listed = listed != NULL,
        .is_deleted = association_is_deleted(site, owner),
        .shares = row && !is_root ? row->shares : 1,
        .users = is_user  ? 1
                 : listed ? listed->users_below
                          : 0,
        .level_shares = listed && !is_user ? listed->shares_below : 0,
    };
    map_set(&tree->by_owner, owner_key(owner), holder);
    if (!is_root) {
        struct shareholder *parent = find_account(engine, tree,
                                                  is_user ? owner->account
                                                  : row   ? row->parent
                                                          : NULL);
        holder->parent = parent;
        holder->level = parent->shares == SHARES_OF_PARENT ? parent->level : parent;
    }
    return holder;
}

static int64_t own_shares(const struct shareholder *holder)
{
    return holder->shares == SHARES_OF_PARENT || holder->is_deleted ? 0 : holder->shares;
}

static void join(struct share_tree *tree, struct shareholder *holder)
{
    struct shareholder *level = holder->level;

    if (holder->is_in_tree)
        return;
    holder->is_in_tree = true;
    if (holder->parent)
        join(tree, holder->parent);
    list_add(&tree->members, holder);
    if (!holder->is_user) {
        holder->idle = pool_new(struct shareholder);
        *holder->idle =
            (struct shareholder){.is_user = true, .users = holder->users, .level_factor = INFINITY};
        list_add(&holder->rivals, holder->idle);
    }
    if (!level || holder->is_deleted || (!holder->is_user && holder->shares == SHARES_OF_PARENT))
        return;
    list_add(&level->rivals, holder);
    if (holder->is_listed) {
        level->idle->users -= holder->users;
    } else {
        level->level_shares += own_shares(holder);
        tree->users += holder->users;
    }
}

static struct share_tree *tree_of(struct engine *engine)
{
    if (engine->memory->share_tree)
        return engine->memory->share_tree;

    struct pool *earlier = pool_use(engine->memory->pool);
    struct share_tree *tree = engine->memory->share_tree = pool_new(struct share_tree);
    const struct association *root = site_association(engine->site, ROOT_ACCOUNT, NULL);

    tree->root = find_account(engine, tree, NULL);
    tree->users = tree->root->users;
    tree->edition = -1;
    join(tree, tree->root);
    if (root && root->shareless_below && engine->site->priority.fair_tree)
        site_each_association(row, engine->site)
            if (is_listed(row) && (!row->user || row->shares == 0)) {
                struct owner owner = books_association(engine->site, row->account, row->user, row->partition);
                join(tree, find(engine, tree, &owner));
            }
    pool_use(earlier);
    return tree;
}

static void admit_newcomers(struct engine *engine, struct share_tree *tree)
{
    const struct uses *uses = books_uses(engine);
    struct pool *earlier = pool_use(engine->memory->pool);

    for (; tree->uses_seen < uses->count; tree->uses_seen++) {
        const struct use *use = uses->items[tree->uses_seen];
        if (*use->owner.qos)
            continue;
        struct shareholder *holder = find(engine, tree, &use->owner);
        holder->use = use;
        join(tree, holder);
    }
    pool_use(earlier);
}

static struct shareholder *shareholder_named(struct engine *engine, const char *account, const char *user,
                                             const char *partition)
{
    struct share_tree *tree = tree_of(engine);
    int64_t key = owner_key(&(struct owner){account, user, "", partition});
    struct shareholder *holder = map_get(&tree->by_job_names, key);

    if (!holder) {
        struct pool *earlier = pool_use(engine->memory->pool);
        struct owner owner = books_association(engine->site, account, user, partition);
        holder = find(engine, tree, &owner);
        map_set(&tree->by_job_names, key, holder);
        pool_use(earlier);
    }
    return holder;
}

/* ---- Parts of a level ---- */

static double part_of(int64_t part, int64_t whole)
{
    return whole > 0 ? (double)part / (double)whole : 0;
}

/* One that only a pattern covers, and that has had no job, is shown as if it had just joined. */
static int64_t level_shares(const struct shareholder *holder)
{
    return holder->level->level_shares + (holder->is_listed || holder->is_in_tree ? 0 : own_shares(holder));
}

static double level_factor(const struct shareholder *holder)
{
    if (holder->shares == 0)
        return 0;
    if (holder->shares == SHARES_OF_PARENT || holder->usage == 0)
        return INFINITY;
    return part_of(holder->shares, level_shares(holder)) / part_of(holder->usage, holder->level->usage);
}

/* ---- Fair Tree ---- */

static int compare_rivals(const void *one, const void *other)
{
    const struct shareholder *first = *(struct shareholder *const *)one;
    const struct shareholder *second = *(struct shareholder *const *)other;

    if (first->level_factor != second->level_factor)
        return first->level_factor > second->level_factor ? -1 : 1;
    return first->is_user || second->is_user ? second->is_user - first->is_user
                                             : strcmp(first->account, second->account);
}

/* From one period to the next few change places, and then insertion is much the quickest. */
static void sort_rivals(struct shareholders *rivals)
{
    struct shareholder **items = rivals->items;
    size_t moves = 0;

    for (size_t i = 1; i < rivals->count && moves <= 4 * rivals->count; i++) {
        struct shareholder *moved = items[i];
        size_t at = i;
        for (; at > 0 && compare_rivals(&moved, &items[at - 1]) < 0; at--, moves++)
            items[at] = items[at - 1];
        items[at] = moved;
    }
    if (moves > 4 * rivals->count)
        list_sort(rivals, compare_rivals);
}

struct ranking {
    int64_t unranked; /* users */
    int64_t rank;     /* the last one given */
    bool is_tied;     /* the next user has it too */
};

static void rank_level(struct ranking *ranking, struct shareholder *account)
{
    const struct shareholder *previous = NULL;

    account->rank = ranking->is_tied ? ranking->rank : ranking->unranked;
    sort_rivals(&account->rivals);
    list_each(entry, &account->rivals) {
        struct shareholder *rival = *entry;
        int64_t unranked = ranking->unranked;
        if (previous)
            ranking->is_tied = rival->level_factor == previous->level_factor;
        if (!rival->is_user) {
            rank_level(ranking, rival);
        } else if (rival->users > 0) {
            rival->rank = ranking->rank = ranking->is_tied ? ranking->rank : unranked;
            ranking->unranked -= rival->users;
        }
        if (ranking->unranked < unranked)
            previous = rival;
    }
}

/* ---- The factors ---- */

static struct share_tree *calculate(struct engine *engine)
{
    struct share_tree *tree = tree_of(engine);

    if (tree->edition == books_edition(engine))
        return tree;
    tree->edition = books_edition(engine);
    admit_newcomers(engine, tree);
    list_each(member, &tree->members) {
        struct use_line line = {.since = engine->now};
        if ((*member)->use)
            line = use_line_of((*member)->use, TRES_BILLING, NULL);
        decay_line(engine->site, &line, engine->now);
        (*member)->usage = line.posted > 0 ? (int64_t)fmin(line.posted * PARTS, 0x1p62) : 0;
    }
    for (size_t i = tree->members.count; i-- > 1;) {
        struct shareholder *member = tree->members.items[i];
        member->parent->usage = sum_of(member->parent->usage, member->usage);
    }
    if (!engine->site->priority.fair_tree)
        return tree;
    for (size_t i = 1; i < tree->members.count; i++)
        tree->members.items[i]->level_factor = level_factor(tree->members.items[i]);
    rank_level(&(struct ranking){.unranked = tree->users}, tree->root);
    return tree;
}

static struct standing classic_standing(const struct share_tree *tree, const struct shareholder *holder)
{
    if (!holder->level)
        return (struct standing){.shares = 1, .effective_usage = 1};
    struct standing standing = classic_standing(tree, holder->level);
    if (holder->shares == SHARES_OF_PARENT)
        return standing;
    double part = part_of(own_shares(holder), level_shares(holder));
    double own = part_of(holder->usage, tree->root->usage);
    standing.shares *= part;
    standing.effective_usage = holder->level->level ? own + (standing.effective_usage - own) * part : own;
    return standing;
}

static double factor_of(struct engine *engine, const struct shareholder *holder)
{
    const struct share_tree *tree = calculate(engine);

    if (!engine->site->priority.fair_tree) {
        struct standing standing = classic_standing(tree, holder);
        double dampening = (double)engine->site->priority.dampening;
        return standing.shares > 0 ? exp2(-standing.effective_usage / standing.shares / dampening) : 0;
    }
    while (holder->level && (!holder->is_in_tree || (!holder->is_user && holder->shares == SHARES_OF_PARENT)))
        holder = holder->level;
    return tree->users ? part_of(holder->rank, tree->users) : 1;
}

double fairshare_factor(struct engine *engine, const struct job *job)
{
    if (!engine->site->keeps_accounts)
        return 0;
    return factor_of(engine,
                     shareholder_named(engine, job->request.account, job->request.user, job_partition(job)));
}

struct standing fairshare_standing(struct engine *engine, const struct association *association)
{
    struct shareholder *holder =
        shareholder_named(engine, association->account, association->user, association->partition);
    const struct share_tree *tree = calculate(engine);
    struct standing standing = {.effective_usage = 1};

    if (!engine->site->priority.fair_tree) {
        standing = classic_standing(tree, holder);
    } else if (holder->level) {
        const struct shareholder *sharer = holder->shares == SHARES_OF_PARENT ? holder->level : holder;
        standing.shares = sharer->level ? part_of(sharer->shares, level_shares(sharer)) : 0;
        standing.effective_usage = part_of(holder->usage, holder->level->usage);
        standing.level_factor = level_factor(holder);
    }
    standing.level_shares = holder->level ? level_shares(holder) : 1;
    standing.usage = holder->level ? part_of(holder->usage, tree->root->usage) : 1;
    standing.factor = factor_of(engine, holder);
    return standing;
}
