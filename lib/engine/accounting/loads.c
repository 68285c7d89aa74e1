#include "engine/accounting/loads.h"

#include <math.h>

#include "engine/accounting/associations.h"
#include "engine/accounting/books.h"
#include "engine/accounting/decay.h"
#include "engine/accounting/limits.h"

/* True if the owner is new. */
static bool add(struct map *loads, const struct owner *owner, const struct load *more)
{
    struct load *load = map_get(loads, owner_key(owner));
    bool is_new = !load;

    if (is_new)
        map_set(loads, owner_key(owner), load = pool_new(struct load));
    load->running_jobs += more->running_jobs;
    load->active_jobs += more->active_jobs;
    load->accruing_jobs += more->accruing_jobs;
    consumption_merge(&load->held, &more->held, 1);
    consumption_merge(&load->used, &more->used, 1);
    consumption_merge(&load->remaining, &more->remaining, 1);
    return is_new;
}

static void add_upwards(struct map *loads, const struct site *site, const struct owner *owner,
                        const struct load *more)
{
    struct lineage lineage = {0};

    if (*owner->user || *owner->qos)
        add(loads, owner, more);
    if (!*owner->qos)
        lineage_find(site, NULL, *owner->account ? owner->account : ROOT_ACCOUNT, NULL, &lineage);
    for (size_t i = 0; i < lineage.count; i++)
        add(loads, &(struct owner){.account = text_lower(lineage.items[i].account)}, more);
}

static void add_jobs(struct map *loads, const struct site *site, struct owner names, const struct load *more)
{
    struct owners owners = books_owners(site, &names);

    list_each(owner, &owners) {
        add_upwards(loads, site, owner, more);
        if (!*owner->qos)
            continue;
        struct load *qos = map_get(loads, owner_key(owner));
        const char *account = owners.items[0].account;
        if (add(loads, &(struct owner){.qos = owner->qos, .user = names.user}, more))
            list_add(&qos->users, names.user);
        if (*account && add(loads, &(struct owner){.qos = owner->qos, .account = account}, more))
            list_add(&qos->accounts, account);
    }
}

struct map loads_gather(struct engine *engine)
{
    const struct site *site = engine->site;
    struct map loads = {0};

    list_each(entry, books_uses(engine)) {
        struct use use = {.no_decay = (*entry)->no_decay, .since = (*entry)->since};
        consumption_merge(&use.rate, &(*entry)->rate, 1);
        consumption_merge(&use.posted, &(*entry)->posted, 1);
        consumption_merge(&use.recent, &(*entry)->recent, 1);
        decay_use(site, &use, engine->now);
        consumption_merge(&use.posted, &use.recent, 1);
        add_upwards(&loads, site, &(*entry)->owner, &(struct load){.used = use.posted});
    }
    list_each(tally, engine_tallies(engine))
        add_jobs(
            &loads, site, (*tally)->owner,
            &(struct load){.active_jobs = (*tally)->active_jobs, .accruing_jobs = (*tally)->accruing_jobs});
    list_each(entry, engine_allocated(engine)) {
        const struct job *job = *entry;
        const struct tres *tres = &job->allocation.tres;
        double factor = books_usage_factor(site, job->request.qos);
        int64_t elapsed = job_run_time(job, engine->now);
        int64_t posted = job_run_time(job, books_calculation_time(engine));
        struct load load = {.running_jobs = 1};
        consumption_add(&load.held, tres, 0, 1);
        consumption_add(&load.used, tres, 0, factor * (double)(posted - elapsed));
        consumption_add(&load.remaining, tres, 0,
                        factor * (double)(limits_span(job_time_limit(job)) - posted));
        add_jobs(&loads, site, books_names(job), &load);
    }
    return loads;
}

const struct load *loads_find(const struct map *loads, struct owner owner)
{
    static const struct load none;

    owner.account = text_lower(text_or(owner.account, ""));
    owner.qos = text_lower(text_or(owner.qos, ""));
    const struct load *load = map_get(loads, owner_key(&owner));
    return load ? load : &none;
}

const struct load *loads_of_association(const struct map *loads, const struct association *association)
{
    return loads_find(loads,
                      (struct owner){association->account, association->user, NULL, association->partition});
}

static int64_t whole_units(double sum, double unit)
{
    /* A fractional UsageFactor must not leave a whole number just short of itself. */
    return (int64_t)fmin(fmax(sum + 1e-6, 0) / unit, 0x1p62);
}

struct tres loads_in_units(const struct consumption *sum, double seconds)
{
    struct tres tres = {whole_units(sum->of[TRES_CPU], seconds), whole_units(sum->of[TRES_MEMORY], seconds),
                        whole_units(sum->of[TRES_NODE], seconds), whole_units(sum->of[TRES_BILLING], seconds),
                        whole_units(sum->of[TRES_GPU], seconds)};

    list_each(named, &sum->named)
        amounts_add(&tres.other, named->name, whole_units(named->seconds, seconds));
    return tres;
}
