/* Durations and sizes, and arithmetic that cannot overflow. Durations are in seconds everywhere. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* An unbounded count, duration or time. */
#define UNLIMITED INT64_MAX

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MILLISECONDS = 1000 };
enum { KIBI = 1024 };

/* Saturating: UNLIMITED stays UNLIMITED. */
int64_t sum_of(int64_t one, int64_t other);
int64_t product_of(int64_t one, int64_t other);

static inline int64_t smaller_of(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static inline int64_t larger_of(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

/* -1, 0 or 1, as a sort wants. */
static inline int order_of(int64_t one, int64_t other)
{
    return (one > other) - (one < other);
}

/* The same for `count` numbers on each side, of which the first that differ decide. */
static inline int order_of_keys(const int64_t *one, const int64_t *other, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (one[i] != other[i])
            return order_of(one[i], other[i]);
    return 0;
}

static inline int64_t milliseconds_in(struct timespec time)
{
    return (int64_t)time.tv_sec * MILLISECONDS + time.tv_nsec / 1000000;
}

/* Rounds up. `divisor` is positive. */
int64_t divide_up(int64_t dividend, int64_t divisor);

/* "12" or "UNLIMITED". */
const char *count_or_unlimited(int64_t count);

/* slurm.conf's forms: M, M:S, H:M:S, D-H, D-H:M, D-H:M:S, and UNLIMITED, INFINITE or -1. Not rounded. */
bool duration_parse_clock(const char *text, int64_t *seconds);
/* mocksched's own: 90s, 15m, 2h, 3d, 1h30m, H:M:S or D-H:M:S. A bare number has no unit and is refused. */
bool duration_parse(const char *text, int64_t *seconds);
/* [D-]HH:MM:SS, or UNLIMITED. */
const char *duration_clock(int64_t seconds);
/* For people: 45s, 2h30m, 3d. */
const char *duration_brief(int64_t seconds);

/* A whole number with an optional K, M, G or T (and B), in either case; megabytes if bare. Rounds up. */
bool megabytes_parse(const char *text, int64_t *megabytes);

enum size_unit { UNIT_NONE, UNIT_KILO, UNIT_MEGA, UNIT_GIGA, UNIT_TERA, UNIT_PETA };

/* Zeroed, a size takes the largest unit that holds it exactly or by halves: 1000M, 1.50G, 2G. */
struct size_style {
    bool unconverted;    /* --noconvert */
    enum size_unit unit; /* --units, unless UNIT_NONE */
};

/* `style` may be NULL. */
const char *size_text(double size, enum size_unit unit, const struct size_style *style);

#endif
