#include "slurm/job/gres_variables.h"

#include <inttypes.h>

#include "base/list_search.h"

#define GPU_COUNT "SLURM_GPUS_ON_NODE"
#define STEP_GPUS "SLURM_STEP_GPUS"
#define SHARD_COUNT "SLURM_SHARDS_ON_NODE"
#define MPS_PERCENTAGE "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE"
#define NETWORK_CARDS "OMPI_MCA_btl_openib_if_include"

static const struct vendor {
    enum gres_trait flag;
    const char *variable;
} vendors[] = {
    {GRES_NVIDIA_ENV, "CUDA_VISIBLE_DEVICES"},
    {GRES_AMD_ENV, "ROCR_VISIBLE_DEVICES"},
    {GRES_INTEL_ENV, "ZE_AFFINITY_MASK"},
    {GRES_OPENCL_ENV, "GPU_DEVICE_ORDINAL"},
};

/* A mask of devices as "0,1". */
static const char *gres_indexes_text(int64_t mask)
{
    struct buf text = {0};

    for (int index = 0; index < MAX_DEVICES; index++)
        if (mask >> index & 1) {
            buf_separate(&text, ",");
            buf_add_number(&text, index);
        }
    return buf_text(&text);
}

static int64_t visible_gpus(const struct share *share)
{
    return share->gpu_mask | device_uses_shared_gpus(&share->devices) |
           device_uses_mask(&share->devices, "gpu");
}

/* Each name in GresTypes has its turn, and mps unsets what it would set for a job that has none of it. */
static bool is_undone_by_mps(const struct site *site, const struct share *share)
{
    const char **shard = list_find(name, &site->gres_types, text_equal(*name, "shard"));
    const char **mps = list_find(name, &site->gres_types, text_equal(*name, "mps"));

    return shard && mps && mps > shard && device_uses_mask(&share->devices, "shard");
}

static void export_gpus(struct strings *environment, const struct site *site, const struct share *share,
                        int64_t gpus)
{
    unsigned flags = gres_flags_of(site->nodes.items[share->node].hardware, "gpu");

    if (device_uses_mask(&share->devices, "mps"))
        flags = GRES_NVIDIA_ENV;
    if (is_undone_by_mps(site, share))
        flags &= ~(unsigned)GRES_NVIDIA_ENV;
    for (const struct vendor *vendor = vendors; vendor < vendors + COUNT_OF(vendors); vendor++)
        if (flags & vendor->flag)
            env_set(environment, vendor->variable, gres_indexes_text(gpus));
}

/* They are named by the numbers of their files. */
static void export_network_cards(struct strings *environment, const struct hardware *hardware, int64_t cards)
{
    struct strings names = {0};

    list_each(setup, &hardware->gres_setups) {
        int64_t devices = text_equal(setup->name, "nic") ? gres_devices(hardware, "nic", setup->type) : 0;
        list_each(file, &setup->files)
            if (cards & gpus_take(devices, file - setup->files.items, 1))
                list_add(&names, text_format("mlx4_%" PRId64, *file));
    }
    env_set(environment, NETWORK_CARDS, strings_join(&names, ","));
}

void gres_variables_for_node(struct strings *environment, const struct site *site, const struct share *share)
{
    const struct hardware *hardware = site->nodes.items[share->node].hardware;
    int64_t gpus = visible_gpus(share), cards = device_uses_mask(&share->devices, "nic");

    if (gpus)
        export_gpus(environment, site, share, gpus);
    if (gpus && !is_undone_by_mps(site, share))
        env_set_number(environment, GPU_COUNT, gpus_count(gpus));
    if (device_uses_mask(&share->devices, "shard"))
        env_set_number(environment, SHARD_COUNT, amounts_get(&share->other, "gres/shard"));
    list_each(use, &share->devices)
        if (text_equal(use->name, "mps"))
            env_set_number(environment, MPS_PERCENTAGE,
                           larger_of(product_of(use->count, 100) /
                                         larger_of(gres_on_gpu(hardware, "mps", use->device), 1),
                                     1));
    if (cards)
        export_network_cards(environment, hardware, cards);
}

void gres_variables_for_script(struct strings *environment, const struct site *site,
                               const struct share *share)
{
    if (visible_gpus(share) && !is_undone_by_mps(site, share))
        env_set(environment, "SLURM_JOB_GPUS", gres_indexes_text(visible_gpus(share)));
}

void gres_variables_for_task(struct strings *environment, const struct site *site, const struct share *share,
                             int64_t bound_gpus)
{
    int64_t gpus = bound_gpus ? bound_gpus : visible_gpus(share);

    if (!gpus || is_undone_by_mps(site, share))
        return;
    export_gpus(environment, site, share, gpus);
    env_set(environment, STEP_GPUS, gres_indexes_text(gpus));
}

void gres_variables_clear(struct strings *environment, const struct site *site, const struct job *job,
                          int64_t node)
{
    unsigned flags = gres_flags_of(site->nodes.items[node].hardware, "gpu");

    env_unset(environment, GPU_COUNT);
    if (!job->allocation.tres.gpus && !job->allocation.tres.other.count)
        return;
    const struct share *first = job->allocation.shares.items;
    if (device_uses_mask(&first->devices, "nic"))
        env_unset(environment, NETWORK_CARDS);
    if (!job->allocation.tres.gpus && !visible_gpus(first))
        return;
    if (device_uses_mask(&first->devices, "mps")) {
        flags = GRES_NVIDIA_ENV;
        env_unset(environment, MPS_PERCENTAGE);
    }
    for (const struct vendor *vendor = vendors; vendor < vendors + COUNT_OF(vendors); vendor++)
        if (flags & vendor->flag)
            env_unset(environment, vendor->variable);
    env_unset(environment, STEP_GPUS);
    env_unset(environment, SHARD_COUNT);
}
