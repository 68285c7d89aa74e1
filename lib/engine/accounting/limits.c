#include "engine/accounting/limits.h"

#include <math.h>

#include "base/map.h"
#include "engine/accounting/books.h"
#include "engine/accounting/bounds.h"
#include "engine/accounting/decay.h"
#include "engine/admission/admission.h"
#include "engine/scheduler/nodes/demand.h"

/* A rate is in thousandths, so that its sums do not depend on the order in which jobs came and went. They are
 * unsigned, since they may wrap around on the way to a small result. */
enum { RATE_PARTS = 1000 };

#define CENTURY (INT64_C(36500) * DAY)

/* What the jobs under one bound hold. */
struct counter {
    struct bound bound;
    int64_t held;
    int64_t *jobs_on_node; /* for a bound on nodes, which counts a shared node once */

    /* For a bound on minutes */
    uint64_t rate; /* what the running jobs hold, times their UsageFactor */
    uint64_t due;  /* less rate * t, it is what the jobs may still use at time t */
    uint64_t late; /* rate * the time from the calculation at `late_after` to the starts that followed it */
    int64_t late_after;
    struct uses uses; /* those of the books that count towards it */
    size_t uses_seen;
    struct use_line past; /* their sum, which stands for the rest of its second and edition */
    int64_t edition;
};

/* The bounds of all jobs that have the same user, account, QoS and partition. */
struct plan {
    struct bounds bounds;
    struct counter **counters; /* beside the bounds; NULL for one that concerns a single job */
};

struct ledger {
    struct engine *engine;
    struct pool *pool;
    struct map plans, counters;
    int64_t *licenses; /* in use, as site.licenses */
};

struct ledger *ledger_create(struct engine *engine)
{
    struct ledger *ledger = pool_new(struct ledger);

    ledger->engine = engine;
    ledger->pool = pool_current();
    ledger->licenses = pool_array(engine->site->licenses.count, sizeof *ledger->licenses);
    return ledger;
}

static struct counter *counter_for(struct ledger *ledger, const struct bound *bound)
{
    const struct limit *limit = bound->limit;

    if (limit->scope == SCOPE_JOB || limit->scope == SCOPE_NODE || limit->measure == MEASURE_SUBMITTED_JOBS)
        return NULL;
    int64_t key = (int64_t)text_hash(text_hash(text_hash((uintptr_t)bound->source, "limit"), bound->user),
                                     bound->account);
    struct counter *counter = map_get(&ledger->counters, key);
    if (counter)
        return counter;
    counter = pool_new(struct counter);
    counter->bound = *bound;
    if (limit->measure == MEASURE_TRES && limit->resource == TRES_NODE)
        counter->jobs_on_node = pool_array(ledger->engine->site->nodes.count, sizeof *counter->jobs_on_node);
    map_set(&ledger->counters, key, counter);
    return counter;
}

static const struct plan *plan_for(struct ledger *ledger, const struct request *request,
                                   const struct partition *partition)
{
    int64_t key = owner_key(
        &(struct owner){request->account, request->user, request->qos, partition ? partition->name : NULL});
    struct plan *plan = map_get(&ledger->plans, key);

    if (plan)
        return plan;
    struct pool *callers = pool_use(ledger->pool);
    const struct request names = {.user = text_copy(request->user),
                                  .account = text_copy(request->account),
                                  .qos = text_copy(request->qos)};
    plan = pool_new(struct plan);
    plan->bounds = bounds_find(ledger->engine->site, &names, partition);
    plan->counters = pool_array(plan->bounds.count, sizeof(struct counter *));
    for (size_t i = 0; i < plan->bounds.count; i++)
        plan->counters[i] = counter_for(ledger, &plan->bounds.items[i]);
    map_set(&ledger->plans, key, plan);
    pool_use(callers);
    return plan;
}

/* ---- Counting ---- */

int64_t limits_span(int64_t time_limit)
{
    return smaller_of(time_limit, INT64_C(365) * DAY);
}

static bool is_on_minutes(const struct limit *limit)
{
    return limit->measure == MEASURE_TRES_MINUTES || limit->measure == MEASURE_TRES_RUN_MINUTES ||
           limit->measure == MEASURE_WALL;
}

static int64_t amount_held(const struct limit *limit, const struct tres *tres)
{
    bool counts_jobs = limit->measure == MEASURE_RUNNING_JOBS || limit->measure == MEASURE_WALL;

    return counts_jobs ? 1 : tres_get(tres, limit->resource, limit->resource_name);
}

static void count_nodes(struct counter *counter, const struct allocation *allocation, int sign)
{
    list_each(share, &allocation->shares) {
        int64_t *jobs = &counter->jobs_on_node[share->node];
        counter->held -= *jobs > 0;
        *jobs += sign;
        counter->held += *jobs > 0;
    }
}

