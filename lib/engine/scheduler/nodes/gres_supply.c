/* A gres is one of three things. Devices, such as GPUs, go whole, the lowest first. Shards and mps are parts
 * of GPUs: a GPU is either shared or held whole. The rest is an amount, of each type. What is marked
 * no_consume must be there, and is held as an amount of zero. */
#include "engine/scheduler/nodes/gres_supply.h"

#include "base/list_search.h"

/* ---- Parts of GPUs ---- */

/* What is free of a shared gres on each GPU, for one need. */
struct sharing_gpus {
    int64_t count;
    int64_t free[MAX_DEVICES], size[MAX_DEVICES];
};

static bool shares_one_gpu(const struct hardware *hardware, const char *name)
{
    unsigned flags = gres_flags_of(hardware, name);

    return flags & GRES_ONE_SHARING || (text_equal(name, "mps") && !(flags & GRES_ALL_SHARING));
}

static struct sharing_gpus sharing_gpus_of(const struct gres_need *need, const struct hardware *hardware,
                                           const struct node_load *load)
{
    struct sharing_gpus gpus = {hardware->gpus};
    int64_t in_use = device_uses_mask(&load->devices, need->name);
    int64_t open = gres_devices(hardware, "gpu", need->type) & ~load->gpu_mask &
                   (in_use | ~device_uses_shared_gpus(&load->devices));

    if (in_use && shares_one_gpu(hardware, need->name))
        open &= in_use;
    for (int64_t gpu = 0; gpu < gpus.count; gpu++) {
        gpus.size[gpu] = gres_on_gpu(hardware, need->name, gpu);
        if (open >> gpu & 1)
            gpus.free[gpu] = gpus.size[gpu] - device_uses_get(&load->devices, need->name, gpu);
    }
    return gpus;
}

static bool may_span_gpus(const struct fitting *fitting, const struct gres_need *need,
                          const struct hardware *hardware)
{
    return fitting->site->selection.multiple_sharing_gres && !shares_one_gpu(hardware, need->name);
}

/* At submission Slurm looks only at a node's total, so a job for more than one GPU has waits for ever. So
 * does one for a whole node, since it is due all the shards. A task's must always be on one GPU. */
static int64_t shared_free(const struct fitting *fitting, const struct gres_need *need,
                           const struct hardware *hardware, const struct node_load *load)
{
    const struct demand *demand = &fitting->demand;
    struct sharing_gpus gpus = sharing_gpus_of(need, hardware, load);
    bool spans = may_span_gpus(fitting, need, hardware);
    int64_t most = 0, total = 0;

    if (demand->gpus || (fitting->whole_nodes && !fitting->is_trial && !spans && gpus.count > 1))
        return 0;
    for (int64_t gpu = 0; gpu < gpus.count; gpu++) {
        most = larger_of(most, gpus.free[gpu]);
        total += gpus.free[gpu] - gpus.free[gpu] % larger_of(need->per_task, 1);
    }
    return spans || (fitting->is_trial && !need->per_task) ? total : most;
}

/* The first with that much free, or with LL_SHARED_GRES the least loaded. -1 if there is none. */
static int64_t next_gpu(const struct fitting *fitting, const struct sharing_gpus *gpus, int64_t least)
{
    int64_t best = -1;

    for (int64_t gpu = 0; gpu < gpus->count; gpu++) {
        if (gpus->free[gpu] < least)
            continue;
        if (best < 0 || (fitting->site->selection.least_loaded_shared_gres &&
                         (double)gpus->free[gpu] / (double)gpus->size[gpu] >
                             (double)gpus->free[best] / (double)gpus->size[best]))
            best = gpu;
    }
    return best;
}

static void hold_device(struct share *share, const char *name, int64_t device, int64_t count)
{
    struct device_use use = {name, device, count};

    device_uses_add(&share->devices, &(struct device_uses){&use, 1}, 1, pool_current());
}

/* Each task's in turn, where they may be on several GPUs; otherwise all from one, if one has them. */
static void take_shared(const struct fitting *fitting, const struct gres_need *need,
                        const struct hardware *hardware, const struct node_load *load, int64_t count,
                        struct share *share)
{
    struct sharing_gpus gpus = sharing_gpus_of(need, hardware, load);
    int64_t piece = need->per_task && may_span_gpus(fitting, need, hardware) ? need->per_task : count;

