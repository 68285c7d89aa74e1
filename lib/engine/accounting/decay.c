#include "engine/accounting/decay.h"

#include <math.h>
#include <time.h>

int64_t decay_period_start(const struct site *site, int64_t time)
{
    return time - time % site->priority.period;
}

/* When the day, week or month of `time` began, or with `ahead` when the next one does. In UTC, since commands
 * that differ in their time zones must agree. */
static int64_t reset_date(enum usage_reset reset, int64_t time, int ahead)
{
    int months = reset == RESET_YEARLY ? 12 : reset == RESET_QUARTERLY ? 3 : 1;
    struct tm date;

    gmtime_r(&(time_t){(time_t)time}, &date);
    date.tm_hour = date.tm_min = date.tm_sec = 0;
    if (reset == RESET_DAILY) {
        date.tm_mday += ahead;
    } else if (reset == RESET_WEEKLY) {
        date.tm_mday += 7 * ahead - date.tm_wday;
    } else {
        date.tm_mday = 1;
        date.tm_mon += months * ahead - date.tm_mon % months;
    }
    return timegm(&date);
}

static int64_t reset_time(const struct site *site, int64_t time, int ahead)
{
    int64_t date = reset_date(site->priority.reset, decay_period_start(site, time), ahead);
    return decay_period_start(site, date + site->priority.period - 1);
}

int64_t decay_next_reset(const struct site *site, int64_t time)
{
    return site->priority.reset < RESET_DAILY ? UNLIMITED : reset_time(site, time, 1);
}

/* Once a calculation has passed, what is posted is kept * (posted + recent) + seconds * rate. */
struct passage {
    double kept, seconds;
};

static struct passage passage_of(const struct site *site, bool no_decay, int64_t since, int64_t until)
{
    int64_t period = site->priority.period;
    int64_t reset = site->priority.reset < RESET_DAILY ? 0 : reset_time(site, until, 0);
    int64_t from = larger_of(since, reset), first = decay_period_start(site, from) + period;
    double survives = reset <= since, step = no_decay ? 1 : site->priority.decay;

    if (step == 1 || from == until)
        return (struct passage){survives, (double)(until - from)};
    /* The whole periods after the first make a geometric series. */
    int64_t periods = (until - first) / period + 1;
    double all = pow(step, (double)periods);
    return (struct passage){survives * all,
                            (double)(first - from) * all + (double)period * (step - all) / (1 - step)};
}

struct use_line use_line_of(const struct use *use, int kind, const char *name)
{
    return (struct use_line){use->no_decay, use->since, consumption_get(&use->rate, kind, name),
                             consumption_get(&use->posted, kind, name),
                             consumption_get(&use->recent, kind, name)};
}

void decay_line(const struct site *site, struct use_line *line, int64_t time)
{
    int64_t until = decay_period_start(site, time);

    if (until > line->since) {
        struct passage passage = passage_of(site, line->no_decay, line->since, until);
        line->posted = (line->posted + line->recent) * passage.kept + line->rate * passage.seconds;
        line->recent = 0;
    }
    line->recent += line->rate * (double)(time - larger_of(line->since, until));
    line->since = time;
}

void decay_use(const struct site *site, struct use *use, int64_t time)
{
    int64_t until = decay_period_start(site, time);

    if (time <= use->since)
        return;
    if (until > use->since) {
        struct passage passage = passage_of(site, use->no_decay, use->since, until);
        consumption_merge(&use->posted, &use->recent, 1);
        consumption_scale(&use->posted, passage.kept);
        consumption_merge(&use->posted, &use->rate, passage.seconds);
        consumption_scale(&use->recent, 0);
    }
    consumption_merge(&use->recent, &use->rate, (double)(time - larger_of(use->since, until)));
    use->since = time;
}
