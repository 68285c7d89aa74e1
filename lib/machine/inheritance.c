#include "machine/inheritance.h"

#include <sys/resource.h>

#include "base/list_search.h"
#include "base/units.h"

static const struct process_limit node_limits[] = {
    {RLIMIT_AS, UNLIMITED, UNLIMITED},      {RLIMIT_CORE, UNLIMITED, UNLIMITED},
    {RLIMIT_CPU, UNLIMITED, UNLIMITED},     {RLIMIT_DATA, UNLIMITED, UNLIMITED},
    {RLIMIT_FSIZE, UNLIMITED, UNLIMITED},   {RLIMIT_LOCKS, UNLIMITED, UNLIMITED},
    {RLIMIT_MEMLOCK, UNLIMITED, UNLIMITED}, {RLIMIT_MSGQUEUE, UNLIMITED, UNLIMITED},
    {RLIMIT_NOFILE, 128 << 10, UNLIMITED},  {RLIMIT_NPROC, UNLIMITED, UNLIMITED},
    {RLIMIT_RSS, UNLIMITED, UNLIMITED},     {RLIMIT_SIGPENDING, UNLIMITED, UNLIMITED},
    {RLIMIT_STACK, 8 << 20, UNLIMITED},
};

struct process_limits inheritance_limits(const struct process_limits *own)
{
    struct process_limits limits = {(struct process_limit *)node_limits,
                                    COUNT_OF(node_limits)}; /* borrowed */
    list_each(limit, own)
        list_add(&limits, *limit);
    return limits;
}

static int64_t bound_of(rlim_t bound)
{
    return bound < UNLIMITED ? (int64_t)bound : UNLIMITED;
}

static struct rlimit limit_of(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit;
}

int64_t inheritance_soft_limit(int resource)
{
    return bound_of(limit_of(resource).rlim_cur);
}

void inheritance_shed(void)
{
    for (size_t index = 0; index < COUNT_OF(node_limits); index++) {
        if (node_limits[index].resource != RLIMIT_CORE)
            os_impose_limit(&node_limits[index]);
    }
    os_reset_scheduling();
}

/* The larger, the freer. */
static struct numbers own_ceilings(void)
{
    struct numbers ceilings = {0};
    list_add(&ceilings, -larger_of(getpriority(PRIO_PROCESS, 0), 0));
    for (size_t index = 0; index < COUNT_OF(node_limits); index++)
        list_add(&ceilings, bound_of(limit_of(node_limits[index].resource).rlim_max));
    return ceilings;
}

const char *inheritance_ceilings(void)
{
    struct numbers ceilings = own_ceilings();
    return list_join(ceiling, &ceilings, " ", text_of_number(*ceiling));
}

bool inheritance_exceeds(const char *ceilings)
{
    struct numbers own = own_ceilings();
    struct strings others = strings_split(ceilings, " ");
    for (size_t index = 0; index < own.count && index < others.count; index++) {
        int64_t other;
        if (text_to_number(others.items[index], &other) && own.items[index] > other)
            return true;
    }
    return false;
}
