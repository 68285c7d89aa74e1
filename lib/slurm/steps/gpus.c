#include "slurm/steps/gpus.h"

#include <stdlib.h>
#include <string.h>

int64_t gpus_count(int64_t mask)
{
    return __builtin_popcountll((uint64_t)mask);
}

int64_t gpus_take(int64_t mask, int64_t skipped, int64_t count)
{
    int64_t taken = 0;
    for (int bit = 0; bit < GPU_BITS && count > 0; bit++) {
        if ((mask >> bit & 1) && skipped-- <= 0) {
            taken |= INT64_C(1) << bit;
            count--;
        }
    }
    return taken;
}

static int64_t listed_for(const char *list, int64_t local_rank)
{
    struct strings items = strings_split(list, ",");
    return items.count ? strtoll(items.items[(size_t)local_rank % items.count], NULL, 0) : 0;
}

static const char *gpu_binding(const struct component *component)
{
    const char *binding = text_after(text_or(component->submission.details.tres_bind, ""), "gres/gpu:");
    if (component_typed(component, "gpu-bind"))
        binding = component->submission.gpu_bind;
    if (binding)
        return text_or(text_after(binding, "verbose,"), binding);
    list_each(gres, &component->submission.request.gres) {
        if (gres->basis == GRES_PER_TASK && text_equal(gres->name, "gpu"))
            return text_format("per_task:%lld", (long long)gres->count);
    }
    return component->submission.request.tasks_per_gpu
               ? text_format("single:%lld", (long long)component->submission.request.tasks_per_gpu)
               : "none";
}

int64_t gpus_of_task(const struct component *component, int64_t step_gpus, int64_t local_rank)
{
    const char *binding = gpu_binding(component), *colon = strchr(binding, ':');
    int64_t all = gpus_count(step_gpus), number = colon ? listed_for(colon + 1, local_rank) : 0, bound = 0;
    if (all == 0)
        return 0;
    if (text_after(binding, "per_task:") && number > 0)
        bound = gpus_take(step_gpus, product_of(local_rank, number) % all, number);
    else if (text_after(binding, "single:") && number > 0)
        bound = gpus_take(step_gpus, local_rank / number % all, 1);
    else if (text_after(binding, "map_gpu:") && number >= 0 && number < GPU_BITS)
        bound = step_gpus & INT64_C(1) << number;
    else if (text_after(binding, "mask_gpu:"))
        bound = step_gpus & number;
    return bound ? bound : step_gpus;
}
