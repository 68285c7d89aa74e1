/* Limits as values of a site file. A list of limits is kept in one order, however it was built. */
#include <inttypes.h>
#include <string.h>

#include "base/list_search.h"
#include "site/keys.h"

bool tres_kind_named(const char *name, enum tres_kind *kind)
{
    static const char *const names[] = {[TRES_CPU] = "cpu",
                                        [TRES_MEMORY] = "mem",
                                        [TRES_NODE] = "node",
                                        [TRES_BILLING] = "billing",
                                        [TRES_GPU] = "gres/gpu"};
    static const char *const others[] = {"energy",     "vmem",  "pages", "gres/?*",
                                         "license/?*", "fs/?*", "bb/?*", "ic/?*"};
    const char *const *known = table_find(each, names, text_equal(name, *each));

    *kind = known ? (enum tres_kind)(known - names) : TRES_OTHER;
    return known || table_find(pattern, others, text_matches(name, *pattern));
}

static bool counts_resources(enum limit_measure measure)
{
    return measure != MEASURE_WALL && measure != MEASURE_RUNNING_JOBS && measure != MEASURE_SUBMITTED_JOBS &&
           measure != MEASURE_ACCRUING_JOBS;
}

static int compare_limits(const void *left, const void *right)
{
    const struct limit *one = left, *other = right;

    if (one->scope != other->scope)
        return (int)one->scope - (int)other->scope;
    if (one->measure != other->measure)
        return (int)one->measure - (int)other->measure;
    if (one->resource != other->resource)
        return (int)one->resource - (int)other->resource;
    return strcmp(text_or(one->resource_name, ""), text_or(other->resource_name, ""));
}

static void put_limit(struct limits *limits, const struct limit *limit)
{
    const struct limit *old = list_find(each, limits, compare_limits(each, limit) == 0);

    if (old)
        list_remove(limits, (size_t)(old - limits->items));
    if (limit->bound == UNLIMITED)
        return;
    list_add(limits, *limit);
    list_sort(limits, compare_limits);
}

static bool read_bound(struct limit *limit, const char *value)
{
    if (!*value || key_says_unlimited(value)) {
        limit->bound = UNLIMITED;
        return true;
    }
    if (limit->measure == MEASURE_WALL)
        return key_read_minutes(value, &limit->bound);
    if (limit->resource == TRES_MEMORY)
        return megabytes_parse(value, &limit->bound);
    return key_read_scaled(value, &limit->bound);
}

/* `resource` is NULL for a measure that has none. */
static bool set_limit(const struct key_row *row, const char *resource, const char *value, void *item)
{
    struct limit limit = {.scope = row->scope, .measure = row->measure, .resource_name = resource};

    if ((resource && !tres_kind_named(resource, &limit.resource)) || !read_bound(&limit, value))
        return false;
    put_limit(key_member(row, item), &limit);
    return true;
}

static bool belongs_to(const struct limit *limit, const struct key_row *row)
{
    return limit->scope == row->scope && limit->measure == row->measure;
}

static bool parse_limit(const struct key_row *row, const char *value, void *item)
{
    if (!counts_resources(row->measure))
        return set_limit(row, NULL, value, item);
    if (!*value || key_says_unlimited(value)) {
        struct limits *limits = key_member(row, item);
        for (size_t index = limits->count; index-- > 0;)
            if (belongs_to(&limits->items[index], row))
                list_remove(limits, index);
        return true;
    }
    struct strings pieces = strings_split(value, ", ");
    list_each(piece, &pieces) {
        char *name = text_lower(*piece);
        char *equals = strchr(name, '=');
        if (!equals || !equals[1])
            return false;
        *equals = '\0';
        if (!set_limit(row, name, equals + 1, item))
            return false;
    }
    return true;
}

static bool parse_limit_of_one(const struct key_row *row, const char *value, void *item)
{
    return set_limit(row, row->resource, value, item);
}

static const char *bound_text(const struct limit *limit)
{
    int64_t bound = limit->bound;
    const char *unit = "MGT";

    if (limit->measure == MEASURE_WALL)
        return duration_clock(bound);
    if (!counts_resources(limit->measure) || limit->resource != TRES_MEMORY || bound == 0)
        return count_or_unlimited(bound);
    for (; unit[1] && bound % 1024 == 0; unit++)
        bound /= 1024;
    return text_format("%" PRId64 "%c", bound, *unit);
}

static const char *print_limit(const struct key_row *row, const void *item)
{
    const struct limits *limits = key_member(row, item);
    struct buf out = {0};

    list_each(limit, limits) {
        if (!belongs_to(limit, row))
            continue;
        buf_separate(&out, ",");
        if (counts_resources(limit->measure))
            buf_format(&out, "%s=", limit->resource_name);
        buf_add(&out, bound_text(limit));
    }
    return out.length ? buf_text(&out) : NULL;
}

const struct key_type key_limit = {
    "a count, a time, or resources such as cpu=4,mem=8G,gres/gpu=1, as the key needs", parse_limit,
    print_limit};
const struct key_type key_limit_of_one = {"a whole number", parse_limit_of_one, NULL};
