#include "engine/scheduler/nodes/barriers.h"

#include <string.h>

bool *barriers_copy(const struct site *site, const bool *barred)
{
    bool *copy = pool_array(site->nodes.count, sizeof *copy);
    return barred ? memcpy(copy, barred, site->nodes.count * sizeof *copy) : copy;
}

const bool *barriers_out_of_service(const struct site *site)
{
    bool *barred = NULL;
    for (size_t i = 0; i < site->nodes.count; i++) {
        if (node_takes_jobs(&site->nodes.items[i]))
            continue;
        barred = barred ? barred : barriers_copy(site, NULL);
        barred[i] = true;
    }
    return barred;
}

static const bool *all_but(const struct site *site, const bool *barred, const struct numbers *nodes)
{
    bool *result = memset(barriers_copy(site, NULL), true, site->nodes.count);
    list_each(node, nodes)
        result[*node] = barred && barred[*node];
    return result;
}

const bool *barriers_with_reservations(const struct site *site, const bool *barred, const struct job *job,
                                       int64_t start, int64_t end)
{
    const struct reservation *own =
        job->request.reservation ? site_reservation(site, job->request.reservation) : NULL;
    if (own && own->nodes.count && !strings_contain_nocase(&own->flags, "FLEX") &&
        !strings_contain_nocase(&own->flags, "ANY_NODES"))
        return all_but(site, barred, &own->nodes);

    list_each(reservation, &site->reservations) {
        if (reservation == own || reservation->start >= end || reservation->end <= start)
            continue;
        bool *more = barriers_copy(site, barred);
        list_each(node, &reservation->nodes)
            more[*node] = true;
        barred = more;
    }
    return barred;
}
