#include "slurm/sshare/shares.h"

#include "engine/accounting/fairshare.h"

static double usage_of(struct engine *engine, const struct tree *tree, const struct branch *top)
{
    double usage = 0;

    if (top->own.user || !top->parent)
        return fairshare_usage(engine, top->parent ? top->own.account : NULL, top->own.user);
    list_each(branch, tree)
        if (!(*branch)->own.user && branch_is_within(*branch, top->own.account))
            usage += fairshare_usage(engine, (*branch)->own.account, NULL);
    return usage;
}

static double part_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

struct standing standing_of(struct engine *engine, const struct tree *tree, const struct branch *branch)
{
    struct standing standing = {.usage = usage_of(engine, tree, branch), .level_usage = 1};

    if (!branch->parent)
        return standing;
    list_each(other, tree)
        if ((*other)->parent == branch->parent && (*other)->own.shares != SHARES_OF_PARENT)
            standing.level_shares += (*other)->own.shares;
    standing.shares = branch->own.shares == SHARES_OF_PARENT
                          ? standing_of(engine, tree, branch->parent).shares
                          : part_of((double)branch->own.shares, (double)standing.level_shares);
    standing.level_usage = part_of(standing.usage, usage_of(engine, tree, branch->parent));
    standing.total_usage = part_of(standing.usage, fairshare_usage(engine, NULL, NULL));
    return standing;
}

/* NULL or empty takes any. */
struct owner {
    struct strings accounts;
    const char *user, *qos;
};

static bool owns(const struct owner *owner, const char *account, const char *user, const char *qos)
{
    return (!owner->accounts.count || strings_contain_nocase(&owner->accounts, text_or(account, ""))) &&
           (!owner->user || text_equal(owner->user, user)) && (!owner->qos || text_equal(owner->qos, qos));
}

static void add_consumption(struct consumption *total, const struct consumption *more)
{
    total->seconds += more->seconds;
    total->cpu_seconds += more->cpu_seconds;
    total->gpu_seconds += more->gpu_seconds;
    total->memory_seconds += more->memory_seconds;
    total->node_seconds += more->node_seconds;
    total->billing_seconds += more->billing_seconds;
}

static struct tres in_units_of(const struct consumption *total, double seconds)
{
    return (struct tres){
        .cpus = (int64_t)(total->cpu_seconds / seconds),
        .memory = (int64_t)(total->memory_seconds / seconds),
        .nodes = (int64_t)(total->node_seconds / seconds),
        .billing = (int64_t)(total->billing_seconds / seconds),
        .gpus = (int64_t)(total->gpu_seconds / seconds),
    };
}

static struct load load_of(struct engine *engine, const struct owner *owner)
{
    const struct tallies *tallies = engine_tallies(engine);
    const struct jobs *jobs = engine_allocated(engine);
    struct consumption used = {0};
    struct consumption remaining = {0};
    struct consumption held = {0};
    struct load load = {0};

    list_each(tally, tallies)
        if (owns(owner, (*tally)->account, (*tally)->user, (*tally)->qos)) {
            load.active_jobs += (*tally)->active_jobs;
            add_consumption(&used, &(*tally)->used);
        }
    list_each(item, jobs) {
        const struct job *job = *item;
        if (!owns(owner, job->request.account, job->request.user, job->request.qos))
            continue;
        int64_t elapsed = job_run_time(job, engine->now);
        int64_t left = job_time_limit(job) == UNLIMITED ? 0 : larger_of(0, job_time_limit(job) - elapsed);
        load.running_jobs++;
        consumption_add(&held, &job->allocation.tres, 0, 1);
        consumption_add(&used, &job->allocation.tres, 0, (double)elapsed);
        consumption_add(&remaining, &job->allocation.tres, 0, (double)left);
    }
    load.wall_minutes = used.seconds / MINUTE;
    load.held = in_units_of(&held, 1);
    load.used_minutes = in_units_of(&used, MINUTE);
    load.remaining_minutes = in_units_of(&remaining, MINUTE);
    return load;
}

struct load load_of_branch(struct engine *engine, const struct tree *tree, const struct branch *branch)
{
    struct owner owner = {.user = branch->own.user};

    list_add(&owner.accounts, branch->own.account);
    list_each(other, tree)
        if (!owner.user && !(*other)->own.user && branch_is_within(*other, branch->own.account))
            list_add(&owner.accounts, (*other)->own.account);
    return load_of(engine, &owner);
}

struct load load_of_qos(struct engine *engine, const char *qos)
{
    return load_of(engine, &(struct owner){.qos = qos});
}