static void count_minutes(const struct engine *engine, struct counter *counter, const struct job *job,
                          double amount, int sign)
{
    uint64_t rate = (uint64_t)(sign * (int64_t)fmin(amount * RATE_PARTS + 0.5, 0x1p62));
    int64_t span = limits_span(job_time_limit(job)), start = job->start_time + job->suspended_seconds;
    int64_t calculated = books_calculation_time(engine);

    if (job->state != JOB_RUNNING) {
        counter->due += rate * (uint64_t)(span - job_run_time(job, engine->now));
        return;
    }
    if (counter->late_after != calculated)
        counter->late = 0;
    counter->late_after = calculated;
    counter->late += rate * (uint64_t)larger_of(start - calculated, 0);
    counter->rate += rate;
    counter->due += rate * (uint64_t)(start + span);
}

void ledger_count(struct ledger *ledger, const struct job *job, int sign)
{
    const struct site *site = ledger->engine->site;

    for (size_t i = 0; job->request.licenses.count > 0 && i < site->licenses.count; i++)
        ledger->licenses[i] += sign * amounts_get(&job->request.licenses, site->licenses.items[i].name);
    if (!site->enforce.limits)
        return;
    const struct plan *plan =
        plan_for(ledger, &job->request, site_partition(site, job->allocation.partition));
    for (size_t i = 0; i < plan->bounds.count; i++) {
        struct counter *counter = plan->counters[i];
        if (!counter)
            continue;
        int64_t amount = amount_held(counter->bound.limit, &job->allocation.tres);
        if (counter->jobs_on_node)
            count_nodes(counter, &job->allocation, sign);
        else if (is_on_minutes(counter->bound.limit))
            count_minutes(ledger->engine, counter, job, (double)amount * plan->bounds.usage_factor, sign);
        else
            counter->held += sign * amount;
    }
}

/* ---- Limits on minutes ---- */

static void find_uses(struct ledger *ledger, struct counter *counter)
{
    const struct bound *bound = &counter->bound;
    struct pool *callers = pool_use(ledger->pool);

    if (bound->owner != OWNER_QOS) {
        const struct uses *all = books_uses(ledger->engine);
        for (; counter->uses_seen < all->count; counter->uses_seen++) {
            struct use *use = all->items[counter->uses_seen];
            if (!*use->owner.qos && bound_covers(ledger->engine->site, bound, &use->owner) &&
                (!bound->user || text_equal(text_or(bound->partition, ""), use->owner.partition)))
                list_add(&counter->uses, use);
        }
    } else if (counter->uses.count == 0) {
        list_add(&counter->uses, books_qos_use(ledger->engine, bound->owner_name));
    }
    pool_use(callers);
}

/* What the books have up to now, summed in whole thousandths so that their order cannot matter. */
static struct use_line past_use(struct ledger *ledger, struct counter *counter)
{
    const struct limit *limit = counter->bound.limit;
    int kind = limit->measure == MEASURE_WALL ? CONSUMED_WALL : (int)limit->resource;
    struct engine *engine = ledger->engine;
    struct use_line *sum = &counter->past;

    if (limit->measure == MEASURE_TRES_RUN_MINUTES)
        return (struct use_line){.since = engine->now};
    if (sum->since != engine->now || counter->edition != books_edition(engine)) {
        find_uses(ledger, counter);
        *sum = (struct use_line){.since = engine->now};
        counter->edition = books_edition(engine);
        list_each(use, &counter->uses) {
            struct use_line line = use_line_of(*use, kind, limit->resource_name);
            decay_line(engine->site, &line, engine->now);
            sum->posted += rint((line.posted + line.recent) * RATE_PARTS);
            sum->no_decay = line.no_decay;
        }
        sum->posted /= RATE_PARTS;
    }
    sum->rate = (double)(int64_t)counter->rate / RATE_PARTS;
    return *sum;
}

/* What counts against the limit at `time`, in its own unit, if the same jobs run until then. On a safe site
 * GrpTRESMins includes all that they may still use. Otherwise their use counts once it is posted. */
static int64_t minutes_used(const struct ledger *ledger, const struct counter *counter, struct use_line past,
                            int64_t time)
{
    const struct site *site = ledger->engine->site;
    const struct limit *limit = counter->bound.limit;
    int64_t calculated = larger_of(decay_period_start(site, time), books_calculation_time(ledger->engine));
    uint64_t late = counter->late_after == calculated ? counter->late : 0;
    uint64_t remaining = counter->due - counter->rate * (uint64_t)time;
    uint64_t unposted = counter->rate * (uint64_t)(time - calculated) - late;
    uint64_t running = limit->measure == MEASURE_TRES_RUN_MINUTES             ? remaining + unposted
                       : site->enforce.safe && limit->measure != MEASURE_WALL ? remaining
                                                                              : -unposted;

    decay_line(site, &past, time);
    double seconds = past.posted + past.recent + ((double)(int64_t)running + 0.5) / RATE_PARTS;
    return (int64_t)fmin(fmax(limit->measure == MEASURE_WALL ? seconds : seconds / MINUTE, 0), 0x1p62);
}

