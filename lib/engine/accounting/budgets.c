#include "engine/accounting/budgets.h"

#include "base/list_search.h"
#include "engine/accounting/books.h"
#include "engine/admission/site_rules.h"

/* Charges are sums of fractions of hours, so a budget that is used exactly may seem passed by this much. */
static const double rounding = 1e-6;

static const char *const units[CONSUMED_KINDS] = {
    [TRES_CPU] = "core-hours",        [TRES_MEMORY] = "megabyte-hours", [TRES_NODE] = "node-hours",
    [TRES_BILLING] = "billing hours", [TRES_GPU] = "GPU-hours",         [CONSUMED_CHARGE] = "hours",
};

static const char *unit_of(const struct allowance *allowance)
{
    return units[allowance->kind] ? units[allowance->kind] : text_format("hours of %s", allowance->resource);
}

static double hours_in(const struct consumption *consumption, const struct allowance *allowance)
{
    double sum = consumption_get(consumption, allowance->kind, allowance->resource);
    return allowance->kind == CONSUMED_CHARGE ? sum : sum / HOUR;
}

static void spend(struct consumption *total, const struct site *site, const struct job *job,
                  const struct tres *tres, double charge_per_hour, double seconds)
{
    consumption_add(total, tres, 0, seconds * books_usage_factor(site, job->request.qos));
    total->of[CONSUMED_CHARGE] += charge_per_hour * seconds / HOUR;
}

void spending_add_tally(struct spending *spending, const struct site *site, const struct tally *tally)
{
    double charge = spending->promised.of[CONSUMED_CHARGE] + tally->queued.of[CONSUMED_CHARGE];

    spending->jobs += tally->active_jobs + tally->ended_jobs;
    consumption_merge(&spending->used, &tally->used, 1);
    if (tally->active_jobs > 0)
        consumption_merge(&spending->promised, &tally->queued, books_usage_factor(site, tally->qos));
    spending->promised.of[CONSUMED_CHARGE] = charge;
}

void spending_add_job(struct spending *spending, const struct engine *engine, const struct job *job)
{
    const struct allocation *held = &job->allocation;
    int64_t elapsed = job_run_time(job, engine->now), limit = job_time_limit(job);

    spend(&spending->used, engine->site, job, &held->tres, held->charge_per_hour, (double)elapsed);
    if (limit != UNLIMITED && limit > elapsed && !job->completing)
        spend(&spending->promised, engine->site, job, &held->tres, held->charge_per_hour,
              (double)(limit - elapsed));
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
        list_add(&bounds, (struct allowance){"charge", CONSUMED_CHARGE, budget->hours});
    for (size_t index = 0; association && index < association->limits.count; index++) {
        const struct limit *limit = &association->limits.items[index];
        if (limit->scope != SCOPE_GROUP || limit->measure != MEASURE_TRES_MINUTES)
            continue;
        double hours = (double)limit->bound * MINUTE / HOUR;
        if (in_charge && (limit->resource == TRES_CPU || limit->resource == TRES_BILLING))
            bounds.items[0].bound = hours;
        else
            list_add(&bounds, (struct allowance){limit->resource_name, (int)limit->resource, hours});
    }
    return bounds;
}

struct allowances budgets_allowances(struct engine *engine, const char *account)
{
    const struct budget *budget = budget_for(engine->site, account);
    enum budget_counts counts = budget ? budget->counts : COUNTS_RUNNING;
    struct allowances allowances = bounds_for(engine->site, budget, account);
    struct spending spending = {0};

    if (allowances.count == 0)
        return allowances;
    list_each(tally, engine_tallies(engine))
        if (text_equal((*tally)->account, account))
            spending_add_tally(&spending, engine->site, *tally);
    if (counts != COUNTS_ENDED)
        list_each(job, engine_allocated(engine))
            if (text_equal(text_or((*job)->request.account, ""), account))
                spending_add_job(&spending, engine, *job);
    list_each(allowance, &allowances) {
        allowance->used = hours_in(&spending.used, allowance);
        allowance->promised = counts == COUNTS_QUEUED ? hours_in(&spending.promised, allowance) : 0;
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

    spend(&use, site, job, &job->wanted, per_hour, tasks * (double)job_time_limit(job));
    return use;
}

/* Why the job does not fit, or NULL. */
static const char *shortfall(const struct budget *budget, const struct allowance *allowance,
                             const struct consumption *use)
{
    double needed = hours_in(use, allowance), left = allowance->bound - allowance->used - allowance->promised;

    if (budget->counts != COUNTS_QUEUED)
        return is_exhausted(allowance) || (allowance->bound == 0 && needed > 0)
                   ? text_format("has used %.2f of its %.2f %s", allowance->used, allowance->bound,
                                 unit_of(allowance))
                   : NULL;
    if (needed == 0 || needed <= left + rounding)
        return NULL;
    return text_format("has %.2f %s left after its running and queued jobs, and this job %s",
                       left > 0 ? left : 0, unit_of(allowance),
                       use->of[CONSUMED_WALL] >= (double)UNLIMITED ? "has no time limit"
                                                                   : text_format("may use %.2f", needed));
}

bool budgets_admit(struct engine *engine, const struct job *job, struct refusal *why)
{
    const char *account = text_or(job->request.account, "");
    const struct budget *budget = budget_for(engine->site, account);

    if (!budget)
        return true;
    struct allowances allowances = budgets_allowances(engine, account);
    struct consumption use = most_use(engine->site, job);
    list_each(allowance, &allowances) {
        const char *cause = shortfall(budget, allowance, &use);
        if (cause)
            return refusal_set(
                why, REFUSAL_BUDGET,
                text_format("%s: %s %s", text_or(budget->message, "Quota exceeded"), account, cause));
    }
    return true;
}

bool budgets_remove_pending(struct engine *engine, const char *account)
{
    const struct budget *budget = budget_for(engine->site, text_or(account, ""));

    if (!budget || budget->on_exhausted != EXHAUSTED_REMOVE)
        return false;
    struct allowances allowances = budgets_allowances(engine, text_or(account, ""));
    return list_any(allowance, &allowances, is_exhausted(allowance));
}
