#include "runner/clock.h"

#include <math.h>

#include "base/os.h"
#include "base/units.h"

static int64_t within_range(double milliseconds)
{
    return (int64_t)fmin(milliseconds, (double)LAST_TIME);
}

int64_t clock_now(const struct cluster *cluster)
{
    const struct cluster_clock *clock = &cluster->clock;
    double passed = (double)(os_real_time() - clock->real_origin) * clock->speed;
    return larger_of(within_range((double)clock->origin + fmax(passed, 0)), cluster->time);
}

void clock_jump(struct cluster *cluster, int64_t time)
{
    if (time < clock_now(cluster))
        return;
    cluster->clock.origin = time;
    cluster->clock.real_origin = os_real_time();
}

int64_t clock_deadline(const struct cluster *cluster, int64_t time)
{
    if (time > LAST_TIME || cluster->clock.speed <= 0)
        return UNLIMITED;
    return os_steady_time() + within_range(ceil((double)(time - clock_now(cluster)) / cluster->clock.speed));
}
