/* Sets of one node's GPUs, as in share.gpu_mask, and their binding to tasks. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "slurm/srun/layout.h"

/* A list such as "0*2,1" starts again when it runs out. */
static int64_t listed_for(const char *list, int64_t local_rank, int base)
{
    struct strings entries = strings_split(list, ",");
    for (size_t index = 0; entries.count > 0; index++) {
        const char *entry = entries.items[index % entries.count], *star = strchr(entry, '*');
        local_rank -= star ? larger_of(strtoll(star + 1, NULL, 10), 1) : 1;
        if (local_rank < 0)
            return strtoll(entry, NULL, text_after_nocase(entry, "0x") ? 16 : base);
    }
    return 0;
}

static const char *gpu_binding(const char *tres_bind)
{
    struct strings kinds = strings_split(tres_bind, "+");
    list_each(kind, &kinds) {
        const char *binding = text_after(*kind, "gres/gpu:");
        if (binding)
            return text_or(text_after(binding, "verbose,"), binding);
    }
    return "none";
}

int64_t gpus_of_task(const char *tres_bind, const struct share *share, int64_t local_rank,
                     struct strings *errors)
{
    const char *binding = gpu_binding(tres_bind), *colon = strchr(binding, ':');
    int64_t gpus = share->gpu_mask, bound = gpus;
    /* A node's only task is bound to nothing. */
    if (gpus == 0 || share->tasks == 1 || !colon)
        return gpus;
    int64_t number = listed_for(colon + 1, local_rank, text_after(binding, "mask_gpu:") ? 16 : 10);
    if (text_after(binding, "per_task:") && number > 0) {
        bound = gpus_take(gpus, product_of(local_rank, number), number);
        if (gpus_count(bound) < number)
            list_add(errors, text_format("Not enough gres to bind %" PRId64 " per task", number));
    } else if (text_after(binding, "single:") && number > 0) {
        bound = gpus_take(gpus, local_rank / number % gpus_count(gpus), 1);
        if (gpus_count(gpus) > 1 && local_rank / number >= gpus_count(gpus))
            list_add(errors,
                     text_format("_get_single_usable_gres Can't find free slot for local_proc_id = %" PRId64
                                 ", continue using block distribution",
                                 local_rank));
    } else if (text_after(binding, "map_gpu:")) {
        bound = number >= 0 && number < GPU_BITS ? gpus & INT64_C(1) << number : 0;
    } else if (text_after(binding, "mask_gpu:")) {
        bound = gpus & number;
    }
    if (bound)
        return bound;
    list_add(
        errors,
        text_format("Bind request %s does not specify any devices within the allocation for task %" PRId64
                    ". Binding to the first device in the allocation instead.",
                    tres_bind, local_rank));
    return gpus_take(gpus, 0, 1);
}