/* ---- Testing ---- */

struct trial {
    const struct tres *tres;
    const struct allocation *allocation; /* NULL before placement */
    int64_t seconds;
    bool before_placement_only;
};

static int64_t counted_time(const struct site *site, const struct bounds *bounds, const struct job *job,
                            const struct partition *partition)
{
    int64_t seconds = admission_time_limit(site, job, partition);

    return bounds->weighs_time_limit && seconds != UNLIMITED
               ? (int64_t)fmin((double)seconds * bounds->usage_factor, 0x1p62)
               : seconds;
}

/* Before placement, all that is sure is that the job needs its own number of nodes. */
static bool breaks_node_count(const struct bound *bound, const struct counter *counter,
                              const struct trial *trial, struct limit_hit *hit)
{
    int64_t new_nodes = 0;

    if (!trial->allocation)
        return bound_is_broken(bound, 0, trial->tres->nodes, hit);
    list_each(share, &trial->allocation->shares)
        new_nodes += counter->jobs_on_node[share->node] == 0;
    return bound_is_broken(bound, counter->held, new_nodes, hit);
}

/* A safe site starts only what can finish within GrpTRESMins or GrpWall. Any other, while some is left. */
static bool must_fit(const struct site *site, const struct limit *limit)
{
    return site->enforce.safe || (limit->measure != MEASURE_TRES_MINUTES && limit->measure != MEASURE_WALL);
}

static bool breaks(struct ledger *ledger, const struct bound *bound, struct counter *counter,
                   const struct trial *trial, struct limit_hit *hit)
{
    if (counter && counter->jobs_on_node)
        return breaks_node_count(bound, counter, trial, hit);
    if (!counter || !is_on_minutes(bound->limit))
        return bound_is_broken(bound, counter ? counter->held : 0,
                               bound_asked(bound, trial->tres, trial->seconds), hit);
    int64_t asked = bound_asked(bound, trial->tres, limits_span(trial->seconds));
    if (!must_fit(ledger->engine->site, bound->limit))
        asked = smaller_of(asked, 1);
    return asked > 0 &&
           bound_is_broken(bound,
                           minutes_used(ledger, counter, past_use(ledger, counter), ledger->engine->now),
                           asked, hit);
}

static bool breaks_any(struct ledger *ledger, const struct job *job, const struct partition *partition,
                       struct trial trial, struct limit_hit *hit)
{
    if (!ledger->engine->site->enforce.limits)
        return false;
    const struct plan *plan = plan_for(ledger, &job->request, partition);
    if (plan->bounds.count == 0)
        return false;
    trial.seconds = counted_time(ledger->engine->site, &plan->bounds, job, partition);
    for (size_t i = 0; i < plan->bounds.count; i++) {
        const struct bound *bound = &plan->bounds.items[i];
        if (trial.before_placement_only && !bound_precedes_placement(bound))
            break;
        /* Placement may give more than was asked for, which is all that a minimum needs. */
        bool is_early = bound->limit->measure == MEASURE_TRES_MINIMUM && !trial.allocation;
        if (!bound->is_hidden && !is_early && bound->limit->measure != MEASURE_SUBMITTED_JOBS &&
            breaks(ledger, bound, plan->counters[i], &trial, hit))
            return true;
    }
    return false;
}

bool limits_lack_licenses(const struct ledger *ledger, const struct request *request,
                          const struct amounts *freed)
{
    const struct amounts *licenses = &ledger->engine->site->licenses;

    for (size_t i = 0; request->licenses.count > 0 && i < licenses->count; i++) {
        int64_t asked = amounts_get(&request->licenses, licenses->items[i].name);
        int64_t used = ledger->licenses[i] - (freed ? amounts_get(freed, licenses->items[i].name) : 0);
        if (asked > 0 && used + asked > licenses->items[i].count)
            return true;
    }
    return false;
}

enum reason limits_obstacle(struct ledger *ledger, const struct job *job, const struct partition *partition,
                            const struct allocation *allocation, struct limit_hit *hit)
{
    const struct tres tres = allocation ? demand_tres_at_start(job, allocation) : job->wanted;
    struct trial trial = {.tres = &tres, .allocation = allocation};

    if (breaks_any(ledger, job, partition, trial, hit))
        return REASON_LIMIT;
    return limits_lack_licenses(ledger, &job->request, NULL) ? REASON_LICENSES : REASON_NONE;
}

