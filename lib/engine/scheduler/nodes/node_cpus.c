/* Which of a node's CPUs a job may have, and which it gets. Mostly a count is enough. Their numbers matter
 * where jobs share CPUs, where sockets are given out, where a partition bounds what its jobs hold, and where
 * a job holds more than it counts.
 *
 * A partition with OverSubscribe=FORCE:N has N layers of each node, and no two of its jobs in one layer have
 * a CPU in common. A job takes idle CPUs if it can, and otherwise those that one layer has free. Other
 * partitions have layers of their own. Jobs that share never join those that do not on a node, and are joined
 * by them only under FORCE:1 or in their own partition. */
#include "engine/scheduler/nodes/node_fit.h"

#include "base/list_search.h"

/* ---- What the system keeps ---- */

/* Where a core has several threads, a job's count of threads leaves the node's own choice as it is. */
static bool overrides_node(const struct fitting *fitting, const struct hardware *hardware)
{
    enum spec_basis basis = fitting->request->spec_basis;
    return basis == SPEC_CORES || (basis == SPEC_THREADS && hardware_cpus_per_core(hardware) == 1);
}

int64_t node_cpus_for_jobs(const struct fitting *fitting, const struct hardware *hardware)
{
    if (!overrides_node(fitting, hardware))
        return hardware->cpus - hardware->kept.cpus;
    return larger_of(
        hardware->cpus - product_of(fitting->request->spec_count, hardware_cpus_per_core(hardware)), 0);
}

static int64_t socket_size(const struct hardware *hardware)
{
    return larger_of(hardware->cpus / hardware->sockets, 1);
}

/* Where sockets are given out, one that the system has a core of is of no use, except as part of a whole
 * node. */
static bool loses_sockets(const struct fitting *fitting, const struct hardware *hardware)
{
    return hardware->kept.cpus && fitting->consumables.unit == UNIT_SOCKET && !fitting->whole_nodes;
}

static struct cpu_mask all_for_jobs(const struct fitting *fitting, const struct hardware *hardware)
{
    const struct specialization asked = {.cores = fitting->request->spec_count};
    struct numbers kept =
        specialization_cpus(overrides_node(fitting, hardware) ? &asked : &hardware->kept, hardware);
    struct cpu_mask mask = {0};

    cpu_mask_set(&mask, 0, hardware->cpus, true);
    /* A job with gres may get such a socket all the same, with the system's core. */
    if (loses_sockets(fitting, hardware) && fitting->demand.gres_count)
        return mask;
    int64_t lost = loses_sockets(fitting, hardware) ? socket_size(hardware) : 1;
    list_each(cpu, &kept)
        cpu_mask_set(&mask, *cpu - *cpu % lost, lost, false);
    return mask;
}

int64_t node_cpus_for_tasks(const struct fitting *fitting, const struct hardware *hardware)
{
    int64_t cores = divide_up(hardware->kept.cpus, hardware_cpus_per_core(hardware));

    if (fitting->consumables.unit != UNIT_SOCKET || !(fitting->whole_nodes || fitting->demand.gres_count) ||
        overrides_node(fitting, hardware) || hardware->kept.listed_cpus.count)
        return hardware->cpus;
    return larger_of(hardware->sockets - cores, 0) * socket_size(hardware);
}

/* ---- What other jobs hold ---- */

static int64_t partition_index(const struct fitting *fitting)
{
    return fitting->partition - fitting->site->partitions.items;
}

/* select/linear has one set of layers for all partitions. */
static bool is_in_own_layers(const struct fitting *fitting, const struct cpu_holding *holding)
{
    return holding->partition == partition_index(fitting) || fitting->site->allocates_nodes;
}

/* Nobody shares the CPUs of a partition with FORCE:1. Where tiers preempt each other, CPUs pass from one to
 * another only by preemption. */
static bool is_in_every_layer(const struct fitting *fitting, const struct cpu_holding *holding)
{
    const struct site *site = fitting->site;

    if (holding->partition < 0)
        return false;
    const struct partition *theirs = &site->partitions.items[holding->partition];
    return theirs->jobs_per_cpu <= 1 || (site->preemption.type == PREEMPT_BY_PARTITION &&
                                         theirs->priority_tier != fitting->partition->priority_tier);
}

/* Each job goes into the first layer that has its CPUs free. The last takes those that fit in none. */
static struct cpu_mask held_in_layer(const struct fitting *fitting, const struct node_load *load)
{
    int64_t last = fitting->partition->jobs_per_cpu - 1;
    bool *is_placed = pool_array(load->holdings.count, sizeof *is_placed);
    struct cpu_mask held = {0};

    for (int64_t layer = 0; layer <= fitting->layer; layer++) {
        held = (struct cpu_mask){0};
        for (size_t i = 0; i < load->holdings.count; i++) {
            const struct cpu_holding *holding = &load->holdings.items[i];
            if (is_placed[i] || !is_in_own_layers(fitting, holding) ||
                (layer < last && cpu_mask_overlaps(&held, &holding->cpus)))
                continue;
            cpu_mask_add(&held, &holding->cpus);
            is_placed[i] = true;
        }
    }
    list_each(holding, &load->holdings)
        if (is_in_every_layer(fitting, holding))
            cpu_mask_add(&held, &holding->cpus);
    return held;
}

