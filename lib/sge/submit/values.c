/* The grammars of the more involved option values. */
#include "sge/submit/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "site/resources.h"

/* ---- Ranges ---- */

/* Grid Engine holds these numbers in 32 bits. */
static bool take_number(const char **rest, int64_t *number, struct sge_error *error)
{
    char *end;
    *number = (uint32_t)strtoll(*rest, &end, 10);
    if (end == *rest)
        return sge_reject(error, SGE_BAD_VALUE,
                          "Numerical value invalid!\n"
                          "The initial portion of string \"%s\" contains no decimal number",
                          *rest);
    *rest = end;
    return true;
}

static bool reject_trailer(const char *text, const char *trailer, struct sge_error *error)
{
    return sge_reject(error, SGE_BAD_VALUE, "Range specifier \"%s\" has unknown trailer \"%s\"", text,
                      trailer);
}

/* What follows the dash: nothing, LAST, or LAST:STEP. */
static bool parse_range_end(const char *text, enum range_use use, struct range *range,
                            struct sge_error *error)
{
    const char *rest = text;
    range->last = SGE_OPEN_RANGE_END;
    if (!*text)
        return use == RANGE_OF_SLOTS;
    if (!take_number(&rest, &range->last, error))
        return false;
    if (*rest == ':' && use == RANGE_OF_TASKS) {
        text = ++rest;
        if (!take_number(&rest, &range->step, error))
            return false;
    }
    if (*rest)
        return reject_trailer(text, rest, error);
    return (range->step > 0 && range->step <= INT32_MAX) ||
           sge_reject(error, SGE_BAD_VALUE, "Negative or zero step in range is not allowed");
}

static bool parse_range(const char *text, enum range_use use, struct range *range, struct sge_error *error)
{
    const char *rest = text;
    *range = (struct range){.first = 1, .step = 1};
    if (text_equal_nocase(text, "UNDEFINED"))
        return false;
    if (*text == '-' && text[1] && use == RANGE_OF_TASKS)
        return reject_trailer(text, text + 1, error);
    if (*text != '-' && !take_number(&rest, &range->first, error))
        return false;
    range->last = range->first;
    /* Any one character will do between the two ends, if a digit or nothing follows it. */
    if (*rest && *rest != '-' && rest[1] && !text_is_digits(text_slice(rest + 1, 1)))
        return reject_trailer(text, rest, error);
    if (*rest && !parse_range_end(rest + 1, use, range, error))
        return false;
    if (range->first > range->last)
        *range = (struct range){range->last, range->first, range->step};
    return true;
}

static int compare_ranges(const void *one, const void *other)
{
    return order_of(((const struct range *)one)->first, ((const struct range *)other)->first);
}

static bool join_range(struct range *range, const struct range *next)
{
    bool single = range->first == range->last, next_single = next->first == next->last;
    int64_t step = range->step;
    if (single)
        step = next_single ? larger_of(next->first - range->first, 1) : next->step;
    bool in_step = (next_single || next->step == step) && (next->first - range->first) % step == 0;
    if (!in_step || next->first > range->last + step)
        return false;
    *range = (struct range){range->first, larger_of(range->last, next->last), step};
    return true;
}

bool sge_parse_ranges(const char *text, enum range_use use, struct ranges *ranges, struct sge_error *error)
{
    struct strings pieces = strings_split(text, ",");
    struct ranges found = {0};
    list_each(piece, &pieces) {
        struct range range;
        if (!parse_range(*piece, use, &range, error))
            return false;
        list_add(&found, range);
    }
    list_sort(&found, compare_ranges);
    *ranges = (struct ranges){0};
    list_each(range, &found) {
        if (ranges->count == 0 || !join_range(&ranges->items[ranges->count - 1], range))
            list_add(ranges, *range);
    }
    return ranges->count > 0;
}

/* ---- Dates ---- */

/* Like Grid Engine, reads what is no number as 0. */
static int take_digits(const char **rest, size_t width)
{
    int number = (int)strtol(text_slice(*rest, width), NULL, 10);
    *rest += width;
    return number;
}

