/* Which of a node's CPUs a job may have, and which it gets. Mostly a count is enough. Their numbers matter
 * where jobs share CPUs, where sockets are given out or bounded, and where a job holds more than it counts.
 *
 * A partition with OverSubscribe=FORCE:N has N layers of each node, and no two of its jobs in one layer have
 * a CPU in common. A job takes idle CPUs if it can, and otherwise those that one layer has free. Other
 * partitions have layers of their own. Jobs that share never meet those that do not on a node. */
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

/* Where sockets are given out, one that the system has a core of is of no use. */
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
    int64_t lost = loses_sockets(fitting, hardware) ? socket_size(hardware) : 1;
    list_each(cpu, &kept)
        cpu_mask_set(&mask, *cpu - *cpu % lost, lost, false);
    return mask;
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

/* Where tiers preempt each other, CPUs pass from one to another only by preemption. */
static bool is_of_rival_tier(const struct fitting *fitting, const struct cpu_holding *holding)
{
    const struct site *site = fitting->site;

    return site->preemption.type == PREEMPT_BY_PARTITION && holding->partition >= 0 &&
           site->partitions.items[holding->partition].priority_tier != fitting->partition->priority_tier;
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
        if (is_of_rival_tier(fitting, holding))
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

/* MaxCPUsPerSocket counts the partition's own jobs, and does not hold for whole nodes. */
static void bound_sockets(const struct fitting *fitting, const struct hardware *hardware,
                          const struct node_load *load, struct cpu_mask *open)
{
    int64_t size = socket_size(hardware), most = fitting->partition->max_cpus_per_socket;
    struct cpu_mask own = {0};

    if (most == UNLIMITED || fitting->whole_nodes)
        return;
    list_each(holding, &load->holdings)
        if (holding->partition == partition_index(fitting))
            cpu_mask_add(&own, &holding->cpus);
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
    int64_t all = node_cpus_for_jobs(fitting, hardware), free = all - load->cpus;

    if ((fitting->layer != IDLE_CPUS || fitting->partition->max_cpus_per_socket != UNLIMITED ||
         loses_sockets(fitting, hardware)) &&
        hardware->cpus <= MASK_CPUS) {
        struct pool *scratch = pool_create(), *callers = pool_use(scratch);
        struct cpu_mask open = open_cpus(fitting, hardware, load);
        pool_use(callers);
        pool_free(scratch);
        free = cpu_mask_count(&open);
    }
    /* MaxCPUsPerNode counts every partition's jobs. */
    int64_t taken = fitting->layer == IDLE_CPUS ? load->cpus : all - free;
    return larger_of(smaller_of(free, fitting->partition->max_cpus_per_node - taken), 0);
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
    return fitting->is_oversubscribed ||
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

static bool takes_blocks(const struct fitting *fitting)
{
    const struct demand *demand = &fitting->demand;
    enum choice asked = fitting->request->cores_in_blocks;

    return demand->cpus_per_task > 1 || demand->tasks_per_node || fitting->consumables.unit == UNIT_CPU ||
           fitting->request->tasks_per_socket >= demand->tasks ||
           (asked ? asked == CHOICE_YES : fitting->site->selection.cores_in_blocks);
}

/* A job that has its CPUs on a node settled beforehand does not fill a second socket, though it pays for it.
 */
static bool fills_sockets(const struct fitting *fitting, const struct hardware *hardware, int64_t cpus)
{
    return fitting->consumables.unit == UNIT_SOCKET &&
           (cpus <= socket_size(hardware) || !(fitting->demand.tasks_per_node || fitting->demand.tasks == 1));
}

void node_cpus_assign(const struct fitting *fitting, const struct hardware *hardware,
                      const struct node_load *load, int64_t most, struct share *share)
{
    if (!numbers_matter(fitting, hardware))
        return;
    struct cpu_mask open = open_cpus(fitting, hardware, load);
    struct cpu_mask taken =
        (takes_blocks(fitting) ? take_in_blocks : take_in_turn)(hardware, open, share->cpus);

    if (fills_sockets(fitting, hardware, share->cpus)) {
        taken = with_their_sockets(hardware, open, taken);
        if (cpu_mask_count(&taken) > most)
            taken = with_their_sockets(hardware, open, take_in_blocks(hardware, open, share->cpus));
        keep_lowest(&taken, hardware, 0, hardware->cpus, larger_of(most, share->cpus));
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
