#include "engine/accounting/capacity.h"

/* `wanted` is "gpu:v100", or a name without a type. */
static int64_t gres_on_node(const struct hardware *hardware, const char *wanted)
{
    int64_t count = 0;

    list_each(gres, &hardware->gres) {
        const char *rest = text_after_nocase(wanted, gres->name);
        if (rest && (!*rest || (*rest == ':' && gres->type && text_equal_nocase(rest + 1, gres->type))))
            count = sum_of(count, gres->count);
    }
    return count;
}

static int64_t on_node(const struct hardware *hardware, enum tres_kind kind, const char *name)
{
    switch (kind) {
    case TRES_CPU:
    case TRES_BILLING:
        return hardware->cpus - hardware->kept.cpus;
    case TRES_MEMORY:
        return hardware->memory;
    case TRES_NODE:
        return 1;
    case TRES_GPU:
        return hardware->gpus;
    case TRES_OTHER:
        break;
    }
    const char *gres = text_after(name, "gres/");
    return gres ? gres_on_node(hardware, gres) : 0;
}

int64_t capacity_of(const struct site *site, const struct partition *partition, enum tres_kind kind,
                    const char *name)
{
    const char *license = kind == TRES_OTHER ? text_after(name, "license/") : NULL;
    size_t nodes = partition ? partition->nodes.count : site->nodes.count;
    int64_t total = 0;

    if (license)
        return amounts_get(&site->licenses, license);
    for (size_t i = 0; i < nodes; i++) {
        const struct node *node = &site->nodes.items[partition ? (size_t)partition->nodes.items[i] : i];
        total = sum_of(total, on_node(node->hardware, kind, name));
    }
    return total;
}
