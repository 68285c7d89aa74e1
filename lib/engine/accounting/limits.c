#include "engine/accounting/limits.h"

#include "base/pool.h"
#include "engine/accounting/bounds.h"
#include "engine/admission/admission.h"

enum { BUCKETS = 256 };

/* An unlimited job counts as lasting this long. */
#define A_YEAR (INT64_C(365) * DAY)

/* What the jobs under one bound hold. */
struct counter {
    struct counter *next;
    struct bound bound;
    int64_t held;
    int64_t *jobs_on_node;   /* for a bound on nodes, which counts a shared node once */
    double rate;             /* held, by each job's usage factor */
    double started, granted; /* sums of rate * start time, and of rate * time limit */
    struct tallies past;
    size_t tallies_seen;
};

/* The bounds of all jobs that have these names. */
struct plan {
    struct plan *next;
    uint64_t hash;
    const char *user, *account, *qos;
    const struct partition *partition;
    struct bounds bounds;
    struct counter **counters; /* beside the bounds; NULL for one that concerns a single job */
};

struct ledger {
    struct engine *engine;
    struct pool *pool;
    struct plan *plans[BUCKETS];
    struct counter *counters[BUCKETS];
    int64_t *licenses; /* in use, as site.licenses */
};

struct ledger *ledger_create(struct engine *engine)
{
    struct ledger *ledger = pool_new(struct ledger);

    ledger->engine = engine;
    ledger->pool = pool_use(NULL);
    pool_use(ledger->pool);
    ledger->licenses = pool_array(engine->site->licenses.count, sizeof *ledger->licenses);
    return ledger;
}

static uint64_t hash_names(const char *user, const char *account)
{
    return text_hash(text_hash(0, text_or(user, "")), text_or(account, ""));
}

static struct counter *counter_for(struct ledger *ledger, const struct bound *bound)
{
    const struct limit *limit = bound->limit;
    struct counter **bucket = &ledger->counters[hash_names(bound->user, bound->account) % BUCKETS];

    if (limit->scope == SCOPE_JOB || limit->scope == SCOPE_NODE || limit->measure == MEASURE_SUBMITTED_JOBS)
        return NULL;
    for (struct counter *counter = *bucket; counter; counter = counter->next)
        if (counter->bound.limit == limit && text_equal(counter->bound.user, bound->user) &&
            text_equal(counter->bound.account, bound->account))
            return counter;
    struct counter *counter = pool_new(struct counter);
    *counter = (struct counter){.next = *bucket, .bound = *bound};
    if (limit->measure == MEASURE_TRES && limit->resource == TRES_NODE)
        counter->jobs_on_node = pool_array(ledger->engine->site->nodes.count, sizeof *counter->jobs_on_node);
    return *bucket = counter;
}

static struct plan *make_plan(struct ledger *ledger, const struct request *request,
                              const struct partition *partition)
{
    struct pool *callers = pool_use(ledger->pool);
    struct plan *plan = pool_new(struct plan);
    const struct request names = {.user = text_copy(request->user),
                                  .account = text_copy(request->account),
                                  .qos = text_copy(request->qos)};

    *plan =
        (struct plan){.user = names.user, .account = names.account, .qos = names.qos, .partition = partition};
    plan->bounds = bounds_find(ledger->engine->site, &names, partition);
    plan->counters = pool_array(plan->bounds.count, sizeof(struct counter *));
    for (size_t i = 0; i < plan->bounds.count; i++)
        plan->counters[i] = counter_for(ledger, &plan->bounds.items[i]);
    pool_use(callers);
    return plan;
}

static const struct plan *plan_for(struct ledger *ledger, const struct request *request,
                                   const struct partition *partition)
{
    uint64_t hash = text_hash(text_hash(hash_names(request->user, request->account), request->qos),
                              partition ? partition->name : NULL);
    struct plan **bucket = &ledger->plans[hash % BUCKETS];

    for (const struct plan *plan = *bucket; plan; plan = plan->next)
        if (plan->hash == hash && plan->partition == partition && text_equal(plan->qos, request->qos) &&
            text_equal(plan->user, request->user) && text_equal(plan->account, request->account))
            return plan;
    struct plan *plan = make_plan(ledger, request, partition);
    plan->hash = hash;
    plan->next = *bucket;
    return *bucket = plan;
}

/* ---- Counting ---- */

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

