#include "slurm/submit/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/input_limits.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "slurm/text/names.h"

enum { MAX_WARNING_LEAD = 65535, DEFAULT_WARNING_LEAD = 60, MAX_NODE_COUNTS = 1 << 16 };
enum { MAX_GRES_REQUESTS = 256 };

/* Reads a number as Slurm does, blanks and a sign included, and moves past it. 0 if there is none. */
static int64_t take_number(const char **at)
{
    char *end;
    int64_t number = strtoll(*at, &end, 10);
    *at = end;
    return number;
}

static bool take(const char **at, const char *prefix)
{
    const char *rest = text_after_nocase(*at, prefix);
    if (rest)
        *at = rest;
    return rest != NULL;
}

/* ---- Dependencies ---- */

static const struct {
    const char *prefix;
    enum dependency_kind kind;
} dependency_kinds[] = {
    {"after:", AFTER_START},
    {"afterany:", AFTER_END},
    {"afterok:", AFTER_SUCCESS},
    {"afternotok:", AFTER_FAILURE},
    {"aftercorr:", AFTER_SAME_TASK_SUCCESS},
    {"afterburstbuffer:", AFTER_END},
};

static int compare_targets(const struct dependency *one, const struct dependency *other)
{
    int order = one->id != other->id ? order_of(one->id, other->id) : order_of(one->task, other->task);
    return order ? order : order_of(one->kind, other->kind);
}

static int compare_mentions(const void *first, const void *second)
{
    const struct dependency *one = *(const struct dependency *const *)first,
                            *other = *(const struct dependency *const *)second;
    int order = compare_targets(one, other);
    return order ? order : (one > other) - (one < other);
}

/* Keeps the first mention of each. A job may gather tens of thousands, so they are sorted to find repeats. */
static struct dependencies without_repeats(const struct dependencies *all)
{
    struct {
        LIST_OF(const struct dependency *);
    } sorted = {0};
    bool *is_repeat = pool_array(all->count, sizeof *is_repeat);
    struct dependencies kept = {0};
    list_each(dependency, all)
        list_add(&sorted, dependency);
    list_sort(&sorted, compare_mentions);
    for (size_t i = 1; i < sorted.count; i++)
        is_repeat[sorted.items[i] - all->items] = compare_targets(sorted.items[i - 1], sorted.items[i]) == 0;
    for (size_t i = 0; i < all->count; i++)
        if (!is_repeat[i])
            list_add(&kept, all->items[i]);
    return kept;
}

/* What Slurm printed may be pasted back, state and all. */
static void skip_state(const char **at)
{
    const char *close = **at == '(' ? strchr(*at, ')') : NULL;
    if (close)
        *at = close + 1;
}

/* "1-3,7]" stands for each of those tasks. */
static bool take_tasks(const char **at, struct dependency dependency, struct dependencies *all)
{
    enum { MOST_TASKS = 100000 };

    do {
        if (!isdigit((unsigned char)**at))
            return false;
        int64_t first = take_number(at), last = take(at, "-") ? take_number(at) : first;
        if (last < first || last > INT_MAX || last - first + (int64_t)all->count >= MOST_TASKS)
            return false;
        for (dependency.task = first; dependency.task <= last; dependency.task++)
            list_add(all, dependency);
    } while (take(at, ","));
    return take(at, "]");
}

static bool take_target(const char **at, enum dependency_kind kind, bool may_delay, struct dependencies *all)
{
    struct dependency dependency = {.kind = kind, .id = take_number(at), .task = NO_TASK};
    if (dependency.id <= 0)
        return false;
    dependency.on_array = take(at, "_*");
    if (!dependency.on_array && take(at, "_["))
        return take_tasks(at, dependency, all);
    if (!dependency.on_array && take(at, "_")) {
        if (!isdigit((unsigned char)**at))
            return false;
        dependency.task = take_number(at);
    }
    if (may_delay && take(at, "+")) {
        dependency.delay = product_of(larger_of(take_number(at), 0), MINUTE);
        if (dependency.delay == 0)
            return false;
    }
    skip_state(at);
    list_add(all, dependency);
    return true;
}

static bool take_condition(const char **at, struct dependencies *all)
{
    if (take(at, "singleton")) {
        skip_state(at);
        list_add(all, (struct dependency){.kind = AFTER_NAMESAKES, .task = NO_TASK});
        return true;
    }
    if (isdigit((unsigned char)**at))
        return take_target(at, AFTER_END, false, all) && **at != '?';
    for (size_t i = 0; i < COUNT_OF(dependency_kinds); i++) {
        if (!take(at, dependency_kinds[i].prefix))
            continue;
        do {
            if (!take_target(at, dependency_kinds[i].kind, true, all))
                return false;
        } while (take(at, ":"));
        return true;
    }
    return false;
}

bool slurm_parse_dependencies(const char *text, struct request *request)
{
    struct dependencies all = {0};
    if (*text && !text_equal(text, "0")) {
        const char *at = text;
        do {
            if (!take_condition(&at, &all))
                return false;
        } while (take(&at, ",") || take(&at, "?"));
        if (*at)
            return false;
    }
    request->dependencies = without_repeats(&all);
    /* One question mark makes alternatives of them all. */
    request->any_dependency = strchr(text, '?') != NULL;
    return true;
}

