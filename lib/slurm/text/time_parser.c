/* Time specifications: any run of dates, times of day and words, of which later ones win. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "slurm/text/times.h"

enum {
    NOT_GIVEN = -1,
    TM_YEAR_BASE = 1900,
    CENTURY = 100,
    MONTHS = 12,
    LONGEST_MONTH = 31,
    NOON = 12,
    HOURS = 24
};

struct reading {
    const char *at; /* on failure, at the fault */
    int64_t now;
    struct tm parts; /* members that are not given yet are NOT_GIVEN */
};

static bool is_digit(char letter)
{
    return isdigit((unsigned char)letter);
}

static bool take(struct reading *reading, const char *word)
{
    const char *rest = text_after_nocase(reading->at, word);

    if (rest)
        reading->at = rest;
    return rest != NULL;
}

static void skip_blanks(struct reading *reading)
{
    while (isspace((unsigned char)*reading->at))
        reading->at++;
}

/* From `fewest` to `most` digits. A number out of bounds is a fault at its first digit. */
static bool take_number(struct reading *reading, int fewest, int most, int low, int high, int *number)
{
    const char *start = reading->at;
    int value = 0;

    while (reading->at - start < most && is_digit(*reading->at))
        value = value * 10 + (*reading->at++ - '0');
    if (reading->at - start < fewest)
        return false;
    if (value < low || value > high) {
        reading->at = start;
        return false;
    }
    *number = value;
    return true;
}

static void set_day(struct reading *reading, int64_t time, bool with_clock)
{
    time_t instant = (time_t)time;
    struct tm day = {0};

    localtime_r(&instant, &day);
    if (with_clock) {
        reading->parts = day;
        return;
    }
    reading->parts.tm_year = day.tm_year;
    reading->parts.tm_mon = day.tm_mon;
    reading->parts.tm_mday = day.tm_mday;
}

static bool read_clock(struct reading *reading)
{
    struct tm *parts = &reading->parts;

    parts->tm_sec = 0;
    if (!take_number(reading, 1, 2, 0, HOURS - 1, &parts->tm_hour) || !take(reading, ":") ||
        !take_number(reading, 2, 2, 0, MINUTE - 1, &parts->tm_min))
        return false;
    if (take(reading, ":") && !take_number(reading, 2, 2, 0, MINUTE - 1, &parts->tm_sec))
        return false;
    skip_blanks(reading);
    bool afternoon = text_after_nocase(reading->at, "pm");
    if (!afternoon && !text_after_nocase(reading->at, "am"))
        return true;
    if (parts->tm_hour > NOON)
        return false;
    parts->tm_hour = parts->tm_hour % NOON + (afternoon ? NOON : 0);
    reading->at += 2;
    return true;
}

static bool take_date_separator(struct reading *reading)
{
    return take(reading, "/") || take(reading, ".");
}

/* YYYY-MM-DD, or MMDD[YY] with or without "/" or "." between. */
static bool read_date(struct reading *reading)
{
    enum { LAST_YEAR = 9999 };
    struct tm *parts = &reading->parts;
    const char *start = reading->at;
    int month = 0, year = NOT_GIVEN;

    if (strlen(start) >= strlen("YYYY-MM-") && start[4] == '-' && start[7] == '-') {
        if (!take_number(reading, 4, 4, 0, LAST_YEAR, &year) || !take(reading, "-") ||
            !take_number(reading, 2, 2, 1, MONTHS, &month) || !take(reading, "-") ||
            !take_number(reading, 1, 2, 1, LONGEST_MONTH, &parts->tm_mday))
            return false;
        parts->tm_year = year - TM_YEAR_BASE;
    } else {
        if (!take_number(reading, 1, 2, 1, MONTHS, &month))
            return false;
        take_date_separator(reading);
        if (!take_number(reading, 1, 2, 1, LONGEST_MONTH, &parts->tm_mday)) {
            reading->at -= is_digit(reading->at[0]) && !is_digit(reading->at[1]);
            return false;
        }
        take_date_separator(reading);
        if (is_digit(*reading->at) && !take_number(reading, 2, 2, 0, CENTURY - 1, &year))
            return false;
        parts->tm_year = year == NOT_GIVEN ? NOT_GIVEN : year + CENTURY;
    }
    parts->tm_mon = month - 1;
    return true;
}