static void count_job(struct counter *counter, const struct job *job, double usage_factor, int sign)
{
    if (counter->jobs_on_node) {
        count_nodes(counter, &job->allocation, sign);
        return;
    }
    int64_t amount = sign * amount_held(counter->bound.limit, &job->allocation.tres);
    double rate = (double)amount * usage_factor;

    counter->held += amount;
    counter->rate += rate;
    counter->started += rate * (double)job->start_time;
    counter->granted += rate * (double)smaller_of(job_time_limit(job), A_YEAR);
}

static void count(struct ledger *ledger, const struct job *job, int sign)
{
    const struct site *site = ledger->engine->site;

    if (job->request.min_slots > 0)
        return;
    for (size_t i = 0; job->request.licenses.count > 0 && i < site->licenses.count; i++)
        ledger->licenses[i] += sign * amounts_get(&job->request.licenses, site->licenses.items[i].name);
    if (!site->enforce.limits)
        return;
    const struct plan *plan =
        plan_for(ledger, &job->request, site_partition(site, job->allocation.partition));
    for (size_t i = 0; i < plan->bounds.count; i++)
        if (plan->counters[i])
            count_job(plan->counters[i], job, plan->bounds.usage_factor, sign);
}

void ledger_add(struct ledger *ledger, const struct job *job)
{
    count(ledger, job, 1);
}

void ledger_remove(struct ledger *ledger, const struct job *job)
{
    count(ledger, job, -1);
}

/* ---- Use over time, in the resource's seconds ---- */

static double seconds_consumed(const struct consumption *used, const struct limit *limit)
{
    const double by_resource[TRES_OTHER + 1] = {
        [TRES_CPU] = used->cpu_seconds,   [TRES_MEMORY] = used->memory_seconds,
        [TRES_NODE] = used->node_seconds, [TRES_BILLING] = used->billing_seconds,
        [TRES_GPU] = used->gpu_seconds,
    };

    return limit->measure == MEASURE_WALL ? used->seconds : by_resource[limit->resource];
}

static double past_use(struct ledger *ledger, struct counter *counter)
{
    const struct site *site = ledger->engine->site;
    const struct tallies *tallies = engine_tallies(ledger->engine);
    struct pool *callers = pool_use(ledger->pool);
    double seconds = 0;

    for (; counter->tallies_seen < tallies->count; counter->tallies_seen++)
        if (bound_covers(site, &counter->bound, tallies->items[counter->tallies_seen]))
            list_add(&counter->past, tallies->items[counter->tallies_seen]);
    pool_use(callers);
    list_each(tally, &counter->past) {
        const struct qos *qos = site_qos(site, (*tally)->qos);
        seconds += seconds_consumed(&(*tally)->used, counter->bound.limit) * (qos ? qos->usage_factor : 1);
    }
    return seconds;
}

static double running_use(const struct ledger *ledger, const struct counter *counter)
{
    return counter->rate * (double)ledger->engine->now - counter->started;
}

static int64_t whole_units(const struct limit *limit, double seconds)
{
    return (int64_t)(limit->measure == MEASURE_WALL ? seconds : seconds / MINUTE);
}

/* A safe site starts only what can finish within the budget. Any other stops when it is spent. */
static bool breaks_budget(struct ledger *ledger, const struct bound *bound, struct counter *counter,
                          int64_t asked, struct limit_hit *hit)
{
    bool is_safe = ledger->engine->site->enforce.safe;
    double running = is_safe ? counter->granted : running_use(ledger, counter);
    int64_t used = whole_units(bound->limit, past_use(ledger, counter) + running);

    return bound_is_broken(bound, used, is_safe ? asked : smaller_of(asked, 1), hit);
}

/* ---- Testing ---- */

struct trial {
    const struct tres *tres;
    const struct allocation *allocation; /* NULL before placement */
    int64_t seconds;
    double usage_factor;
    bool before_placement_only;
};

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

