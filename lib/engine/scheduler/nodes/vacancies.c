#include "engine/scheduler/nodes/vacancies.h"

#include "engine/memory.h"
#include "engine/scheduler/nodes/barriers.h"

static void count_node(const struct vacancies *vacancies, struct room *room, int64_t node, int64_t sign)
{
    const struct node_load *load = &vacancies->occupancy->nodes[node];
    const struct hardware *hardware = vacancies->site->nodes.items[node].hardware;
    int64_t cpus = node_load_open_cpus(load, hardware) -
                   (vacancies->site->allows_spec_override ? 0 : hardware->kept.cpus);
    if (cpus <= 0 || (vacancies->out_of_service && vacancies->out_of_service[node]))
        return;
    room->cpus += sign * cpus;
    room->gpus += sign * (hardware->gpus - load->gpus);
    room->idle_nodes += sign * (load->jobs == load->sharing_jobs);
}

static void count_nodes(struct vacancies *vacancies, const struct allocation *allocation, int64_t sign)
{
    for (size_t i = 0; i < vacancies->site->partitions.count; i++) {
        struct vacancy *vacancy = &vacancies->partitions[i];
        list_each(share, &allocation->shares)
            if (vacancy->is_inside && vacancy->is_inside[share->node])
                count_node(vacancies, &vacancy->room, share->node, sign);
    }
}

void vacancies_count(struct engine *engine, const struct job *job, int sign)
{
    struct vacancies *vacancies = engine->memory->vacancies;
    if (!vacancies)
        return;
    count_nodes(vacancies, &job->allocation, -1);
    (sign > 0 ? occupancy_add : occupancy_remove)(vacancies->occupancy, job);
    count_nodes(vacancies, &job->allocation, 1);
}

struct vacancies *vacancies_of(struct engine *engine)
{
    if (engine->memory->vacancies)
        return engine->memory->vacancies;

    const struct site *site = engine->site;
    const struct jobs *running = engine_allocated(engine);
    struct pool *earlier = pool_use(engine->memory->pool);
    struct vacancies *vacancies = engine->memory->vacancies = pool_new(struct vacancies);
    *vacancies =
        (struct vacancies){site, occupancy_create(site), .out_of_service = barriers_out_of_service(site),
                           .partitions = pool_array(site->partitions.count, sizeof(struct vacancy))};
    pool_use(earlier);
    list_each(job, running)
        vacancies_count(engine, *job, 1);
    return vacancies;
}

const struct occupancy *engine_occupancy(struct engine *engine)
{
    return vacancies_of(engine)->occupancy;
}

const struct vacancy *vacancies_in(struct engine *engine, const struct partition *partition)
{
    struct vacancies *vacancies = vacancies_of(engine);
    struct vacancy *vacancy = &vacancies->partitions[partition - engine->site->partitions.items];
    if (vacancy->is_inside)
        return vacancy;

    struct pool *earlier = pool_use(engine->memory->pool);
    bool *is_inside = barriers_copy(engine->site, NULL);
    pool_use(earlier);
    vacancy->least_cpus = vacancy->least_gpus = partition->nodes.count ? UNLIMITED : 0;
    list_each(node, &partition->nodes) {
        const struct hardware *hardware = engine->site->nodes.items[*node].hardware;
        vacancy->least_cpus = smaller_of(vacancy->least_cpus, hardware->cpus - hardware->kept.cpus);
        vacancy->least_gpus = smaller_of(vacancy->least_gpus, hardware->gpus);
        is_inside[*node] = true;
        count_node(vacancies, &vacancy->room, *node, 1);
    }
    vacancy->is_inside = is_inside;
    return vacancy;
}

struct room vacancies_without(struct engine *engine, const struct partition *partition,
                              const struct allocation *taken)
{
    const struct vacancy *vacancy = vacancies_in(engine, partition);
    struct room room = vacancy->room;
    list_each(share, &taken->shares)
        count_node(engine->memory->vacancies, &room, share->node, -1);
    return room;
}