/* ---- Arrays ---- */

bool slurm_parse_array(const char *text, int64_t size_limit, struct ranges *tasks, int64_t *throttle)
{
    struct strings pieces = strings_split(text, ",");
    struct ranges spans = {0};
    int64_t most = 0;
    size_limit = smaller_of(size_limit, MAX_ARRAY_SIZE);
    list_each(piece, &pieces) {
        const char *at = *piece;
        take(&at, "[");
        int64_t first = take_number(&at), last = first, step = 1;
        take(&at, "]");
        if (take(&at, "-")) {
            last = take_number(&at);
            take(&at, "]");
            if (take(&at, ":"))
                step = take_number(&at);
            take(&at, "]");
        }
        if (first < 0 || last < first || last >= size_limit || step <= 0 || (*at && *at != '%'))
            return false;
        if (take(&at, "%"))
            most = smaller_of(larger_of(take_number(&at), 0), INT_MAX);
        list_add(&spans, ranges_span(first, last, smaller_of(step, size_limit)).items[0]);
    }
    if (spans.count == 0 || ranges_size(&spans) > MAX_LISTED_INDEXES)
        return false;
    /* Tools list thousands of indexes, in any order, so they are sorted rather than merged in pairs. */
    if (spans.count > 1) {
        struct numbers indexes = ranges_expand(&spans);
        spans = ranges_from(&indexes);
    }
    *tasks = spans;
    *throttle = most;
    return true;
}

/* ---- Licences ---- */

bool slurm_parse_licenses(const char *text, struct amounts *licenses)
{
    struct amounts all = {0};
    struct strings pieces = strings_split(text, ",;");
    if (pieces.count > MAX_LIST_ENTRIES)
        return false;
    list_each(piece, &pieces) {
        size_t length = strcspn(*piece, ":=");
        const char *at = *piece + length;
        int64_t count = take(&at, ":") || take(&at, "=") ? take_number(&at) : 1;
        if (*at || count < 0 || count > INT_MAX)
            return false;
        amounts_add(&all, text_slice(*piece, length), count);
    }
    *licenses = all;
    return true;
}

/* ---- Mail ---- */

/* In the order that scontrol shows them. */
static const struct {
    const char *name;
    enum mail_event event;
} mail_types[] = {
    {"ARRAY_TASKS", MAIL_ARRAY_TASKS},
    {"INVALID_DEPEND", MAIL_INVALID_DEPEND},
    {"BEGIN", MAIL_BEGIN},
    {"END", MAIL_END},
    {"FAIL", MAIL_FAIL},
    {"REQUEUE", MAIL_REQUEUE},
    {"STAGE_OUT", MAIL_STAGE_OUT},
    {"TIME_LIMIT_50", MAIL_TIME_LIMIT_50},
    {"TIME_LIMIT_80", MAIL_TIME_LIMIT_80},
    {"TIME_LIMIT_90", MAIL_TIME_LIMIT_90},
    {"TIME_LIMIT", MAIL_TIME_LIMIT},
};

bool slurm_parse_mail_types(const char *text, unsigned *events)
{
    struct strings names = strings_split(text, ",");
    unsigned all = 0;
    if (strings_contain_nocase(&names, "NONE")) {
        *events = 0;
        return true;
    }
    if (strings_contain_nocase(&names, "ALL"))
        all = MAIL_INVALID_DEPEND | MAIL_BEGIN | MAIL_END | MAIL_FAIL | MAIL_REQUEUE | MAIL_STAGE_OUT;
    /* Slurm passes over an unknown name if there is a known one beside it. */
    for (size_t i = 0; i < COUNT_OF(mail_types); i++)
        if (strings_contain_nocase(&names, mail_types[i].name))
            all |= mail_types[i].event;
    if (all)
        *events = all;
    return all != 0;
}

const char *slurm_mail_types_text(unsigned events)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(mail_types); i++)
        if (events & mail_types[i].event)
            list_add(&names, mail_types[i].name);
    return names.count ? strings_join(&names, ",") : "NONE";
}

/* ---- Node counts ---- */

/* Negative if there is none. */
static int64_t take_count(const char **at)
{
    const char *start = *at;
    int64_t count = take_number(at);
    if (*at == start || count < 0)
        return -1;
    return product_of(count, take(at, "k") ? KIBI : take(at, "m") ? KIBI * KIBI : 1);
}

static bool parse_count(const char *at, int64_t *count)
{
    *count = take_count(&at);
    return *count >= 0 && *count < INT_MAX && !at[strspn(at, " \t\n")];
}

const char *slurm_parse_count_range(const char *text, const char *what, int64_t *least, int64_t *most)
{
    const char *at = text;
    if (!*text || *text == '*')
        return NULL;
    int64_t low = take_count(&at), high = take(&at, "-") ? take_count(&at) : low;
    if (low < 0 || high < 0 || *at)
        return text_format("Invalid numeric value \"%s\" for %s.", text, what);
    if (larger_of(low, high) > INT_MAX)
        return text_format("Numeric argument (%" PRId64 ") too large for %s.", low > INT_MAX ? low : high,
                           what);
    *least = low;
    *most = high;
    return NULL;
}

