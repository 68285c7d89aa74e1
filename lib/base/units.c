#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

int64_t sum_of(int64_t one, int64_t other)
{
    int64_t sum;
    if (one == UNLIMITED || other == UNLIMITED)
        return UNLIMITED;
    if (__builtin_add_overflow(one, other, &sum))
        return one < 0 ? -UNLIMITED : UNLIMITED;
    return sum;
}

int64_t product_of(int64_t one, int64_t other)
{
    int64_t product;
    if (__builtin_mul_overflow(one, other, &product))
        return (one < 0) != (other < 0) ? -UNLIMITED : UNLIMITED;
    return product;
}

int64_t divide_up(int64_t dividend, int64_t divisor)
{
    return dividend == UNLIMITED ? UNLIMITED : dividend / divisor + (dividend % divisor > 0);
}

const char *count_or_unlimited(int64_t count)
{
    return count == UNLIMITED ? "UNLIMITED" : text_of_number(count);
}

/* False if there is no digit. */
static bool take_digits(const char **text, int64_t *number)
{
    const char *start = *text;
    for (*number = 0; isdigit((unsigned char)**text); (*text)++)
        *number = sum_of(product_of(*number, 10), **text - '0');
    return *text > start;
}

bool duration_parse_clock(const char *text, int64_t *seconds)
{
    static const int64_t after_days[] = {HOUR, MINUTE, 1};
    int64_t parts[3];
    int64_t total = 0;
    size_t count = 0;

    if (text_equal_nocase(text, "UNLIMITED") || text_equal_nocase(text, "INFINITE") ||
        text_equal(text, "-1")) {
        *seconds = UNLIMITED;
        return true;
    }
    bool has_days = strchr(text, '-');
    if (has_days && (!take_digits(&text, &total) || *text++ != '-'))
        return false;
    if (has_days && !*text)
        text = "0"; /* "1-" is a day */
    do
        if (count == COUNT_OF(parts) || !take_digits(&text, &parts[count++]))
            return false;
    while (*text == ':' && text++);

    total = product_of(total, DAY);
    for (size_t i = 0; i < count; i++)
        total = sum_of(total, product_of(parts[i], after_days[has_days || count == 3 ? i : i + 1]));
    if (*text || total == UNLIMITED)
        return false;
    *seconds = total;
    return true;
}

static const struct {
    char letter;
    int64_t seconds;
} time_units[] = {{'d', DAY}, {'h', HOUR}, {'m', MINUTE}, {'s', 1}};

/* Keeps sums of times, in milliseconds too, far from overflow. */
static const int64_t longest_duration = (int64_t)DAY * 366 * 1000;

bool duration_parse(const char *text, int64_t *seconds)
{
    int64_t total = 0;
    const char *colon = strchr(text, ':');

    if (colon) {
        /* 1:30 could be minutes or hours. */
        bool is_clear = strchr(text, '-') || strchr(colon + 1, ':');
        if (!is_clear || !duration_parse_clock(text, &total))
            return false;
    } else {
        size_t unit = 0;
        do {
            int64_t count;
            if (!take_digits(&text, &count))
                return false;
            while (unit < COUNT_OF(time_units) && time_units[unit].letter != tolower((unsigned char)*text))
                unit++;
            if (unit == COUNT_OF(time_units))
                return false;
            total = sum_of(total, product_of(count, time_units[unit++].seconds));
        } while (*++text);
    }
    if (total > longest_duration)
        return false;
    *seconds = total;
    return true;
}

const char *duration_clock(int64_t seconds)
{
    if (seconds == UNLIMITED)
        return "UNLIMITED";
    const char *days = seconds >= DAY ? text_format("%lld-", (long long)(seconds / DAY)) : "";
    return text_format("%s%02d:%02d:%02d", days, (int)(seconds % DAY / HOUR), (int)(seconds % HOUR / MINUTE),
                       (int)(seconds % MINUTE));
}

const char *duration_brief(int64_t seconds)
{
    struct buf text = {0};
    if (seconds == UNLIMITED)
        return "unlimited";
    for (size_t i = 0; i < COUNT_OF(time_units); i++) {
        if (seconds >= time_units[i].seconds)
            buf_format(&text, "%lld%c", (long long)(seconds / time_units[i].seconds), time_units[i].letter);
        seconds %= time_units[i].seconds;
    }
    return text.length ? text.bytes : "0s";
}

bool megabytes_parse(const char *text, int64_t *megabytes)
{
    static const char units[] = "KMGT";
    int64_t count;

    if (!take_digits(&text, &count))
        return false;
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : units + 1;
    if (!unit || (*text && text[1] && !text_equal_nocase(text + 1, "B")))
        return false;
    count = unit == units ? divide_up(count, 1024) : product_of(count, INT64_C(1) << 10 * (unit - units - 1));
    if (count == UNLIMITED)
        return false;
    *megabytes = count;
    return true;
}

const char *size_text(double size, enum size_unit unit, const struct size_style *style)
{
    static const char *const letters[] = {"", "K", "M", "G", "T", "P"};

    if (size < 1)
        return "0";
    if (style && style->unit != UNIT_NONE) {
        size *= pow(KIBI, (int)unit - (int)style->unit);
        unit = style->unit;
    } else if (!style || !style->unconverted) {
        for (; unit < UNIT_PETA && size >= KIBI && fmod(floor(size), KIBI / 2.0) == 0; unit++)
            size /= KIBI;
    }
    return text_format(size == floor(size) ? "%.0f%s" : "%.2f%s", size, letters[unit]);
}
