#include "engine/accounting/bounds.h"

#include <math.h>

#include "base/pool.h"
#include "engine/accounting/associations.h"
#include "engine/accounting/capacity.h"

static const struct limit_kind test_order[] = {
    {SCOPE_GROUP, MEASURE_RUNNING_JOBS},
    {SCOPE_GROUP, MEASURE_WALL},
    {SCOPE_ACCOUNT, MEASURE_RUNNING_JOBS},
    {SCOPE_USER, MEASURE_RUNNING_JOBS},
    {SCOPE_JOB, MEASURE_WALL},

    {SCOPE_GROUP, MEASURE_TRES_MINUTES},
    {SCOPE_GROUP, MEASURE_TRES},
    {SCOPE_GROUP, MEASURE_TRES_RUN_MINUTES},
    {SCOPE_JOB, MEASURE_TRES_MINUTES},
    {SCOPE_ACCOUNT, MEASURE_TRES_RUN_MINUTES},
    {SCOPE_USER, MEASURE_TRES_RUN_MINUTES},
    {SCOPE_JOB, MEASURE_TRES},
    {SCOPE_NODE, MEASURE_TRES},
    {SCOPE_JOB, MEASURE_TRES_MINIMUM},
    {SCOPE_ACCOUNT, MEASURE_TRES},
    {SCOPE_USER, MEASURE_TRES},

    {SCOPE_GROUP, MEASURE_SUBMITTED_JOBS},
    {SCOPE_ACCOUNT, MEASURE_SUBMITTED_JOBS},
    {SCOPE_USER, MEASURE_SUBMITTED_JOBS},
};

bool bound_precedes_placement(const struct bound *bound)
{
    return bound->limit->measure == MEASURE_RUNNING_JOBS || bound->limit->measure == MEASURE_WALL;
}

/* By stage, then owner, then kind, then resource. */
static int rank_of(const struct bound *bound, int owners_before)
{
    int kind = 0, stage = bound_precedes_placement(bound) ? 0 : 1;

    while (kind < (int)COUNT_OF(test_order) && (test_order[kind].scope != bound->limit->scope ||
                                                test_order[kind].measure != bound->limit->measure))
        kind++;
    int owner = stage * (MAX_LINEAGE + 2) + owners_before;
    return (owner * ((int)COUNT_OF(test_order) + 1) + kind) * (TRES_OTHER + 1) + (int)bound->limit->resource;
}

static int compare_ranks(const void *one, const void *other)
{
    return ((const struct bound *)one)->rank - ((const struct bound *)other)->rank;
}

static bool hides(const struct bound *earlier, const struct bound *later)
{
    const struct limit *one = earlier->limit, *other = later->limit;

    if (one->scope != other->scope || one->measure != other->measure || one->resource != other->resource)
        return false;
    if (one->resource == TRES_OTHER && !text_equal(one->resource_name, other->resource_name))
        return false;
    return earlier->owner == OWNER_QOS || one->scope != SCOPE_GROUP;
}

struct gathering {
    const struct site *site;
    const struct request *request;
    bool is_for_accrual;
    struct bounds bounds;
};

static const struct limit *with_bound(const struct limit *limit, double bound)
{
    struct limit *copy = pool_new(struct limit);

    *copy = *limit;
    copy->bound = (int64_t)fmin(bound, 0x1p62);
    return copy;
}

static void add_bound(struct gathering *gathering, struct bound bound, int owners_before)
{
    struct bounds *bounds = &gathering->bounds;

    if (bound.source->bound == UNLIMITED ||
        (bound.source->measure == MEASURE_ACCRUING_JOBS) != gathering->is_for_accrual)
        return;
    list_each(earlier, bounds)
        bound.is_hidden = bound.is_hidden || hides(earlier, &bound);
    bound.rank = rank_of(&bound, owners_before);
    list_add(bounds, bound);
}