static const char *not_a_count(const char *text)
{
    return text_format("\"%s\" is not a valid node count", text);
}

const char *slurm_parse_node_count(const char *text, struct request *request)
{
    if (strpbrk(text, ",:")) {
        struct strings pieces = strings_split(text, ",");
        struct ranges sizes;
        int64_t throttle;
        list_each(piece, &pieces)
            if (strchr(*piece, '%') || !slurm_parse_array(*piece, MAX_NODE_COUNTS, &sizes, &throttle))
                return not_a_count(*piece);
        if (!slurm_parse_array(text, MAX_NODE_COUNTS, &sizes, &throttle))
            return not_a_count(text);
        request->node_counts = ranges_expand(&sizes);
        request->min_nodes = ranges_first(&sizes);
        request->max_nodes = ranges_last(&sizes);
        return NULL;
    }
    const char *dash = strchr(text, '-');
    const char *low = dash ? text_slice(text, (size_t)(dash - text)) : text;
    int64_t min = 1, max = -1;
    if ((*low || !dash) && !parse_count(low, &min))
        return not_a_count(low);
    if (dash && dash[1] && !parse_count(dash + 1, &max))
        return not_a_count(dash + 1);
    if (!dash || max == 0)
        max = min;
    if (max < min)
        return text_format("Maximum node count %" PRId64 " is less than minimum node count %" PRId64, max,
                           min);
    request->min_nodes = min;
    request->max_nodes = max;
    request->node_counts = (struct numbers){0};
    return NULL;
}

/* ---- Warning signals ---- */

bool slurm_parse_warning(const char *text, struct warning *warning, bool *at_reservation)
{
    const char *at = text;
    bool for_both = take(&at, "RB:") || take(&at, "BR:");
    bool for_script = for_both || take(&at, "B:");
    bool for_reservation = for_both || (!for_script && take(&at, "R:"));

    if (at == text)
        take(&at, ":");
    size_t length = strcspn(at, "@");
    int signal = slurm_signal_number(text_slice(at, length));
    at += length;
    int64_t lead = take(&at, "@") ? take_number(&at) : DEFAULT_WARNING_LEAD;
    if (signal == 0 || *at || lead < 0 || lead > MAX_WARNING_LEAD)
        return false;
    *warning = (struct warning){signal, lead, for_script ? TARGET_SCRIPT : TARGET_STEPS};
    *at_reservation = for_reservation;
    return true;
}

/* ---- Generic resources ---- */

const char *slurm_gres_as_tres(const char *text)
{
    if (!*text || text_equal_nocase(text, "none"))
        return NULL;
    struct strings pieces = strings_fields(text, ',');
    list_each(piece, &pieces)
        if (!text_after(*piece, "gres/"))
            *piece = text_format("gres/%s", *piece);
    return strings_join(&pieces, ",");
}

/* Each piece is "gres/" and then "gpu", "gpu:2", "gpu:v100" or "gpu:v100=2". */
static bool read_tres(const char *text, enum gres_basis basis, struct request *request)
{
    struct strings pieces = strings_split(text, ",");
    list_each(piece, &pieces) {
        const char *spec = text_after(*piece, "gres/");
        if (text_empty(spec))
            continue;
        struct strings parts = strings_fields(text_replace(spec, "=", ":"), ':');
        struct gres_request gres = {.name = parts.items[0], .count = 1, .basis = basis};
        list_remove(&parts, 0);
        if (parts.count && gres_count_parse(parts.items[parts.count - 1], &gres.count))
            parts.count--;
        else if (parts.count > 1 || (parts.count && !*parts.items[0]))
            return false;
        const char *type = strings_join(&parts, ":");
        gres.type = *type ? type : NULL;
        if (request->gres.count == MAX_GRES_REQUESTS)
            return false;
        for (size_t i = request->gres.count; i-- > 0;) {
            const struct gres_request *earlier = &request->gres.items[i];
            if (earlier->basis == basis && text_equal(earlier->name, gres.name) &&
                text_equal(earlier->type, gres.type))
                list_remove(&request->gres, i);
        }
        if (gres.count > 0)
            list_add(&request->gres, gres);
    }
    return true;
}

bool slurm_read_gres(const struct slurm_details *details, struct request *request)
{
    struct request read = {0};
    if (!read_tres(details->tres_per_job, GRES_PER_JOB, &read) ||
        !read_tres(details->tres_per_node, GRES_PER_NODE, &read) ||
        !read_tres(details->tres_per_socket, GRES_PER_SOCKET, &read) ||
        !read_tres(details->tres_per_task, GRES_PER_TASK, &read))
        return false;
    request->gres = read.gres;
    return true;
}

bool slurm_gres_mixes_gpus(const struct request *request)
{
    return list_any(gres, &request->gres, gres_name_is_shared(gres->name)) &&
           list_any(gres, &request->gres, text_equal(gres->name, "gpu"));
}