/* Leaves the lowest whole cores of a span that come to no more than `most` CPUs. */
static void keep_lowest(struct cpu_mask *mask, const struct hardware *hardware, int64_t first, int64_t count,
                        int64_t most)
{
    int64_t width = hardware_cpus_per_core(hardware);

    for (int64_t cpu = first; cpu < first + count; cpu += width) {
        most -= cpu_mask_has(mask, cpu) ? width : 0;
        if (most < 0)
            cpu_mask_set(mask, cpu, width, false);
    }
}

static struct cpu_mask held_by_partition(const struct fitting *fitting, const struct node_load *load)
{
    struct cpu_mask held = {0};

    list_each(holding, &load->holdings)
        if (holding->partition == partition_index(fitting))
            cpu_mask_add(&held, &holding->cpus);
    return held;
}

/* MaxCPUsPerSocket does not hold for whole nodes. */
static void bound_sockets(const struct fitting *fitting, const struct hardware *hardware,
                          const struct node_load *load, struct cpu_mask *open)
{
    int64_t size = socket_size(hardware), most = fitting->partition->max_cpus_per_socket;

    if (most == UNLIMITED || fitting->whole_nodes)
        return;
    struct cpu_mask own = held_by_partition(fitting, load);
    for (int64_t first = 0; first < hardware->cpus; first += size)
        keep_lowest(open, hardware, first, size, most - cpu_mask_count_among(&own, first, size));
}

static struct cpu_mask open_cpus(const struct fitting *fitting, const struct hardware *hardware,
                                 const struct node_load *load)
{
    struct cpu_mask open = all_for_jobs(fitting, hardware), held = node_load_held_cpus(load);
    int64_t unnumbered = load->cpus - cpu_mask_count(&held);

    if (fitting->layer != IDLE_CPUS)
        held = held_in_layer(fitting, load);
    cpu_mask_remove(&open, &held);
    /* Jobs that started while numbers did not matter are taken to have the last. */
    if (unnumbered > 0)
        keep_lowest(&open, hardware, 0, hardware->cpus, cpu_mask_count(&open) - unnumbered);
    bound_sockets(fitting, hardware, load, &open);
    return open;
}

int64_t node_cpus_free(const struct fitting *fitting, const struct hardware *hardware,
                       const struct node_load *load)
{
    int64_t free = node_cpus_for_jobs(fitting, hardware) - load->cpus;

    if ((fitting->layer != IDLE_CPUS || fitting->partition->max_cpus_per_socket != UNLIMITED ||
         loses_sockets(fitting, hardware)) &&
        hardware->cpus <= MASK_CPUS) {
        struct pool *scratch = pool_create(), *callers = pool_use(scratch);
        struct cpu_mask open = open_cpus(fitting, hardware, load);
        pool_use(callers);
        pool_free(scratch);
        free = cpu_mask_count(&open);
    }
    return larger_of(free, 0);
}

/* At submission, Slurm counts those that are kept for the system against the bound. */
int64_t node_cpus_allowed(const struct fitting *fitting, const struct hardware *hardware,
                          const struct node_load *load, int64_t free)
{
    int64_t most = fitting->partition->max_cpus_per_node,
            taken = node_cpus_for_jobs(fitting, hardware) - free;

    if (most == UNLIMITED)
        return UNLIMITED;
    if (fitting->is_trial) {
        taken = hardware->cpus - free;
    } else if (fitting->layer == IDLE_CPUS && hardware->cpus <= MASK_CPUS) {
        struct cpu_mask own = held_by_partition(fitting, load);
        taken = cpu_mask_count(&own);
    }
    return larger_of(most - taken, 0);
}

/* ---- What a job gets ---- */

static bool minds_sockets(const struct site *site, const struct partition *partition)
{
    return partition->max_cpus_per_socket != UNLIMITED ||
           selection_consumables(&site->selection, partition).unit == UNIT_SOCKET;
}

static bool numbers_matter(const struct fitting *fitting, const struct hardware *hardware)
{
    const struct site *site = fitting->site;

    if (hardware->cpus > MASK_CPUS || (fitting->whole_nodes && !fitting->is_oversubscribed))
        return false;
    return fitting->is_oversubscribed || fitting->partition->max_cpus_per_node != UNLIMITED ||
           (fitting->consumables.unit == UNIT_CPU && hardware_cpus_per_core(hardware) > 1) ||
           list_any(partition, &site->partitions, minds_sockets(site, partition));
}

/* Moves a socket's lowest open cores to `taken`, until it has given that many CPUs. Returns how many. */
static int64_t take_from_socket(const struct hardware *hardware, int64_t first, int64_t wanted,
                                struct cpu_mask *open, struct cpu_mask *taken)
{
    int64_t width = hardware_cpus_per_core(hardware), given = 0;