struct limit_watch limits_watch(struct ledger *ledger, const struct job *job,
                                const struct partition *partition)
{
    const struct plan *plan = plan_for(ledger, &job->request, partition);

    for (size_t i = 0; i < plan->bounds.count; i++) {
        const struct limit *limit = plan->bounds.items[i].limit;
        const struct counter *counter = plan->counters[i];
        if (!counter || counter->jobs_on_node || plan->bounds.items[i].is_hidden || is_on_minutes(limit))
            continue;
        int64_t asked = amount_held(limit, &job->wanted);
        bool stops_all = limit->measure == MEASURE_RUNNING_JOBS || limit->resource == TRES_CPU ||
                         limit->resource == TRES_GPU;
        if (asked > 0 && counter->held > limit->bound - asked)
            return (struct limit_watch){&counter->held, limit->bound - asked,
                                        stops_all ? limit->bound : UNLIMITED};
    }
    return (struct limit_watch){0};
}

/* If a user's association and its account both set that limit, the account's is broken too, and is the one.
 */
static struct counter *counter_of_hit(struct ledger *ledger, const struct job *job,
                                      const struct partition *partition, const struct limit_hit *hit)
{
    const struct plan *plan = plan_for(ledger, &job->request, partition);

    for (size_t i = plan->bounds.count; i-- > 0;) {
        const struct bound *bound = &plan->bounds.items[i];
        if (!bound->is_hidden && bound->owner == hit->owner && bound->limit->scope == hit->limit.scope &&
            bound->limit->measure == hit->limit.measure && bound->limit->bound == hit->limit.bound &&
            text_equal(bound->limit->resource_name, hit->limit.resource_name) &&
            text_equal(bound->owner_name, hit->owner_name))
            return plan->counters[i];
    }
    return NULL;
}

/* The sum only falls, or only rises, from one calculation to the next, so bisection finds the first. */
int64_t limits_next_look(struct ledger *ledger, const struct job *job, const struct partition *partition,
                         const struct limit_hit *hit)
{
    const struct engine *engine = ledger->engine;
    int64_t period = engine->site->priority.period, most = hit->limit.bound - hit->asked;
    struct counter *counter =
        is_on_minutes(&hit->limit) && most >= 0 ? counter_of_hit(ledger, job, partition, hit) : NULL;

    if (!counter)
        return UNLIMITED;
    struct use_line past = past_use(ledger, counter);
    int64_t reset = hit->limit.measure == MEASURE_TRES_RUN_MINUTES
                        ? UNLIMITED
                        : decay_next_reset(engine->site, engine->now);
    int64_t horizon = smaller_of(reset - 1, engine->now + (counter->rate ? limits_span(UNLIMITED) : CENTURY));
    int64_t low = engine->now / period, high = horizon / period;
    if (high == low || minutes_used(ledger, counter, past, high * period) > most)
        return reset;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(minutes_used(ledger, counter, past, middle * period) > most ? &low : &high) = middle;
    }
    return high * period;
}

bool limits_count_against(struct ledger *ledger, const struct job *job, const struct limit_hit *hit,
                          const struct job *other)
{
    const struct site *site = ledger->engine->site;
    const struct plan *others =
        plan_for(ledger, &other->request, site_partition(site, other->allocation.partition));

    list_each(name, &job->request.partitions) {
        const struct counter *counter = counter_of_hit(ledger, job, site_partition(site, *name), hit);
        for (size_t i = 0; counter && i < others->bounds.count; i++)
            if (others->counters[i] == counter)
                return amount_held(counter->bound.limit, &other->allocation.tres) > 0;
    }
    return false;
}

bool limits_precede_placement(struct ledger *ledger, const struct job *job, const struct partition *partition)
{
    struct limit_hit hit;

    return breaks_any(ledger, job, partition,
                      (struct trial){.tres = &job->wanted, .before_placement_only = true}, &hit);
}

static bool breaks_alone(const struct site *site, const struct job *job, const struct partition *partition,
                         bool of_any_scope, struct limit_hit *hit)
{
    struct bounds bounds = bounds_find(site, &job->request, partition);
    int64_t seconds = counted_time(site, &bounds, job, partition);

    list_each(bound, &bounds) {
        const struct limit *limit = bound->limit;
        bool counts = limit->scope == SCOPE_JOB || (of_any_scope && must_fit(site, limit));
        if (counts && !bound->is_hidden && limit->measure != MEASURE_TRES_MINIMUM &&
            bound_is_broken(bound, 0, bound_asked(bound, &job->wanted, seconds), hit))
            return true;
    }
    return false;
}

bool limits_rule_out(const struct site *site, const struct job *job, const struct partition *partition,
                     struct limit_hit *hit)
{
    return breaks_alone(site, job, partition, false, hit);
}

bool limits_stop_alone(const struct site *site, const struct job *job, const struct partition *partition,
                       struct limit_hit *hit)
{
    return breaks_alone(site, job, partition, true, hit);
}