/* `partition` is the one whose QoS it is, or NULL. */
static void add_qos(struct gathering *gathering, const struct qos *qos, const struct partition *partition,
                    int owners_before)
{
    const struct request *request = gathering->request;
    struct bounds *bounds = &gathering->bounds;

    bounds->deny_on_limit = bounds->deny_on_limit || qos->deny_on_limit;
    list_each(limit, &qos->limits) {
        struct bound bound = {.limit = limit, .source = limit, .owner = OWNER_QOS, .owner_name = qos->name};
        if (qos->is_relative && (limit->measure == MEASURE_TRES || limit->measure == MEASURE_TRES_MINIMUM)) {
            int64_t whole = capacity_of(gathering->site, partition, limit->resource, limit->resource_name);
            bound.limit = with_bound(limit, (double)whole * (double)limit->bound / 100);
        }
        if (limit->scope == SCOPE_USER)
            bound.user = request->user;
        if (limit->scope == SCOPE_ACCOUNT)
            bound.account = text_or(request->account, "");
        add_bound(gathering, bound, owners_before);
    }
}

/* Only group limits stay with the account that sets them; the others pass down to each user. */
static void add_association(struct gathering *gathering, const struct ancestor *ancestor, double limit_factor,
                            int owners_before)
{
    const struct request *request = gathering->request;

    list_each(limit, &ancestor->association->limits) {
        struct bound bound = {.limit = limit,
                              .source = limit,
                              .owner = OWNER_ASSOCIATION,
                              .owner_name = ancestor->account,
                              .partition = ancestor->association->partition};
        if (limit_factor > 0 && limit->measure == MEASURE_TRES && limit->scope != SCOPE_NODE)
            bound.limit = with_bound(limit, (double)limit->bound * limit_factor);
        bool is_inherited = limit->scope != SCOPE_GROUP;
        bound.account = is_inherited ? request->account : ancestor->account;
        if (is_inherited || ancestor->association->user)
            bound.user = request->user;
        add_bound(gathering, bound, is_inherited ? 2 : owners_before);
    }
}

static struct bounds gather(const struct site *site, const struct request *request,
                            const struct partition *partition, bool is_for_accrual)
{
    const struct qos *own = request->qos ? site_qos(site, request->qos) : NULL;
    const struct qos *partitions = partition && partition->qos ? site_qos(site, partition->qos) : NULL;
    bool own_is_first = own && own->overrides_partition_qos;
    const struct qos *first = own_is_first ? own : partitions, *second = own_is_first ? partitions : own;
    struct bounds bounds = {.usage_factor = own ? own->usage_factor : 1,
                            .weighs_time_limit =
                                own && site->enforce.safe && strings_contain(&own->flags, "UsageFactorSafe")};
    struct gathering gathering = {site, request, is_for_accrual, bounds};
    struct lineage lineage;

    if (!site->enforce.limits)
        return bounds;
    if (first)
        add_qos(&gathering, first, first == partitions ? partition : NULL, 0);
    if (second && second != first)
        add_qos(&gathering, second, second == partitions ? partition : NULL, 1);
    lineage_find(site, request->user, request->account, partition ? partition->name : NULL, &lineage);
    for (size_t i = 0; i < lineage.count; i++)
        add_association(&gathering, &lineage.items[i], own ? own->limit_factor : 0, 2 + (int)i);
    list_sort(&gathering.bounds, compare_ranks);
    return gathering.bounds;
}

struct bounds bounds_find(const struct site *site, const struct request *request,
                          const struct partition *partition)
{
    return gather(site, request, partition, false);
}

static bool have_same_owner(const struct bound *one, const struct bound *other)
{
    int ranks_of_owner = ((int)COUNT_OF(test_order) + 1) * (TRES_OTHER + 1);

    return one->rank / ranks_of_owner == other->rank / ranks_of_owner;
}

/* Of two that are equal, the one that covers more jobs. */
static bool is_tighter(const struct bound *one, const struct bound *other)
{
    if (one->limit->bound != other->limit->bound)
        return one->limit->bound < other->limit->bound;
    return one->limit->scope == SCOPE_GROUP || other->limit->scope == SCOPE_USER;
}