/* What follows "now": nothing, or a sign, a count and a unit. */
static bool read_offset(struct reading *reading)
{
    static const struct {
        const char *word;
        int64_t seconds;
    } units[] = {{"second", 1}, {"minute", MINUTE}, {"hour", HOUR}, {"day", DAY}, {"week", (int64_t)7 * DAY}};
    enum { MOST_DIGITS = 10 };
    int64_t offset = 0;

    skip_blanks(reading);
    if (*reading->at) {
        const char *digits = reading->at + 1;
        size_t length = strspn(digits, "0123456789");
        if (!strchr("+-", *reading->at) || length == 0 || length > MOST_DIGITS)
            return false;
        offset = strtoll(reading->at, NULL, 10);
        reading->at = digits + length;
        skip_blanks(reading);
        size_t unit = 0;
        while (*reading->at && unit < COUNT_OF(units) && !take(reading, units[unit].word))
            unit++;
        if (unit == COUNT_OF(units)) {
            reading->at = digits;
            return false;
        }
        take(reading, "s");
        offset *= units[unit].seconds;
    }
    set_day(reading, reading->now + offset, true);
    return true;
}

static bool read_part(struct reading *reading)
{
    static const struct {
        const char *word;
        int hour;
    } hours[] = {{"midnight", 0}, {"elevenses", 11}, {"noon", 12}, {"fika", 15}, {"teatime", 16}};

    for (size_t i = 0; i < COUNT_OF(hours); i++) {
        if (take(reading, hours[i].word)) {
            reading->parts.tm_hour = hours[i].hour;
            reading->parts.tm_min = reading->parts.tm_sec = 0;
            return true;
        }
    }
    if (take(reading, "now"))
        return read_offset(reading);
    if (take(reading, "today"))
        set_day(reading, reading->now, false);
    else if (take(reading, "tomorrow"))
        set_day(reading, reading->now + DAY, false);
    else if (!is_digit(reading->at[0]))
        return false;
    else if (reading->at[1] == ':' || (reading->at[1] && reading->at[2] == ':'))
        return read_clock(reading);
    else
        return read_date(reading);
    return true;
}

static int64_t instant_of(struct tm parts)
{
    parts.tm_isdst = -1;
    return mktime(&parts);
}

/* Fills in the day or the year. Leaning to the future, that is the next to come. */
static int64_t complete(struct reading *reading, enum time_lean lean)
{
    struct tm *parts = &reading->parts, given = *parts;

    if (given.tm_hour == NOT_GIVEN)
        parts->tm_hour = 0;
    if (given.tm_mon == NOT_GIVEN) {
        set_day(reading, reading->now, false);
        parts->tm_mday += lean == LEAN_FUTURE && instant_of(*parts) <= reading->now;
    } else if (given.tm_year == NOT_GIVEN) {
        set_day(reading, reading->now, false);
        parts->tm_mon = given.tm_mon;
        parts->tm_mday = given.tm_mday;
        bool passed = instant_of(*parts) <= reading->now;
        parts->tm_year += lean == LEAN_FUTURE ? passed : -(instant_of(*parts) > reading->now + DAY);
    }
    return instant_of(*parts);
}

static bool read_time(struct reading *reading, enum time_lean lean, int64_t *time)
{
    enum { EARLIEST_EPOCH = 1000000 };
    const char *epoch = text_after_nocase(reading->at, "uts");

    if (epoch)
        return text_to_number(epoch, time) && *time >= EARLIEST_EPOCH && *time < UNLIMITED;
    while (*reading->at) {
        if (strchr(" \t-T", *reading->at))
            reading->at++;
        else if (!read_part(reading))
            return false;
    }
    bool anything = reading->parts.tm_hour != NOT_GIVEN || reading->parts.tm_mon != NOT_GIVEN;
    *time = anything ? complete(reading, lean) : 0;
    return true;
}

bool slurm_time_parse(const char *text, int64_t now, enum time_lean lean, int64_t *time,
                      const char **complaint)
{
    struct reading reading = {
        .at = text, .now = now, .parts = {.tm_hour = NOT_GIVEN, .tm_mon = NOT_GIVEN, .tm_year = NOT_GIVEN}};
    int64_t result = 0;
    bool well_formed = read_time(&reading, lean, &result);

    if (complaint)
        *complaint = well_formed
                         ? NULL
                         : text_format("Invalid time specification (pos=%td): %s", reading.at - text, text);
    if (!well_formed || result == 0)
        return false;
    *time = result;
    return true;
}
