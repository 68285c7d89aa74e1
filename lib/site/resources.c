#include "site/resources.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/list_search.h"

enum { MAX_PATTERN_DEPTH = 32 };

/* What every site has, unless it defines a resource of the same name. */
static const struct resource stock[] = {
    {"arch", "a", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"calendar", "c", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"cpu", "cpu", RESOURCE_DOUBLE, ">=", REQUESTABLE_YES},
    {"display_win_gui", "dwg", RESOURCE_BOOL, "==", REQUESTABLE_YES},
    {"h_core", "h_core", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_cpu", "h_cpu", RESOURCE_TIME, "<=", REQUESTABLE_YES},
    {"h_data", "h_data", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_fsize", "h_fsize", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_rss", "h_rss", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_rt", "h_rt", RESOURCE_TIME, "<=", REQUESTABLE_YES},
    {"h_stack", "h_stack", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"h_vmem", "h_vmem", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"hostname", "h", RESOURCE_HOST, "==", REQUESTABLE_YES},
    {"load_avg", "la", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"load_long", "ll", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"load_medium", "lm", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"load_short", "ls", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"m_core", "core", RESOURCE_INT, "<=", REQUESTABLE_YES},
    {"m_socket", "socket", RESOURCE_INT, "<=", REQUESTABLE_YES},
    {"m_thread", "thread", RESOURCE_INT, "<=", REQUESTABLE_YES},
    {"m_topology", "topo", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"m_topology_inuse", "utopo", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"mem_free", "mf", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"mem_total", "mt", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"mem_used", "mu", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
    {"min_cpu_interval", "mci", RESOURCE_TIME, "<=", REQUESTABLE_NO},
    {"np_load_avg", "nla", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"np_load_long", "nll", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"np_load_medium", "nlm", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"np_load_short", "nls", RESOURCE_DOUBLE, ">=", REQUESTABLE_NO},
    {"num_proc", "p", RESOURCE_INT, "==", REQUESTABLE_YES},
    {"qname", "q", RESOURCE_STRING, "==", REQUESTABLE_YES},
    {"rerun", "re", RESOURCE_BOOL, "==", REQUESTABLE_NO},
    {"s_core", "s_core", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_cpu", "s_cpu", RESOURCE_TIME, "<=", REQUESTABLE_YES},
    {"s_data", "s_data", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_fsize", "s_fsize", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_rss", "s_rss", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_rt", "s_rt", RESOURCE_TIME, "<=", REQUESTABLE_YES},
    {"s_stack", "s_stack", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"s_vmem", "s_vmem", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"seq_no", "seq", RESOURCE_INT, "==", REQUESTABLE_NO},
    {"slots", "s", RESOURCE_INT, "<=", REQUESTABLE_YES, CONSUMABLE_PER_SLOT, "1", 1000},
    {"swap_free", "sf", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"swap_rate", "sr", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
    {"swap_rsvd", "srsv", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
    {"swap_total", "st", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"swap_used", "su", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
    {"tmpdir", "tmp", RESOURCE_STRING, "==", REQUESTABLE_NO},
    {"virtual_free", "vf", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"virtual_total", "vt", RESOURCE_MEMORY, "<=", REQUESTABLE_YES},
    {"virtual_used", "vu", RESOURCE_MEMORY, ">=", REQUESTABLE_YES},
};

static bool is_called(const struct resource *resource, const char *name)
{
    return text_equal(resource->name, name) || text_equal(resource->shortcut, name);
}

const struct resource *stock_resource(const char *name)
{
    return table_find(resource, stock, is_called(resource, name));
}

const struct resource *site_resource(const struct site *site, const char *name)
{
    const struct resource *own = list_find(resource, &site->resources, is_called(resource, name));
    return own ? own : stock_resource(name);
}

bool site_offers_any(const struct site *site, const struct resource *resource)
{
    return list_any(value, &site->global_resources,
                    text_equal(value->value, RESOURCE_ANY_VALUE) && text_equal(value->name, resource->name));
}

static int compare_names(const void *one, const void *other)
{
    return strcmp((*(const struct resource *const *)one)->name,
                  (*(const struct resource *const *)other)->name);
}

struct resources site_all_resources(const struct site *site)
{
    struct resources all = {0};

    list_each(resource, &site->resources)
        list_add(&all, resource);
    for (size_t i = 0; i < COUNT_OF(stock); i++)
        if (site_resource(site, stock[i].name) == &stock[i])
            list_add(&all, &stock[i]);
    list_sort(&all, compare_names);
    return all;
}

/* ---- Values ---- */

const char *const resource_type_names[] = {"INT",    "DOUBLE",  "MEMORY",   "TIME", "BOOL",
                                           "STRING", "CSTRING", "RESTRING", "HOST", NULL};

const char *resource_type_name(enum resource_type type)
{
    return resource_type_names[type];
}

bool resource_is_numeric(enum resource_type type)
{
    return type < RESOURCE_STRING;
}

/* Hours, minutes and seconds, any of which may be empty. */
static bool parse_clock(const char *text, double *seconds)
{
    *seconds = 0;
    for (int part = 0; part < 3; part++) {
        char *end;
        *seconds = *seconds * MINUTE + strtod(text, &end);
        if (*end != (part < 2 ? ':' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

/* Small letters are powers of 1000 and capitals of 1024. */
static bool parse_scaled(const char *text, double *number)
{
    static const char units[] = "kKmMgGtT";
    char *end;

    *number = strtod(text, &end);
    if (end == text)
        return false;
    if (text[0] == '0' && strspn(text, "0123456789") == (size_t)(end - text))
        *number = (double)strtoll(text, &end, 8);
    if (!*end)
        return true;
    const char *unit = strchr(units, *end);
    if (!unit || end[1])
        return false;
    for (const char *step = units; step <= unit; step += 2)
        *number *= (unit - units) % 2 ? 1024 : 1000;
    return true;
}

bool resource_parse(enum resource_type type, const char *text, double *number)
{
    *number = 0;
    if (!resource_is_numeric(type))
        return true;
    if (text_is_among(text, "true false")) {
        *number = text_equal_nocase(text, "true");
        return true;
    }
    return strchr(text, ':') ? parse_clock(text, number) : parse_scaled(text, number);
}

int64_t resource_whole(double number)
{
    if (isnan(number) || number <= 0)
        return 0;
    return number >= (double)UNLIMITED ? UNLIMITED : (int64_t)ceil(number);
}

int64_t resource_amount(enum resource_type type, const char *text)
{
    double number;
    return text && resource_parse(type, text, &number) ? resource_whole(number) : 0;
}

const char *resource_print_memory(double bytes, int decimals)
{
    static const char *const units[] = {"", "K", "M", "G", "T"};
    size_t unit = 0;

    for (; fabs(bytes) >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    return text_format("%.*f%s", decimals, bytes, units[unit]);
}

const char *resource_print(enum resource_type type, double number)
{
    if (number >= (double)UNLIMITED)
        return "infinity";
    if (type == RESOURCE_MEMORY)
        return resource_print_memory(number, 3);
    if (type == RESOURCE_TIME) {
        long long seconds = resource_whole(number);
        return text_format("%02lld:%02lld:%02lld", seconds / HOUR, seconds / MINUTE % MINUTE,
                           seconds % MINUTE);
    }
    return text_format("%.*f", type == RESOURCE_INT ? 0 : 6, number);
}

static bool relation_holds(const char *relation, double asked, double offered)
{
    if (text_equal(relation, "!="))
        return asked != offered;
    return asked == offered ? strchr(relation, '=') != NULL : relation[0] == (asked < offered ? '<' : '>');
}

bool resource_number_satisfies(const struct resource *resource, double asked, double offered)
{
    return relation_holds(resource->relation, asked, offered);
}

bool host_is_called(const char *host, const char *name)
{
    const char *rest = text_after_nocase(host, name);

    return rest && (!*rest || (*rest == '.' && !strchr(name, '.')));
}

bool resource_satisfies(const struct resource *resource, const char *asked, const char *offered)
{
    double asked_number, offered_number;

    if (resource_is_numeric(resource->type))
        return resource_parse(resource->type, asked, &asked_number) &&
               resource_parse(resource->type, offered, &offered_number) &&
               resource_number_satisfies(resource, asked_number, offered_number);
    if (resource->type == RESOURCE_CSTRING || resource->type == RESOURCE_HOST) {
        asked = text_lower(asked);
        offered = text_lower(offered);
    }
    bool is_host = resource->type == RESOURCE_HOST && host_is_called(offered, asked);
    int order = is_host || resource_pattern_matches(asked, offered) ? 0 : strcmp(asked, offered);
    return relation_holds(resource->relation, (double)order, 0);
}

/* An expression is read from left to right, with one frame for each open bracket. */
struct frame {
    bool any;     /* of the alternatives before the last | */
    bool all;     /* of the terms since then */
    bool negated; /* the next term */
};

static void add_term(struct frame *frame, bool truth)
{
    frame->all = frame->all && truth != frame->negated;
    frame->negated = false;
}

/* Operators inside a [...] class belong to the wildcard. */
static size_t term_length(const char *pattern)
{
    const char *end = pattern;
    while (*end && !strchr("|&!() ", *end)) {
        const char *close = *end == '[' ? strchr(end, ']') : NULL;
        end = (close ? close : end) + 1;
    }
    return (size_t)(end - pattern);
}

bool resource_pattern_matches(const char *pattern, const char *text)
{
    if (!strpbrk(pattern, "|&!()"))
        return strpbrk(pattern, "*?[") ? fnmatch(pattern, text, 0) == 0 : text_equal(pattern, text);

    struct frame frames[MAX_PATTERN_DEPTH] = {{.all = true}};
    struct frame *frame = frames;
    while (*pattern) {
        size_t length = term_length(pattern);
        if (length) {
            add_term(frame, text_matches(text, text_slice(pattern, length)));
        } else if (*pattern == '!') {
            frame->negated = !frame->negated;
        } else if (*pattern == '|') {
            *frame = (struct frame){.any = frame->any || frame->all, .all = true};
        } else if (*pattern == '(') {
            if (++frame == frames + MAX_PATTERN_DEPTH)
                return false;
            *frame = (struct frame){.all = true};
        } else if (*pattern == ')') {
            if (frame == frames)
                return false;
            add_term(frame - 1, frame->any || frame->all);
            frame--;
        }
        pattern += length ? length : 1;
    }
    return frame == frames && (frame->any || frame->all);
}