    amounts_add(&share->other, gres_tres_name(need->name, NULL), count);
    while (count > 0) {
        int64_t gpu = next_gpu(fitting, &gpus, piece);
        if (gpu < 0) {
            piece = UNLIMITED;
            if ((gpu = next_gpu(fitting, &gpus, 1)) < 0)
                return;
        }
        int64_t taken = smaller_of(smaller_of(piece, count), gpus.free[gpu]);
        hold_device(share, need->name, gpu, taken);
        gpus.free[gpu] -= taken;
        count -= taken;
    }
}

/* ---- Devices and amounts ---- */

static int64_t devices_free(const char *name, const char *type, const struct hardware *hardware,
                            const struct node_load *load)
{
    int64_t busy = text_equal(name, "gpu") ? load->gpu_mask | device_uses_shared_gpus(&load->devices)
                                           : device_uses_mask(&load->devices, name);

    return gres_devices(hardware, name, type) & (gres_is_consumed(hardware, name) ? ~busy : INT64_MAX);
}

static int64_t amount_free(const struct gres *gres, const struct hardware *hardware,
                           const struct node_load *load)
{
    int64_t of_name = gres_total(hardware, gres->name, NULL),
            of_type = gres_total(hardware, gres->name, gres->type);

    if (!load->other.count)
        return of_type;
    return smaller_of(of_name - amounts_get(&load->other, gres_tres_name(gres->name, NULL)),
                      of_type - amounts_get(&load->other, gres_tres_name(gres->name, gres->type)));
}

/* An amount comes from one type, even if the job names none. */
int64_t gres_supply_free(const struct fitting *fitting, const struct gres_need *need,
                         const struct hardware *hardware, const struct node_load *load)
{
    int64_t most = 0;

    if (need->is_gpu || gres_has_devices(hardware, need->name))
        return gpus_count(devices_free(need->name, need->type, hardware, load));
    if (gres_is_shared(hardware, need->name))
        return shared_free(fitting, need, hardware, load);
    list_each(gres, &hardware->gres)
        if (gres_is_of_kind(gres, need->name, need->type))
            most = larger_of(most, amount_free(gres, hardware, load));
    return most;
}

static void hold_amount(struct share *share, const struct hardware *hardware, const char *name,
                        const char *type, int64_t count)
{
    int64_t held = gres_is_consumed(hardware, name) ? count : 0;

    amounts_add(&share->other, gres_tres_name(name, NULL), held);
    if (type)
        amounts_add(&share->other, gres_tres_name(name, type), held);
}

static void hold_devices(struct share *share, const struct hardware *hardware, const char *name, int64_t mask)
{
    if (text_equal(name, "gpu") && gres_is_consumed(hardware, name)) {
        share->gpu_mask |= mask;
        return;
    }
    for (int64_t device = 0; device < MAX_DEVICES; device++)
        if (mask >> device & 1)
            hold_device(share, name, device, 1);
    list_each(gres, &hardware->gres) {
        int64_t held = text_equal(gres->name, name) ? mask & gres_devices(hardware, name, gres->type) : 0;
        if (held)
            hold_amount(share, hardware, name, gres->type, gpus_count(held));
        mask &= ~held;
    }
}

static void take(const struct fitting *fitting, const struct gres_need *need, const struct hardware *hardware,
                 const struct node_load *load, int64_t count, struct share *share)
{
    if (gres_has_devices(hardware, need->name)) {
        int64_t own = need->is_gpu ? share->gpu_mask : device_uses_mask(&share->devices, need->name);
        hold_devices(share, hardware, need->name,
                     gpus_take(devices_free(need->name, need->type, hardware, load) & ~own, 0, count));
    } else if (gres_is_shared(hardware, need->name)) {
        take_shared(fitting, need, hardware, load, count, share);
    } else {
        const struct gres *gres = list_find(each, &hardware->gres,
                                            gres_is_of_kind(each, need->name, need->type) &&
                                                amount_free(each, hardware, load) >= count);
        hold_amount(share, hardware, need->name, gres ? gres->type : need->type, count);
    }
}

/* ---- A job's share ---- */