const char *sge_parse_date(const char *text, int64_t now, int64_t *time)
{
    enum { WITHOUT_YEAR = 8, WITH_YEAR = 10, WITH_CENTURY = 12, EPOCH_YEAR = 70 };
    struct strings parts = strings_split(text, ".");
    if (parts.count == 0)
        return "no date specified";
    const char *rest = parts.items[0], *seconds = parts.count > 1 ? parts.items[1] : "00";
    size_t length = strlen(rest);
    if (strlen(seconds) != 2)
        return "Invalid format of seconds field.";
    if (length != WITHOUT_YEAR && length != WITH_YEAR && length != WITH_CENTURY)
        return "Invalid format of date/hour-minute field.";

    struct tm date = {0};
    localtime_r(&(time_t){now}, &date);
    if (length == WITH_CENTURY) {
        date.tm_year = take_digits(&rest, 4) - 1900;
    } else if (length == WITH_YEAR) {
        date.tm_year = take_digits(&rest, 2);
        date.tm_year += date.tm_year < EPOCH_YEAR ? 100 : 0;
    }
    const struct {
        const char *name;
        int *field, least, most;
        const char **digits;
    } fields[] = {
        {"month", &date.tm_mon, 1, 12, &rest},      {"day", &date.tm_mday, 1, 31, &rest},
        {"hour", &date.tm_hour, 0, 23, &rest},      {"minute", &date.tm_min, 0, 59, &rest},
        {"seconds", &date.tm_sec, 0, 59, &seconds},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        int number = *fields[i].field = take_digits(fields[i].digits, 2);
        if (number < fields[i].least || number > fields[i].most)
            return text_format("Invalid %s specification.", fields[i].name);
    }
    date.tm_mon--;
    date.tm_isdst = -1;
    time_t moment = mktime(&date);
    *time = (uint32_t)moment;
    return moment < 0 ? "Couldn't generate date from input. Perhaps a date before 1970 was specified." : NULL;
}

/* ---- Core binding ---- */

static bool is_core(const char *text)
{
    struct strings numbers = strings_fields(text, ',');
    return numbers.count == 2 && text_is_digits(numbers.items[0]) && text_is_digits(numbers.items[1]);
}

/* `amounts` numbers follow the strategy's name, and then perhaps the first core. */
static const char *counted_binding_flaw(const struct strings *fields, size_t amounts)
{
    const char *strategy = fields->items[0];
    for (size_t index = 1; index <= amounts; index++) {
        if (index >= fields->count || !text_is_digits(fields->items[index]))
            return text_format("couldn't parse amount (%s)", strategy);
    }
    if (fields->count == amounts + 1 || is_core(fields->items[amounts + 1]))
        return NULL;
    bool has_socket = text_is_digits(fields->items[amounts + 1]);
    return text_format("couldn't parse %s (%s)", has_socket ? "core number" : "amount", strategy);
}

static const char *explicit_binding_flaw(const struct strings *fields)
{
    struct strings seen = {0};
    if (fields->count == 1)
        return "'explicit:' not found in string!";
    for (size_t index = 1; index < fields->count; index++) {
        if (!is_core(fields->items[index]))
            return index == 1 ? "First socket is not a number!" : "Socket is not a number!";
        if (strings_contain(&seen, fields->items[index]))
            return "<socket,core> pairs are not unique!";
        list_add(&seen, fields->items[index]);
    }
    return NULL;
}

const char *sge_parse_binding(const char *text, const char **binding, const char **flaw)
{
    const char *blank = strchr(text, ' ');
    const char *instance = blank ? text_slice(text, (size_t)(blank - text)) : "set";
    const char *strategy = blank ? blank + 1 : text;
    if (text_equal(strategy, "linear"))
        strategy = "linear:slots";
    *binding = text_format("%s %s", instance, strategy);
    *flaw = NULL;

    struct strings fields = strings_split(strategy, ":");
    const char *name = fields.count > 0 ? fields.items[0] : "";
    bool no_cores = fields.count > 1 && text_equal(fields.items[1], "0");
    if (text_equal(name, "linear")) {
        *flaw = no_cores ? "BN_parameter is n" : NULL;
        return text_equal(strategy, "linear:slots") ? NULL : counted_binding_flaw(&fields, 1);
    }
    if (text_equal(name, "striding")) {
        *flaw = no_cores ? "BN_parameter_n is 0" : NULL;
        return counted_binding_flaw(&fields, 2);
    }
    if (text_equal(name, "explicit"))
        return explicit_binding_flaw(&fields);
    return "couldn't parse binding parameter (no strategy found)";
}

/* ---- Lists ---- */

/* In 8.1.9 a quote is never closed: its value runs to the end of the list. */
static size_t assignment_length(const char *text, bool closes_quotes)
{
    size_t length = 0;
    for (; text[length] && text[length] != ','; length++) {
        if (!strchr("\"'", text[length]))
            continue;
        if (!closes_quotes)
            return strlen(text);
        const char *closing = strchr(text + length + 1, text[length]);
        if (closing)
            length = (size_t)(closing - text);
    }
    return length;
}

bool sge_parse_assignments(const char *text, bool closes_quotes, struct settings *assignments)
{
    for (text += strspn(text, ","); *text; text += strspn(text, ",")) {
        size_t length = assignment_length(text, closes_quotes);
        char *name = text_slice(text, length), *equals = strchr(name, '=');
        if (equals == name)
            return false;
        if (equals)
            *equals = '\0';
        list_add(assignments, (struct setting){name, equals ? equals + 1 : NULL});
        text += length;
    }
    return assignments->count > 0;
}

bool sge_parse_unsigned(const char *text, int64_t *number)
{
    double value;
    if (!*text || !resource_parse(RESOURCE_INT, text, &value) || !(value >= 0))
        return false;
    *number = isinf(value) ? UINT32_MAX : (int64_t)fmod(value, (double)UINT32_MAX + 1);
    return true;
}