static bool breaks(struct ledger *ledger, const struct bound *bound, struct counter *counter,
                   const struct trial *trial, struct limit_hit *hit)
{
    const struct limit *limit = bound->limit;

    if (!counter)
        return bound_is_broken(bound, 0, bound_asked(bound, trial->tres, trial->seconds), hit);
    if (counter->jobs_on_node)
        return breaks_node_count(bound, counter, trial, hit);
    int64_t charged_seconds = (int64_t)((double)smaller_of(trial->seconds, A_YEAR) * trial->usage_factor);
    int64_t asked = bound_asked(bound, trial->tres, charged_seconds);
    if (limit->measure == MEASURE_TRES_MINUTES || limit->measure == MEASURE_WALL)
        return asked > 0 && breaks_budget(ledger, bound, counter, asked, hit);
    if (limit->measure == MEASURE_TRES_RUN_MINUTES)
        return bound_is_broken(bound, whole_units(limit, counter->granted - running_use(ledger, counter)),
                               asked, hit);
    return bound_is_broken(bound, counter->held, asked, hit);
}

static bool breaks_any(struct ledger *ledger, const struct job *job, const struct partition *partition,
                       struct trial trial, struct limit_hit *hit)
{
    if (!ledger->engine->site->enforce.limits)
        return false;
    const struct plan *plan = plan_for(ledger, &job->request, partition);
    if (plan->bounds.count == 0)
        return false;
    trial.seconds = admission_time_limit(ledger->engine->site, job, partition);
    trial.usage_factor = plan->bounds.usage_factor;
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

static bool lacks_licenses(const struct ledger *ledger, const struct request *request)
{
    const struct amounts *licenses = &ledger->engine->site->licenses;

    for (size_t i = 0; request->licenses.count > 0 && i < licenses->count; i++) {
        int64_t asked = amounts_get(&request->licenses, licenses->items[i].name);
        if (asked > 0 && ledger->licenses[i] + asked > licenses->items[i].count)
            return true;
    }
    return false;
}

enum reason limits_obstacle(struct ledger *ledger, const struct job *job, const struct partition *partition,
                            const struct allocation *allocation, struct limit_hit *hit)
{
    struct trial trial = {.tres = allocation ? &allocation->tres : &job->wanted, .allocation = allocation};

    if (breaks_any(ledger, job, partition, trial, hit))
        return REASON_LIMIT;
    return lacks_licenses(ledger, &job->request) ? REASON_LICENSES : REASON_NONE;
}

struct limit_watch limits_watch(struct ledger *ledger, const struct job *job,
                                const struct partition *partition)
{
    const struct plan *plan = plan_for(ledger, &job->request, partition);

    for (size_t i = 0; i < plan->bounds.count; i++) {
        const struct limit *limit = plan->bounds.items[i].limit;
        const struct counter *counter = plan->counters[i];
        if (!counter || counter->jobs_on_node || plan->bounds.items[i].is_hidden ||
            (limit->measure != MEASURE_TRES && limit->measure != MEASURE_RUNNING_JOBS))
            continue;
        int64_t asked = amount_held(limit, &job->wanted);
        bool concerns_all = limit->measure == MEASURE_RUNNING_JOBS || limit->resource == TRES_CPU ||
                            limit->resource == TRES_GPU;
        if (asked > 0 && counter->held > limit->bound - asked)
            return (struct limit_watch){&counter->held, limit->bound - asked,
                                        concerns_all ? limit->bound : UNLIMITED};
    }
    return (struct limit_watch){0};
}

int64_t limits_next_look(struct ledger *ledger, const struct job *job, const struct partition *partition)
{
    struct limit_hit hit;
    bool may_ease = limits_obstacle(ledger, job, partition, NULL, &hit) == REASON_LIMIT &&
                    hit.limit.measure == MEASURE_TRES_RUN_MINUTES && hit.used > 0;
    return may_ease ? (ledger->engine->now / MINUTE + 1) * MINUTE : UNLIMITED;
}

bool limits_precede_placement(struct ledger *ledger, const struct job *job, const struct partition *partition)
{
    struct limit_hit hit;

    return breaks_any(ledger, job, partition,
                      (struct trial){.tres = &job->wanted, .before_placement_only = true}, &hit);
}

bool limits_rule_out(const struct site *site, const struct job *job, const struct partition *partition,
                     struct limit_hit *hit)
{
    struct bounds bounds = bounds_find(site, &job->request, partition);
    int64_t seconds = admission_time_limit(site, job, partition);

    list_each(bound, &bounds)
        if (!bound->is_hidden && bound->limit->scope == SCOPE_JOB &&
            bound->limit->measure != MEASURE_TRES_MINIMUM &&
            bound_is_broken(bound, 0, bound_asked(bound, &job->wanted, seconds), hit))
            return true;
    return false;
}