/* Slurm heeds just one: the lowest of the QoS, or else of the nearest association that has any. */
struct bounds bounds_on_accrual(const struct site *site, const struct request *request)
{
    struct bounds bounds = gather(site, request, NULL, true);
    const struct bound *heeded = NULL;

    list_each(bound, &bounds)
        if (!bound->is_hidden && (!heeded || (have_same_owner(bound, heeded) && is_tighter(bound, heeded))))
            heeded = bound;
    list_each(bound, &bounds)
        bound->is_hidden = bound != heeded;
    return bounds;
}

int64_t bound_asked(const struct bound *bound, const struct tres *tres, int64_t seconds)
{
    const struct limit *limit = bound->limit;

    switch (limit->measure) {
    case MEASURE_WALL:
        return seconds;
    case MEASURE_RUNNING_JOBS:
    case MEASURE_SUBMITTED_JOBS:
    case MEASURE_ACCRUING_JOBS:
        return 1;
    case MEASURE_TRES_MINUTES:
    case MEASURE_TRES_RUN_MINUTES:
        return product_of(tres_get(tres, limit->resource, limit->resource_name), seconds / MINUTE);
    case MEASURE_TRES:
    case MEASURE_TRES_MINIMUM:
        break;
    }
    int64_t count = tres_get(tres, limit->resource, limit->resource_name);
    return limit->scope == SCOPE_NODE ? count / larger_of(tres->nodes, 1) : count;
}

bool bound_is_broken(const struct bound *bound, int64_t used, int64_t asked, struct limit_hit *hit)
{
    const struct limit *limit = bound->limit;

    if (limit->measure == MEASURE_TRES_MINIMUM ? asked >= limit->bound
                                               : asked == 0 || sum_of(used, asked) <= limit->bound)
        return false;
    *hit = (struct limit_hit){bound->owner, bound->owner_name, *limit, used, asked};
    return true;
}

int64_t bounds_longest_time(const struct bounds *bounds, const struct tres *tres)
{
    int64_t longest = UNLIMITED;

    list_each(bound, bounds) {
        const struct limit *limit = bound->limit;
        if (bound->is_hidden || limit->scope != SCOPE_JOB)
            continue;
        if (limit->measure == MEASURE_WALL)
            longest = smaller_of(longest, limit->bound);
        int64_t each_minute = limit->measure == MEASURE_TRES_MINUTES ? bound_asked(bound, tres, MINUTE) : 0;
        if (each_minute > 0)
            longest = smaller_of(longest, product_of(larger_of(limit->bound / each_minute, 1), MINUTE));
    }
    return longest;
}

int64_t bounds_most_nodes(const struct site *site, const struct request *request,
                          const struct partition *partition)
{
    struct pool *scratch = pool_enter();
    struct bounds bounds = bounds_find(site, request, partition);
    int64_t most = UNLIMITED;

    list_each(bound, &bounds)
        if (!bound->is_hidden && bound->limit->measure == MEASURE_TRES &&
            bound->limit->resource == TRES_NODE && bound->limit->scope != SCOPE_NODE)
            most = smaller_of(most, bound->limit->bound);
    pool_leave(scratch);
    return most;
}

static bool runs_under_qos(const struct site *site, const struct owner *names, const char *qos)
{
    if (text_equal(names->qos, qos))
        return true;
    list_each(partition, &site->partitions) {
        if (!text_equal(partition->qos, qos))
            continue;
        struct strings asked = strings_split(names->partition, ",");
        if (strings_contain(&asked, partition->name))
            return true;
    }
    return false;
}

bool bound_covers(const struct site *site, const struct bound *bound, const struct owner *names)
{
    struct lineage lineage;

    if (bound->user && !text_equal(bound->user, names->user))
        return false;
    bool is_same_account = !bound->account || text_equal_nocase(bound->account, names->account);
    if (bound->owner == OWNER_QOS)
        return is_same_account && runs_under_qos(site, names, bound->owner_name);
    if (is_same_account || bound->user)
        return is_same_account;
    lineage_find(site, NULL, names->account, NULL, &lineage);
    return lineage_includes(&lineage, bound->account);
}
