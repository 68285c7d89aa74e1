#include "cluster/clock.h"

#include <math.h>

#include "base/os.h"
#include "base/units.h"

enum { LEAST_JUMP = 1000 }; /* of the machine's clock */

static int64_t within_range(double milliseconds)
{
    return (int64_t)fmax(fmin(milliseconds, (double)LAST_TIME), 0);
}

/* Never 0, which stands for a clock of format 1, with no anchor. */
static int64_t this_boot(void)
{
    static int64_t boot;
    if (!boot)
        boot = (int64_t)(text_hash(0, os_steady_clock_id()) >> 1 | 1);
    return boot;
}

void clock_anchor(struct cluster_clock *clock, int64_t now)
{
    clock->anchor = now;
    clock->steady_anchor = os_steady_time();
    clock->boot = this_boot();
}

struct cluster_clock clock_start(int64_t time, double speed)
{
    int64_t real = os_real_time();
    struct cluster_clock clock = {.origin = time ? time : real, .real_origin = real, .speed = speed};
    clock_anchor(&clock, clock.origin);
    return clock;
}

struct clock_reading clock_read(const struct cluster *cluster)
{
    const struct cluster_clock *clock = &cluster->clock;
    int64_t by_real =
        within_range((double)clock->origin + (double)(os_real_time() - clock->real_origin) * clock->speed);
    int64_t by_steady = within_range((double)clock->anchor +
                                     (double)(os_steady_time() - clock->steady_anchor) * clock->speed);
    int64_t now = larger_of(by_real, cluster->time);

    if (clock->speed <= 0 || fabs((double)(by_real - by_steady)) <= LEAST_JUMP * fmax(clock->speed, 1))
        return (struct clock_reading){now, now};
    if (clock->boot != this_boot())
        return (struct clock_reading){now, clock->boot ? cluster->time : now, true};
    int64_t awake = larger_of(by_steady, cluster->time);
    return (struct clock_reading){larger_of(now, awake), awake, by_real > by_steady};
}

int64_t clock_now(const struct cluster *cluster)
{
    return clock_read(cluster).now;
}

void clock_jump(struct cluster *cluster, int64_t time)
{
    if (time >= clock_now(cluster))
        cluster->clock = clock_start(time, cluster->clock.speed);
}

bool clock_has_run_out(const struct cluster *cluster)
{
    return cluster->next_event > LAST_TIME && cluster->next_event != UNLIMITED;
}

int64_t clock_deadline(const struct cluster *cluster, int64_t time)
{
    if (time > LAST_TIME || cluster->clock.speed <= 0)
        return UNLIMITED;
    return os_steady_time() + within_range(ceil((double)(time - clock_now(cluster)) / cluster->clock.speed));
}

int64_t clock_real_grace(const struct cluster *cluster, int64_t seconds)
{
    return cluster->clock.speed > 1 && seconds != UNLIMITED
               ? (int64_t)ceil((double)seconds / cluster->clock.speed)
               : seconds;
}
