/* The general types of value in a site file. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "site/keys.h"

static const int64_t largest_count = INT64_C(1) << 50;

#define MEMBER(type) (*(type *)key_member(row, item))

bool key_says_unlimited(const char *value)
{
    return text_is_among(value, "UNLIMITED INFINITE INFINITY -1");
}

bool key_read_count(const char *value, int64_t *count)
{
    int64_t number;
    if (!text_to_number(value, &number) || number < 0 || number > largest_count)
        return false;
    *count = number;
    return true;
}

bool key_read_span(const char *value, int64_t *first, int64_t *last)
{
    struct strings ends = strings_fields(value, '-');

    return ends.count <= 2 && key_read_count(ends.items[0], first) &&
           key_read_count(ends.items[ends.count - 1], last) && *first <= *last;
}

bool key_read_scaled(const char *value, int64_t *count)
{
    static const char suffixes[] = "KMGT";
    size_t length = strlen(value);
    const char *suffix = length > 1 ? strchr(suffixes, toupper((unsigned char)value[length - 1])) : NULL;

    int64_t number;
    if (!key_read_count(suffix ? text_slice(value, length - 1) : value, &number))
        return false;
    if (suffix)
        number = product_of(number, INT64_C(1) << (10 * (suffix - suffixes + 1)));
    if (number > largest_count)
        return false;
    *count = number;
    return true;
}

bool key_read_real(const char *value, double *number)
{
    char *end;
    double read = strtod(value, &end);
    if (end == value || *end || !(read >= 0 && read <= (double)largest_count))
        return false;
    *number = read;
    return true;
}

bool key_read_minutes(const char *value, int64_t *seconds)
{
    if (!duration_parse_clock(value, seconds))
        return false;
    if (*seconds != UNLIMITED)
        *seconds = product_of(divide_up(*seconds, MINUTE), MINUTE);
    return true;
}

/* ---- Text ---- */

static bool parse_text(const struct key_row *row, const char *value, void *item)
{
    MEMBER(const char *) = *value ? value : NULL;
    return true;
}

static bool parse_name(const struct key_row *row, const char *value, void *item)
{
    return *value && parse_text(row, value, item);
}

static const char *print_text(const struct key_row *row, const void *item)
{
    return text_empty(MEMBER(const char *)) ? NULL : MEMBER(const char *);
}

static bool parse_list(const struct key_row *row, const char *value, void *item)
{
    MEMBER(struct strings) = strings_split(value, ", ");
    return true;
}

static const char *print_list(const struct key_row *row, const void *item)
{
    return strings_join(key_member(row, item), ",");
}

static bool parse_pairs(const struct key_row *row, const char *value, void *item)
{
    struct strings pieces = strings_split(value, ",");
    struct settings pairs = {0};

    list_each(piece, &pieces) {
        const char *equals = strchr(*piece, '=');
        if (!equals || equals == *piece)
            return false;
        settings_set(&pairs, text_trim(text_slice(*piece, (size_t)(equals - *piece))), text_trim(equals + 1));
    }
    MEMBER(struct settings) = pairs;
    return true;
}

static const char *print_pairs(const struct key_row *row, const void *item)
{
    return settings_join(key_member(row, item), ",");
}

static bool parse_nothing(const struct key_row *row, const char *value, void *item)
{
    (void)row, (void)value, (void)item;
    return true;
}

const struct key_type key_name = {"a name", parse_name, print_text};
const struct key_type key_text = {"text", parse_text, print_text};
const struct key_type key_list = {"a list", parse_list, print_list};
const struct key_type key_pairs = {"a list of NAME=VALUE", parse_pairs, print_pairs};
const struct key_type key_ignored = {"anything", parse_nothing, NULL};

/* ---- Choices ---- */

static bool parse_flag(const struct key_row *row, const char *value, void *item)
{
    bool is_yes = text_is_among(value, "yes 1 true up");

    if (!is_yes && !text_is_among(value, "no 0 false down"))
        return false;
    MEMBER(bool) = is_yes;
    return true;
}

static const char *print_flag(const struct key_row *row, const void *item)
{
    return MEMBER(bool) ? "YES" : "NO";
}

static bool parse_choice(const struct key_row *row, const char *value, void *item)
{
    for (unsigned index = 0; row->choices[index]; index++)
        if (text_equal_nocase(value, row->choices[index])) {
            MEMBER(unsigned) = index;
            return true;
        }
    return false;
}