    for (int64_t cpu = first; cpu < first + socket_size(hardware) && given < wanted; cpu += width) {
        if (!cpu_mask_has(open, cpu))
            continue;
        cpu_mask_set(open, cpu, width, false);
        cpu_mask_set(taken, cpu, width, true);
        given += width;
    }
    return given;
}

/* The tightest socket that holds all the rest, or else the one that holds most. */
static struct cpu_mask take_in_blocks(const struct hardware *hardware, struct cpu_mask open, int64_t wanted)
{
    int64_t size = socket_size(hardware);
    struct cpu_mask taken = {0};

    for (int64_t round = 0; round < hardware->sockets && wanted > 0; round++) {
        int64_t best = 0, best_count = 0;
        for (int64_t first = 0; first < hardware->cpus; first += size) {
            int64_t count = cpu_mask_count_among(&open, first, size);
            if (best_count >= wanted ? count >= wanted && count < best_count : count > best_count)
                best = first, best_count = count;
        }
        wanted -= take_from_socket(hardware, best, wanted, &open, &taken);
    }
    return taken;
}

static struct cpu_mask take_in_turn(const struct hardware *hardware, struct cpu_mask open, int64_t wanted)
{
    struct cpu_mask taken = {0};

    while (wanted > 0 && cpu_mask_count(&open) > 0)
        for (int64_t first = 0; first < hardware->cpus && wanted > 0; first += socket_size(hardware))
            wanted -= take_from_socket(hardware, first, 1, &open, &taken);
    return taken;
}

/* With all that is open of the sockets that they lie in. */
static struct cpu_mask with_their_sockets(const struct hardware *hardware, struct cpu_mask open,
                                          struct cpu_mask taken)
{
    int64_t size = socket_size(hardware);

    for (int64_t first = 0; first < hardware->cpus; first += size)
        if (cpu_mask_count_among(&taken, first, size))
            take_from_socket(hardware, first, size, &open, &taken);
    return taken;
}

/* A count of tasks for each node leaves only that many of the lowest cores to choose from. */
static bool takes_blocks(const struct fitting *fitting, const struct hardware *hardware)
{
    const struct demand *demand = &fitting->demand;
    enum choice asked = fitting->request->cores_in_blocks;
    bool has_no_choice = demand->tasks_per_node && !demand->gres_count &&
                         demand->tasks_per_node <= larger_of(demand->tasks, socket_size(hardware));

    return demand->cpus_per_task > 1 || has_no_choice || fitting->consumables.unit == UNIT_CPU ||
           fitting->request->tasks_per_socket >= demand->tasks ||
           (asked ? asked == CHOICE_YES : fitting->site->selection.cores_in_blocks);
}

/* A job pays for the whole of its last socket, but does not get it if a task spans sockets, or if a count of
 * single tasks for each node leaves that socket more than a core short. */
static bool fills_sockets(const struct fitting *fitting, const struct hardware *hardware, int64_t cpus)
{
    const struct demand *demand = &fitting->demand;
    int64_t size = socket_size(hardware), counted = larger_of(cpus, demand->tasks_per_node);
    int64_t missing = divide_up(counted, size) * size - counted;

    if (fitting->consumables.unit != UNIT_SOCKET)
        return false;
    if (cpus <= size || demand->gres_count)
        return true;
    if (demand->cpus_per_task > 1)
        return demand->cpus_per_task <= size;
    return !demand->tasks_per_node || missing <= hardware_cpus_per_core(hardware);
}

void node_cpus_assign(const struct fitting *fitting, const struct hardware *hardware,
                      const struct node_load *load, struct share *share)
{
    if (!numbers_matter(fitting, hardware))
        return;
    struct cpu_mask open = open_cpus(fitting, hardware, load);
    bool needs_all = share->cpus >= node_cpus_for_tasks(fitting, hardware);
    struct cpu_mask taken = (needs_all || takes_blocks(fitting, hardware) ? take_in_blocks : take_in_turn)(
        hardware, open, share->cpus);

    if (fills_sockets(fitting, hardware, share->cpus)) {
        taken = with_their_sockets(hardware, open, taken);
        share->cpus = cpu_mask_count(&taken);
    }
    share->cpu_ids = cpu_mask_ranges(&taken);
}

/* A whole node counts as the site has it, whatever the job leaves to the system. A socket counts in full,
 * even if others have part of it. Where single CPUs are given out, idle threads do not count. */
int64_t node_cpus_charged(const struct fitting *fitting, const struct hardware *hardware,
                          const struct share *share)
{
    int64_t size = socket_size(hardware), charged = 0;

    if (fitting->whole_nodes)
        return hardware->cpus - hardware->kept.cpus;
    if (fitting->consumables.unit == UNIT_CPU && node_fit_idles_threads(fitting, hardware))
        return share->cpus / hardware_cpus_per_core(hardware) * fitting->request->threads_per_core;
    if (fitting->consumables.unit != UNIT_SOCKET || !share->cpu_ids.count)
        return share->cpus;
    struct cpu_mask held = cpu_mask_of(&share->cpu_ids);
    for (int64_t first = 0; first < hardware->cpus; first += size)
        charged += cpu_mask_count_among(&held, first, size) ? size : 0;
    return charged;
}