/* For a node with that many tasks and that much of the pooled gres. */
static int64_t count_taken(const struct fitting *fitting, const struct gres_need *need,
                           const struct node_offer *offer)
{
    if (need->per_node)
        return need->per_node;
    if (need->per_task)
        return product_of(need->per_task, offer->tasks);
    if (need == fitting->pooled)
        return offer->pooled;
    return need->per_socket ? product_of(need->per_socket, larger_of(fitting->request->sockets_per_node, 1))
                            : divide_up(need->per_job, fitting->demand.min_nodes);
}

static const struct gres_need *shared_need(const struct demand *demand, const struct hardware *hardware)
{
    for (const struct gres_need *need = demand->gres; need < demand->gres + demand->gres_count; need++)
        if (gres_is_shared(hardware, need->name))
            return need;
    return NULL;
}

/* Its GPUs come whole, unless the job asks for parts of them. */
static void take_whole_node(const struct fitting *fitting, const struct hardware *hardware,
                            struct share *share)
{
    const struct gres_need *shared = shared_need(&fitting->demand, hardware);
    struct strings taken = {0};

    list_each(gres, &hardware->gres) {
        if (gres_flags_of(hardware, gres->name) & GRES_EXPLICIT || gres_is_shared(hardware, gres->name) ||
            (shared && text_equal(gres->name, "gpu")) || strings_contain(&taken, gres->name))
            continue;
        if (gres_has_devices(hardware, gres->name)) {
            hold_devices(share, hardware, gres->name, gres_devices(hardware, gres->name, NULL));
            list_add(&taken, gres->name);
        } else {
            hold_amount(share, hardware, gres->name, gres->type, gres->count);
        }
    }
    if (!shared)
        return;
    amounts_add(&share->other, gres_tres_name(shared->name, NULL), gres_total(hardware, shared->name, NULL));
    for (int64_t gpu = 0; gpu < hardware->gpus; gpu++)
        hold_device(share, shared->name, gpu, gres_on_gpu(hardware, shared->name, gpu));
}

void gres_supply_take(const struct fitting *fitting, const struct node_load *load,
                      const struct node_offer *offer, struct share *share)
{
    const struct demand *demand = &fitting->demand;
    const struct hardware *hardware = offer->hardware;

    if (fitting->whole_nodes)
        take_whole_node(fitting, hardware, share);
    for (const struct gres_need *need = demand->gres; need < demand->gres + demand->gres_count; need++)
        if (!fitting->whole_nodes ||
            (gres_flags_of(hardware, need->name) & GRES_EXPLICIT && !gres_is_shared(hardware, need->name)))
            take(fitting, need, hardware, load, count_taken(fitting, need, offer), share);
}

/* ---- Sockets ---- */

/* A count for each node is packed onto the fewest sockets, and any other is spread. */
static int64_t sockets_reached(const struct fitting *fitting, const struct gres_need *need,
                               const struct hardware *hardware)
{
    const char *name = gres_is_shared(hardware, need->name) ? "gpu" : need->name;
    struct numbers near = {0};

    list_each(setup, &hardware->gres_setups)
        if (text_equal(setup->name, name) && (!need->type || text_equal(setup->type, need->type)))
            list_each(socket, &setup->sockets)
                if (!list_any(known, &near, *known == *socket))
                    list_add(&near, *socket);
    int64_t sockets = (int64_t)near.count, total = gres_total(hardware, name, need->type);
    if (!sockets || !total)
        return hardware->sockets;
    if (name != need->name)
        return 1;
    if (need->per_node)
        return smaller_of(sockets, divide_up(need->per_node, divide_up(total, sockets)));
    return need == fitting->pooled ? smaller_of(sockets, fitting->pooled_count) : sockets;
}

int64_t gres_supply_near_cpus(const struct fitting *fitting, const struct hardware *hardware)
{
    const struct demand *demand = &fitting->demand;
    enum choice binds = fitting->request->binds_gres;
    int64_t sockets = hardware->sockets;

    if (!hardware->gres_setups.count || fitting->whole_nodes ||
        !(binds ? binds == CHOICE_YES : fitting->site->selection.enforces_gres_binding))
        return hardware->cpus;
    for (const struct gres_need *need = demand->gres; need < demand->gres + demand->gres_count; need++)
        sockets = smaller_of(sockets, sockets_reached(fitting, need, hardware));
    return hardware->cpus * sockets / hardware->sockets;
}
