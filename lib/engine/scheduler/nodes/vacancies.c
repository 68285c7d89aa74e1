#include "engine/scheduler/nodes/vacancies.h"

#include "engine/scheduler/nodes/barriers.h"

struct vacancies *vacancies_create(const struct site *site, const struct occupancy *occupancy)
{
    struct vacancies *vacancies = pool_new(struct vacancies);
    *vacancies = (struct vacancies){.site = site,
                                    .occupancy = occupancy,
                                    .out_of_service = barriers_out_of_service(site),
                                    .partitions = pool_array(site->partitions.count, sizeof(struct vacancy)),
                                    .pool = pool_current()};
    return vacancies;
}

static void count_node(const struct vacancies *vacancies, struct room *room, int64_t node, int64_t sign)
{
    const struct node_load *load = &vacancies->occupancy->nodes[node];
    if (load->whole_jobs || (vacancies->out_of_service && vacancies->out_of_service[node]))
        return;
    const struct hardware *hardware = vacancies->site->nodes.items[node].hardware;
    if (load->cpus >= hardware->cpus)
        return;
    room->cpus += sign * (hardware->cpus - load->cpus);
    room->gpus += sign * (hardware->gpus - __builtin_popcountll((uint64_t)load->gpu_mask));
    room->idle_nodes += sign * (load->jobs == 0);
}

const struct vacancy *vacancies_in(struct vacancies *vacancies, const struct partition *partition)
{
    struct vacancy *vacancy = &vacancies->partitions[partition - vacancies->site->partitions.items];
    if (vacancy->is_inside)
        return vacancy;

    struct pool *earlier = pool_use(vacancies->pool);
    bool *is_inside = barriers_copy(vacancies->site, NULL);
    pool_use(earlier);
    list_each(node, &partition->nodes) {
        is_inside[*node] = true;
        count_node(vacancies, &vacancy->room, *node, 1);
    }
    vacancy->is_inside = is_inside;
    return vacancy;
}

struct room vacancies_without(struct vacancies *vacancies, const struct partition *partition,
                              const struct allocation *taken)
{
    struct room room = vacancies_in(vacancies, partition)->room;
    list_each(share, &taken->shares)
        count_node(vacancies, &room, share->node, -1);
    return room;
}

void vacancies_count(struct vacancies *vacancies, const struct allocation *allocation, int64_t sign)
{
    for (size_t i = 0; i < vacancies->site->partitions.count; i++) {
        struct vacancy *vacancy = &vacancies->partitions[i];
        if (!vacancy->is_inside)
            continue;
        list_each(share, &allocation->shares)
            if (vacancy->is_inside[share->node])
                count_node(vacancies, &vacancy->room, share->node, sign);
    }
}
