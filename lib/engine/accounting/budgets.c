/* A site's budgets: what an account may use in all. */
#include "engine/admission/site_rules.h"

/* Charges are sums of fractions of hours, so a budget that is used exactly may seem passed by this much. */
static const double rounding = 1e-6;

static const struct measure {
    const char *resource;
    const char *unit;
    size_t offset;
    double per_hour;
} measures[] = {
    {"charge", "hours", offsetof(struct consumption, charge), 1},
    {"cpu", "core-hours", offsetof(struct consumption, cpu_seconds), HOUR},
    {"gres/gpu", "GPU-hours", offsetof(struct consumption, gpu_seconds), HOUR},
    {"node", "node-hours", offsetof(struct consumption, node_seconds), HOUR},
    {"mem", "megabyte-hours", offsetof(struct consumption, memory_seconds), HOUR},
    {"billing", "billing hours", offsetof(struct consumption, billing_seconds), HOUR},
};

static const struct measure *measure_named(const char *resource)
{
    for (size_t index = 0; index < COUNT_OF(measures); index++)
        if (text_equal(measures[index].resource, resource))
            return &measures[index];
    return NULL;
}

static double hours_in(const struct consumption *consumption, const struct measure *measure)
{
    return *(const double *)((const char *)consumption + measure->offset) / measure->per_hour;
}

static void add_all(struct consumption *total, const struct consumption *more)
{
    total->seconds += more->seconds;
    for (const struct measure *measure = measures; measure < measures + COUNT_OF(measures); measure++)
        *(double *)((char *)total + measure->offset) +=
            *(const double *)((const char *)more + measure->offset);
}

struct spending policy_spending(struct engine *engine, const char *account, const char *user)
{
    const struct tallies *tallies = engine_tallies(engine);
    const struct jobs *allocated = engine_allocated(engine);
    struct spending spending = {0};

    list_each(each, tallies) {
        const struct tally *tally = *each;
        if (text_equal(tally->account, account) && (!user || text_equal(tally->user, user))) {
            add_all(&spending.ended, &tally->used);
            add_all(&spending.promised, &tally->queued);
        }
    }
    list_each(each, allocated) {
        const struct job *job = *each;
        if (!text_equal(text_or(job->request.account, ""), account) ||
            (user && !text_equal(job->request.user, user)))
            continue;
        const struct allocation *held = &job->allocation;
        int64_t elapsed = job_run_time(job, engine->now), limit = job_time_limit(job);
        consumption_add(&spending.running, &held->tres, held->charge_per_hour, (double)elapsed);
        if (limit != UNLIMITED && limit > elapsed && !job->completing)
            consumption_add(&spending.promised, &held->tres, held->charge_per_hour,
                            (double)(limit - elapsed));
    }
    return spending;
}

/* A budget for the account by name, else the last one with a pattern that fits. */
static const struct budget *budget_for(const struct site *site, const char *account)
{
    const struct budget *named = NULL, *fitting = NULL;

    list_each(budget, &site->budgets) {
        if (text_equal_nocase(budget->account, account))
            named = budget;
        else if (text_matches(account, budget->account))
            fitting = budget;
    }
    return named ? named : fitting;
}

static struct allowances bounds_for(const struct site *site, const struct budget *budget, const char *account)
{
    const struct association *association = site_association(site, account, NULL);
    struct allowances bounds = {0};
    bool in_charge = budget && budget->hours > 0;

    if (in_charge)
        list_add(&bounds, (struct allowance){"charge", budget->hours});
    for (size_t index = 0; association && index < association->limits.count; index++) {
        const struct limit *limit = &association->limits.items[index];
        if (limit->scope != SCOPE_GROUP || limit->measure != MEASURE_TRES_MINUTES ||
            !measure_named(limit->resource_name))
            continue;
        double hours = (double)limit->bound * MINUTE / HOUR;
        if (in_charge && (limit->resource == TRES_CPU || limit->resource == TRES_BILLING))
            bounds.items[0].bound = hours;
        else
            list_add(&bounds, (struct allowance){limit->resource_name, hours});
    }
    return bounds;
}

struct allowances policy_allowances(struct engine *engine, const char *account)
{
    const struct budget *budget = budget_for(engine->site, account);
    enum budget_counts counts = budget ? budget->counts : COUNTS_RUNNING;
    struct allowances allowances = bounds_for(engine->site, budget, account);

    if (allowances.count == 0)
        return allowances;
    struct spending spending = policy_spending(engine, account, NULL);
    list_each(allowance, &allowances) {
        const struct measure *measure = measure_named(allowance->resource);
        allowance->used = hours_in(&spending.ended, measure);
        if (counts != COUNTS_ENDED)
            allowance->used += hours_in(&spending.running, measure);
        if (counts == COUNTS_QUEUED)
            allowance->promised = hours_in(&spending.promised, measure);
    }
    return allowances;
}

static bool is_exhausted(const struct allowance *allowance)
{
    return allowance->used > allowance->bound + rounding;
}

/* If every task runs for its whole time limit. */
static struct consumption most_use(const struct site *site, const struct job *job)
{
    struct consumption use = {0};
    double tasks = (double)larger_of(ranges_size(&job->request.array), 1);
    double per_hour = policy_charge_per_hour(site, job, job_partition(job), &job->wanted);

    consumption_add(&use, &job->wanted, per_hour, tasks * (double)job_time_limit(job));
    return use;
}

/* Why the job does not fit, or NULL. */
static const char *shortfall(const struct budget *budget, const struct allowance *allowance,
                             const struct consumption *use)
{
    const struct measure *measure = measure_named(allowance->resource);
    double needed = hours_in(use, measure), left = allowance->bound - allowance->used - allowance->promised;

    if (budget->counts != COUNTS_QUEUED)
        return is_exhausted(allowance) || (allowance->bound == 0 && needed > 0)
                   ? text_format("has used %.2f of its %.2f %s", allowance->used, allowance->bound,
                                 measure->unit)
                   : NULL;
    if (needed == 0 || needed <= left + rounding)
        return NULL;
    return text_format("has %.2f %s left after its running and queued jobs, and this job %s",
                       left > 0 ? left : 0, measure->unit,
                       use->seconds >= (double)UNLIMITED ? "has no time limit"
                                                         : text_format("may use %.2f", needed));
}

bool policy_admit(struct engine *engine, const struct job *job, struct refusal *why)
{
    const char *account = text_or(job->request.account, "");
    const struct budget *budget = budget_for(engine->site, account);

    if (!budget)
        return true;
    struct allowances allowances = policy_allowances(engine, account);
    struct consumption use = most_use(engine->site, job);
    list_each(allowance, &allowances) {
        const char *cause = shortfall(budget, allowance, &use);
        if (!cause)
            continue;
        *why = (struct refusal){
            .kind = REFUSAL_BUDGET,
            .subject = text_format("%s: %s %s", text_or(budget->message, "Quota exceeded"), account, cause),
        };
        return false;
    }
    return true;
}

bool policy_removes_pending(struct engine *engine, const char *account)
{
    const struct budget *budget = budget_for(engine->site, text_or(account, ""));

    if (!budget || budget->on_exhausted != EXHAUSTED_REMOVE)
        return false;
    struct allowances allowances = policy_allowances(engine, text_or(account, ""));
    list_each(allowance, &allowances)
        if (is_exhausted(allowance))
            return true;
    return false;
}
