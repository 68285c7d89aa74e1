#include "site/gres.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/list_search.h"
#include "site/node.h"

static const char multipliers[] = "KMGTP";

bool gres_count_parse(const char *text, int64_t *count)
{
    enum { KILO = 1000 };
    char *suffix;

    if (!isdigit((unsigned char)*text))
        return false;
    int64_t number = strtoll(text, &suffix, 10);
    if (*suffix) {
        const char *multiplier = strchr(multipliers, toupper((unsigned char)*suffix));
        bool is_decimal = text_equal_nocase(suffix + 1, "B");
        if (!multiplier || (suffix[1] && !is_decimal && !text_equal_nocase(suffix + 1, "iB")))
            return false;
        for (const char *each = multipliers; each <= multiplier; each++)
            number = product_of(number, is_decimal ? KILO : KIBI);
    }
    *count = number;
    return true;
}

const char *gres_count_text(int64_t count)
{
    size_t steps = 0;

    for (; count && count % KIBI == 0 && multipliers[steps]; steps++)
        count /= KIBI;
    return steps ? text_format("%" PRId64 "%c", count, multipliers[steps - 1]) : text_of_number(count);
}

const char *gres_label(const char *name, const char *type)
{
    return type ? text_format("%s:%s", name, type) : name;
}

const char *gres_tres_name(const char *name, const char *type)
{
    char *text = text_format("gres/%s%s%s", name, type ? ":" : "", text_or(type, ""));

    for (char *at = text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text;
}

bool gres_is_among(const struct amounts *amounts, const char *name, const char *type)
{
    const char *tres_name = gres_tres_name(name, type);
    return list_any(amount, amounts, text_equal(amount->name, tres_name));
}

bool gres_name_is_shared(const char *name)
{
    return text_equal(name, "shard") || text_equal(name, "mps");
}

bool gres_is_of_kind(const struct gres *gres, const char *name, const char *type)
{
    return strcmp(gres->name, name) == 0 && (!type || text_equal(gres->type, type));
}

int64_t gres_total(const struct hardware *hardware, const char *name, const char *type)
{
    int64_t total = 0;

    list_each(gres, &hardware->gres)
        if (gres_is_of_kind(gres, name, type))
            total = sum_of(total, gres->count);
    return total;
}

bool gres_is_consumed(const struct hardware *hardware, const char *name)
{
    return !list_any(gres, &hardware->gres, gres->no_consume && gres_is_of_kind(gres, name, NULL));
}

const struct gres_setup *gres_setup_of(const struct hardware *hardware, const char *name, const char *type)
{
    return list_find(setup, &hardware->gres_setups,
                     text_equal(setup->name, name) && (!type || text_equal(setup->type, type)));
}

/* GPUs that no gres.conf describes are taken for NVIDIA's, found by AutoDetect. */
unsigned gres_flags_of(const struct hardware *hardware, const char *name)
{
    const struct gres_setup *setup = gres_setup_of(hardware, name, NULL);

    return setup ? setup->flags : text_equal(name, "gpu") ? GRES_NVIDIA_ENV | GRES_LOCATED : 0;
}

bool gres_has_devices(const struct hardware *hardware, const char *name)
{
    const struct gres_setup *setup = gres_setup_of(hardware, name, NULL);

    return text_equal(name, "gpu") ||
           (setup && setup->files.count && gres_total(hardware, name, NULL) <= MAX_DEVICES);
}

static int64_t first_devices(int64_t count)
{
    return count < MAX_DEVICES ? (INT64_C(1) << count) - 1 : INT64_MAX;
}

int64_t gres_devices(const struct hardware *hardware, const char *name, const char *type)
{
    int64_t mask = 0, first = 0;

    list_each(gres, &hardware->gres) {
        if (!gres_is_of_kind(gres, name, NULL))
            continue;
        int64_t end = sum_of(first, gres->count);
        if (!type || text_equal(gres->type, type))
            mask |= first_devices(end) & ~first_devices(first);
        first = end;
    }
    return mask;
}

void gres_count_gpu_types(const struct hardware *hardware, int64_t gpu_mask, struct amounts *amounts)
{
    list_each(gres, &hardware->gres) {
        if (!gpu_mask || !gres->type || !gres_is_of_kind(gres, "gpu", NULL))
            continue;
        int64_t held = gpu_mask & gres_devices(hardware, "gpu", gres->type);
        if (held)
            amounts_add(amounts, gres_tres_name("gpu", gres->type), __builtin_popcountll((uint64_t)held));
        gpu_mask &= ~held; /* a type may be listed twice */
    }
}

bool gres_is_shared(const struct hardware *hardware, const char *name)
{
    return hardware->gpus > 0 && gres_name_is_shared(name) && gres_total(hardware, name, NULL) > 0;
}

bool gres_is_shared_by_type(const struct hardware *hardware, const char *name)
{
    return gres_is_shared(hardware, name) &&
           !list_any(gres, &hardware->gres,
                     text_equal(gres->name, name) &&
                         (!gres->type || !gres_total(hardware, "gpu", gres->type)));
}

/* The controller spreads them evenly, with what is left over on the last GPUs, whatever gres.conf gives each.
 * Those of a type are spread over the GPUs of that type. */
int64_t gres_on_gpu(const struct hardware *hardware, const char *name, int64_t gpu)
{
    int64_t total = gres_total(hardware, name, NULL), gpus = hardware->gpus, place = gpu;

    if (gres_is_shared_by_type(hardware, name)) {
        const struct gres *own =
            list_find(gres, &hardware->gres,
                      text_equal(gres->name, name) && gres_devices(hardware, "gpu", gres->type) >> gpu & 1);
        if (!own)
            return 0;
        total = gres_total(hardware, name, own->type);
        gpus = gres_total(hardware, "gpu", own->type);
        place =
            __builtin_popcountll((uint64_t)(gres_devices(hardware, "gpu", own->type) & first_devices(gpu)));
    }
    return gpus ? total / gpus + (place >= gpus - total % gpus) : 0;
}