static const char *print_choice(const struct key_row *row, const void *item)
{
    return row->choices[MEMBER(unsigned)];
}

const struct key_type key_flag = {"YES or NO", parse_flag, print_flag};
const struct key_type key_choice = {"one of its choices", parse_choice, print_choice};

/* ---- Numbers ---- */

static bool parse_count(const struct key_row *row, const char *value, void *item)
{
    return key_read_count(value, key_member(row, item));
}

static bool parse_positive(const struct key_row *row, const char *value, void *item)
{
    int64_t count;
    if (!key_read_count(value, &count) || count == 0)
        return false;
    MEMBER(int64_t) = count;
    return true;
}

static bool parse_number(const struct key_row *row, const char *value, void *item)
{
    return text_to_number(value, key_member(row, item));
}

static bool parse_bound(const struct key_row *row, const char *value, void *item)
{
    if (!key_says_unlimited(value))
        return key_read_scaled(value, key_member(row, item));
    MEMBER(int64_t) = UNLIMITED;
    return true;
}

static bool parse_memory(const struct key_row *row, const char *value, void *item)
{
    int64_t megabytes;
    if (!megabytes_parse(value, &megabytes) || megabytes > largest_count)
        return false;
    MEMBER(int64_t) = megabytes;
    return true;
}

static bool parse_memory_policy(const struct key_row *row, const char *value, void *item)
{
    if (!parse_memory(row, key_says_unlimited(value) ? "0" : value, item))
        return false;
    if (MEMBER(int64_t) && row->rival_offset)
        *(int64_t *)((char *)item + row->rival_offset) = 0;
    return true;
}

static const char *print_number(const struct key_row *row, const void *item)
{
    return count_or_unlimited(MEMBER(int64_t));
}

static bool parse_real(const struct key_row *row, const char *value, void *item)
{
    return key_read_real(value, key_member(row, item));
}

static const char *print_real(const struct key_row *row, const void *item)
{
    return text_format("%.15g", MEMBER(double));
}

const struct key_type key_count = {"a whole number", parse_count, print_number};
const struct key_type key_positive = {"a whole number above zero", parse_positive, print_number};
const struct key_type key_number = {"a whole number", parse_number, print_number};
const struct key_type key_bound = {"a whole number or UNLIMITED", parse_bound, print_number};
const struct key_type key_memory = {"megabytes, or a size such as 64G", parse_memory, print_number};
const struct key_type key_memory_policy = {"megabytes, or a size such as 4G", parse_memory_policy,
                                           print_number};
const struct key_type key_real = {"a number", parse_real, print_real};

/* ---- Time ---- */

static bool parse_minutes(const struct key_row *row, const char *value, void *item)
{
    return key_read_minutes(value, key_member(row, item));
}

static const char *print_clock(const struct key_row *row, const void *item)
{
    return duration_clock(MEMBER(int64_t));
}

static bool parse_seconds(const struct key_row *row, const char *value, void *item)
{
    if (key_says_unlimited(value))
        return parse_bound(row, value, item);
    return parse_count(row, value, item) || duration_parse(value, key_member(row, item));
}

static bool parse_instant(const struct key_row *row, const char *value, void *item)
{
    static const char *const formats[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d"};

    if (key_says_unlimited(value))
        return parse_bound(row, value, item);
    if (*value == '@')
        return parse_number(row, value + 1, item);
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        struct tm parts = {.tm_isdst = -1};
        const char *end = strptime(value, formats[index], &parts);
        if (end && !*end) {
            int day = parts.tm_mday;
            MEMBER(int64_t) = mktime(&parts);
            return parts.tm_mday == day;
        }
    }
    return false;
}

static const char *print_instant(const struct key_row *row, const void *item)
{
    return text_format("@%" PRId64, MEMBER(int64_t));
}

const struct key_type key_minutes = {"minutes, [DAYS-]HH:MM:SS or UNLIMITED", parse_minutes, print_clock};
const struct key_type key_seconds = {"seconds, or a duration such as 2m or 01:30:00", parse_seconds,
                                     print_number};
const struct key_type key_instant = {"a time such as 2030-01-31T12:00:00", parse_instant, print_instant};
