#include "slurm/text/times.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/fail.h"

static struct tm local_time(int64_t time)
{
    time_t instant = (time_t)time;
    struct tm parts = {0};

    localtime_r(&instant, &parts);
    return parts;
}

static const char *formatted(int64_t time, const char *format)
{
    enum { ROOM = 256 };
    char text[ROOM];
    struct tm parts = local_time(time);

    if (strftime(text, sizeof text, format, &parts) == 0) {
        memset(text, '#', sizeof text - 1);
        text[sizeof text - 1] = '\0';
    }
    return text_copy(text);
}

const char *slurm_time_standard(int64_t time)
{
    return formatted(time, "%Y-%m-%dT%H:%M:%S");
}

const char *slurm_time_banner(int64_t time)
{
    return formatted(time, "%a %b %d %H:%M:%S %Y");
}

int64_t slurm_midnight(int64_t time)
{
    struct tm parts = local_time(time);

    parts.tm_hour = parts.tm_min = parts.tm_sec = 0;
    parts.tm_isdst = -1;
    return mktime(&parts);
}

/* The nearer the day, the more exact. Like Slurm, this counts a year as 1000 days. */
static const char *relative_format(int64_t time, int64_t now)
{
    enum { YEAR_WEIGHT = 1000, YEAR = 365, WEEK = 7 };
    struct tm then = local_time(time), today = local_time(now);
    int64_t days = (int64_t)(then.tm_year - today.tm_year) * YEAR_WEIGHT + then.tm_yday - today.tm_yday;

    if (days == 0)
        return "%H:%M:%S";
    if (days == -1)
        return "Ystday %H:%M";
    if (days == 1)
        return "Tomorr %H:%M";
    if (days < -YEAR || days > YEAR)
        return "%-d %b %Y";
    return days < 0 || days >= WEEK ? "%-d %b %H:%M" : "%a %H:%M";
}

const char *slurm_time_text(int64_t time, int64_t now)
{
    const char *format = text_or(getenv("SLURM_TIME_FORMAT"), "");

    if (time == 0 || time == UNLIMITED)
        return "Unknown";
    if (!*format || text_equal(format, "standard"))
        return slurm_time_standard(time);
    if (text_equal(format, "relative"))
        return formatted(time, relative_format(time, now));
    if (strchr(format, '%'))
        return formatted(time, format);
    complain("invalid SLURM_TIME_FORMAT = '%s'", format);
    return slurm_time_standard(time);
}

const char *slurm_duration_short(int64_t seconds)
{
    if (seconds == UNLIMITED)
        return "UNLIMITED";
    if (seconds < 0)
        return "INVALID";
    if (seconds >= DAY)
        return duration_clock(seconds);
    int hours = (int)(seconds / HOUR), minutes = (int)(seconds % HOUR / MINUTE),
        rest = (int)(seconds % MINUTE);
    return hours ? text_format("%d:%02d:%02d", hours, minutes, rest) : text_format("%d:%02d", minutes, rest);
}

const char *slurm_cpu_time_text(int64_t microseconds)
{
    int64_t milliseconds = microseconds / MILLISECONDS, seconds = milliseconds / MILLISECONDS;

    if (milliseconds == 0 || seconds >= HOUR)
        return duration_clock(seconds);
    return text_format("%02d:%02d.%03d", (int)(seconds / MINUTE), (int)(seconds % MINUTE),
                       (int)(milliseconds % MILLISECONDS));
}
